"""The sections of config.yaml that define providers. Each section belongs to one factory."""

from collections.abc import Iterator
from dataclasses import dataclass

from pydantic import BaseModel

from offlocal.context import RequestContext
from offlocal.errors import quoted
from offlocal.models.catalog import Catalog
from offlocal.models.records import ProviderDefinition
from offlocal.projects.config.document import Document
from offlocal.projects.config.sections import validate_section
from offlocal.projects.provider_definitions import remove_definition, save_definition, validate_provider_name
from offlocal.registry.factories import ProviderFactories, list_factory_entry_points
from offlocal.registry.tools import ToolRegistry


@dataclass(frozen=True)
class ProviderConfig:
    kind: str
    name: str
    section: BaseModel


def omit_provider_sections(data: dict[str, object]) -> dict[str, object]:
    return {key: value for key, value in data.items() if key not in list_factory_entry_points()}


def parse_providers(document: Document, registry: ToolRegistry) -> Iterator[ProviderConfig]:
    for kind, point in list_factory_entry_points().items():
        sections = document.data.get(kind) if isinstance(document.data, dict) else None
        if not isinstance(sections, dict | None):
            raise document.build_error((kind,), f"{quoted(kind)} must hold names, each with its settings.")
        for name, data in (sections or {}).items():
            with document.locate_errors((kind, name)):
                validate_provider_name(registry, name)
            section = validate_section(document, point.load().section_model, data, (kind, name))
            yield ProviderConfig(kind, name, section)


def extend_registry(
    document: Document, registry: ToolRegistry, factories: ProviderFactories, providers: list[ProviderConfig]
) -> ToolRegistry:
    """A registry that also has the file's new providers, so that the file can map them."""
    plugins = [plugin for plugin in registry.plugins.values() if plugin.is_stored]
    for provider in providers:
        kind, name = provider.kind, provider.name
        with document.locate_errors((kind, name)):
            definition = factories.get_factory(kind).build_definition(name, provider.section, None)
        if name not in registry.plugins:
            record = ProviderDefinition(id="", kind=kind, name=name, definition=definition, origin="config")
            plugins.append(factories.build_plugin(record, Catalog()))
    extended_registry = registry.copy()
    extended_registry.replace_stored_plugins(plugins, [])
    return extended_registry


def apply_providers(context: RequestContext, document: Document, providers: list[ProviderConfig]) -> None:
    catalog = context.load_catalog()
    for provider in providers:
        kind, name = provider.kind, provider.name
        factory, previous = context.app.factories.get_factory(kind), catalog.find_provider_definition(name)
        with document.locate_errors((kind, name)):
            stored_definition = previous.definition if previous else None
            definition = factory.build_definition(name, provider.section, stored_definition)
            if definition != stored_definition:
                summary = f"Defined {name}: {factory.describe_definition(definition)}"
                save_definition(context, kind, name, definition, summary, origin="config")
    names = {provider.name for provider in providers}
    for record in catalog.provider_definitions:
        if record.origin == "config" and record.name not in names:
            remove_definition(context, record)
