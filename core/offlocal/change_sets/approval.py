"""Build the one approval request that shows a whole change set."""

from collections.abc import Sequence
from typing import Any

from offlocal.approvals.binding import ApprovalBinding
from offlocal.approvals.service import ApprovalService
from offlocal.audit.recorder import AuditScope
from offlocal.change_sets.definition import TOOL, ChangeSetDefinition, Step
from offlocal.change_sets.planning import PlannedStep
from offlocal.context import RequestContext
from offlocal.models.approval import ApprovalRequest
from offlocal.models.change_set import ChangeSet, StepState
from offlocal.policy.decision import Decision
from offlocal.policy.evaluator import PolicyEvaluator


def list_approval_reasons(
    context: RequestContext,
    definition: ChangeSetDefinition,
    planned_steps: Sequence[PlannedStep],
    change_set: ChangeSet | None,
) -> list[str]:
    """Why a person must decide. It is empty if none has to."""
    step_numbers: dict[str, list[str]] = {}
    for planned in planned_steps:
        if planned.review.decision.effect != "allow":
            step_numbers.setdefault(planned.review.request.reason, []).append(str(planned.step.index + 1))
    reasons = [
        f"Step{'s' * (len(numbers) > 1)} {', '.join(numbers)}: {reason}"
        for reason, numbers in step_numbers.items()
    ]
    for step in definition.steps:
        decision = _evaluate_rollback(context, definition, step)
        if decision and decision.effect == "approval_required" and not reasons:
            reasons.append(f"The rollback of step {step.index + 1}: {decision.reason}")
    if change_set and (
        lost := [index + 1 for index, step in enumerate(change_set.steps) if step.state is StepState.RUNNING]
    ):
        reasons.insert(
            0,
            f"Step {lost[0]} was interrupted and may have run already. Check before you approve.",
        )
    elif change_set and change_set.granted_id:
        reasons.insert(0, "The remaining steps are no longer covered by the earlier approval.")
    return reasons


def build_change_set_request(
    context: RequestContext,
    definition: ChangeSetDefinition,
    digest: str,
    planned_steps: Sequence[PlannedStep],
    reasons: Sequence[str],
) -> ApprovalRequest:
    preview = build_change_set_preview(context, definition, planned_steps)
    fingerprints = [(planned.step.index, planned.precision, planned.fingerprint) for planned in planned_steps]
    mapping_ids = dict.fromkeys(filter(None, (planned.review.request.confirms for planned in planned_steps)))
    return ApprovalService(context).build_request(
        ApprovalBinding((TOOL, digest, fingerprints)),
        AuditScope.from_record(definition.project_env),
        tool=TOOL,
        summary=format_summary(definition),
        reason=" ".join(reasons),
        preview=preview,
        confirms=" ".join(mapping_ids) or None,
    )


def build_change_set_preview(
    context: RequestContext, definition: ChangeSetDefinition, planned_steps: Sequence[PlannedStep]
) -> dict[str, Any]:
    project, environment = definition.project_env.project, definition.project_env.environment
    preview: dict[str, Any] = {
        "project": project.slug,
        "environment": f"{environment.name} ({environment.kind})",
        "action": f"{TOOL}: {format_summary(definition)}",
    }
    if done_count := len(definition.steps) - len(planned_steps):
        preview["left_out"] = f"{done_count} of {len(definition.steps)} steps have ended, and will not run."
    preview |= {f"step {planned.step.index + 1}": planned.preview for planned in planned_steps}
    permanent_steps = [
        f"Step {planned.step.index + 1}: {planned.preview['cannot_be_undone']}"
        for planned in planned_steps
        if "cannot_be_undone" in planned.preview
    ]
    if permanent_steps:
        preview["cannot_be_undone"] = permanent_steps
    if kept_numbers := [
        str(planned.step.index + 1)
        for planned in planned_steps
        if planned.review.is_write
        and not (definition.on_failure == "rollback" and _can_roll_back(planned.step))
    ]:
        preview["kept_after_a_failure"] = f"Step{'s' * (len(kept_numbers) > 1)} {', '.join(kept_numbers)}"
    return preview | {"on_failure": _describe_on_failure(context, definition)}


def format_summary(definition: ChangeSetDefinition) -> str:
    return f"{definition.title} ({len(definition.steps)} step{'s' * (len(definition.steps) > 1)})"


def _describe_on_failure(context: RequestContext, definition: ChangeSetDefinition) -> list[str]:
    lines = ["The first failure stops the remaining steps."]
    if definition.on_failure == "stop":
        return [*lines, "Nothing is rolled back."]
    # A target returns to what served before its first deployment.
    first_steps = {step.target.mapping.id: step for step in reversed(definition.steps) if step.is_deployment}
    for step in sorted(first_steps.values(), key=lambda step: step.index):
        decision = _evaluate_rollback(context, definition, step)
        if decision and decision.effect != "block":
            action = context.app.registry.get_tool(str(step.target.plugin.spec.rollback_action)).action
            suffix = ", with that deployment's variables" if "env_change" in action.may_need else ""
            lines.append(
                f"{step.target.name} is rolled back to what was serving before step {step.index + 1}{suffix}."
            )
        else:
            cause = decision.reason if decision else "It has no rollback action."
            lines.append(f"{step.target.name} cannot be rolled back. {cause}")
    return [*lines, "Nothing else is rolled back, and databases and payments never are."]


def _can_roll_back(step: Step) -> bool:
    return step.is_deployment and step.target.plugin.spec.rollback_action is not None


def _evaluate_rollback(
    context: RequestContext, definition: ChangeSetDefinition, step: Step
) -> Decision | None:
    if definition.on_failure != "rollback" or not _can_roll_back(step):
        return None
    action = context.app.registry.get_tool(str(step.target.plugin.spec.rollback_action)).action
    return PolicyEvaluator(step.target, context.principal, [action.name, TOOL]).evaluate_static(
        [action.capability, *action.may_need]
    )
