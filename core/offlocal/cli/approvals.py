"""`offlocal approvals`, `approve` and `deny`."""

from datetime import timedelta

import click

from offlocal.approvals.previews import describe_outcome
from offlocal.approvals.service import APPROVED_TTL, ApprovalService
from offlocal.cli import output
from offlocal.cli.common import parse_duration_option, require_confirmation, require_terminal, with_context
from offlocal.cli.previews import print_request
from offlocal.context import RequestContext
from offlocal.models.approval import ApprovalRequest, ApprovalStatus
from offlocal.models.records import join_names
from offlocal.utils.times import now, to_datetime


@click.command("approvals")
@click.argument("approval_id", metavar="[ID]", required=False)
@with_context
def approvals_command(context: RequestContext, approval_id: str | None) -> None:
    """List pending requests, unused approvals and allowances.

    With ID, show that request, open or finished, and whether its call ran.
    """
    service = ApprovalService(context)
    if approval_id:
        request = service.get(approval_id)
        fields = {"approval": request.to_dict(), "outcome": describe_outcome(request)}
        output.print_reply({"status": "ok", **fields}, lambda _: _print_request(request))
    else:
        requests = service.list_open(ApprovalStatus.PENDING, ApprovalStatus.APPROVED)
        reply = {"status": "ok", "approvals": [request.to_dict() for request in requests]}
        output.print_reply(reply, lambda _: _print_open_requests(requests))


@click.command("approve")
@click.argument("approval_id", metavar="ID")
@click.option(
    "--for",
    "duration",
    metavar="1h",
    callback=parse_duration_option,
    help="Allow this action in this environment, with any arguments, for that long.",
)
@with_context
def approve_command(context: RequestContext, approval_id: str, duration: timedelta | None) -> None:
    """Show a request and ask whether to approve it. This requires a terminal."""
    service = ApprovalService(context)
    request = service.get(approval_id, ApprovalStatus.PENDING)
    require_terminal("Approving")
    print_request(request, err=True)
    period = output.format_duration(duration or APPROVED_TTL)
    if duration:
        scope = join_names(request.project, request.environment)
        require_confirmation(f"Allow {request.tool} in {scope}, with any arguments, for {period}?")
        message = f"Allowed for {period}. `offlocal deny {request.id}` revokes it."
    else:
        require_confirmation("Approve this once?")
        message = f"Approved. The agent can repeat its call within {period}."
    output.print_success(message, approval=service.approve(request.id, duration=duration).to_dict())


@click.command("deny")
@click.argument("approval_id", metavar="ID")
@click.option("--reason", help="Recorded in the audit log. The agent sees it after a denial.")
@with_context
def deny_command(context: RequestContext, approval_id: str, reason: str | None) -> None:
    """Deny a pending request, or revoke an approval or an allowance."""
    request = ApprovalService(context).deny(approval_id, reason)
    if request.status is ApprovalStatus.DENIED:
        message = f"Denied: {request.summary}"
    else:
        noun = "allowance" if request.is_allowance else "approval"
        message = f"Revoked the {noun}: {_format_subject(request)}\n{describe_outcome(request)}"
    output.print_success(message, approval=request.to_dict())


def _print_request(request: ApprovalRequest) -> None:
    output.print_line(f"{request.id}: {_format_subject(request)}", bold=True)
    output.print_line(f"status: {_format_status(request)}")
    output.print_line(describe_outcome(request))
    if request.denial:
        output.print_line(f"reason: {request.denial}")
    output.print_line()
    print_request(request)


def _print_open_requests(requests: list[ApprovalRequest]) -> None:
    rows = [
        (
            request.id,
            _format_status(request),
            join_names(request.project, request.environment),
            output.format_duration(to_datetime(request.expires_at) - now()),
            request.agent,
            _format_subject(request),
        )
        for request in requests
    ]
    columns = ["id", "status", "environment", "expires in", "agent", "action"]
    output.print_table(columns, rows, empty="No request is open.")


def _format_status(request: ApprovalRequest) -> str:
    is_active_allowance = request.is_allowance and request.status is ApprovalStatus.APPROVED
    return "allowance" if is_active_allowance else request.status


def _format_subject(request: ApprovalRequest) -> str:
    """An allowance covers more than the call that its summary describes."""
    return f"any {request.tool} call on {request.provider}" if request.is_allowance else request.summary
