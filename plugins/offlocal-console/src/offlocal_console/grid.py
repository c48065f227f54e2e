"""A project's mappings by provider and environment, with the status that each provider reports."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from offlocal.services import Installation, Project, ProjectEnvironment, ResourceMapping, Workspace

# Each provider has its own status names. A status that matches neither pattern gets no colour.
_TONE_PATTERNS = {
    "error": re.compile(r"error|fail|crash|unhealthy|inactive|paused|removed", re.I),
    "success": re.compile(r"ready|success|healthy", re.I),
}
_NAME_KEYS = ("name", "full_name", "service", "project")


@dataclass
class Tile:
    mapping: ResourceMapping
    warning: str | None
    is_fetched: bool = False
    live: Mapping[str, Any] | None = None
    read_error: str | None = None

    @property
    def name(self) -> str | None:
        return next((str(self.live[key]) for key in _NAME_KEYS if self.live and self.live.get(key)), None)

    @property
    def status(self) -> str | None:
        """The status of the resource or of a nested record, such as a deployment. A failure comes first."""
        live = self.live or {}
        records = [live, *(value for value in live.values() if isinstance(value, Mapping))]
        statuses = [str(record["status"]) for record in records if record.get("status")]
        return min(statuses, key=lambda status: not _TONE_PATTERNS["error"].search(status), default=None)

    @property
    def tone(self) -> str:
        patterns = _TONE_PATTERNS.items()
        return next((tone for tone, pattern in patterns if pattern.search(self.status or "")), "neutral")


class Grid:
    def __init__(self, installation: Installation, workspace: Workspace, project: Project) -> None:
        plugins = installation.plugins
        self.project, self.environments = project, workspace.projects.list_environments(project)
        self._tiles = {
            project_env.environment.id: [
                Tile(view.mapping, view.warning) for view in workspace.mappings.list_mappings(project_env)
            ]
            for project_env in self.environments
        }
        mapped_names = {tile.mapping.provider for tiles in self._tiles.values() for tile in tiles}
        remote_names = {name for name, plugin in plugins.items() if not plugin.spec.local}
        self.has_remote_provider = bool(remote_names)
        self.provider_titles = {
            name: plugins[name].spec.title if name in plugins else name
            for name in sorted(mapped_names | remote_names, key=lambda name: (name not in mapped_names, name))
        }

    def list_tiles(self, project_env: ProjectEnvironment, provider: str) -> list[Tile]:
        return [tile for tile in self._tiles[project_env.environment.id] if tile.mapping.provider == provider]

    def set_live_status(
        self, project_env: ProjectEnvironment, resources: Iterable[Mapping[str, Any]]
    ) -> None:
        resources_by_key = {
            (resource["provider"], resource.get("component")): resource for resource in resources
        }
        for tile in self._tiles[project_env.environment.id]:
            resource = resources_by_key.get((tile.mapping.provider, tile.mapping.component), {})
            tile.is_fetched, tile.live, tile.read_error = True, resource.get("live"), resource.get("unread")
