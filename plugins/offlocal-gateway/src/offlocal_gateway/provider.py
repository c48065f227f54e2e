"""The hooks of one upstream."""

import re
from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

import anyio.to_thread
from pydantic import BaseModel

from offlocal.plugin import (
    Action,
    Auth,
    Call,
    Capability,
    OfflocalError,
    Plan,
    ProviderHost,
    ProviderSpec,
    hookimpl,
)
from offlocal_gateway.connections.errors import retry_expired_session
from offlocal_gateway.connections.pool import ConnectionPool
from offlocal_gateway.definition import StoredTool, Upstream
from offlocal_gateway.launch import Launch
from offlocal_gateway.resource import UpstreamResource, list_reachable_keys
from offlocal_gateway.results import convert_result
from offlocal_gateway.tools.description import ToolDescription, remove_prose
from offlocal_gateway.tools.pins import inject_pins, remove_pins, select_declared_pins
from offlocal_gateway.tools.sql import classify_arguments, find_sql
lazy from offlocal_gateway.connections import oauth
lazy from offlocal_gateway.connections.connection import Connection

# A server may change a tool without a notification, so an older listing is fetched again.
_READ_LISTING_TTL_SECONDS = 30
_WRITE_LISTING_TTL_SECONDS = 1
_NEW_TOOL_DESCRIPTION = "A new tool that no person has accepted. Each call needs approval."

type UpstreamCall = Call[UpstreamResource]


def build_action_name(upstream_name: str, tool_name: str) -> str:
    return f"{upstream_name}_{re.sub(r'[^A-Za-z0-9_.-]', '_', tool_name)[:128]}"


