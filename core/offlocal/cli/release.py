"""`offlocal release`."""

from dataclasses import replace
from typing import Any, get_args

import click

from offlocal.approvals.service import ApprovalService
from offlocal.auth.principal import LOCAL_REQUESTER
from offlocal.cli import output
from offlocal.cli.common import (
    project_option,
    raise_result_limit,
    require_terminal,
    run_async,
    with_context,
)
from offlocal.cli.previews import print_preview, print_request
from offlocal.context import RequestContext
from offlocal.errors import OfflocalError
from offlocal.models.approval import ApprovalStatus
from offlocal.models.change_set import OnFailure
from offlocal.models.enums import Role
from offlocal.tools import call_tool
from offlocal.utils.truncation import truncate_text


@click.command("release")
@click.argument("source")
@click.argument("target")
@project_option
@click.option(
    "--on-failure",
    type=click.Choice(get_args(OnFailure)),
    default="rollback",
    show_default=True,
    help="What happens to the deployments if a step fails.",
)
@click.option("--dry-run", is_flag=True, help="Show every step's preview, and change nothing.")
@with_context
def release_command(context: RequestContext, on_failure: OnFailure, dry_run: bool, **arguments: Any) -> None:
    """Bring TARGET to what SOURCE runs: migrations, products, variables and deployments."""
    raise_result_limit(context)
    agent_context = replace(
        context.replace_principal(role=Role.AGENT), has_client_timeout=False, report_progress=_print_progress
    )
    plan = run_async(context, call_tool(agent_context, "plan_release", arguments))
    if plan["status"] != "ok" or not (plan["change_set"]["steps"] or "unread" in plan):
        output.print_reply(plan, _print_empty_plan)
        return
    if "unread" in plan:
        raise OfflocalError(
            f"The plan would be incomplete. {' '.join(plan['unread'])}", "Nothing was changed."
        )
    change_set = plan["change_set"] | {"on_failure": on_failure, "dry_run": dry_run}
    _print_plan(plan)
    while True:
        reply = run_async(context, call_tool(agent_context, "apply_change_set", change_set))
        if reply["status"] != "approval_required" or not _prompt_for_decision(
            context, reply.get("approval_id")
        ):
            break
    output.print_reply(reply, _print_outcome)


def format_plan(plan: dict[str, Any]) -> list[str]:
    """One line for each step. The approval request shows the long values."""
    lines = []
    for number, step in enumerate(plan["change_set"]["steps"], start=1):
        arguments = {name: value for name, value in step["arguments"].items() if name != "sql"}
        text = " ".join(output.format_value(arguments).split())
        lines.append(f"{number}. {step['action']} {truncate_text(text, 100)}")
    return lines


def print_steps(reply: dict[str, Any]) -> None:
    change_set = reply["change_set"]
    rows = [
        (number, step["action"], step["state"], _format_result(step.get("result", {})))
        for number, step in enumerate(change_set["steps"], start=1)
    ]
    output.print_table(["step", "action", "state", "result"], rows)
    output.print_line(f"{change_set['title']}: {change_set['state'].replace('_', ' ')}.", bold=True)


def _format_result(result: dict[str, Any]) -> str:
    return " ".join(str(result[name]) for name in ("verdict", "url", "id", "name", "key") if name in result)


def _print_plan(plan: dict[str, Any]) -> None:
    if not output.is_json_mode():
        output.print_section(plan["change_set"]["title"], format_plan(plan))
        output.print_section("Left for you to do", plan.get("person_must_supply", []))
        output.print_line()


def _print_empty_plan(plan: dict[str, Any]) -> None:
    output.print_line("There is nothing to apply.")
    output.print_section("Left for you to do", plan.get("person_must_supply", []))


def _prompt_for_decision(context: RequestContext, approval_id: str | None) -> bool:
    """Returns False, and leaves the request pending, unless a person at this terminal may decide it."""
    # In a team, somebody other than the requester approves, with their own token.
    if not approval_id or context.app.settings.database_url or context.principal.requester != LOCAL_REQUESTER:
        return False
    try:
        require_terminal("Approving")
    except OfflocalError:
        return False
    service = ApprovalService(context)
    print_request(service.get(approval_id, ApprovalStatus.PENDING), err=True)
    (service.approve if click.confirm("Approve this release?", default=False, err=True) else service.deny)(
        approval_id
    )
    return True


async def _print_progress(_elapsed_seconds: float, _total: float | None, message: str) -> None:
    output.print_line(message, err=True)


def _print_outcome(reply: dict[str, Any]) -> None:
    if reply.get("dry_run"):
        print_preview(reply["data"]["preview"])
        output.print_paragraph(f"{reply['policy_decision']}: {reply['data']['reason']}")
    elif reply["change_set"]["state"] == "succeeded":
        print_steps(reply)
    else:
        raise OfflocalError("The release was interrupted.", "Run this command again to release what remains.")
