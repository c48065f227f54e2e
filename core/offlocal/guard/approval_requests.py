"""Build a call's approval requests, bound to everything that the person is shown."""

from collections.abc import Mapping
from typing import Any

from offlocal.approvals.binding import ApprovalBinding, compute_digest
from offlocal.approvals.service import ApprovalService
from offlocal.guard.descriptions import CallDescriber
from offlocal.guard.stages import PlannedCall, ResolvedCall
from offlocal.models.approval import ApprovalRequest
from offlocal.models.records import PendingWrite
from offlocal.policy.decision import Decision
from offlocal.policy.evaluator import UNCONFIRMED_MAPPING

_REPEAT_REASON = (
    "The same call was sent at {} and is still running or its outcome is unknown. This may do it twice."
)


def compute_write_digest(call: ResolvedCall) -> str:
    """The same for any repeat of this write, whoever sends it and whatever has changed since."""
    identity = _get_call_identity(call, call.request.normalized_arguments)
    return compute_digest(call.context, *identity, call.target.resource.fields())


def build_call_request(call: PlannedCall, repeated_write: PendingWrite | None = None) -> ApprovalRequest:
    plan, decision = call.plan, call.decision
    reasons = [_REPEAT_REASON.format(repeated_write.created_at[:19] + "Z")] if repeated_write else []
    return _build_request(
        call,
        reason=" ".join(reasons if decision.effect == "allow" else [*reasons, decision.reason]),
        requirements=(call.capabilities, plan.live, sorted(plan.touches), plan.needs_approval),
        content=(plan.content, repeated_write and repeated_write.id),
        asking_rule_ids=call.evaluator.list_asking_rules(call.policy_capabilities, plan),
        permits_allowance=not (repeated_write or (plan.needs_approval and not plan.waivable)),
    )


def build_read_request(call: ResolvedCall, decision: Decision) -> ApprovalRequest:
    """Where reads need approval, so do the reads from which a write's plan is built."""
    requirements: tuple[Any, ...] = (["read"], False, [], None)
    return _build_request(
        call,
        reason=decision.reason,
        requirements=requirements,
        content=(None, None),
        asking_rule_ids=call.evaluator.list_asking_rules(["read"], call.plan),
        permits_allowance=True,
    )


def _build_request(
    call: ResolvedCall,
    *,
    reason: str,
    requirements: object,
    content: object,
    asking_rule_ids: list[str],
    permits_allowance: bool,
) -> ApprovalRequest:
    mapping, tool, describer = call.target.mapping, call.request.tool, CallDescriber(call)
    if not mapping.confirmed and UNCONFIRMED_MAPPING.reason not in reason:
        reason = f"{reason} {UNCONFIRMED_MAPPING.reason}"
    binding = ApprovalBinding(
        call=(*_get_call_identity(call, call.request.arguments), mapping.id, requirements, content),
        scope=(tool, mapping.id, requirements, *asking_rule_ids) if permits_allowance else None,
    )
    return ApprovalService(call.context).build_request(
        binding,
        describer.scope,
        tool=tool,
        summary=describer.summary,
        reason=call.context.redactor.text(reason),
        preview=describer.build_preview(),
        confirms=None if mapping.confirmed else mapping.id,
    )


def _get_call_identity(call: ResolvedCall, arguments: Mapping[str, Any]) -> tuple[Any, ...]:
    request, mapping = call.request, call.target.mapping
    return (
        request.tool,
        arguments,
        request.secret and request.secret.value,
        (mapping.environment_id, mapping.account),
    )
