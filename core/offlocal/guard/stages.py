"""The frozen values that the guard's stages pass on. A stage that refuses returns a `CallResult` instead."""

from dataclasses import dataclass
from typing import Any

from offlocal.context import RequestContext
from offlocal.guard.request import CallRequest
from offlocal.http.client import ProviderClient, WritePermit
from offlocal.models.approval import ApprovalRequest
from offlocal.models.enums import Capability
from offlocal.models.records import PendingWrite
from offlocal.plugin import Call, Plan
from offlocal.policy.decision import Decision
from offlocal.policy.evaluator import PolicyEvaluator
from offlocal.redaction import Redactor
from offlocal.targets.target import Target


@dataclass(frozen=True, kw_only=True)
class ResolvedCall:
    """A call with its target. Nothing has been sent yet."""

    context: RequestContext
    target: Target
    request: CallRequest
    redactor: Redactor
    """Also masks this call's secret arguments."""
    plugin_call: Call[Any]
    client: ProviderClient
    evaluator: PolicyEvaluator
    decision: Decision
    """So far, the decision for the declared capability, made without asking the provider."""
    plan: Plan
    """So far, a plan that runs the handler and has no summary."""
    deadline: float


@dataclass(frozen=True, kw_only=True)
class PlannedCall(ResolvedCall):
    """A call with the plugin's `plan`, and the `decision` on that plan."""

    capabilities: list[Capability]
    read_approval: ApprovalRequest | None
    """Set if the reads from which the plan was built needed an approval, and had one."""
    may_read: bool

    @property
    def is_write(self) -> bool:
        return self.capabilities != ["read"]

    @property
    def policy_capabilities(self) -> list[Capability]:
        # The plan's own reads were allowed provisionally, before conditions could see its facts.
        includes_reads = self.read_approval or self.target.catalog.has_conditions
        return [*self.capabilities, "read"] if includes_reads else self.capabilities


@dataclass(frozen=True, kw_only=True)
class WriteIntent:
    """A write that is on record, and may therefore be sent."""

    audit_seq: int
    pending_write: PendingWrite
    is_repeat: bool
    permit: WritePermit


@dataclass(frozen=True, kw_only=True)
class AuthorizedCall(PlannedCall):
    """A call that may run. Its approval, if it needed one, has been used."""

    approval: ApprovalRequest | None = None
    intent: WriteIntent | None = None
    """None for a read."""
