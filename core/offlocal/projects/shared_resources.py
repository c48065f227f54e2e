"""Warn when production and another kind of environment map the same resource."""

from offlocal.context import RequestContext
from offlocal.models.records import ResourceMapping
from offlocal.targets.target import Target


def find_shared_resource_warning(context: RequestContext, mapping: ResourceMapping) -> str | None:
    """Compare canonical keys without asking the provider. `mapping` need not be stored yet."""
    catalog, registry = context.load_catalog(), context.app.registry
    plugin = registry.plugins.get(mapping.provider)
    if plugin is None or plugin.is_local:
        return None
    project_env = catalog.environments_by_id[mapping.environment_id]
    target = Target(catalog, registry, project_env, plugin, mapping)
    is_production = project_env.environment.kind == "production"
    for peer in target.list_peers():
        peer_kind = peer.project_env.environment.kind
        # Environments are expected to share a source repository, each with its own branch.
        if peer.resource.get_source_branch() != target.resource.get_source_branch():
            continue
        if (peer_kind == "production") != is_production and peer.canonical_keys & target.canonical_keys:
            is_visible = context.principal.can_access_project(peer.project_env.project.slug)
            owner = peer.project_env if is_visible else "an environment of another project"
            return (
                f"This {plugin.spec.title} resource is also mapped to {owner}, of the kind {peer_kind}. "
                f"A change through either mapping reaches production, so the stricter policy applies to both."
            )
    return None
