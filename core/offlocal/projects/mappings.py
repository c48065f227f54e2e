"""Map a provider's resource to an environment."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from offlocal.audit.recorder import AuditRecorder
from offlocal.auth.credentials import normalize_account
from offlocal.context import RequestContext
from offlocal.errors import OfflocalError
from offlocal.models.approval import ApprovalRequest
from offlocal.models.records import (
    DEFAULT_COMPONENT,
    Origin,
    ProjectEnvironment,
    ResourceMapping,
    generate_id,
)
from offlocal.policy.analysis import restricts_other_mappings
from offlocal.projects.changes import get_origin, require_approval, validate_name
from offlocal.registry.plugins import LoadedPlugin
from offlocal.responses import encode_json
from offlocal.targets.target import Target
from offlocal.utils.home import get_mapping_marker
from offlocal.utils.validation import validate_model

_TOOL = "map_provider_resource"


def map_resource(
    context: RequestContext,
    project_env: ProjectEnvironment,
    provider: str,
    resource: Mapping[str, Any],
    *,
    account: str | None = None,
    component: str | None = None,
    origin: Origin | None = None,
) -> tuple[ResourceMapping, bool]:
    """Return the mapping, and whether anything changed."""
    # The server's credential reaches other projects' resources too, whether they are mapped or not.
    context.principal.require_all_projects()
    plugin, is_admin = context.app.registry.get_plugin(provider), context.principal.is_admin
    if plugin.is_local and not is_admin:
        raise OfflocalError(
            f"{plugin.name} cannot be mapped over MCP.",
            "It works without a mapping; a person can run `offlocal map`.",
        )
    mapping = ResourceMapping(
        id=generate_id("map"),
        environment_id=project_env.environment.id,
        provider=plugin.name,
        resource=validate_resource(context, plugin, resource),
        account=normalize_account(context.redact_text(account)) if account else None,
        component=validate_name(context, component, "a component")
        if component and component != DEFAULT_COMPONENT
        else None,
        origin=origin or get_origin(context),
        confirmed=is_admin,
    )
    with context.transaction() as context:
        catalog, approval = context.load_catalog(), None
        siblings = catalog.list_mappings(project_env, plugin.name)
        existing = next((sibling for sibling in siblings if sibling.component == mapping.component), None)
        if existing is None and siblings and component is None:
            names = ", ".join(str(sibling.component) for sibling in siblings)
            raise OfflocalError(f"{plugin.name} has components in {project_env}: {names}.", "Pass component.")
        if existing:
            is_unchanged = (existing.resource, existing.account) == (mapping.resource, mapping.account)
            if is_unchanged and (existing.origin != "agent" or not is_admin):
                return existing, False
            if not is_admin:
                target = Target(catalog, context.app.registry, project_env, plugin, existing)
                approval = _require_approval_to_replace(context, target, mapping)
            context.store.catalog.delete(existing)
        mapping = context.store.catalog.add(replace(mapping, confirmed=is_admin or approval is not None))
        summary = f"Mapped {mapping.describe()} in {project_env}"
        AuditRecorder(context).record_change(
            _TOOL, summary, project_env, provider=plugin.name, approval=approval
        )
        update_mapping_markers(context)
        return mapping, True


def validate_resource(
    context: RequestContext, plugin: LoadedPlugin, resource: Mapping[str, Any]
) -> dict[str, Any]:
    values = {name: value for name, value in resource.items() if value not in (None, "")}
    if values.get("provider") == plugin.name:  # The TypeScript server's resources have this field.
        del values["provider"]
    model = validate_model(plugin.spec.resource, values, subject=f"The {plugin.name} resource", noun="field")
    if model.requires_person() and not context.principal.is_admin:
        raise OfflocalError(
            f"An agent cannot make this {plugin.name} mapping, because it selects a command or a URL.",
            "Ask a person to run `offlocal map`.",
        )
    fields = model.fields()
    if any(isinstance(value, str) and context.redact_text(value) != value for value in fields.values()):
        raise OfflocalError(
            f"The {plugin.name} resource holds a credential or hidden characters.",
            "A mapping takes ids only. Tokens go in the server's environment or `offlocal login`.",
        )
    return fields


def remove_mapping(context: RequestContext, mapping: ResourceMapping) -> None:
    context.principal.require_admin()
    with context.transaction() as context:
        project_env = context.load_catalog().environments_by_id[mapping.environment_id]
        context.store.catalog.delete(mapping)
        summary = f"Removed {mapping.describe()} in {project_env}"
        AuditRecorder(context).record_change(
            "remove_mapping", summary, project_env, provider=mapping.provider
        )
        update_mapping_markers(context)


def update_mapping_markers(context: RequestContext) -> None:
    """After the commit, record which local providers are mapped, so that listing tools needs no database."""
    app, mapped_providers = context.app, {mapping.provider for mapping in context.load_catalog().mappings}

    def write_markers() -> None:
        for plugin in app.registry.plugins.values():
            marker = get_mapping_marker(app.settings.data_directory, plugin.name)
            if plugin.is_local and plugin.name in mapped_providers:
                marker.parent.mkdir(parents=True, exist_ok=True)
                marker.touch()
            elif plugin.is_local:
                marker.unlink(missing_ok=True)

    context.call_after_commit(write_markers)


def _require_approval_to_replace(
    context: RequestContext, target: Target, replacement: ResourceMapping
) -> ApprovalRequest | None:
    if not (target.mapping.confirmed or restricts_other_mappings(target)):
        return None
    preview = {
        "kind": target.project_env.environment.kind,
        "now": _format_mapping(target.mapping),
        "replaced_by": _format_mapping(replacement),
        "mapping": target.mapping.id,
    }
    summary = f"Replace the {target.name} mapping of {target.project_env}"
    reason = "Replacing this mapping needs approval. Approving confirms the new one."
    return require_approval(context, _TOOL, summary, reason, preview, target.project_env)


def _format_mapping(mapping: ResourceMapping) -> str:
    return f"{encode_json(mapping.resource).decode()} (account: {mapping.account or 'default'})"
