"""Keep the registry's stored providers equal to the definitions in the catalog."""

import threading
from collections.abc import Callable
from dataclasses import replace
from functools import cache
from importlib.metadata import EntryPoint, entry_points

from offlocal.errors import OfflocalError
from offlocal.models.catalog import Catalog
from offlocal.models.records import ProviderDefinition
from offlocal.plugin import ProviderFactory, ProviderHost, ProviderSpec
from offlocal.registry.loader import inspect_plugin
from offlocal.registry.plugins import LoadedPlugin
from offlocal.registry.tools import ToolRegistry


@cache
def list_factory_entry_points() -> dict[str, EntryPoint]:
    return {point.name: point for point in entry_points(group="offlocal.factories")}


class ProviderFactories:
    def __init__(
        self, registry: ToolRegistry, host: ProviderHost, on_build: Callable[[ProviderSpec], None]
    ) -> None:
        self._registry, self._host, self._on_build = registry, host, on_build
        self._factories: dict[str, ProviderFactory] = {}
        self._lock = threading.Lock()
        self._catalog: Catalog | None = None
        self._plugins: dict[tuple[str, ...], LoadedPlugin] = {}
        """By the ids of the definition and of the mappings that each was built from."""
        self._kinds: dict[str, str] = {}

    def copy_for_preview(self, registry: ToolRegistry) -> ProviderFactories:
        """It has factories of its own, and registers no credential."""
        factories = ProviderFactories(registry, self._host, lambda _: None)
        factories._plugins, factories._kinds = self._plugins, self._kinds
        return factories

    def get_factory(self, kind: str) -> ProviderFactory:
        if kind not in self._factories:
            if (point := list_factory_entry_points().get(kind)) is None:
                raise OfflocalError(f"No installed plugin provides {kind}.", "Install its package first.")
            self._factories.setdefault(kind, point.load()(self._host))
        return self._factories[kind]

    def build_plugin(self, record: ProviderDefinition, catalog: Catalog) -> LoadedPlugin:
        resources = [mapping.resource for mapping in catalog.mappings if mapping.provider == record.name]
        provider = self.get_factory(record.kind).build_provider(record.name, record.definition, resources)
        return replace(inspect_plugin(record.name, provider), is_stored=True)

    def synchronize(self, catalog: Catalog) -> None:
        if catalog is self._catalog or not (catalog.provider_definitions or self._kinds):
            return
        with self._lock:
            plugins, problems = {}, []
            for record in catalog.provider_definitions:
                key = (record.id, *(item.id for item in catalog.mappings if item.provider == record.name))
                try:
                    plugins[key] = self._plugins.get(key) or self.build_plugin(record, catalog)
                except Exception as error:
                    problems.append(f"Provider '{record.name}' was not loaded: {error}")
                else:
                    self._on_build(plugins[key].spec)
            self._registry.replace_stored_plugins(list(plugins.values()), problems)
            kinds = {record.name: record.kind for record in catalog.provider_definitions}
            for name in self._kinds.keys() - kinds.keys():
                if factory := self._factories.get(self._kinds[name]):
                    factory.release_provider(name)
            self._catalog, self._plugins, self._kinds = catalog, plugins, kinds
