"""What goes into the guard, and what comes out."""

from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, Protocol

from offlocal.context import RequestContext
from offlocal.errors import OfflocalError
from offlocal.models.approval import ApprovalRequest
from offlocal.models.audit import AuditResult
from offlocal.models.enums import Capability, Effect
from offlocal.plugin import Call, Plan
from offlocal.policy.decision import Decision
from offlocal.redaction import Redactor

type CallStatus = Literal["ok", "approval_required", "blocked", "error", "unknown"]


@dataclass(frozen=True)
class SecretArgument:
    name: str
    value: str = field(repr=False)
    keyring_name: str | None = None
    """Set if the value came from the keyring, through `value_from`."""


@dataclass(frozen=True, kw_only=True)
class PlanReview:
    """What a person would be asked about a planned call."""

    request: ApprovalRequest
    """Not stored. Its `digest` binds the arguments, the target and what was looked up."""
    decision: Decision
    plan: Plan
    is_write: bool
    repeats_unknown_write: bool
    reuses_idempotency_key: bool


@dataclass(frozen=True)
class Grant:
    approval: ApprovalRequest | None


class Delegation(Protocol):
    """Lets a call run as one step of a larger operation, whose approval replaces the call's own.

    It never lifts a block. Both methods run inside the transactions that record the call.
    """

    @property
    def tool(self) -> str:
        """The larger operation, which a rule's `tool` can match."""

    def claim(self, context: RequestContext, review: PlanReview) -> Grant | None:
        """Mark the step as started. Returns None if this plan is not what was approved."""

    def record(self, context: RequestContext, result: CallResult, redactor: Redactor) -> None:
        """Store the result of a step that was claimed."""


@dataclass(frozen=True, kw_only=True)
class CallRequest:
    tool: str
    handler: Callable[[Call[Any]], Awaitable[Any]]
    """Reads and returns data or, with `returns_plan`, looks things up and returns a `Plan`."""
    returns_plan: bool = False
    capability: Capability = "read"
    may_need: tuple[Capability, ...] = ()
    via: str | None = None
    """The tool that the caller used, if that is not `tool`."""
    arguments: Mapping[str, Any] = field(default_factory=dict)
    """As the caller gave them, without the secret argument."""
    normalized_arguments: Mapping[str, Any] = field(default_factory=dict)
    """The arguments after validation, which identify a repeat however it is spelled."""
    secret: SecretArgument | None = None
    sql_texts: tuple[str, ...] = ()
    """The arguments that are SQL, whose literals may be secrets."""
    project: str | None = None
    """The project, if the caller named it."""
    branch: str | None = None
    dry_run: bool = False
    delegation: Delegation | None = None
    may_request_approval: bool = True
    """False for a read that is only one part of a tool's answer, and not worth a person's time."""
    timeout_seconds: float | None = None
    """A limit for the whole of a read."""

    def list_capabilities(self, plan: Plan) -> list[Capability]:
        if undeclared := set(plan.needs) - {self.capability, *self.may_need}:
            raise OfflocalError(
                f"{self.tool} asked for {', '.join(sorted(undeclared))}, which it does not declare.",
                "Nothing was sent. Report this to the plugin's authors.",
            )
        return sorted({self.capability, *plan.needs})


@dataclass(frozen=True, kw_only=True)
class CallResult:
    status: CallStatus
    effect: Effect | None = None
    executed: bool | None = False
    value: Any = None
    """The handler's data, not yet masked."""
    message: str | None = None
    """The reason for a refusal, or the error. Masked."""
    next_step: str | None = None
    approval_id: str | None = None
    warning: str | None = None
    review: PlanReview | None = None
    """Set for a dry run that has a `delegation`."""

    @property
    def audit_result(self) -> AuditResult:
        if self.status == "error" or self.status == "unknown":
            return self.status
        return "success" if self.status == "ok" and self.executed else "not_executed"

    def describe_failure(self) -> str:
        return " ".join(filter(None, [self.message, self.next_step]))
