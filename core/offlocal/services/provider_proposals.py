"""Add a provider through its factory's hooks, so that a front end does not import the factory's plugin."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from offlocal.context import RequestContext
from offlocal.errors import MissingCredential
from offlocal.plugin import Definition, ProviderSpec
from offlocal.registry.factories import list_factory_entry_points
from offlocal.services.provider_definitions import ProviderDefinitionService
from offlocal.utils.validation import validate_model


@dataclass(frozen=True)
class StoredProvider:
    name: str
    description: str
    spec: ProviderSpec | None
    """None if it could not be loaded."""


@dataclass(frozen=True)
class ProviderProposal:
    kind: str
    name: str
    definition: Definition
    description: str
    review_lines: Sequence[str] = ()
    """What the factory discovered. A person reads these before `accept_proposal`."""
    credential_error: str | None = None
    """Why nothing was discovered. `offlocal login` needs the provider to exist, so it can still be added."""


class ProviderProposalService:
    def __init__(self, context: RequestContext) -> None:
        self._context, self._definitions = context, ProviderDefinitionService(context)

    @staticmethod
    def has_factory(kind: str) -> bool:
        return kind in list_factory_entry_points()

    def list_providers(self, kind: str) -> list[StoredProvider]:
        app, providers = self._context.app, []
        for record in self._definitions.list_records(kind):
            plugin = app.registry.plugins.get(record.name)
            description = (
                app.factories.get_factory(kind).describe_definition(record.definition) if plugin else ""
            )
            providers.append(StoredProvider(record.name, description, plugin.spec if plugin else None))
        return providers

    async def prepare_proposal(self, kind: str, name: str, section: Mapping[str, Any]) -> ProviderProposal:
        """`section` is an entry as in config.yaml. This may start its command, but stores nothing."""
        factory = self._definitions.get_factory(kind)
        self._definitions.validate_new_name(name)
        definition = factory.build_definition(
            name, validate_model(factory.section_model, section, subject=name, noun="setting"), None
        )
        description = factory.describe_definition(definition)
        try:
            definition, lines = await factory.complete_definition(name, definition)
        except MissingCredential as error:
            return ProviderProposal(kind, name, definition, description, credential_error=str(error))
        return ProviderProposal(kind, name, definition, description, lines)

    def accept_proposal(self, proposal: ProviderProposal) -> None:
        summary = f"Defined {proposal.name}: {proposal.description}"
        self._definitions.add(proposal.kind, proposal.name, proposal.definition, summary)
