"""Record the reads behind one answer, such as a diagnosis, as one audit entry."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, field, replace
from typing import Any

from offlocal.audit.recorder import MAX_SUMMARY_LENGTH, AuditRecorder, AuditScope
from offlocal.context import RequestContext
from offlocal.models.audit import AuditResult
from offlocal.models.records import ProjectEnvironment
from offlocal.utils.truncation import truncate_text


@dataclass
class ReadBatch:
    context: RequestContext
    """Reads made with this context are listed in the entry's details. A write still has its own entries."""
    summary: str = "Ended without a result"
    details: dict[str, Any] = field(default_factory=dict)
    """Further details, already redacted."""


@asynccontextmanager
async def record_read_batch(
    context: RequestContext, tool: str, project_env: ProjectEnvironment
) -> AsyncIterator[ReadBatch]:
    """The entry is written however the block ends. If it cannot be, `StoreError` withholds the answer."""
    reads: list[dict[str, str]] = []
    batch = ReadBatch(replace(context, batched_reads=reads))
    result: AuditResult = "error"
    try:
        yield batch
        outcomes = {read["result"] for read in reads} or {"success"}
        result = "success" if "success" in outcomes else "error" if "error" in outcomes else "not_executed"
    finally:
        decisions = {read.get("policyDecision") for read in reads}
        await context.commit_in_group(
            lambda context: AuditRecorder(context).record(
                tool,
                truncate_text(context.redact_text(batch.summary), MAX_SUMMARY_LENGTH),
                result,
                AuditScope.from_record(project_env),
                decision=next(
                    (name for name in ("allow", "block", "approval_required") if name in decisions), None
                ),
                details={"reads": reads, **batch.details},
            )
        )
