"""Read the audit log within the caller's rights."""

from collections import Counter
from dataclasses import replace
from datetime import datetime

from offlocal.context import RequestContext
from offlocal.errors import OfflocalError
from offlocal.models.audit import AuditEntry, AuditFilter
from offlocal.models.records import LOCAL
from offlocal.targets.resolver import Resolver

MAX_ENTRY_ID = 2**62


def build_audit_filter(
    context: RequestContext, project: str | None, environment: str | None, provider: str | None
) -> AuditFilter:
    """Resolve the caller's names. With several projects, the selected one is the default."""
    resolver, slugs = Resolver(context), None
    if project == LOCAL.project.slug:
        slugs = frozenset([LOCAL.project.slug])
    elif (
        project
        or (len(resolver.list_projects()) > 1 and resolver.find_selected_project())
        or (environment and resolver.catalog.projects)
    ):
        slugs = frozenset([resolver.resolve_project(project).slug])
        if environment:
            environment = resolver.resolve_environment(project, environment).environment.name
    provider = context.app.registry.get_plugin(provider).name if provider else None
    return AuditFilter(projects=slugs, environment=environment, provider=provider)


def list_audit_entries(context: RequestContext, audit_filter: AuditFilter, limit: int) -> list[AuditEntry]:
    """Newest first."""
    audit_filter = restrict_filter(context, audit_filter)
    return [
        entry if audit_filter.error_requester in (None, entry.requester) else replace(entry, error=None)
        for entry in context.store.audit.list_entries(audit_filter, limit)
    ]


def get_audit_entry(context: RequestContext, entry_id: int) -> AuditEntry:
    entries = list_audit_entries(context, AuditFilter(seq=entry_id), 1) if 0 < entry_id < MAX_ENTRY_ID else []
    if not entries:
        raise OfflocalError(f"There is no audit entry {entry_id}.", "List the audit log to see the ids.")
    return entries[0]


def count_entries_by_hour(
    context: RequestContext, audit_filter: AuditFilter
) -> Counter[tuple[datetime, str]]:
    return context.store.audit.count_by_hour(restrict_filter(context, audit_filter))


def restrict_filter(context: RequestContext, audit_filter: AuditFilter) -> AuditFilter:
    principal = context.principal
    if principal.projects is None:
        return audit_filter
    slugs = (
        principal.projects if audit_filter.projects is None else audit_filter.projects & principal.projects
    )
    # Another caller's error message may name projects that this caller may not see.
    return replace(audit_filter, projects=slugs, error_requester=principal.requester)
