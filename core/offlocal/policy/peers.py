"""A target's peers: the provider's other mappings, including those that only config.yaml declares."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Self

from offlocal.errors import OfflocalError
from offlocal.models.catalog import Catalog
from offlocal.models.records import DeclaredMapping, Environment, Project, ProjectEnvironment, ResourceMapping
from offlocal.registry.plugins import LoadedPlugin
from offlocal.registry.tools import ToolRegistry
from offlocal.targets.target import Target


class PeerIndex:
    """Every mapping of one provider, by canonical key."""

    def __init__(self, catalog: Catalog, registry: ToolRegistry, plugin: LoadedPlugin) -> None:
        self.targets = [
            Target(catalog, registry, catalog.environments_by_id[mapping.environment_id], plugin, mapping)
            for mapping in catalog.mappings
            if mapping.provider == plugin.name
        ] + list_declared_targets(catalog, registry, plugin.name)
        self._positions: dict[str, list[int]] = defaultdict(list)
        self._invalid_positions = []
        for position, target in enumerate(self.targets):
            try:
                for key in target.canonical_keys:
                    self._positions[key].append(position)
            except OfflocalError:
                self._invalid_positions.append(position)

    @classmethod
    def from_target(cls, target: Target) -> Self:
        cache, key = target.catalog.cache, (cls, target.plugin.name)
        if key not in cache:
            cache[key] = cls(target.catalog, target.registry, target.plugin)
        index: Self = cache[key]
        return index

    def find_sharing(self, keys: Iterable[str]) -> list[Target]:
        """The mappings that have one of `keys`, and those whose keys are unknown as they are invalid."""
        positions = {*self._positions.get(key, ()) for key in keys}.union(self._invalid_positions)
        return [self.targets[position] for position in sorted(positions)]


def list_declared_targets(catalog: Catalog, registry: ToolRegistry, provider: str | None) -> list[Target]:
    """They exist only to be evaluated. No call is ever routed to one."""
    return [
        _build_declared_target(catalog, registry, plugin, declared)
        for declared in catalog.declared_mappings
        if provider in (None, declared.provider) and (plugin := registry.plugins.get(declared.provider))
    ]


def _build_declared_target(
    catalog: Catalog, registry: ToolRegistry, plugin: LoadedPlugin, declared: DeclaredMapping
) -> Target:
    project = Project(id=declared.id, slug=declared.project, name=declared.project)
    environment = Environment(
        id=declared.id, project_id=project.id, name=declared.environment, kind=declared.kind
    )
    mapping = ResourceMapping(
        id=declared.id,
        environment_id=environment.id,
        provider=plugin.name,
        resource=declared.resource,
        origin="config",
        confirmed=True,
    )
    return Target(catalog, registry, ProjectEnvironment(project, environment), plugin, mapping)