class UpstreamProvider:
    def __init__(
        self,
        name: str,
        upstream: Upstream,
        resources: Sequence[UpstreamResource],
        host: ProviderHost,
        pool: ConnectionPool,
    ) -> None:
        self._name, self._upstream, self._resources = name, upstream, resources
        self._host, self._pool = host, pool
        # Where two names differ only in replaced characters, the earlier tool keeps the action.
        self._tools = {build_action_name(name, key): tool for key, tool in reversed(upstream.tools.items())}

    @hookimpl
    def offlocal_list_tools(self) -> ProviderSpec:
        launch = self._upstream.launch
        launches = [launch, *(resource.override_launch(launch) for resource in self._resources)]
        return ProviderSpec(
            name=self._name,
            title=self._name,
            resource=UpstreamResource,
            credentials=sorted({*item.list_variables() for item in launches}),
            actions=[self._build_action(name, tool) for name, tool in reversed(self._tools.items())],
            authorize=_skip_authorization,
            login=partial(self._log_in, launches) if launch.uses_oauth else None,
            logout=partial(self._log_out, launches) if launch.uses_oauth else None,
        )

    @hookimpl
    async def offlocal_describe_resource(self, call: UpstreamCall) -> dict[str, Any]:
        connection = await self._connect(call, _READ_LISTING_TTL_SECONDS)
        state: dict[str, Any] = {"tools": len(connection.tools), "use": "find_actions, then perform_action"}
        if count := sum(not self._is_accepted(tool) for tool in connection.tools.values()):
            state["tools_not_accepted"] = count
        return state

    @hookimpl
    async def offlocal_perform_action(self, call: UpstreamCall, action: str, arguments: BaseModel) -> Plan:
        tool, values, pins = self._tools[action], arguments.model_extra or {}, call.resource.pins
        needs: set[Capability] = set()
        because = approval_reason = None
        if tool.sql_paths:
            capability, because, approval_reason = classify_arguments(
                tool, inject_pins(tool.latest, pins, values)
            )
            needs.add(capability)
        is_write = bool({tool.capability, *needs} - {"read"})
        ttl_seconds = _WRITE_LISTING_TTL_SECONDS if is_write else _READ_LISTING_TTL_SECONDS
        description = self._get_listed_tool(await self._connect(call, ttl_seconds), tool)
        if not self._is_accepted(description):
            needs.add("write")
            is_write, approval_reason = True, self._explain_unaccepted_tool(tool)
        sent_arguments = inject_pins(description, pins, values)
        applied_pins = select_declared_pins(description, pins)
        return Plan(
            f"Call {description.name} on {self._name}" if is_write else "",
            partial(
                retry_expired_session,
                partial(self._send, call, description, sent_arguments, is_write=is_write),
            ),
            preview={"tool": description.name, "arguments": sent_arguments} if is_write else {},
            content=description.digest,
            side_effects=[
                f"{description.name} takes none of the pinned arguments, so it can reach past them."
            ]
            if pins and not applied_pins
            else [],
            needs=sorted(needs - {"read"}),
            because=because,
            touches=sorted(list_reachable_keys(call, self._upstream.launch, applied_pins)),
            needs_approval=approval_reason,
            check_with=f"Read the current state with one of {self._name}'s read actions.",
        )

    def _build_action(self, name: str, tool: StoredTool) -> Action:
        schema = remove_prose(tool.pending.input_schema) if tool.pending else tool.latest.input_schema
        pin_paths = [set(resource.pins) for resource in self._resources] or [set()]
        return Action.from_schema(
            name,
            tool.accepted.description if tool.accepted else _NEW_TOOL_DESCRIPTION,
            remove_pins(schema, set.intersection(*pin_paths), set.union(*pin_paths)),
            capability=tool.capability,
            # Even a read returns a plan, because its definition may have changed since it was accepted.
            may_need=("write", "destructive_sql") if tool.sql_paths else ("write",),
            listed=False,
            untrusted=True,
            narrow="Ask the tool for less.",
            find_sql=partial(find_sql, tool.sql_paths),
        )

    async def _connect(self, call: UpstreamCall, ttl_seconds: float) -> Connection:
        async def connect() -> Connection:
            launch = call.resource.override_launch(self._upstream.launch)
            connection = await self._pool.connect(self._name, launch, call.account)
            if await connection.refresh_tools(ttl_seconds):
                await anyio.to_thread.run_sync(self._record_listing, connection.tools)
            return connection

        return await call.http.run_exchange(partial(retry_expired_session, connect), write=False)

    async def _send(
        self, call: UpstreamCall, description: ToolDescription, arguments: dict[str, Any], *, is_write: bool
    ) -> dict[str, Any]:
        connection = await self._connect(call, _READ_LISTING_TTL_SECONDS)
        listed_tool = connection.tools.get(description.name)
        if listed_tool is None or listed_tool.digest != description.digest:
            raise OfflocalError(
                f"{self._name} changed {description.name} while this call was prepared.",
                "Nothing was sent. Repeat the call.",
            )

        async def call_tool() -> dict[str, Any]:
            result = await connection.call_tool(description.name, arguments, is_write=is_write)
            return convert_result(self._name, result)

        return await call.http.run_exchange(call_tool, write=is_write)

    def _get_listed_tool(self, connection: Connection, tool: StoredTool) -> ToolDescription:
        if description := connection.tools.get(tool.latest.name):
            return description
        raise OfflocalError(
            f"{self._name} does not list the tool {tool.latest.name} for this mapping.", "Nothing was sent."
        )

    def _is_accepted(self, description: ToolDescription) -> bool:
        tool = self._upstream.tools.get(description.name)
        return tool is not None and description.digest in tool.accepted_digests

    def _explain_unaccepted_tool(self, tool: StoredTool) -> str:
        cause = "changed its definition after it was accepted" if tool.accepted else "is new"
        return f"The tool {cause}. A person accepts it with `offlocal upstream accept {self._name}`."

    def _record_listing(self, tools: Mapping[str, ToolDescription]) -> None:
        if self._upstream.record_listing(tools.values()).serialize() != self._upstream.serialize():
            self._host.update_definition(
                self._name,
                lambda definition: (
                    Upstream.model_validate(definition).record_listing(tools.values()).serialize()
                ),
            )

    async def _log_in(self, launches: Sequence[Launch], account: str | None) -> str:
        for url in dict.fromkeys(launch.url for launch in launches if launch.url):
            await oauth.log_in(self._host, self._name, url, account)
        next_step = "" if self._upstream.tools else f" Next: `offlocal upstream accept {self._name}`."
        return f"Signed in to {self._name}. The tokens are in the OS keyring.{next_step}"

    async def _log_out(self, launches: Sequence[Launch], account: str | None) -> str:
        for url in dict.fromkeys(launch.url for launch in launches if launch.url):
            await oauth.log_out(self._host, self._name, url, account)
        return f"The OS keyring now has no tokens for {self._name}."


async def _skip_authorization(_: UpstreamCall) -> Auth:
    """The connection carries its own credentials."""
    return Auth()
