"""Stage 4: perform the plan."""

from dataclasses import replace
from typing import Any

import anyio

from offlocal.errors import OfflocalError, ProviderError
from offlocal.guard.descriptions import CallDescriber
from offlocal.guard.errors import build_error_result
from offlocal.guard.request import CallResult
from offlocal.guard.stages import AuthorizedCall
from offlocal.http.client import WritePermit

_DEFAULT_CHECK = "Check at the provider whether it happened."


async def perform_call(call: AuthorizedCall) -> CallResult:
    if not call.may_read:
        call.plugin_call.memo.clear()  # It holds only the refusals of reads that are permitted now.
    if call.intent is None:
        with call.client.permit_reads(True):
            return _build_ok_result(call, await call.plan.perform())
    # A client that cancels or disconnects must not leave a write half made and unrecorded.
    with call.client.permit_writes(call.intent.permit), anyio.CancelScope(shield=True):
        try:
            result = _build_ok_result(call, await call.plan.perform())
        except Exception as error:
            result = _build_failed_write_result(call, call.intent.permit, error)
    return result


def _build_ok_result(call: AuthorizedCall, value: Any) -> CallResult:
    warning = CallDescriber(call).find_secret_warning() if call.request.secret else None
    return CallResult(status="ok", effect=call.decision.effect, executed=True, value=value, warning=warning)


def _build_failed_write_result(call: AuthorizedCall, permit: WritePermit, error: Exception) -> CallResult:
    result = build_error_result(call, error)
    is_unexplained = not isinstance(error, OfflocalError) or (
        isinstance(error, ProviderError) and error.in_doubt
    )
    if permit.is_in_doubt or (permit.was_accepted and is_unexplained):
        return CallResult(
            status="unknown",
            effect=call.decision.effect,
            executed=None,
            message=f"{result.message} The change may or may not have been made.",
            next_step=f"Before you repeat it: {call.redactor.text(call.plan.check_with or _DEFAULT_CHECK)}",
        )
    if permit.was_accepted:
        message = f"{result.message} An earlier step of this change was made."
        return replace(result, status="error", effect=call.decision.effect, executed=True, message=message)
    return result
