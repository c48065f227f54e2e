"""How a change set authorizes its steps and rollbacks, inside the guard's own transactions.

A step is marked as started together with its intent, and as finished together with its outcome. A crash
therefore leaves it pending, finished, or running with an unknown outcome.
"""

from dataclasses import dataclass
from typing import Any

from offlocal.change_sets.definition import TOOL, ChangeSetDefinition, Step
from offlocal.change_sets.lease import Lease, update_step
from offlocal.change_sets.planning import compute_fingerprint
from offlocal.change_sets.references import extract_output
from offlocal.context import RequestContext
from offlocal.guard.request import CallResult, Grant, PlanReview
from offlocal.models.approval import ApprovalRequest
from offlocal.models.change_set import ChangeSet, StepState
from offlocal.redaction import Redactor
from offlocal.responses import truncate_data
from offlocal.responses.views import present
from offlocal.utils.truncation import truncate_text

_MAX_RESULT_BYTES = 250
_MAX_ERROR_LENGTH = 600


@dataclass(frozen=True)
class StepDelegation:
    lease: Lease
    definition: ChangeSetDefinition
    step: Step
    previous_deployment_id: str | None
    tool: str = TOOL

    def claim(self, context: RequestContext, review: PlanReview) -> Grant | None:
        change_set = self.lease.load(context)
        record, approval = change_set.steps[self.step.index], _find_approval(context, change_set)
        if record.state is StepState.RUNNING and review.is_write and not review.reuses_idempotency_key:
            return None
        if record.state not in (StepState.PENDING, StepState.RUNNING):
            return None
        if approval is None:
            is_covered = review.decision.effect == "allow"
        else:
            is_covered = record.fingerprint == compute_fingerprint(
                context, self.step, review, record.precision, change_set.steps
            )
        if not is_covered:
            return None
        update_step(
            context,
            change_set,
            self.step.index,
            state=StepState.RUNNING,
            summary=review.request.summary,
            previous_deployment_id=record.previous_deployment_id or self.previous_deployment_id,
        )
        return Grant(approval)

    def record(self, context: RequestContext, result: CallResult, redactor: Redactor) -> None:
        # The outcome is stored even if the lease was lost meanwhile, because only this runner knows it.
        change_set = context.store.change_sets.find(self.lease.change_set_id)
        if change_set and change_set.steps[self.step.index].state is StepState.RUNNING:
            update_step(context, change_set, self.step.index, **self._describe_result(result, redactor))

    def _describe_result(self, result: CallResult, redactor: Redactor) -> dict[str, Any]:
        if result.status != "ok":
            return describe_failure(result)
        value = result.value if isinstance(result.value, dict) else {"result": result.value}
        paths = self.definition.list_output_paths(self.step.index)
        data = redactor.data(value) if paths or self.step.is_deployment else None
        deployment_id = extract_output(data, "deployment_id") if self.step.is_deployment else None
        warning = result.warning
        if self.step.call.tool.name == self.step.target.plugin.spec.deploy_action and not deployment_id:
            warning = "It was started but not verified, because the provider gave no deployment id."
        return {
            "state": StepState.VERIFYING if deployment_id else StepState.SUCCEEDED,
            "result": truncate_data(value, redactor.data, _MAX_RESULT_BYTES)[0] | present(warning=warning),
            "outputs": {path: extract_output(data, path) for path in paths},
            "deployment_id": str(deployment_id) if deployment_id else None,
        }


@dataclass(frozen=True)
class RollbackDelegation:
    """The person approved the rollback with the change set, so it needs no fingerprint of its own."""

    lease: Lease
    step: Step
    deployment_id: str
    tool: str = TOOL

    def claim(self, context: RequestContext, review: PlanReview) -> Grant | None:
        change_set = self.lease.load(context)
        approval = _find_approval(context, change_set)
        if review.repeats_unknown_write or review.plan.needs_approval:
            return None
        if not approval and review.decision.effect != "allow":
            return None
        update_step(context, change_set, self.step.index, rollback_deployment_id=self.deployment_id)
        return Grant(approval)

    def record(self, context: RequestContext, result: CallResult, redactor: Redactor) -> None:
        change_set = context.store.change_sets.find(self.lease.change_set_id)
        if change_set is None or result.status == "unknown":
            return
        deployment_id = None
        if result.status == "ok":
            deployment_id = str(
                extract_output(redactor.data(result.value), "deployment_id") or self.deployment_id
            )
        update_step(context, change_set, self.step.index, rollback_deployment_id=deployment_id)


def describe_failure(result: CallResult) -> dict[str, Any]:
    """The fields of a step record for a call that did not succeed."""
    return {
        "state": StepState.UNKNOWN if result.status == "unknown" else StepState.FAILED,
        "result": {
            "status": result.status,
            "executed": result.executed,
            "error": truncate_text(result.describe_failure(), _MAX_ERROR_LENGTH),
        },
    }


def _find_approval(context: RequestContext, change_set: ChangeSet) -> ApprovalRequest | None:
    return context.store.approvals.find(change_set.granted_id) if change_set.granted_id else None
