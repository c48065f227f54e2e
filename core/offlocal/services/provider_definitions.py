"""The providers that a person defines, for the plugin whose factory builds them."""

from collections.abc import Callable

from offlocal.context import RequestContext
from offlocal.errors import OfflocalError, quoted, suggest
from offlocal.models.records import ProviderDefinition
from offlocal.plugin import Definition, ProviderFactory
from offlocal.projects import provider_definitions
lazy from offlocal.cli.clients import CLIENTS
lazy from offlocal.cli.clients.servers import ClientServer, list_other_servers


class ProviderDefinitionService:
    """Every method that changes something, or that leads to running a command, requires an admin."""

    def __init__(self, context: RequestContext) -> None:
        self._context = context

    def get_factory(self, kind: str) -> ProviderFactory:
        self._context.principal.require_admin()
        return self._context.app.factories.get_factory(kind)

    def list_records(self, kind: str) -> list[ProviderDefinition]:
        return [record for record in self._context.load_catalog().provider_definitions if record.kind == kind]

    def get_record(self, kind: str, name: str) -> ProviderDefinition:
        return self._get_record(self._context, kind, name)

    def is_reserved_name(self, name: str) -> bool:
        return provider_definitions.is_reserved_name(self._context.app.registry, name)

    def validate_new_name(self, name: str) -> None:
        if self._context.load_catalog().find_provider_definition(name):
            raise OfflocalError(f"'{name}' exists already.", "Remove it first, or choose another name.")
        provider_definitions.validate_provider_name(self._context.app.registry, name)

    def add(self, kind: str, name: str, definition: Definition, summary: str) -> None:
        self.validate_new_name(name)
        provider_definitions.save_definition(self._context, kind, name, definition, summary)

    def update(self, kind: str, name: str, change: Callable[[Definition], Definition], summary: str) -> None:
        with self._context.transaction() as context:
            definition = change(self._get_record(context, kind, name).definition)
            provider_definitions.save_definition(context, kind, name, definition, summary)

    def remove(self, kind: str, name: str) -> None:
        provider_definitions.remove_definition(self._context, self.get_record(kind, name))

    def list_client_names(self) -> list[str]:
        return list(CLIENTS)

    def list_client_servers(self, client_name: str) -> list[ClientServer]:
        self._context.principal.require_admin()
        if client_name not in CLIENTS:
            raise OfflocalError(f"There is no client {quoted(client_name)}.", suggest(client_name, CLIENTS))
        return list(list_other_servers(CLIENTS[client_name], self._context.app.settings.checkout))

    @staticmethod
    def _get_record(context: RequestContext, kind: str, name: str) -> ProviderDefinition:
        records = {
            record.name: record
            for record in context.load_catalog().provider_definitions
            if record.kind == kind
        }
        if record := records.get(name.strip().lower()):
            return record
        raise OfflocalError(f"{quoted(name)} is not one of the {kind}.", suggest(name, records))
