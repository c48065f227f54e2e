"""`offlocal call`, `actions`, `logs` and `deploy`. Each goes through the guard as an agent's call does."""

import sys
from typing import Any, get_args

import click

from offlocal.approvals.previews import render_value
from offlocal.cli import output
from offlocal.cli.common import (
    LenientChoice,
    branch_option,
    call_as_agent,
    parse_json_option,
    project_option,
    with_context,
)
from offlocal.cli.verify import print_checks
from offlocal.context import RequestContext
from offlocal.models.records import join_names
from offlocal.plugin import Level
from offlocal.tools.listing import format_signature, list_available_tools
from offlocal.tools.search import rank_tools

_provider_option = click.option("--provider", metavar="NAME", help="The provider, if several are mapped.")
_component_option = click.option(
    "--component", metavar="NAME", help="The component, if the provider has several."
)
_dry_run_option = click.option(
    "--dry-run", is_flag=True, help="Show the decision and the preview; change nothing."
)


@click.command("call")
@click.argument("tool")
@click.option(
    "--args",
    "arguments",
    metavar="JSON",
    callback=parse_json_option,
    help="The arguments; - reads them from stdin.",
)
@_dry_run_option
@with_context
def call_command(context: RequestContext, tool: str, arguments: dict[str, Any], dry_run: bool) -> None:
    """Call any tool through the guard, and print its reply.

    \b
    offlocal call query_supabase --args '{"environment": "staging", "sql": "select 1"}'
    """
    if dry_run:
        tool, arguments = "perform_action", {"action": tool, "arguments": arguments, "dry_run": True}
    reply = call_as_agent(context, tool, **arguments)
    if reply["status"] != "ok" and not (output.is_json_mode() or sys.stdout.isatty()):
        output.print_json(reply, indent=2)
    output.print_reply(reply, lambda _: output.print_json(reply, indent=2))


@click.command("actions")
@click.argument("keywords", nargs=-1)
@with_context
def actions_command(context: RequestContext, keywords: tuple[str, ...]) -> None:
    """List every action, or those that match KEYWORDS. A ? marks an optional argument."""
    context.load_catalog()  # Registers the stored providers.
    tools = list_available_tools(context.app)
    actions = [
        {
            "action": tool.name,
            "capability": tool.action.capability,
            "arguments": format_signature(context.app.registry, tool),
            "description": tool.action.description,
        }
        for tool in (rank_tools(" ".join(keywords), tools, ())[:10] if keywords else tools)
    ]
    output.print_list(
        {"status": "ok", "actions": actions},
        "actions",
        ["action", "capability", "arguments", "description"],
        "Nothing matched.",
    )


@click.command("logs")
@click.argument("environment", metavar="ENV")
@project_option
@_provider_option
@_component_option
@branch_option
@click.option("--deployment", "deployment_id", metavar="ID", help="Read this deployment's logs.")
@click.option("--since", metavar="15m", help="A duration or an ISO time.")
@click.option("--level", type=LenientChoice(get_args(Level)), help="The minimum level.")
@click.option("--search", "query", metavar="TEXT", help="Only lines that contain this text.")
@click.option("--limit", "-n", type=int, help="Lines from each provider. Default: 100.")
@with_context
def logs_command(context: RequestContext, **arguments: Any) -> None:
    """Read logs from every mapped provider."""
    output.print_reply(call_as_agent(context, "get_app_logs", **arguments), _print_all_logs)


def _print_all_logs(reply: dict[str, Any]) -> None:
    for provider_reply in reply["providers"]:
        output.print_heading(join_names(provider_reply["provider"], provider_reply.get("component")))
        if provider_reply["status"] == "ok":
            print_logs(provider_reply)
            if "truncated" in provider_reply:
                output.print_paragraph(provider_reply["truncated"], fg="yellow")
        else:
            output.print_failure(provider_reply)


def print_logs(reply: dict[str, Any]) -> None:
    data = reply["data"]
    if data.get("resource"):
        output.print_line(output.format_value(data["resource"]), dim=True)
    for line in data["logs"]:
        count_suffix = f" (x{line['count']})" if "count" in line else ""
        timestamp = output.format_timestamp(line["timestamp"])
        text = f"{timestamp:19}  {line['level']:5}  {line['message']}{count_suffix}"
        click.echo(output.colorize(line["level"], text))
    if not data["logs"]:
        output.print_line("No lines.")
    if "limitation" in data:
        output.print_paragraph(data["limitation"], dim=True)


@click.command("deploy")
@click.argument("environment", metavar="ENV")
@project_option
@_provider_option
@_component_option
@click.option(
    "--ref", metavar="REF", help="A branch, a commit or branch@SHA. Default: the environment's branch."
)
@click.option("--wait/--no-wait", default=True, help="Wait for the result, for up to 15 minutes.")
@_dry_run_option
@with_context
def deploy_command(context: RequestContext, **arguments: Any) -> None:
    """Deploy to the provider that is mapped to ENV."""
    reply = call_as_agent(context, "deploy", **arguments)
    if "logs" in reply.get("data", {}) and not output.is_json_mode():
        print_logs(reply)
    output.print_reply(reply, _print_deployment)


def _print_deployment(reply: dict[str, Any]) -> None:
    data = reply["data"]
    if reply.get("dry_run"):
        effect = reply["policy_decision"]
        output.print_paragraph(f"{effect}: {data['reason']}", fg=output.STATUS_COLORS[effect])
    if "preview" in data:
        for name, value in data["preview"].items():
            output.print_line(f"{name.replace('_', ' ')}: {render_value(value)}")
    else:
        output.print_fields({name: value for name, value in data.items() if name != "verification"})
        if "verification" in data:
            print_checks("verification", data["verification"])
    if next_step := reply.get("suggested_next_step"):
        output.print_paragraph(next_step)
