"""What a person does with upstreams. The command line and the console both call this."""

from collections.abc import Mapping, Sequence
from typing import Any

import anyio.to_thread

from offlocal.plugin import Capability, MissingCredential, OfflocalError, quoted, suggest
from offlocal.services import Workspace
from offlocal.sql import Dialect
from offlocal_gateway.definition import KIND, StoredTool, Upstream
from offlocal_gateway.factory import UpstreamFactory
from offlocal_gateway.launch import Launch
from offlocal_gateway.provider import build_action_name
from offlocal_gateway.tools.proposal import propose_capability


class UpstreamService:
    def __init__(self, workspace: Workspace) -> None:
        self._definitions = workspace.provider_definitions

    @property
    def factory(self) -> UpstreamFactory:
        factory = self._definitions.get_factory(KIND)
        assert isinstance(factory, UpstreamFactory)
        return factory

    def list_upstreams(self) -> dict[str, Upstream]:
        records = self._definitions.list_records(KIND)
        return {record.name: Upstream.model_validate(record.definition) for record in records}

    def get_upstream(self, name: str) -> Upstream:
        return Upstream.model_validate(self._definitions.get_record(KIND, name).definition)

    async def prepare_upstream(
        self, name: str, launch: Launch, account: str | None = None
    ) -> tuple[Upstream, MissingCredential | None]:
        """Start the server and list its tools. Nothing is stored.

        Without its credential it has no tools, but can still be added, as `offlocal login` requires.
        """
        await anyio.to_thread.run_sync(self._definitions.validate_new_name, name)
        upstream = Upstream(launch=launch.check())
        try:
            return await self.factory.fetch_tools(name, upstream, account), None
        except MissingCredential as error:
            return upstream, error

    def add_upstream(self, name: str, upstream: Upstream) -> None:
        self._definitions.add(
            KIND, name, upstream.serialize(), f"Defined {name}: {upstream.launch.describe()}"
        )

    def remove_upstream(self, name: str) -> None:
        self._definitions.remove(KIND, name)

    async def refresh_tools(self, name: str, account: str | None = None) -> Upstream:
        """List the server's tools now, and store the new and changed ones as pending."""
        stored = await anyio.to_thread.run_sync(self.get_upstream, name)
        listed = await self.factory.fetch_tools(name, Upstream(launch=stored.launch), account)
        # A definition that is pending because another mapping's server listed it stays pending.
        descriptions = [
            tool.latest
            for key, tool in listed.tools.items()
            if key not in stored.tools or tool.latest.digest not in stored.tools[key].accepted_digests
        ]
        await anyio.to_thread.run_sync(
            self.factory.host.update_definition,
            name,
            lambda definition: Upstream.model_validate(definition).record_listing(descriptions).serialize(),
        )
        return await anyio.to_thread.run_sync(self.get_upstream, name)

    def accept_tools(self, name: str, tools: Mapping[str, StoredTool]) -> None:
        """Accept exactly the definitions in `tools`, which the person has seen."""
        summary = ", ".join(
            f"{key} as {tool.capability}"
            + (f" with SQL in {' '.join(tool.sql_paths)}" if tool.sql_paths else "")
            for key, tool in tools.items()
        )
        self._definitions.update(
            KIND,
            name,
            lambda definition: Upstream.model_validate(definition).accept_tools(tools).serialize(),
            f"Accepted tools of {name}: {summary}",
        )

    def correct_tool(
        self,
        name: str,
        tool_name: str,
        *,
        capability: Capability | None = None,
        sql_paths: Sequence[str] | None = None,
        dialect: Dialect | None = None,
    ) -> StoredTool:
        """Return the tool with these settings, for `accept_tools`. Nothing is stored."""
        upstream = self.get_upstream(name)
        tools = {build_action_name(name, key): tool for key, tool in upstream.tools.items()} | upstream.tools
        if tool_name not in tools:
            raise OfflocalError(
                f"{name} has no tool {quoted(tool_name)}.", suggest(tool_name, upstream.tools)
            )
        tool = upstream.propose_tool(name, tools[tool_name])
        changes: dict[str, Any] = {"dialect": dialect or tool.dialect}
        if sql_paths is not None:
            paths = [".".join(path) for path in tool.latest.properties]
            for path in sql_paths:
                if path not in paths:
                    raise OfflocalError(
                        f"{tool.latest.name} has no argument {quoted(path)}.", suggest(path, paths)
                    )
            changes["sql_paths"] = list(sql_paths)
            if sql_paths or tool.sql_paths:
                changes["capability"] = propose_capability(tool.latest, is_classified=bool(sql_paths))
        return tool.model_copy(update=changes | ({"capability": capability} if capability else {}))
