"""Record a call in the audit log: a write's intent before it is sent, and every result."""

from dataclasses import replace
from typing import Any

from offlocal.approvals.service import ApprovalService
from offlocal.audit.recorder import AuditRecorder
from offlocal.context import RequestContext
from offlocal.errors import StoreError
from offlocal.guard.descriptions import CallDescriber
from offlocal.guard.request import CallResult
from offlocal.guard.stages import AuthorizedCall, PlannedCall, ResolvedCall
from offlocal.models.approval import ApprovalRequest
from offlocal.models.audit import PUBLIC_NAMES, AuditResult
from offlocal.utils.threads import is_large


def record_intent(call: PlannedCall, approval: ApprovalRequest | None) -> int:
    """Returns the entry's sequence number."""
    return _append_entry(
        call.context, call, "unknown", decision=call.decision.effect, approval=approval, change=True
    )


async def record_result(call: ResolvedCall, result: CallResult) -> CallResult:
    """Returns the result for the caller. A read that cannot be recorded returns no data."""
    intent, approval = (call.intent, call.approval) if isinstance(call, AuthorizedCall) else (None, None)
    if call.context.batched_reads is not None and not (intent or approval or result.approval_id):
        call.context.batched_reads.append(_describe_read(call, result))
        return result
    try:
        if intent or approval or call.request.delegation or is_large(call.request.arguments):
            await call.context.run_write(_write_result, call.context, call, result)
        else:
            await call.context.commit_in_group(lambda context: _write_result(context, call, result))
    except StoreError as error:
        message = call.redactor.text(error.message)
        if intent:
            return replace(result, warning=f"The outcome was not recorded. {message}")
        return CallResult(status="error", message=message, next_step=error.next_step)
    return result


def _write_result(context: RequestContext, call: ResolvedCall, result: CallResult) -> None:
    intent, approval = (call.intent, call.approval) if isinstance(call, AuthorizedCall) else (None, None)
    with context.transaction(durable=intent is not None) as context:
        _append_entry(
            context,
            call,
            result.audit_result,
            decision=result.effect,
            error=result.message,
            approval_id=result.approval_id,
            approval=approval,
            change=intent is not None and result.executed is not False,
            follows=intent.audit_seq if intent else None,
        )
        if call.request.delegation and isinstance(call, AuthorizedCall):
            call.request.delegation.record(context, result, call.redactor)
        elif approval:
            ApprovalService(context).record_result(approval, result.audit_result)
        # A repeat that failed says nothing about the first attempt.
        if intent and (result.status == "ok" or (result.status != "unknown" and not intent.is_repeat)):
            context.store.pending_writes.delete(intent.pending_write)


def _describe_read(call: ResolvedCall, result: CallResult) -> dict[str, str]:
    fields = vars(CallDescriber(call).scope) | {
        "decision": result.effect,
        "result": result.audit_result,
        "error": result.message,
    }
    return {PUBLIC_NAMES[name]: value for name, value in fields.items() if value}


def _append_entry(context: RequestContext, call: ResolvedCall, result: AuditResult, **fields: Any) -> int:
    describer = CallDescriber(call)
    summary = ("Dry run: " if call.request.dry_run else "") + describer.summary
    recorder, details = AuditRecorder(context), describer.build_audit_details()
    return recorder.record(call.request.tool, summary, result, describer.scope, details=details, **fields).seq
