"""The one place where audit entries are built and appended."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

from offlocal.audit.mirror import append_to_mirror
from offlocal.context import RequestContext
from offlocal.models.approval import ApprovalRequest
from offlocal.models.audit import AuditEntry, AuditResult
from offlocal.models.records import Project, ProjectEnvironment
from offlocal.responses import encode_json
from offlocal.utils.truncation import truncate_text

MAX_SUMMARY_LENGTH = 300


@dataclass(frozen=True)
class AuditScope:
    """What an entry is about, as far as that is known."""

    project: str | None = None
    environment: str | None = None
    provider: str | None = None
    resource: str | None = None

    @classmethod
    def from_record(cls, record: ProjectEnvironment | Project | None, provider: str | None = None) -> Self:
        if isinstance(record, ProjectEnvironment):
            return cls(record.project.slug, record.environment.name, provider)
        return cls(record.slug if record else None, None, provider)


class AuditRecorder:
    def __init__(self, context: RequestContext) -> None:
        self._context = context

    def record(
        self,
        tool: str,
        summary: str,
        result: AuditResult,
        scope: AuditScope,
        *,
        decision: str | None = None,
        error: str | None = None,
        details: Mapping[str, Any] | None = None,
        approval_id: str | None = None,
        approval: ApprovalRequest | None = None,
        change: bool = False,
        follows: int | None = None,
        durable: bool = True,
    ) -> AuditEntry:
        """Append an entry whose text is already redacted. `approval` is the one that authorized it."""
        principal, mirror_path = self._context.principal, self._context.app.settings.audit_log
        entry = AuditEntry(
            tool=tool,
            summary=summary,
            result=result,
            agent=principal.agent,
            requester=principal.requester,
            **vars(scope),
            decision=decision,
            error=error,
            details=encode_json(details).decode() if details else None,
            approval_id=approval.id if approval else approval_id,
            approved_by=approval.decided_by if approval else None,
            approved_via=approval.decided_via if approval else None,
            change=change,
            follows=follows,
        )
        is_intent = result == "unknown" and change and follows is None
        with self._context.transaction(durable=durable) as context:
            entry = context.store.audit.append(entry)
            if mirror_path and not is_intent:
                context.call_after_commit(lambda: append_to_mirror(mirror_path, entry))
        return entry

    def record_change(
        self,
        tool: str,
        summary: str,
        subject: ProjectEnvironment | Project | None = None,
        *,
        provider: str | None = None,
        approval: ApprovalRequest | None = None,
    ) -> None:
        """Record a completed change to offlocal's own state."""
        summary = self._context.redact_text(summary)
        self.record(
            tool,
            truncate_text(summary, MAX_SUMMARY_LENGTH),
            "success",
            AuditScope.from_record(subject, provider),
            decision="approval_required" if approval else "allow",
            details={"summary": summary} if len(summary) > MAX_SUMMARY_LENGTH else None,
            approval=approval,
            change=True,
        )
