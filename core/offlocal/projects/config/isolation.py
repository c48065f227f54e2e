"""Find the development environments that share no resource with production."""

from collections.abc import Iterator

from offlocal.context import RequestContext
from offlocal.models.enums import DESTRUCTIVE_CAPABILITIES, Capability
from offlocal.models.records import ProjectEnvironment
from offlocal.policy.analysis import predict_decision
from offlocal.targets.target import Target


def find_isolated_environments(
    context: RequestContext,
) -> Iterator[tuple[ProjectEnvironment, list[Capability]]]:
    """Yield each one with the destructive capabilities that only the default policy blocks there."""
    catalog, registry = context.load_catalog(), context.app.registry
    for project_env in catalog.environments_by_id.values():
        mappings = catalog.list_mappings(project_env)
        has_missing_plugin = any(mapping.provider not in registry.plugins for mapping in mappings)
        if project_env.environment.kind != "development" or has_missing_plugin:
            continue
        targets = [
            Target(catalog, registry, project_env, registry.plugins[mapping.provider], mapping)
            for mapping in mappings
        ]
        blocked_capabilities = [
            capability
            for capability in DESTRUCTIVE_CAPABILITIES
            if any(
                predict_decision(context, project_env, target.plugin, capability).source
                == "default:destructive"
                for target in targets
            )
        ]
        if blocked_capabilities and all(map(_is_isolated, targets)):
            yield project_env, blocked_capabilities


def _is_isolated(target: Target) -> bool:
    is_shared = any(
        peer.project_env.environment.kind == "production" and peer.canonical_keys & target.canonical_keys
        for peer in target.list_peers()
    )
    return target.mapping.confirmed and not target.resource.is_live() and not is_shared
