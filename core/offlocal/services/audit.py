"""Read the audit log within a person's rights. Every method may be called from a worker thread."""

from collections import Counter
from collections.abc import Iterator
from datetime import datetime
from typing import get_args

from offlocal.audit.export import MEDIA_TYPES, export_entries
from offlocal.audit.queries import MAX_ENTRY_ID, count_entries_by_hour, list_audit_entries
from offlocal.context import RequestContext
from offlocal.models.audit import AuditEntry, AuditFilter, AuditResult, AuditVerification
from offlocal.models.records import LOCAL
from offlocal.targets.resolver import Resolver


class AuditLog:
    RESULTS: tuple[AuditResult, ...] = get_args(AuditResult)
    EXPORT_MEDIA_TYPES = MEDIA_TYPES
    MAX_ENTRY_ID = MAX_ENTRY_ID

    def __init__(self, context: RequestContext) -> None:
        self._context = context

    def list_project_slugs(self) -> list[str]:
        """The projects that entries can be filtered by."""
        projects = (*Resolver(self._context).list_projects(), LOCAL.project)
        return [
            project.slug for project in projects if self._context.principal.can_access_project(project.slug)
        ]

    def list_entries(self, audit_filter: AuditFilter, limit: int) -> list[AuditEntry]:
        """Newest first."""
        return list_audit_entries(self._context, audit_filter, limit)

    def export_entries(self, audit_filter: AuditFilter, export_format: str) -> Iterator[bytes]:
        """The chunks of a file. `export_format` is a key of `EXPORT_MEDIA_TYPES`."""
        return export_entries(self._context, audit_filter, export_format)

    def count_by_hour(self, audit_filter: AuditFilter) -> Counter[tuple[datetime, str]]:
        return count_entries_by_hour(self._context, audit_filter)

    def verify_chain(self) -> AuditVerification:
        self._context.principal.require_all_projects()
        return self._context.store.audit.verify_chain()
