"""A mapped resource in one environment."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from offlocal.errors import OfflocalError
from offlocal.models.catalog import Catalog
from offlocal.models.records import DEFAULT_COMPONENT, LOCAL, ProjectEnvironment, ResourceMapping
from offlocal.plugin import Environment, Resource
from offlocal.registry.plugins import LoadedPlugin
from offlocal.registry.tools import ToolRegistry
from offlocal.utils.validation import validate_model


@dataclass(frozen=True)
class Target:
    catalog: Catalog
    registry: ToolRegistry
    project_env: ProjectEnvironment
    plugin: LoadedPlugin
    mapping: ResourceMapping
    is_whole_account: bool = False
    """It stands for everything that the credential can reach, in order to list what could be mapped."""

    @property
    def name(self) -> str:
        return self.mapping.name

    @property
    def component(self) -> str:
        return self.mapping.component or DEFAULT_COMPONENT

    @cached_property
    def resource(self) -> Resource:
        if self.is_whole_account:
            return Resource()
        key = (Resource, self.plugin.name, self.mapping.id)
        if key not in self.catalog.cache:
            subject = f"The {self.plugin.name} mapping of {self.project_env}"
            model = self.plugin.spec.resource
            self.catalog.cache[key] = validate_model(
                model, self.mapping.resource, subject=subject, noun="field"
            )
        resource: Resource = self.catalog.cache[key]
        return resource

    @cached_property
    def environment(self) -> Environment:
        """The environment as plugins see it."""
        environment = self.project_env.environment
        return Environment(
            environment.name, environment.kind, environment.branch or self._find_source_branch()
        )

    @cached_property
    def canonical_keys(self) -> set[str]:
        resource = self.resource
        return resource.canonical_keys(self.environment) | resource.get_account_keys(self.mapping.account)

    def list_peers(self) -> list[Target]:
        """Every other mapping of this provider, in any project."""
        key = (Target, self.plugin.name)
        if key not in self.catalog.cache:
            environments = self.catalog.environments_by_id
            self.catalog.cache[key] = [
                Target(
                    self.catalog, self.registry, environments[mapping.environment_id], self.plugin, mapping
                )
                for mapping in self.catalog.mappings
                if mapping.provider == self.plugin.name
            ]
        return [peer for peer in self.catalog.cache[key] if peer.mapping.id != self.mapping.id]

    def list_unmapped_peers(self) -> list[Target]:
        """The targets through which a local provider is reached without a mapping."""
        return [
            peer
            for project_env in (LOCAL, *self.catalog.environments_by_id.values())
            if not self.catalog.list_mappings(project_env, self.plugin.name)
            for peer in build_targets(self.catalog, self.registry, project_env, self.plugin)
        ]

    def reload(self, catalog: Catalog) -> Target:
        """The same mapping in a later catalog."""
        if catalog is self.catalog:
            return self
        environment = self.project_env.environment
        project_env = LOCAL if self.project_env is LOCAL else catalog.environments_by_id.get(environment.id)
        if project_env:
            for target in build_targets(catalog, self.registry, project_env, self.plugin):
                # What the plan looked up may depend on the environment's kind and branch.
                if target.mapping.id == self.mapping.id and target.environment == self.environment:
                    return target
        raise OfflocalError(
            f"The {self.name} mapping of {self.project_env} changed while this call was prepared.",
            "Nothing was changed. Check the mapping, then repeat the call.",
        )

    def get_routing(self) -> dict[str, Any]:
        """The arguments that resolve to this target."""
        routing = {"project": self.project_env.project.slug, "environment": self.project_env.environment.name}
        if self.mapping.component or len(self.catalog.list_mappings(self.project_env, self.plugin.name)) > 1:
            routing["component"] = self.component
        return routing

    def _find_source_branch(self) -> str | None:
        """The branch of this component's source repository, else the one branch that all of them name."""
        branches = {
            mapping.component: Target(
                self.catalog, self.registry, self.project_env, plugin, mapping
            ).resource.get_source_branch()
            for mapping in self.catalog.list_mappings(self.project_env)
            if (plugin := self.registry.plugins.get(mapping.provider))
            and plugin.spec.resource.get_source_branch is not Resource.get_source_branch
        }
        if self.mapping.component in branches:
            return branches[self.mapping.component]
        return next(iter(branches.values())) if len(set(branches.values())) == 1 else None


def build_targets(
    catalog: Catalog, registry: ToolRegistry, project_env: ProjectEnvironment, plugin: LoadedPlugin
) -> list[Target]:
    """A local provider needs no mapping in a development environment."""
    mappings = catalog.list_mappings(project_env, plugin.name)
    if not mappings and plugin.is_local and project_env.environment.kind == "development":
        mappings = [_build_implicit_mapping(project_env, plugin)]
    return [Target(catalog, registry, project_env, plugin, mapping) for mapping in mappings]


def build_account_target(
    catalog: Catalog, registry: ToolRegistry, plugin: LoadedPlugin, account: str | None
) -> Target:
    mapping = replace(_build_implicit_mapping(LOCAL, plugin), account=account)
    return Target(catalog, registry, LOCAL, plugin, mapping, is_whole_account=True)


def _build_implicit_mapping(project_env: ProjectEnvironment, plugin: LoadedPlugin) -> ResourceMapping:
    return ResourceMapping(
        id=f"local_{project_env.environment.id}",
        environment_id=project_env.environment.id,
        provider=plugin.name,
        resource={},
        origin="person",
        confirmed=True,
    )
