"""`offlocal diagnose` and `offlocal compare`."""

from collections.abc import Callable
from functools import partial
from typing import Any

import click

from offlocal.cli import output
from offlocal.cli.common import branch_option, call_as_agent, project_option, with_context
from offlocal.context import RequestContext
from offlocal.responses import encode_json
from offlocal.settings import join_command

_VERDICTS = {
    "healthy": "Nothing wrong was found.",
    "inconclusive": "Inconclusive: nothing wrong was found, but some sources could not be read.",
    "problems_found": "Problems were found, the likeliest cause first.",
}
# The tools that have a command of their own, with the arguments that it takes by position.
_COMMANDS = {
    "get_app_logs": ("logs", "environment"),
    "get_timeline": ("timeline", "environment"),
    "get_project_context": ("context", "project"),
    "compare_environments": ("compare", "base", "other"),
}
_OPTION_NAMES = {"environment": "env", "deployment_id": "deployment"}


@click.command("diagnose")
@click.argument("environment", metavar="ENV")
@project_option
@branch_option
@click.option("--since", metavar="2h", help="How far back to look. Default: 24h.")
@with_context
def diagnose_command(context: RequestContext, **arguments: Any) -> None:
    """Find out why an environment is broken."""
    reply = call_as_agent(context, "diagnose_environment", **arguments)
    output.print_reply(reply, partial(print_diagnosis, format_command=context.app.settings.format_command))


def _format_short_command(*arguments: str) -> str:
    return join_command(["offlocal", *arguments])


def print_diagnosis(
    reply: dict[str, Any], format_command: Callable[..., str] = _format_short_command
) -> None:
    click.echo(
        output.colorize(
            reply["verdict"], f"{reply['project']}/{reply['environment']}: {_VERDICTS[reply['verdict']]}"
        )
    )
    for number, finding in enumerate(reply["findings"], start=1):
        _print_finding(number, finding, format_command)
    output.print_section("Commits since the last good deployment", reply.get("commits_since_last_good", []))
    output.print_section("Errors that raise no finding", reply.get("background_errors", []))
    output.print_section("Recent changes", reply.get("recent_changes", []))
    output.print_section("Notes", reply.get("notes", []))
    output.print_section("Could not be read", reply.get("unread", []))
    output.print_section("Limitations", reply.get("limitations", []))


def _print_finding(number: int, finding: dict[str, Any], format_command: Callable[..., str]) -> None:
    prerequisite = finding["next_call"].get("prerequisite", "")
    # `fix` repeats the prerequisite, for clients that show nothing else.
    fix = finding["fix"].replace(f" {prerequisite}", "") if prerequisite else finding["fix"]
    lines = [
        *finding["evidence"],
        *(f"Symptom at {line}" for line in finding.get("symptoms", [])),
        *(f"Related, at {line}" for line in finding.get("related", [])),
        f"Fix: {fix}",
    ]
    output.print_section(f"{number}. {finding['provider']}: {finding['title']}", lines)
    # Commands are not wrapped, so that they can be copied.
    if prerequisite:
        output.print_line(f"  {prerequisite}")
    for label, name in (("Next", "next_call"), ("To roll back", "rollback_call")):
        if call := finding.get(name):
            output.print_line(f"  {label}: {format_command(*_build_command(call))}")


def _build_command(call: dict[str, Any]) -> list[str]:
    """The command-line arguments that are equivalent to a tool call."""
    tool, arguments = call["tool"], dict(call["arguments"])
    if tool == "perform_action":
        tool = arguments.pop("action")
        arguments |= arguments.pop("arguments")
    if tool not in _COMMANDS:
        return ["call", tool, "--args", encode_json(arguments).decode()]
    command, *positional_names = _COMMANDS[tool]
    words = [command, *(arguments.pop(name) for name in positional_names)]
    for name, value in arguments.items():
        words += [f"--{_OPTION_NAMES.get(name, name)}", str(value)]
    return words


@click.command("compare")
@click.argument("base")
@click.argument("other")
@project_option
@with_context
def compare_command(context: RequestContext, **arguments: Any) -> None:
    """Show what differs between two environments. Variables are compared by name only."""
    output.print_reply(call_as_agent(context, "compare_environments", **arguments), _print_comparison)


def _format_side(difference: dict[str, Any], side: str) -> str:
    exclusive_names = difference.get(f"only_in_{side}")
    return (
        f"only here: {', '.join(exclusive_names)}" if exclusive_names else (difference.get(side) or "")[:12]
    )


def _print_comparison(reply: dict[str, Any]) -> None:
    rows = [
        (
            f"{difference.get('provider', '')} {difference['what']}".strip(),
            *(_format_side(difference, side) for side in ("base", "other")),
        )
        for difference in reply["differences"]
    ]
    output.print_table(
        ["what", reply["base"], reply["other"]],
        rows,
        empty="No difference was found.",
    )
    output.print_section("Identical", [", ".join(reply["same"])] if "same" in reply else [])
    output.print_section("Could not be read", reply.get("unread", []))
