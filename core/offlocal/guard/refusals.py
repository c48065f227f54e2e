"""The results of calls that policy or a person refuses."""

from offlocal.approvals.instructions import describe_how_to_approve
from offlocal.approvals.service import ApprovalService
from offlocal.auth.principal import LOCAL_REQUESTER
from offlocal.context import RequestContext
from offlocal.guard.request import CallResult
from offlocal.guard.stages import ResolvedCall
from offlocal.models.approval import ApprovalRequest, ApprovalStatus
from offlocal.policy.decision import Decision


def build_blocked_result(context: RequestContext, decision: Decision) -> CallResult:
    format_command = context.app.settings.format_command
    remedy = f"lifts it with `{format_command(*decision.unblock_command)}`"
    if decision.permanent_command:
        remedy = (
            f"makes it approvable for a while with `{format_command(*decision.unblock_command)}`, "
            f"or for good with `{format_command(*decision.permanent_command)}`"
        )
    next_step = f"A block cannot be approved. If this is meant, a person {remedy}."
    return CallResult(status="blocked", effect="block", message=decision.reason, next_step=next_step)


async def request_approval(call: ResolvedCall, request: ApprovalRequest) -> CallResult:
    if call.request.may_request_approval and (call.request.delegation or not call.request.dry_run):
        return await call.context.run_write(submit_request, call.context, request)
    return CallResult(
        status="approval_required",
        effect="approval_required",
        message=request.reason,
        next_step="Call it without dry_run to ask a person." if call.request.dry_run else None,
    )


def submit_request(context: RequestContext, request: ApprovalRequest) -> CallResult:
    """Ask a person, or pass on their denial."""
    stored = ApprovalService(context).submit(request)
    if stored.status is ApprovalStatus.DENIED:
        reason = f": {stored.denial}" if stored.denial else "."
        return CallResult(
            status="blocked",
            effect="approval_required",
            message=f"Request {stored.id} was denied by {stored.decided_by}{reason}",
            next_step="Do not repeat the call unless the person asks for it.",
        )
    requester = context.principal.requester
    approver = "a person" if requester == LOCAL_REQUESTER else f"an approver other than {requester}"
    instruction = describe_how_to_approve(context.app.settings, stored.id)
    return CallResult(
        status="approval_required",
        effect="approval_required",
        message=f"{request.summary.rstrip('.')}. {request.reason}",
        next_step=f"Ask {approver} to {instruction}, then repeat this same call.",
        approval_id=stored.id,
    )
