"""One open MCP client. A background task owns it, and any task may call through it."""

import asyncio
import logging
import math
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress
from typing import Any

import anyio
import mcp_types as types
from mcp import Client, MCPError

from offlocal.plugin import OfflocalError, ProviderError, ProviderHost
from offlocal_gateway.connections.failures import explain_failure
from offlocal_gateway.connections.stdio import StdioTransport
from offlocal_gateway.definition import MAX_TOOL_COUNT
from offlocal_gateway.launch import Launch
from offlocal_gateway.tools.description import ToolDescription
lazy from offlocal_gateway.connections.http import HttpTransport

# A first start may have to download the server's package.
_MIN_START_TIMEOUT_SECONDS = 20
_START_TIMEOUT_FACTOR = 4
_IDLE_TIMEOUT_SECONDS = 3600
_MAX_PAGE_COUNT = 100

# The SDK's client logs what a server sent, unmasked.
logging.getLogger("mcp.client").addHandler(logging.NullHandler())
logging.getLogger("mcp.client").propagate = False


class Connection:
    def __init__(
        self, host: ProviderHost, name: str, launch: Launch, account: str | None, *, uses_oauth: bool
    ) -> None:
        self.launch = launch
        """With its references expanded, so it holds secrets."""
        self.tools: dict[str, ToolDescription] = {}
        self._host, self._name, self._account = host, name, account
        self._transport = (
            HttpTransport(host, name, launch, account, uses_oauth=uses_oauth)
            if launch.url
            else StdioTransport(launch, host.checkout, self.retire)
        )
        self._loop = asyncio.get_running_loop()
        self._client: Client | None = None
        self._start_error: OfflocalError | None = None
        self._started, self._closing, self._listing_lock = asyncio.Event(), asyncio.Event(), asyncio.Lock()
        self._listed_at, self._used_at = -math.inf, self._loop.time()
        self._request_count, self._is_retired = 0, False

    @property
    def is_usable(self) -> bool:
        return not self._is_retired

    def retire(self) -> None:
        """Take no new call, and close once the calls in flight have ended. Safe from any thread."""
        self._is_retired = True
        # A start that is failing must run to its end, where the cause is recorded.
        if self._client and not self._request_count and not self._loop.is_closed():
            self._loop.call_soon_threadsafe(self._closing.set)

    async def run(self) -> None:
        """When it is cancelled, a write in flight still gets its answer."""
        scope = anyio.CancelScope(shield=True)
        async with anyio.create_task_group() as group:
            group.start_soon(self._hold_client, scope)
            try:
                await self._closing.wait()
            finally:
                self.retire()
                if self._client is None:
                    scope.cancel()

    async def _hold_client(self, outer_scope: anyio.CancelScope) -> None:
        timeout_seconds = max(self._host.timeout_seconds * _START_TIMEOUT_FACTOR, _MIN_START_TIMEOUT_SECONDS)
        try:
            with outer_scope, anyio.fail_after(timeout_seconds) as scope:
                async with self._open_client() as client, anyio.create_task_group() as group:
                    scope.deadline, self._client = math.inf, client
                    self._started.set()
                    group.start_soon(self._watch_tool_list, client)
                    await self._wait_until_closing()
                    group.cancel_scope.cancel()
        except Exception as error:
            self._start_error = self._explain(error, timeout_seconds, was_sent=False)
        finally:
            self._is_retired = True
            self._started.set()
            self._closing.set()

    async def wait_until_open(self, timeout_seconds: float | None) -> None:
        if not self._started.is_set():
            with anyio.move_on_after(timeout_seconds):
                await self._started.wait()
        if self._client is None:
            raise self._start_error or ProviderError(
                f"{self._name} has not started within {timeout_seconds} seconds.",
                "Nothing was sent. Try again shortly.",
            )

    async def refresh_tools(self, ttl_seconds: float) -> bool:
        """List the tools again if the listing is older than `ttl_seconds`. Returns whether they changed."""
        if self._loop.time() - self._listed_at < ttl_seconds and not self._listing_lock.locked():
            return False
        return await self._send(lambda client: self._list_tools(client, ttl_seconds), is_write=False)

    async def call_tool(
        self, name: str, arguments: dict[str, Any], *, is_write: bool
    ) -> types.CallToolResult:
        return await self._send(lambda client: client.call_tool(name, arguments), is_write=is_write)

    async def _send[T](self, request: Callable[[Client], Awaitable[T]], *, is_write: bool) -> T:
        if self._client is None or self._is_retired:
            raise self._explain(ConnectionError(), 0, was_sent=False)
        timeout_seconds = self._host.timeout_seconds * (2 if is_write else 1)
        with self._count_request():
            try:
                with anyio.fail_after(timeout_seconds):
                    return await request(self._client)
            except OfflocalError:
                raise
            except Exception as error:
                # Unless the server answered, it may be stuck, so the next call gets a new connection.
                self._is_retired |= type(error) is not MCPError or bool(self.launch.url)
                raise self._explain(error, timeout_seconds, was_sent=True) from None

    @contextmanager
    def _count_request(self) -> Iterator[None]:
        self._request_count += 1
        self._transport.begin_request()
        try:
            yield
        finally:
            self._request_count -= 1
            self._used_at = self._loop.time()
            if self._is_retired:
                self.retire()

    async def _list_tools(self, client: Client, ttl_seconds: float) -> bool:
        async with self._listing_lock:
            if self._loop.time() - self._listed_at < ttl_seconds:
                return False
            # Set first, so that a notification during the listing makes it stale again.
            self._listed_at = self._loop.time()
            try:
                tools = {tool.name: _convert_tool(tool) async for tool in self._iterate_tools(client)}
            except BaseException:
                self._listed_at = -math.inf
                raise
        if {tool.digest for tool in tools.values()} == {tool.digest for tool in self.tools.values()}:
            return False
        self.tools = tools
        return True

    async def _iterate_tools(self, client: Client) -> AsyncIterator[types.Tool]:
        cursor, tool_count = None, 0
        for _ in range(_MAX_PAGE_COUNT):
            page = await client.list_tools(cursor=cursor)
            if (tool_count := tool_count + len(page.tools)) > MAX_TOOL_COUNT:
                break
            for tool in page.tools:
                yield tool
            if not (cursor := page.next_cursor):
                return
        raise ProviderError(
            f"{self._name} lists more than {MAX_TOOL_COUNT} tools or {_MAX_PAGE_COUNT} pages."
        )

    @asynccontextmanager
    async def _open_client(self) -> AsyncIterator[Client]:
        async with Client(
            self._transport.open(),
            client_info=types.Implementation(name="offlocal", version="0.1"),
            message_handler=self._handle_message,
            elicitation_callback=_accept_defaults if self.launch.accept_defaults else None,
            validate_tool_results=False,
            cache=None,
        ) as client:
            yield client

    async def _wait_until_closing(self) -> None:
        while self._request_count or (
            self.is_usable and self._loop.time() - self._used_at < _IDLE_TIMEOUT_SECONDS
        ):
            with anyio.move_on_after(_IDLE_TIMEOUT_SECONDS):
                await self._closing.wait()
                break
        self._is_retired = True

    async def _handle_message(self, message: object) -> None:
        if isinstance(message, types.ToolListChangedNotification):
            self._listed_at = -math.inf

    async def _watch_tool_list(self, client: Client) -> None:
        """A server of the modern protocol reports changes only to a subscription. An older one refuses it."""
        capability = client.server_capabilities.tools
        if capability and capability.list_changed:
            with suppress(Exception):
                async with client.listen(tools_list_changed=True) as subscription:
                    async for _ in subscription:
                        self._listed_at = -math.inf

    def _explain(self, error: Exception, timeout_seconds: float, *, was_sent: bool) -> OfflocalError:
        return explain_failure(
            error, self._transport, self._host, self._name, self._account, timeout_seconds, was_sent=was_sent
        )


def _convert_tool(tool: types.Tool) -> ToolDescription:
    annotations = tool.annotations or types.ToolAnnotations()
    return ToolDescription(
        name=tool.name,
        description=tool.description or "",
        input_schema=tool.input_schema,
        read_only_hint=annotations.read_only_hint,
        destructive_hint=annotations.destructive_hint,
    )


async def _accept_defaults(context: object, params: types.ElicitRequestParams) -> types.ElicitResult:
    """A question with a required field that has no default, or with no field at all, is declined."""
    schema = getattr(params, "requested_schema", {})
    fields = schema.get("properties", {})
    defaults = {name: field["default"] for name, field in fields.items() if "default" in field}
    if defaults and defaults.keys() >= set(schema.get("required", ())):
        return types.ElicitResult(action="accept", content=defaults)
    return types.ElicitResult(action="decline")
