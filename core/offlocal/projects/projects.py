"""Create, change and remove projects. Creating one that exists never changes it."""

import re
import unicodedata
from dataclasses import replace

from offlocal.approvals.service import ApprovalService
from offlocal.audit.recorder import AuditRecorder
from offlocal.context import RequestContext
from offlocal.errors import OfflocalError, quoted
from offlocal.models.records import LOCAL, Project, generate_id
from offlocal.projects.environments import list_config_warnings, remove_environment
from offlocal.projects.former_names import record_former_name
from offlocal.targets.resolver import Resolver


def build_slug(name: str) -> str:
    return "-".join(re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", name).casefold()))[:64].strip("-")


def create_project(
    context: RequestContext,
    name: str,
    slug: str | None = None,
    description: str | None = None,
    *,
    project_id: str | None = None,
) -> tuple[Project, bool]:
    """Return the project, and whether it is new."""
    name = context.redact_text(name)
    slug = _validate_slug(context, slug or name)
    if not context.principal.can_access_project(slug):
        raise OfflocalError("This token is limited to other projects.", "Ask an admin to create the project.")
    description = context.redact_text(description) if description else None
    with context.transaction() as context:
        if existing := context.load_catalog().find_project(slug):
            return existing, False
        project = Project(
            id=project_id or generate_id("proj"), slug=slug, name=name or slug, description=description
        )
        context.store.catalog.add(project)
        AuditRecorder(context).record_change("create_project", f"Created the project {slug}", project)
        return project, True


def update_project(context: RequestContext, project: Project, name: str, description: str | None) -> None:
    context.principal.require_admin()
    description = context.redact_text(description) if description else None
    with context.transaction() as context:
        context.store.catalog.update(project, name=context.redact_text(name), description=description)
        summary = f"Changed the name or description of {project.slug}"
        AuditRecorder(context).record_change("describe_project", summary, project)


def rename_project(
    context: RequestContext, project: Project, name: str, slug: str | None = None
) -> tuple[Project, list[str]]:
    """Return the renamed project and warnings for the person. Without `slug`, it is built from `name`.

    Rules and token limits follow the new slug, and open approval requests are revoked.
    """
    context.principal.require_admin()
    slug = _validate_slug(context, slug or name)
    name = context.redact_text(name) or slug
    with context.transaction() as context:
        project = Resolver(context).resolve_project(project.id)
        warnings = _move_slug_references(context, project, slug) if slug != project.slug else []
        context.store.catalog.update(project, name=name, slug=slug)
        renamed = replace(project, name=name, slug=slug)
        summary = f"Renamed the project {project.name} ({project.slug}) to {name} ({slug})"
        AuditRecorder(context).record_change("rename_project", summary, renamed)
        return renamed, warnings


def select_project(context: RequestContext, project: Project) -> None:
    with context.transaction() as context:
        context.store.selections.add(context.principal.requester, project)
    context.selection.project_id = project.id


def remove_project(context: RequestContext, project: Project) -> None:
    """Its environments, mappings, rules and notes are removed too. Its audit entries stay."""
    context.principal.require_admin()
    with context.transaction() as context:
        for project_env in context.load_catalog().list_environments(project):
            remove_environment(context, project_env)
        for rule in context.load_catalog().rules:
            if rule.match.get("project") == project.slug:
                context.store.catalog.delete(rule)
        ApprovalService(context).revoke_for_project(project.slug)
        context.store.catalog.delete(project)
        AuditRecorder(context).record_change("remove_project", f"Removed the project {project.slug}", project)


def _validate_slug(context: RequestContext, text: str) -> str:
    text = context.redact_text(text)
    slug = build_slug(text)
    if not slug or slug == LOCAL.project.slug:
        raise OfflocalError(
            f"{quoted(text)} gives no slug that can be used.",
            "Pass a slug of letters and digits, other than 'local'.",
        )
    return slug


def _move_slug_references(context: RequestContext, project: Project, slug: str) -> list[str]:
    """Point everything that names `project.slug` to `slug`, and return warnings for the person."""
    context.principal.require_all_projects()  # Other people's tokens are changed too.
    catalog = context.load_catalog()
    if catalog.find_project(slug):
        raise OfflocalError(f"There is already a project {quoted(slug)}.", "Choose another name.")
    tokens = [token for token in context.store.tokens.list_all() if not token.revoked_at]
    for token in tokens:
        # A token keeps the slug of a removed project, and would gain access to this one.
        if token.projects and slug in token.projects and project.slug not in token.projects:
            raise OfflocalError(
                f"The token {token.name} has access to the slug {quoted(slug)}, but not to this project.",
                f"Choose another name, or run `offlocal token revoke {token.name}`.",
            )
    for token in tokens:
        if token.projects and project.slug in token.projects:
            context.store.tokens.update(token, projects=sorted(token.projects - {project.slug} | {slug}))
    rules = [rule for rule in catalog.rules if rule.match.get("project") == project.slug]
    for rule in rules:
        context.store.catalog.update(rule, match={**rule.match, "project": slug})
    record_former_name(context, project)
    ApprovalService(context).revoke_for_project(project.slug)
    mappings = [
        mapping
        for project_env in catalog.list_environments(project)
        for mapping in catalog.list_mappings(project_env)
    ]
    return list_config_warnings([*rules, *mappings], project.slug, slug)
