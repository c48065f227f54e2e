"""Build a provider from each stored upstream."""

from collections.abc import Mapping, Sequence
from typing import Any, override

from offlocal.plugin import Definition, ProviderFactory, ProviderHost
from offlocal_gateway.connections.pool import ConnectionPool
from offlocal_gateway.definition import Upstream, format_proposals
from offlocal_gateway.launch import Launch
from offlocal_gateway.provider import UpstreamProvider
from offlocal_gateway.resource import UpstreamResource


class UpstreamFactory(ProviderFactory):
    section_model = Launch

    def __init__(self, host: ProviderHost) -> None:
        super().__init__(host)
        self._pool = ConnectionPool(host)

    @override
    def build_provider(
        self, name: str, definition: Definition, resources: Sequence[Mapping[str, Any]]
    ) -> object:
        models = [UpstreamResource.model_validate(resource) for resource in resources]
        return UpstreamProvider(name, Upstream.model_validate(definition), models, self.host, self._pool)

    @override
    def build_definition(self, name: str, section: Launch, previous: Definition | None) -> Definition:
        tools = Upstream.model_validate(previous).tools if previous else {}
        return Upstream(launch=section.check(), tools=tools).serialize()

    @override
    def describe_definition(self, definition: Definition) -> str:
        return Launch.model_validate(definition["launch"]).describe()

    @override
    async def complete_definition(self, name: str, definition: Definition) -> tuple[Definition, list[str]]:
        upstream = Upstream.model_validate(definition)
        # Later changes are accepted with `offlocal upstream accept`, never as a side effect of `init`.
        if any(tool.accepted for tool in upstream.tools.values()):
            return definition, []
        upstream = await self.fetch_tools(name, upstream, None)
        proposals = upstream.propose_tools(name)
        lines = [f"The tools of {name}:", *format_proposals(proposals)] if proposals else []
        return upstream.accept_tools(proposals).serialize(), lines

    @override
    def release_provider(self, name: str) -> None:
        self._pool.close_connections(name)

    async def fetch_tools(self, name: str, upstream: Upstream, account: str | None) -> Upstream:
        """Connect, and return `upstream` with its new and changed tools pending. For a person's commands."""
        connection = await self._pool.connect(name, upstream.launch, account, wait_for_start=True)
        await connection.refresh_tools(0)
        return upstream.record_listing(connection.tools.values())
