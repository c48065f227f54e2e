"""An audit log entry, and the values used to query and verify the log."""

import json
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Literal, Self

from offlocal.utils.times import iso, now

AuditResult = Literal["success", "error", "not_executed", "unknown"]
type ProgressCallback = Callable[[int, int], None]
"""Receives the number of entries done, and the total."""

ARCHIVE_TOOL = "archive_audit_log"
PUBLIC_NAMES = {
    "seq": "id",
    "timestamp": "timestamp",
    "project": "projectSlug",
    "environment": "environment",
    "provider": "provider",
    "tool": "tool",
    "summary": "actionSummary",
    "decision": "policyDecision",
    "result": "result",
    "error": "errorMessage",
    "resource": "providerResource",
    "agent": "agent",
    "requester": "requester",
    "approval_id": "approvalId",
    "approved_by": "approvedBy",
    "approved_via": "approvedVia",
    "details": "details",
}


@dataclass(frozen=True, kw_only=True)
class AuditEntry:
    """All of its text is already redacted."""

    tool: str
    summary: str
    result: AuditResult
    agent: str
    requester: str
    project: str | None = None
    environment: str | None = None
    provider: str | None = None
    resource: str | None = None
    decision: str | None = None
    error: str | None = None
    approval_id: str | None = None
    approved_by: str | None = None
    approved_via: str | None = None
    details: str | None = None
    """A JSON object with what `summary` has no room for, such as the whole SQL of a migration."""
    change: bool = False
    """Something was changed, or may have been."""
    follows: int | None = None
    """For the outcome of a write, the `seq` of its intent."""
    timestamp: str = field(default_factory=lambda: iso(now()))
    seq: int = 0
    hash: str = ""

    def to_dict(self, *, include_details: bool = True) -> dict[str, Any]:
        values = vars(self) | {
            "details": json.loads(self.details) if self.details and include_details else None
        }
        return {public: values[name] for name, public in PUBLIC_NAMES.items() if values[name] is not None}


@dataclass(frozen=True, kw_only=True)
class AuditFilter:
    projects: frozenset[str] | None = None
    environment: str | None = None
    provider: str | None = None
    result: str | None = None
    text: str | None = None
    error_requester: str | None = None
    """If set, `text` is searched in the error messages of this requester alone."""
    approval_id: str | None = None
    seq: int | None = None
    since: str | None = None
    until: str | None = None
    before_seq: int | None = None
    changes_only: bool = False
    also_tools: tuple[str, ...] = ()
    """With `changes_only`, the tools whose entries are listed although they change nothing."""


@dataclass(frozen=True)
class AuditArchive:
    """A file that holds the entries from `first_seq` to `last_seq`."""

    first_seq: int
    last_seq: int
    last_hash: str
    directory: str
    """Where it was written."""
    sha256: str

    @classmethod
    def from_dict(cls, values: dict[str, Any]) -> Self:
        """Raises `TypeError` unless `values` has exactly the fields, with their types."""
        archive = cls(**values)
        if [type(value) for value in vars(archive).values()] != [int, int, str, str, str]:
            raise TypeError("An archive record has a value of the wrong type.")
        return archive

    @property
    def file_name(self) -> str:
        # The hash keeps the files of two stores apart in one directory.
        return f"audit-{self.first_seq:09}-{self.last_seq:09}-{self.last_hash[:12]}.jsonl.gz"


@dataclass(frozen=True)
class AuditVerification:
    entries: int
    """The number of entries that were found intact."""
    head: str
    """The last hash. Kept elsewhere, it proves later that the entries so far were not rewritten."""
    problem: str | None = None
    archived: int = 0
    """The number of older entries that are in archive files and were not verified."""
