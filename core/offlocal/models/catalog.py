"""An immutable snapshot of the projects, environments, mappings and rules."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from offlocal.models.records import (
    DeclaredMapping,
    Environment,
    Project,
    ProjectEnvironment,
    ProviderDefinition,
    ResourceMapping,
    Rule,
)


@dataclass(frozen=True)
class Catalog:
    projects: Sequence[Project] = ()
    environments: Sequence[Environment] = ()
    mappings: Sequence[ResourceMapping] = ()
    rules: Sequence[Rule] = ()
    provider_definitions: Sequence[ProviderDefinition] = ()
    declared_mappings: Sequence[DeclaredMapping] = ()

    @cached_property
    def cache(self) -> dict[Any, Any]:
        """For values that higher layers derive from this snapshot alone."""
        return {}

    @cached_property
    def environments_by_id(self) -> dict[str, ProjectEnvironment]:
        projects = {project.id: project for project in self.projects}
        return {
            environment.id: ProjectEnvironment(projects[environment.project_id], environment)
            for environment in self.environments
        }

    @cached_property
    def has_conditions(self) -> bool:
        return any(rule.condition for rule in self.rules)

    def find_project(self, name: str) -> Project | None:
        return self._projects_by_name.get(name.strip().casefold())

    def find_provider_definition(self, name: str) -> ProviderDefinition | None:
        return next((record for record in self.provider_definitions if record.name == name), None)

    def list_environments(self, project: Project) -> list[ProjectEnvironment]:
        return self._environments_by_project.get(project.id, [])

    def find_environment(self, project: Project, name: str) -> ProjectEnvironment | None:
        key = name.strip().casefold()
        for project_env in self.list_environments(project):
            if key in (project_env.environment.name.casefold(), project_env.environment.id.casefold()):
                return project_env
        return None

    def list_mappings(
        self, project_env: ProjectEnvironment, provider: str | None = None
    ) -> list[ResourceMapping]:
        mappings = self._mappings_by_environment.get(project_env.environment.id, [])
        return [mapping for mapping in mappings if provider in (None, mapping.provider)]

    @cached_property
    def _projects_by_name(self) -> dict[str, Project]:
        # Ids override slugs, so that no new slug can take over another project's id.
        by_slug = {project.slug: project for project in self.projects}
        return by_slug | {project.id.casefold(): project for project in self.projects}

    @cached_property
    def _environments_by_project(self) -> dict[str, list[ProjectEnvironment]]:
        groups = defaultdict(list)
        for project_env in self.environments_by_id.values():
            groups[project_env.project.id].append(project_env)
        return groups

    @cached_property
    def _mappings_by_environment(self) -> dict[str, list[ResourceMapping]]:
        groups = defaultdict(list)
        for mapping in self.mappings:
            groups[mapping.environment_id].append(mapping)
        return groups
