"""The stored state of a change set. Its arguments are not stored: the repeated call supplies them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, Literal

from offlocal.models.records import Record
from offlocal.utils.times import iso, now

OnFailure = Literal["stop", "rollback"]


class ChangeSetState(StrEnum):
    PENDING_APPROVAL = "pending_approval"
    RUNNING = "running"
    SUCCEEDED = "succeeded"
    FAILED = "failed"
    ROLLED_BACK = "rolled_back"


class StepState(StrEnum):
    PENDING = "pending"
    RUNNING = "running"
    VERIFYING = "verifying"
    """Its deployment was started, and is being followed and verified."""
    SUCCEEDED = "succeeded"
    FAILED = "failed"
    UNKNOWN = "unknown"
    SKIPPED = "skipped"
    ROLLED_BACK = "rolled_back"


@dataclass(frozen=True, kw_only=True)
class StepRecord:
    """All of its text is already redacted."""

    action: str
    state: StepState = StepState.PENDING
    summary: str = ""
    fingerprint: str | None = None
    """A digest of the plan that the person was shown."""
    precision: Literal["exact", "shape", "declared"] = "exact"
    """How much of the plan was known then: all, all but the referenced values, or only the declaration."""
    result: Mapping[str, Any] = field(default_factory=dict)
    outputs: Mapping[str, Any] = field(default_factory=dict)
    """The fields of its data that later steps refer to, by path."""
    deployment_id: str | None = None
    previous_deployment_id: str | None = None
    """What was serving before this step."""
    rollback_deployment_id: str | None = None
    """Set when the rollback is sent, so that it is not sent twice."""


@dataclass(frozen=True, kw_only=True)
class ChangeSet(Record):
    digest: str
    """The same for each repeat of the call."""
    requester: str
    project: str
    environment: str
    title: str
    on_failure: OnFailure
    state: ChangeSetState
    steps: Sequence[StepRecord]
    updated_at: str
    approval_id: str | None = None
    """The latest request for it."""
    granted_id: str | None = None
    """The approval under which it runs."""
    owner: str | None = None
    """The runner that holds its lease. No other runner can start a step."""
    lease_expires_at: str | None = None
    failure: str | None = None

    @property
    def has_ended(self) -> bool:
        return self.state not in (ChangeSetState.PENDING_APPROVAL, ChangeSetState.RUNNING)

    @property
    def is_interrupted(self) -> bool:
        """Its runner stopped or crashed."""
        return self.state is ChangeSetState.RUNNING and (self.lease_expires_at or "") <= iso(now())

    def list_unfinished_indexes(self) -> list[int]:
        """The steps that are still to be carried out, or whose outcome was lost. None follows a failure."""
        if self.failure or any(step.state in (StepState.FAILED, StepState.UNKNOWN) for step in self.steps):
            return []
        return [
            index
            for index, step in enumerate(self.steps)
            if step.state in (StepState.PENDING, StepState.RUNNING)
        ]
