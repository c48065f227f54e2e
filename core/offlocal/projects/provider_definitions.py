"""Store and remove the providers that a person defines."""

from offlocal.audit.recorder import AuditRecorder
from offlocal.context import RequestContext
from offlocal.errors import OfflocalError, quoted
from offlocal.models.records import Origin, ProviderDefinition, generate_id
from offlocal.plugin import Definition
from offlocal.projects.mappings import remove_mapping
from offlocal.registry.tools import PROVIDER_NAME_PATTERN, ToolRegistry

# In config.yaml a provider's name is a key of an environment, beside these.
_RESERVED_NAMES = ("kind", "branch", "offlocal")


def is_reserved_name(registry: ToolRegistry, name: str) -> bool:
    plugin = registry.plugins.get(name)
    return name in _RESERVED_NAMES or (plugin is not None and not plugin.is_stored)


def validate_provider_name(registry: ToolRegistry, name: str) -> None:
    if not PROVIDER_NAME_PATTERN.fullmatch(name):
        raise OfflocalError(
            f"{quoted(name)} cannot be the name of a provider.",
            "Use up to 40 lower-case letters, digits and underscores, starting with a letter.",
        )
    if is_reserved_name(registry, name):
        raise OfflocalError(f"The name '{name}' is taken.", f"Choose another, such as {name}_mcp.")


def save_definition(
    context: RequestContext,
    kind: str,
    name: str,
    definition: Definition,
    summary: str,
    *,
    origin: Origin | None = None,
) -> None:
    """Add or replace a provider. Without `origin`, a replacement keeps the origin that it had."""
    context.principal.require_admin()
    validate_provider_name(context.app.registry, name)
    with context.transaction() as context:
        catalog = context.store.catalog
        if previous := context.load_catalog().find_provider_definition(name):
            if previous.kind != kind:
                raise OfflocalError(f"The name '{name}' is taken.", "Choose another.")
            catalog.replace_definition(previous, definition, origin or previous.origin)
        else:
            catalog.add(
                ProviderDefinition(
                    id=generate_id("provider"),
                    kind=kind,
                    name=name,
                    definition=definition,
                    origin=origin or "person",
                )
            )
        AuditRecorder(context).record_change("define_provider", summary, provider=name)
        context.load_catalog()  # Registers the provider for the rest of this transaction.


def remove_definition(context: RequestContext, record: ProviderDefinition) -> None:
    """Its mappings are removed too, so that none carries over to a later provider of that name."""
    context.principal.require_admin()
    with context.transaction() as context:
        for mapping in context.load_catalog().mappings:
            if mapping.provider == record.name:
                remove_mapping(context, mapping)
        context.store.catalog.delete(record)
        AuditRecorder(context).record_change(
            "remove_provider", f"Removed the provider {record.name}", provider=record.name
        )
