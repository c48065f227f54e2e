"""Stage 2: let the plugin look things up and build a `Plan` to evaluate policy on. Nothing is written."""

from dataclasses import replace
from functools import partial

from offlocal.approvals.service import ApprovalService
from offlocal.errors import OfflocalError
from offlocal.guard.approval_requests import build_read_request
from offlocal.guard.refusals import build_blocked_result, request_approval
from offlocal.guard.request import CallResult
from offlocal.guard.stages import PlannedCall, ResolvedCall
from offlocal.http.client import ReadNotPermitted
from offlocal.models.approval import ApprovalRequest
from offlocal.plugin import TRUNCATION_MARKER, Plan
from offlocal.policy.decision import Decision
from offlocal.registry.plugins import Hook
from offlocal.responses import encode_json
from offlocal.targets.resolver import Resolver


async def plan_call(call: ResolvedCall) -> PlannedCall | CallResult:
    # What is blocked whatever its details sends no request at all.
    if call.decision.effect == "block" and not call.request.dry_run:
        return build_blocked_result(call.context, call.decision)
    read_decision, call = await _evaluate_read_policy(call)
    read_approval = await _find_read_approval(call, read_decision)
    may_read = read_decision.effect == "allow" or read_approval is not None
    try:
        with call.client.permit_reads(may_read):
            planned = PlannedCall(
                **vars(call), capabilities=["read"], read_approval=read_approval, may_read=may_read
            )
            if not (call.request.returns_plan or read_approval):
                return replace(planned, decision=read_decision)
            return await _evaluate_plan(await _build_plan(planned))
    except ReadNotPermitted:
        if read_decision.effect == "block":
            return build_blocked_result(call.context, read_decision)
        return await request_approval(call, build_read_request(call, read_decision))


async def _evaluate_read_policy(call: ResolvedCall) -> tuple[Decision, ResolvedCall]:
    decision = (
        call.decision if call.request.capability == "read" else call.evaluator.evaluate_static(["read"])
    )
    if decision.effect != "allow":
        return decision, call
    with call.client.permit_reads(True):
        decision, evaluator = await call.evaluator.evaluate(["read"], partial(_identify_resource, call))
    return decision, call if evaluator is call.evaluator else replace(call, evaluator=evaluator)


async def _find_read_approval(call: ResolvedCall, read_decision: Decision) -> ApprovalRequest | None:
    if read_decision.effect != "approval_required":
        return None
    request = build_read_request(call, read_decision)
    return (
        request if await call.context.run_query(ApprovalService(call.context).is_granted, request) else None
    )


async def _build_plan(call: PlannedCall) -> PlannedCall:
    request = call.request
    if not request.returns_plan:
        return call
    plan = await request.handler(call.plugin_call)
    if not isinstance(plan, Plan):
        raise OfflocalError(f"{request.tool} returned no Plan.", "Report this to the plugin's authors.")
    call = replace(call, plan=plan, capabilities=request.list_capabilities(plan))
    if call.is_write:
        Resolver(call.context).require_explicit_project(request.project)
        _reject_truncated_text(call)
    return call


async def _evaluate_plan(call: PlannedCall) -> PlannedCall:
    identify_resource = partial(_identify_resource, call)
    evaluator = replace(
        call.evaluator,
        affects_environment=call.plan.affects_environment,
        variables={**call.evaluator.variables, "facts": dict(call.plan.facts)},
        is_provisional=False,
    )
    decision, evaluator = await evaluator.evaluate(call.policy_capabilities, identify_resource, call.plan)
    return replace(call, decision=decision, evaluator=evaluator)


async def _identify_resource(call: ResolvedCall) -> frozenset[str]:
    plugin = call.target.plugin
    if Hook.IDENTIFY_RESOURCE not in plugin.hooks or call.target.is_whole_account:
        return frozenset()
    return await plugin.identify_resource(call.plugin_call)


def _reject_truncated_text(call: PlannedCall) -> None:
    # A source file may hold the marker legitimately, so a local provider compares with the file itself.
    if not call.target.plugin.is_local:
        for name, value in call.request.arguments.items():
            if marker := TRUNCATION_MARKER.search(encode_json(value).decode()):
                raise OfflocalError(
                    f"The argument '{name}' holds the truncation marker {marker[0]}, "
                    "so writing it would lose the rest of the original text.",
                    "Nothing was changed. Read the whole value first, or change it without resending it.",
                )
