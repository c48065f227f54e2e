"""Notify clients of both protocol eras when the tool list or a subscribed resource changes."""

from collections.abc import Awaitable, Callable, Sequence
from functools import partial

import anyio
import mcp_types as types
from mcp import MCPError
from mcp.server.subscriptions import (
    InMemorySubscriptionBus,
    ListenHandler,
    ResourcesListChanged,
    ResourceUpdated,
    ToolsListChanged,
)

from offlocal.application import Application
from offlocal.context import RequestContext
from offlocal.registry.tools import ToolDefinition
from offlocal.server import resources
from offlocal.server.connections import ConnectionRegistry, ConnectionState, McpContext
from offlocal.tools import call_tool
from offlocal.tools.listing import list_advertised_tools

type Callback = Callable[[], Awaitable[None]]

POLL_INTERVAL_SECONDS = 2.0
# Each poll of a resource is an audited read, so the interval grows while the resource is unchanged.
_MAX_POLL_INTERVAL_SECONDS = 30.0
_MAX_SUBSCRIPTIONS = 64
_TOOL_LIST_KEY = ""


class SubscriptionHandler:
    def __init__(
        self,
        app: Application,
        create_context: Callable[[McpContext], RequestContext],
        connections: ConnectionRegistry,
    ) -> None:
        self._app, self._create_context, self._connections = app, create_context, connections

    async def listen(
        self, mcp_context: McpContext, params: types.SubscriptionsListenRequestParams
    ) -> types.SubscriptionsListenResult:
        """Modern era: polling lasts as long as this request."""
        bus, context = InMemorySubscriptionBus(), self._create_context(mcp_context)

        async def notify_lists_changed() -> None:
            await bus.publish(ToolsListChanged())
            await bus.publish(ResourcesListChanged())

        uris = (params.notifications.resource_subscriptions or [])[:_MAX_SUBSCRIPTIONS]
        for uri in uris:
            resources.resolve_uri(self._app, uri)
        async with anyio.create_task_group() as tasks:
            tasks.start_soon(self._poll_tool_list, list_advertised_tools(self._app), notify_lists_changed)
            for uri in uris:
                notify = partial(bus.publish, ResourceUpdated(uri=uri))
                content = await self._read_resource(context, uri)
                tasks.start_soon(self._poll_resource, context, uri, content, notify)
            result = await ListenHandler(bus)(mcp_context, params)
            tasks.cancel_scope.cancel()
        return result

    def watch_tool_list(self, mcp_context: McpContext, tools: Sequence[ToolDefinition]) -> None:
        """Legacy era, on stdio: notify a client that has listed the tools when they change."""

        async def notify_lists_changed() -> None:
            await mcp_context.session.send_tool_list_changed()
            await mcp_context.session.send_resource_list_changed()

        if mcp_context.request is None and (connection := self._connections.get_state(mcp_context)):
            poll = partial(self._poll_tool_list, tools, notify_lists_changed)
            _start_poller(connection, _TOOL_LIST_KEY, poll)

    async def subscribe(
        self, mcp_context: McpContext, params: types.SubscribeRequestParams
    ) -> types.EmptyResult:
        uri, context = str(params.uri), self._create_context(mcp_context)
        content = await self._read_resource(context, uri)
        # A stateless client has no channel for notifications.
        if connection := self._connections.get_state(mcp_context):
            if len(connection.pollers.keys() - {uri, _TOOL_LIST_KEY}) >= _MAX_SUBSCRIPTIONS:
                message = f"A connection can have at most {_MAX_SUBSCRIPTIONS} subscriptions."
                raise MCPError(types.INVALID_REQUEST, message)
            notify = partial(mcp_context.session.send_resource_updated, uri)
            _start_poller(connection, uri, partial(self._poll_resource, context, uri, content, notify))
        return types.EmptyResult()

    async def unsubscribe(
        self, mcp_context: McpContext, params: types.UnsubscribeRequestParams
    ) -> types.EmptyResult:
        if connection := self._connections.get_state(mcp_context):
            _stop_poller(connection, str(params.uri))
        return types.EmptyResult()

    async def _poll_tool_list(self, tools: Sequence[ToolDefinition], notify: Callback) -> None:
        while True:
            await anyio.sleep(POLL_INTERVAL_SECONDS)
            previous_tools, tools = tools, list_advertised_tools(self._app)
            if [tool.name for tool in previous_tools] != [tool.name for tool in tools]:
                await notify()

    async def _poll_resource(
        self, context: RequestContext, uri: str, content: object, notify: Callback
    ) -> None:
        interval_seconds = POLL_INTERVAL_SECONDS
        while True:
            await anyio.sleep(interval_seconds)
            previous_content, content = content, await self._read_resource(context, uri)
            if content == previous_content:
                interval_seconds = min(interval_seconds * 1.3, _MAX_POLL_INTERVAL_SECONDS)
            else:
                interval_seconds = POLL_INTERVAL_SECONDS
                await notify()

    async def _read_resource(self, context: RequestContext, uri: str) -> object:
        return await call_tool(context, *resources.resolve_uri(self._app, uri))


def _start_poller(connection: ConnectionState, key: str, poll: Callback) -> None:
    _stop_poller(connection, key)
    connection.pollers[key] = scope = anyio.CancelScope()

    async def run_poller() -> None:
        with scope:
            await poll()

    connection.tasks.start_soon(run_poller)


def _stop_poller(connection: ConnectionState, key: str) -> None:
    if scope := connection.pollers.pop(key, None):
        scope.cancel()
