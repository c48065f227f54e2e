"""Stage 3: refuse the call, or use its approval and record its intent in one transaction."""

from contextlib import suppress
from dataclasses import replace
from datetime import timedelta
from secrets import token_hex

import anyio
import anyio.lowlevel

from offlocal.approvals.service import ApprovalService
from offlocal.guard.approval_requests import build_call_request, compute_write_digest
from offlocal.guard.descriptions import CallDescriber
from offlocal.guard.grants import obtain_grant
from offlocal.guard.recording import record_intent
from offlocal.guard.refusals import build_blocked_result, request_approval
from offlocal.guard.request import CallResult, PlanReview
from offlocal.guard.stages import AuthorizedCall, PlannedCall, WriteIntent
from offlocal.http.client import ReadNotPermitted, WritePermit
from offlocal.models.approval import ApprovalRequest
from offlocal.models.records import PendingWrite
from offlocal.policy.decision import Decision
from offlocal.utils.times import now, to_datetime
from offlocal.utils.truncation import truncate_text

_ESTIMATE_TIMEOUT_SECONDS = 3
_MAX_REASON_LENGTH = 300
# Providers keep an idempotency key for a day.
_IDEMPOTENCY_KEY_TTL = timedelta(hours=23)


async def authorize_call(call: PlannedCall) -> AuthorizedCall | CallResult:
    if call.request.dry_run:
        return await _build_dry_run_result(call)
    if call.decision.effect == "block":
        return _refuse_blocked_plan(call)
    if not call.is_write and call.decision.effect == "allow" and not call.request.delegation:
        return AuthorizedCall(**vars(call))
    await _require_credential(call)
    # This is the last point at which a cancellation stops a write, and planning may not have noticed it.
    await anyio.lowlevel.checkpoint_if_cancelled()
    outcome = await call.context.run_write(_authorize_in_transaction, call)
    if isinstance(outcome, ApprovalRequest):
        return await request_approval(call, await _add_estimate_to_request(call, outcome))
    return replace(outcome, context=call.context) if isinstance(outcome, AuthorizedCall) else outcome


async def _require_credential(call: PlannedCall) -> None:
    """A missing credential should fail before a person is asked, and before an approval is used."""
    with call.client.permit_reads(call.may_read), suppress(ReadNotPermitted):
        await call.client.get_auth()


def _authorize_in_transaction(call: PlannedCall) -> AuthorizedCall | ApprovalRequest | CallResult:
    with call.context.transaction() as context:
        return _authorize_under_lock(replace(call, context=context))


def _authorize_under_lock(call: PlannedCall) -> AuthorizedCall | ApprovalRequest | CallResult:
    """Returns the approval request instead if a person must decide first."""
    # Rules and mappings may have changed while the plan was built.
    evaluator = replace(call.evaluator, target=call.target.reload(call.context.load_catalog()))
    decision = evaluator.evaluate_static(call.policy_capabilities, call.plan)
    call = replace(call, evaluator=evaluator, decision=decision)
    if call.decision.effect == "block":
        return _refuse_blocked_plan(call)
    earlier_write = _find_earlier_write(call)
    review = _review_plan(call, earlier_write)
    grant = obtain_grant(call, review)
    if grant is None:
        message = "This step no longer matches what was approved."
        return CallResult(status="approval_required", effect="approval_required", message=message)
    if isinstance(grant, ApprovalRequest):
        return grant
    call = replace(call, decision=review.decision)
    intent = _commit_intent(call, grant.approval, earlier_write, review) if call.is_write else None
    return AuthorizedCall(**vars(call), approval=grant.approval, intent=intent)


def _find_earlier_write(call: PlannedCall) -> PendingWrite | None:
    """The same write, if it is in flight or its outcome is unknown."""
    return call.context.store.pending_writes.find(compute_write_digest(call)) if call.is_write else None


def _review_plan(call: PlannedCall, earlier_write: PendingWrite | None) -> PlanReview:
    reuses_key = earlier_write is not None and _has_valid_idempotency_key(call, earlier_write)
    repeated_write = None if reuses_key else earlier_write
    request = build_call_request(call, repeated_write)
    is_held_as_repeat = repeated_write and call.decision.effect != "block"
    return PlanReview(
        request=request,
        decision=Decision("approval_required", request.reason, "floor:repeat")
        if is_held_as_repeat
        else call.decision,
        plan=call.plan,
        is_write=call.is_write,
        repeats_unknown_write=repeated_write is not None,
        reuses_idempotency_key=reuses_key,
    )


def _commit_intent(
    call: PlannedCall,
    approval: ApprovalRequest | None,
    earlier_write: PendingWrite | None,
    review: PlanReview,
) -> WriteIntent:
    write = earlier_write
    if write is None or not review.reuses_idempotency_key:
        write = PendingWrite(id=f"offlocal-{token_hex(16)}", digest=compute_write_digest(call))
        if earlier_write:
            call.context.store.pending_writes.delete(earlier_write)
        call.context.store.pending_writes.add(write)
    return WriteIntent(
        audit_seq=record_intent(call, approval),
        pending_write=write,
        is_repeat=earlier_write is not None,
        permit=WritePermit(call.plan.idempotency_header, write.id),
    )


def _has_valid_idempotency_key(call: PlannedCall, write: PendingWrite) -> bool:
    return bool(call.plan.idempotency_header) and now() - to_datetime(write.created_at) < _IDEMPOTENCY_KEY_TTL


def _refuse_blocked_plan(call: PlannedCall) -> CallResult:
    decision = call.decision
    if call.plan.because:
        cause = CallDescriber(call).redact_text(call.plan.because).removesuffix(".")
        decision = replace(decision, reason=f"{decision.reason} {truncate_text(cause, _MAX_REASON_LENGTH)}.")
    return build_blocked_result(call.context, decision)


async def _build_dry_run_result(call: PlannedCall) -> CallResult:
    if call.decision.effect != "block":
        call = await _add_estimate(call)
    if call.request.delegation:
        if call.decision.effect == "block":
            return _refuse_blocked_plan(call)
        await _require_credential(call)
        return CallResult(
            status="ok",
            effect=call.decision.effect,
            review=_review_plan(call, await call.context.run_query(_find_earlier_write, call)),
        )
    value = {
        "reason": call.decision.reason,
        "decided_by": call.decision.source,
        "resource": call.target.resource.fields(),
        "preview": CallDescriber(call).build_preview(),
    }
    return CallResult(status="ok", effect=call.decision.effect, value=value)


async def _add_estimate_to_request(call: PlannedCall, request: ApprovalRequest) -> ApprovalRequest:
    """An estimate costs a request, so it is read only when a person will see it."""
    if not (call.plan.estimate and call.request.may_request_approval):
        return request
    open_request = await call.context.run_query(ApprovalService(call.context).find_open, request)
    if open_request:
        return request
    return replace(request, preview=CallDescriber(await _add_estimate(call)).build_preview())


async def _add_estimate(call: PlannedCall) -> PlannedCall:
    if call.plan.estimate:
        # It is optional, so no failure of it may keep the request from the person.
        with (
            call.client.permit_reads(call.may_read),
            suppress(Exception),
            anyio.move_on_after(_ESTIMATE_TIMEOUT_SECONDS),
        ):
            preview = {**call.plan.preview, **await call.plan.estimate()}
            return replace(call, plan=replace(call.plan, preview=preview))
    return call
