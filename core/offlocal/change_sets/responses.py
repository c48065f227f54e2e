"""Describe a stored change set to the caller."""

from typing import Any

from offlocal.approvals.previews import describe_outcome
from offlocal.change_sets.definition import TOOL
from offlocal.context import RequestContext
from offlocal.errors import OfflocalError, quoted
from offlocal.guard.request import CallResult
from offlocal.guard.responses import serialize_result
from offlocal.models.approval import ApprovalStatus
from offlocal.models.change_set import ChangeSet, ChangeSetState, StepState
from offlocal.models.enums import Effect
from offlocal.responses import ToolResponse, encode_json
from offlocal.responses.views import present


def load_change_set(context: RequestContext, change_set_id: str) -> ChangeSet:
    change_set = context.store.change_sets.find(context.redact_text(change_set_id))
    if change_set is None or not context.principal.can_access_project(change_set.project):
        raise OfflocalError(
            f"There is no change set {quoted(change_set_id)}.", "Use the id that apply_change_set returned."
        )
    return change_set


def serialize_change_set(change_set: ChangeSet, *, with_results: bool = True) -> dict[str, Any]:
    steps = []
    for step in change_set.steps:
        # Without a live runner, nobody will learn how a running step ended.
        is_lost = step.state is StepState.RUNNING and (change_set.is_interrupted or not change_set.owner)
        result = dict(step.result) if with_results else None
        steps.append(
            present(action=step.action, state=StepState.UNKNOWN if is_lost else step.state, result=result)
        )
    return {"id": change_set.id, "title": change_set.title, "state": change_set.state, "steps": steps}


def build_change_set_response(
    context: RequestContext,
    project: str,
    environment: str,
    result: CallResult,
    change_set: ChangeSet | None = None,
) -> ToolResponse:
    max_bytes = context.app.settings.max_result_bytes
    response = ToolResponse(status=result.status, project=project, environment=environment, action=TOOL)
    response |= serialize_result(result, max_bytes)
    if change_set:
        response["change_set"] = serialize_change_set(change_set)
        if len(encode_json(response)) > max_bytes:
            response["change_set"] = serialize_change_set(change_set, with_results=False)
            response["truncated"] = "The steps' results are left out. list_audit_log has each step."
    return response


def describe_state(context: RequestContext, change_set: ChangeSet) -> CallResult:
    """The envelope for a change set's current state."""
    states = [step.state for step in change_set.steps]
    has_changed = any(
        state not in (StepState.PENDING, StepState.SKIPPED, StepState.FAILED) for state in states
    )
    executed = has_changed or any(
        step.deployment_id or step.result.get("executed") for step in change_set.steps
    )
    effect: Effect = "approval_required" if change_set.approval_id else "allow"
    match change_set.state:
        case ChangeSetState.SUCCEEDED:
            warnings = [
                f"Step {number}: {step.result['warning']}"
                for number, step in enumerate(change_set.steps, 1)
                if "warning" in step.result
            ]
            return CallResult(
                status="ok", effect=effect, executed=True, warning=" ".join(warnings[:3]) or None
            )
        case ChangeSetState.RUNNING:
            next_step = "It is still running; do not apply it again. Call get_change_set with wait: true."
            if change_set.is_interrupted:
                next_step = "It was interrupted. Repeat the same apply_change_set call to resume it."
            return CallResult(status="ok", effect=effect, executed=executed, next_step=next_step)
        case ChangeSetState.PENDING_APPROVAL:
            request = context.store.approvals.find(change_set.approval_id or "")
            next_step = "Repeat the same apply_change_set call. It runs once a person has approved it."
            is_denied = request is not None and request.status is ApprovalStatus.DENIED
            return CallResult(
                status="blocked" if is_denied else "approval_required",
                effect="approval_required",
                executed=executed,
                message=f"{request.reason} {describe_outcome(request)}" if request else None,
                next_step="Do not repeat the call unless the person asks for it." if is_denied else next_step,
                approval_id=change_set.approval_id,
            )
    next_step = (
        "The steps that succeeded stay done. After the fix, apply only the others as a new change set."
    )
    if StepState.UNKNOWN in states:
        return CallResult(
            status="unknown",
            effect=effect,
            executed=None,
            message=change_set.failure,
            next_step=f"Check the unknown step first. {next_step}",
        )
    is_blocked = any(step.result.get("status") == "blocked" for step in change_set.steps) and not executed
    return CallResult(
        status="blocked" if is_blocked else "error",
        effect=effect,
        executed=executed,
        message=change_set.failure,
        next_step=next_step,
    )
