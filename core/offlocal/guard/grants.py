"""Find and use the approvals that a planned call needs. This runs under the store's lock."""

from offlocal.approvals.service import ApprovalService
from offlocal.guard.request import Grant, PlanReview
from offlocal.guard.stages import PlannedCall
from offlocal.models.approval import ApprovalRequest, ApprovalStatus


def obtain_grant(call: PlannedCall, review: PlanReview) -> Grant | ApprovalRequest | None:
    """Returns the request that a person must decide first, or None if a delegation refuses the plan."""
    service, request = ApprovalService(call.context), review.request
    read_request = (
        call.read_approval if call.read_approval and call.read_approval.digest != request.digest else None
    )
    if read_request and not service.is_granted(read_request):
        return read_request
    grant = _obtain_own_grant(call, review)
    if isinstance(grant, Grant) and read_request and (read_approval := service.consume(read_request)):
        service.record_result(read_approval, "success")
    return grant


def _obtain_own_grant(call: PlannedCall, review: PlanReview) -> Grant | ApprovalRequest | None:
    service, request = ApprovalService(call.context), review.request
    if call.request.delegation:
        return call.request.delegation.claim(call.context, review)
    if review.decision.effect != "allow":
        approval = service.consume(request)
        return Grant(approval) if approval else request
    # The agent must receive a denial even if a rule allows the call by now.
    stored = service.find_open(request)
    return (
        request
        if stored and stored.status is ApprovalStatus.DENIED
        else Grant(stored and service.withdraw(request))
    )
