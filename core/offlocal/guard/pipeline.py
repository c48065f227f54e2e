"""Run a call through the guard: ResolvedCall -> PlannedCall -> AuthorizedCall -> CallResult."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Any

import anyio.lowlevel

from offlocal.context import RequestContext
from offlocal.errors import ProviderError
from offlocal.guard.authorization import authorize_call
from offlocal.guard.errors import build_cancelled_result, build_error_result
from offlocal.guard.execution import perform_call
from offlocal.guard.planning import plan_call
from offlocal.guard.recording import record_result
from offlocal.guard.request import CallRequest, CallResult
from offlocal.guard.resolution import open_call
from offlocal.guard.stages import ResolvedCall
from offlocal.plugin import Call
from offlocal.redaction import Redactor
from offlocal.targets.target import Target


async def execute_call(
    context: RequestContext, target: Target, request: CallRequest, redactor: Redactor | None = None
) -> CallResult:
    """Whatever happens to the call is returned as a result, and is recorded in the audit log."""
    with open_call(context, target, request, redactor or context.redactor) as resolved:
        planned = await _run_and_map_errors(plan_call, resolved)
        if isinstance(planned, CallResult):
            return await record_result(resolved, planned)
        authorized = await _run_and_map_errors(authorize_call, planned)
        if isinstance(authorized, CallResult):
            return await record_result(planned, authorized)
        return await record_result(authorized, await _run_and_map_errors(perform_call, authorized))


async def execute_read(
    context: RequestContext,
    target: Target,
    tool: str,
    handler: Callable[[Call[Any]], Awaitable[Any]],
    *,
    timeout_seconds: float | None = None,
    branch: str | None = None,
) -> CallResult:
    """Read one part of a tool's answer. Where reading needs approval, no person is asked."""
    request = CallRequest(
        tool=tool, handler=handler, may_request_approval=False, timeout_seconds=timeout_seconds, branch=branch
    )
    return await execute_call(context, target, request)


async def _run_and_map_errors[C: ResolvedCall, R](
    stage: Callable[[C], Awaitable[R]], call: C
) -> R | CallResult:
    try:
        with anyio.CancelScope(deadline=call.deadline):
            return await _run_stage(stage, call)
        title = call.target.plugin.spec.title
        raise ProviderError(f"{title} did not answer within {call.request.timeout_seconds:g} seconds.")
    except Exception as error:
        return build_error_result(call, error)
    except asyncio.CancelledError:
        await record_result(call, build_cancelled_result(call))
        raise


async def _run_stage[C: ResolvedCall, R](stage: Callable[[C], Awaitable[R]], call: C) -> R | CallResult:
    try:
        return await stage(call)
    except asyncio.CancelledError:
        # A plugin's own task can raise a cancellation that anyio does not know, which would end the server.
        await anyio.lowlevel.checkpoint_if_cancelled()
        if (task := asyncio.current_task()) and task.cancelling():
            raise
        return build_cancelled_result(call)
