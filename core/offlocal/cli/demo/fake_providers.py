"""Combine the plugins' sandboxes, which hold one sample project."""

from collections.abc import Iterable
from pathlib import Path

from offlocal.context import RequestContext
from offlocal.plugin.sandbox import PROJECT, SandboxPart
from offlocal.projects.environments import add_environment
from offlocal.projects.mappings import map_resource
from offlocal.projects.projects import create_project
from offlocal.registry.plugins import LoadedPlugin

_HOOK = "offlocal_build_sandbox"


class FakeProviders:
    def __init__(self, plugins: Iterable[LoadedPlugin]) -> None:
        supported_plugins = [plugin for plugin in plugins if _HOOK in plugin.hooks]
        self.parts: dict[str, SandboxPart] = {
            plugin.name: plugin.call_hook(_HOOK) for plugin in supported_plugins
        }
        self.base_urls = {plugin.name: plugin.spec.base_url or "" for plugin in supported_plugins}

    def get_credentials(self) -> dict[str, str]:
        return {name: value for part in self.parts.values() for name, value in part.credentials.items()}

    def create_sample_project(self, context: RequestContext) -> None:
        with context.transaction() as context:
            project, _ = create_project(context, "Acme CRM", PROJECT)
            for name in ("staging", "production"):
                project_env, _ = add_environment(context, project, name)
                for provider, part in self.parts.items():
                    if name in part.mappings:
                        map_resource(context, project_env, provider, part.mappings[name])


def write_sample_checkout(directory: Path) -> Path:
    """Write the sample project's files into `directory`."""
    directory.mkdir(parents=True, exist_ok=True)
    (directory / "index.html").write_bytes(b"<!doctype html>\n<title>Acme CRM</title>\n")
    return directory
