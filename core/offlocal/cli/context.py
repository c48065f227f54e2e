"""`offlocal context`."""

from typing import Any

import click

from offlocal.cli import output
from offlocal.cli.common import call_as_agent, env_option, with_context
from offlocal.context import RequestContext
from offlocal.models.records import join_names


@click.command("context")
@click.argument("project", required=False)
@env_option()
@with_context
def context_command(context: RequestContext, project: str | None, environment: str | None) -> None:
    """Show a project as an agent first sees it: resources, live state, policy and notes."""
    output.print_reply(
        call_as_agent(context, "get_project_context", project=project, environment=environment), print_context
    )


def print_context(reply: dict[str, Any]) -> None:
    overview = reply["context"]
    output.print_paragraph(overview["summary"])
    for environment in overview["environments"]:
        branch = f", branch {environment['branch']}" if "branch" in environment else ""
        output.print_heading(f"{environment['name']} ({environment['kind']}{branch})")
        rows = [
            (
                join_names(resource["provider"], resource.get("component"))
                + ("" if resource.get("confirmed", True) else " (unconfirmed)"),
                resource.get("unread") or output.format_value(resource.get("live")),
            )
            for resource in environment["resources"]
        ]
        output.print_table(["provider", "state"], rows, empty="Nothing is mapped.")
        for effect in ("approval_required", "blocked"):
            if environment[effect]:
                text = f"{effect.replace('_', ' ')}: {', '.join(environment[effect])}"
                output.print_paragraph(text, fg=output.STATUS_COLORS[effect])
    output.print_section(
        "Credentials to set",
        [
            f"{provider['provider']}: {provider['set_variable']}"
            for provider in overview.get("providers_to_connect", [])
        ],
    )
    output.print_section(
        "Waiting for approval",
        [
            f"{request['approval_id']}  {request['summary']}"
            for request in overview.get("pending_approvals", [])
        ],
    )
    output.print_section(
        "Notes", [f"{note['note']} ({note['author']})" for note in overview.get("memory", [])]
    )
    output.print_section("Plugin problems", overview.get("plugin_problems", []))
