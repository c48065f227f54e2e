"""`offlocal verify`."""

import sys
from typing import Any

import click

from offlocal.cli import output
from offlocal.cli.common import branch_option, call_as_agent, project_option, with_context
from offlocal.context import RequestContext

# A script must not take a broken or unverified deployment for a healthy one.
_EXIT_CODES = {"problems_found": output.EXIT_CODES["error"], "inconclusive": output.EXIT_CODES["unknown"]}


@click.command("verify")
@click.argument("environment", metavar="ENV")
@project_option
@click.option("--provider", metavar="NAME", help="Only this provider's deployment.")
@click.option("--component", metavar="NAME", help="Only this component's deployment.")
@branch_option
@click.option("--path", "paths", metavar="/PATH", multiple=True, help="A path to request. Default: /.")
@with_context
def verify_command(context: RequestContext, paths: tuple[str, ...], **arguments: Any) -> None:
    """Request the deployed site, and compare its error rate with that before the deployment.

    The exit code is 0 if it is healthy, 1 if problems were found, and 5 if the result is inconclusive.
    """
    reply = call_as_agent(context, "verify_deployment", paths=list(paths), **arguments)
    output.print_reply(reply, _print_verification)
    if exit_code := _EXIT_CODES.get(reply["verdict"]):
        sys.exit(exit_code)


def _print_verification(reply: dict[str, Any]) -> None:
    verdict = reply["verdict"]
    click.echo(
        output.colorize(verdict, f"{reply['project']}/{reply['environment']}: {verdict.replace('_', ' ')}")
    )
    for deployment in reply["deployments"]:
        print_checks(deployment["provider"], deployment)
    if verdict == "problems_found":
        output.print_line(
            f"\nTo find the cause, run: offlocal diagnose {reply['environment']} -p {reply['project']}"
        )


def print_checks(title: str, verification: dict[str, Any]) -> None:
    """Print one deployment's verdict, probes and error rates."""
    lines = []
    if "deployment_id" in verification:
        source = "@".join(filter(None, [verification.get("branch"), verification.get("commit", "")[:7]]))
        lines.append(f"serving: {verification['deployment_id']} {source}".rstrip())
    lines += [
        f"GET {probe['url']}: {probe['status']} in {probe['latency_ms']} ms"
        for probe in verification.get("probes", ())
        if "status" in probe
    ]
    lines += [
        f"failed requests {period} it: {counts['failed']} of {counts['requests']}"
        for period, counts in verification.get("error_rate", {}).items()
    ]
    lines += filter(None, [verification.get("reason"), verification.get("note")])
    output.print_heading(f"{title}: {verification['verdict'].replace('_', ' ')}")
    output.print_indented(lines)
