"""Read change sets and their progress within a person's rights. A worker thread may call every method."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from offlocal.change_sets.responses import load_change_set, serialize_change_set
from offlocal.context import RequestContext
from offlocal.models.approval import ApprovalRequest, ApprovalStatus
from offlocal.models.change_set import ChangeSet, ChangeSetState, StepRecord, StepState
from offlocal.services.previews import list_step_previews


@dataclass(frozen=True)
class ChangeSetView:
    change_set: ChangeSet
    steps: Sequence[StepRecord]
    """A step that was running when its runner stopped has the state `unknown`."""
    approval: ApprovalRequest | None
    """The latest request for it."""

    @property
    def outcome(self) -> str:
        """`unknown`, `interrupted`, the status of a request that has not started it, or else its state."""
        state, approval = self.change_set.state, self.approval
        is_waiting = state is ChangeSetState.PENDING_APPROVAL
        if any(step.state is StepState.UNKNOWN for step in self.steps):
            return "unknown"
        if self.change_set.is_interrupted:
            return "interrupted"
        if approval and (is_waiting or approval.status is ApprovalStatus.DENIED):
            return approval.status
        return state

    @property
    def succeeded_count(self) -> int:
        return sum(step.state is StepState.SUCCEEDED for step in self.steps)


class ChangeSetHistory:
    def __init__(self, context: RequestContext) -> None:
        self._context = context

    def list_recent(self, limit: int) -> list[ChangeSetView]:
        """Newest first."""
        change_sets = self._context.store.change_sets.list_recent(self._context.principal.projects, limit)
        return [self._build_view(change_set) for change_set in change_sets]

    def get_change_set(self, change_set_id: str) -> ChangeSetView:
        view = self._build_view(load_change_set(self._context, change_set_id))
        if view.approval is None or all(step.summary for step in view.steps):
            return view
        # A step has no summary of its own until the change set starts.
        previews = list_step_previews(self._context.app.registry, view.approval)
        summaries = {preview.number: preview.summary for preview in previews}
        steps = [
            replace(step, summary=step.summary or summaries.get(number, ""))
            for number, step in enumerate(view.steps, 1)
        ]
        return replace(view, steps=steps)

    def _build_view(self, change_set: ChangeSet) -> ChangeSetView:
        steps = change_set.steps
        if any(step.state is StepState.RUNNING for step in steps):
            reported_steps = serialize_change_set(change_set, with_results=False)["steps"]
            steps = [
                replace(step, state=reported["state"])
                for step, reported in zip(steps, reported_steps, strict=True)
            ]
        approval_id = change_set.approval_id
        approval = self._context.store.approvals.find(approval_id) if approval_id else None
        return ChangeSetView(change_set, steps, approval)
