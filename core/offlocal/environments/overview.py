"""Everything that an agent should know about a project before it acts."""

from typing import Any

from offlocal.approvals.service import ApprovalService
from offlocal.audit.queries import list_audit_entries
from offlocal.auth.credentials import format_login_command
from offlocal.context import RequestContext
from offlocal.guard.pipeline import execute_read
from offlocal.models.audit import AuditFilter
from offlocal.models.catalog import Catalog
from offlocal.models.enums import CAPABILITIES
from offlocal.models.records import LOCAL, ProjectEnvironment
from offlocal.plugin import together
from offlocal.policy.evaluator import PolicyEvaluator
from offlocal.projects.config.unapplied import describe_unapplied_changes
from offlocal.projects.notes import count_notes, read_key_notes
from offlocal.responses.views import present, serialize_note, serialize_project
from offlocal.targets.resolver import Resolver
from offlocal.targets.target import Target
from offlocal.utils.truncation import truncate_text

_TOOL = "get_project_context"
_TIMEOUT_SECONDS = 5
_RECENT_COUNT = 5
_FIELD_BY_EFFECT = {"allow": "allowed", "approval_required": "approval_required", "block": "blocked"}


async def build_project_context(
    context: RequestContext, project_name: str | None, environment: str | None
) -> dict[str, Any]:
    resolver = Resolver(context)
    catalog = resolver.catalog
    if not catalog.projects and not project_name and resolver.list_targets(LOCAL):
        project, project_envs = LOCAL.project, [LOCAL]
    else:
        project = resolver.resolve_project(project_name)
        project_envs = (
            [resolver.resolve_environment(project_name, environment)]
            if environment
            else catalog.list_environments(project)
        )
    environment = project_envs[0].environment.name if environment else None
    # Read these first, because the live reads below add entries of their own.
    entries = await context.run_query(
        list_audit_entries,
        context,
        AuditFilter(projects=frozenset([project.slug]), environment=environment),
        50,
    )
    targets = {project_env: resolver.list_targets(project_env) for project_env in project_envs}
    environments = await together(
        *(_describe_environment(context, catalog, *item) for item in targets.items())
    )
    all_targets = [*environment_targets for environment_targets in targets.values()]
    unauthenticated = {
        " or ".join(context.app.credentials.get_variable_names(variables, target.mapping.account)): target
        for target in all_targets
        if (variables := _list_missing_variables(context, target))
    }
    pending = [
        request
        for request in await context.run_query(ApprovalService(context).list_open)
        if request.project == project.slug and environment in (None, request.environment)
    ]
    key_notes = await context.run_query(read_key_notes, context, project, environment, _RECENT_COUNT)
    note_count = await context.run_query(count_notes, context, project, environment) if key_notes else 0
    omitted_count = max(note_count - len(key_notes), 0)
    return {
        "summary": _summarize_project(project.name, targets, len(pending)),
        "project": serialize_project(project),
        "environments": environments,
        **present(
            providers_to_connect=[
                {"provider": target.plugin.name, "set_variable": names}
                for names, target in unauthenticated.items()
            ],
            pending_approvals=[
                {"approval_id": request.id, "environment": request.environment, "summary": request.summary}
                for request in pending[-_RECENT_COUNT:]
            ],
            memory=[{**serialize_note(note), "note": truncate_text(note.note, 400)} for note in key_notes],
            more_memory=f"{omitted_count} older notes: read_project_memory has them."
            if omitted_count
            else None,
            recent_audit=[
                present(
                    timestamp=entry.timestamp,
                    environment=entry.environment,
                    action=truncate_text(entry.summary, 120),
                    result=entry.result,
                )
                for entry in entries
                if entry.tool != _TOOL
            ][:_RECENT_COUNT],
            unapplied_config=await context.run_query(describe_unapplied_changes, context),
            plugin_problems=context.app.registry.problems,
            next_steps=_suggest_next_steps(project_envs, all_targets, list(unauthenticated.values())),
        ),
    }


async def _describe_environment(
    context: RequestContext, catalog: Catalog, project_env: ProjectEnvironment, targets: list[Target]
) -> dict[str, Any]:
    resources = list(await together(*(_describe_resource(context, target) for target in targets)))
    resources += [
        {
            "provider": mapping.provider,
            "resource": dict(mapping.resource),
            "unread": "Its plugin is not installed.",
        }
        for mapping in catalog.list_mappings(project_env)
        if mapping.provider not in context.app.registry.plugins
    ]
    permissions: dict[str, list[str]] = {field: [] for field in _FIELD_BY_EFFECT.values()}
    for target in targets:
        declared = {*(action.capability, *action.may_need) for action in target.plugin.spec.actions}
        for capability in sorted(declared, key=CAPABILITIES.index):
            decision = PolicyEvaluator(target, context.principal, skips_conditions=True).evaluate_static(
                [capability]
            )
            permissions[_FIELD_BY_EFFECT[decision.effect]].append(f"{target.name}.{capability}")
    environment = project_env.environment
    return {
        **present(name=environment.name, kind=environment.kind, branch=environment.branch),
        "resources": resources,
        **permissions,
    }


async def _describe_resource(context: RequestContext, target: Target) -> dict[str, Any]:
    mapping = target.mapping
    fields = present(
        provider=mapping.provider,
        component=mapping.component,
        account=mapping.account,
        resource=dict(mapping.resource),
    )
    if not mapping.confirmed:
        fields["confirmed"] = False
    if variables := _list_missing_variables(context, target):
        return {**fields, "unread": context.app.credentials.describe_missing(variables, mapping.account)}
    result = await execute_read(
        context, target, _TOOL, target.plugin.describe_resource, timeout_seconds=_TIMEOUT_SECONDS
    )
    if result.status == "ok":
        return {**fields, "live": result.value}
    return {**fields, "unread": truncate_text(result.describe_failure(), 300)}


def _list_missing_variables(context: RequestContext, target: Target) -> list[str]:
    """The variables that could hold the target's credential, if none of them does."""
    variables = target.resource.credential_variables() or target.plugin.spec.credentials
    return (
        [] if target.mapping.account in context.app.credentials.list_accounts(variables) else list(variables)
    )


def _summarize_project(name: str, targets: dict[ProjectEnvironment, list[Target]], pending_count: int) -> str:
    parts = [
        f"{project_env.environment.name} ({', '.join(target.name for target in group) or 'nothing mapped'})"
        for project_env, group in targets.items()
    ]
    pending_text = f" {pending_count} awaiting approval." if pending_count else ""
    return f"{name}: {'; '.join(parts) or 'no environments'}.{pending_text}"


def _suggest_next_steps(
    project_envs: list[ProjectEnvironment], targets: list[Target], unauthenticated: list[Target]
) -> list[str]:
    if not project_envs:
        return ["add_environment, for example staging and production."]
    if not targets:
        return ["discover_resources proposes mappings; map_provider_resource makes them."]
    commands = dict.fromkeys(
        format_login_command(target.plugin.name, target.mapping.account) for target in unauthenticated
    )
    steps = [f"Ask a person to run `{command}`." for command in commands]
    return [*steps, "diagnose_environment if something is broken; find_actions for what the tool list lacks."]
