"""A request for a person's approval."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from offlocal.models.audit import AuditResult
from offlocal.models.records import Record

_INTERNAL_FIELDS = ("digest", "scope", "confirms", "is_open")


class ApprovalStatus(StrEnum):
    PENDING = "pending"
    APPROVED = "approved"
    DENIED = "denied"
    USED = "used"
    """The approved call was started. `ApprovalRequest.result` says how it ended."""
    REVOKED = "revoked"
    """A person took the approval back, or revoked the token that requested or granted it."""
    EXPIRED = "expired"
    SUPERSEDED = "superseded"
    """The call ran under a rule or an allowance instead, or a newer allowance replaced this one."""


@dataclass(frozen=True, kw_only=True)
class ApprovalRequest(Record):
    digest: str
    """Binds it to one requester, tool, set of arguments, target and content."""
    scope: str | None = None
    """Like `digest`, but without arguments and content. None if it cannot become an allowance."""
    status: ApprovalStatus = ApprovalStatus.PENDING
    is_open: bool = True
    """It can still decide a call. A denial stays open until the agent has received it."""
    is_allowance: bool = False
    """It was approved for every call in its `scope` until it expires."""
    expires_at: str
    requester: str
    agent: str
    project: str | None = None
    environment: str | None = None
    provider: str | None = None
    tool: str
    summary: str
    reason: str
    preview: Mapping[str, Any]
    confirms: str | None = None
    """The ids of the unconfirmed mappings that approving confirms, separated by spaces."""
    decided_by: str | None = None
    decided_via: str | None = None
    denial: str | None = None
    """The reason that the person gave for denying or revoking it."""
    revoked_by: str | None = None
    use_count: int = 0
    result: AuditResult | None = None
    """The outcome of the last call that it authorized."""

    def to_dict(self) -> dict[str, Any]:
        fields = vars(self).items()
        return {name: value for name, value in fields if name not in _INTERNAL_FIELDS and value is not None}
