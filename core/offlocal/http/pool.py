"""Keep connections open for minutes, without letting a stale one fail a request.

A server, proxy or NAT can drop an idle connection at any moment, with or without notice. A request that
was sent on it may or may not have arrived. A read can be repeated, so it takes that risk. A write cannot.
"""

import socket
import time
from collections import defaultdict
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import suppress
from functools import partial
from typing import Any, override

import anyio
import httpx2

from offlocal.http.network import create_http_client

WRITE_EXTENSION = "offlocal.change"
"""The request extension that marks a write."""
MAX_IDLE_SECONDS = 300
FRESH_SECONDS = 0.5
"""A connection counts as alive for this long after a response. Servers' idle timeouts are longer."""
GET_HEDGE_DELAY_SECONDS = 1
QUERY_HEDGE_DELAY_SECONDS = 4
"""For reads with a body, such as SQL, which can be slow and expensive to run twice."""
_MAX_IDLE_CONNECTIONS_PER_ORIGIN = 20
_TCP_KEEPALIVE_OPTIONS = {
    # macOS calls the idle time TCP_KEEPALIVE.
    "TCP_KEEPIDLE": 30,
    "TCP_KEEPALIVE": 30,
    "TCP_KEEPINTVL": 10,
    "TCP_KEEPCNT": 6,
}


class _Connection:
    """A transport with one socket. httpx2's own pool does not let a request choose by idle time."""

    def __init__(self, url: httpx2.URL) -> None:
        limits = httpx2.Limits(max_connections=1, keepalive_expiry=None)
        self._transport = create_http_client(url, httpx2.AsyncHTTPTransport, limits=limits)
        self._network_stream: Any = None
        self.released_at = 0.0

    @property
    def idle_seconds(self) -> float:
        # The monotonic clock stops while a laptop sleeps, which is when its connections are dropped.
        return abs(time.time() - self.released_at)

    @property
    def is_closed_by_peer(self) -> bool:
        return bool(self._network_stream and self._network_stream.get_extra_info("is_readable"))

    async def send(self, request: httpx2.Request) -> httpx2.Response:
        response = await self._transport.handle_async_request(request)
        # httpx2 ignores its `socket_options` argument for SOCKS proxies and tunnels.
        if (stream := response.extensions.get("network_stream")) and stream is not self._network_stream:
            self._network_stream = stream
            _enable_tcp_keepalive(stream.get_extra_info("socket"))
        return response

    async def close(self) -> None:
        with anyio.CancelScope(shield=True):
            await self._transport.aclose()


class _OriginPool:
    """It has no connection limit, so a request never waits behind one that hangs."""

    def __init__(self) -> None:
        self._idle_connections: list[_Connection] = []
        """The most recently used is last."""

    async def send(self, request: httpx2.Request) -> httpx2.Response:
        await self.close_idle_connections(MAX_IDLE_SECONDS)
        if self._idle_connections and self._idle_connections[-1].idle_seconds < FRESH_SECONDS:
            return await self._send_on(self._idle_connections.pop(), request)
        while self._idle_connections and not request.extensions.get(WRITE_EXTENSION):
            if not (connection := self._idle_connections.pop()).is_closed_by_peer:
                return await self._send_hedged(connection, request)
            await connection.close()
        return await self._send_on(_Connection(request.url), request)

    async def close_idle_connections(self, min_idle_seconds: float) -> None:
        while self._idle_connections and self._idle_connections[0].idle_seconds >= min_idle_seconds:
            await self._idle_connections.pop(0).close()

    async def _send_on(self, connection: _Connection, request: httpx2.Request) -> httpx2.Response:
        try:
            response = await connection.send(request)
        except BaseException:
            await connection.close()
            raise
        assert isinstance(response.stream, httpx2.AsyncByteStream)
        response.stream = _ReleasingStream(response.stream, partial(self._release, connection))
        return response

    async def _release(self, connection: _Connection) -> None:
        connection.released_at = time.time()
        self._idle_connections.append(connection)
        if len(self._idle_connections) > _MAX_IDLE_CONNECTIONS_PER_ORIGIN:
            await self._idle_connections.pop(0).close()

    async def _send_hedged(self, connection: _Connection, request: httpx2.Request) -> httpx2.Response:
        """Repeat the read on a new connection if `connection` fails or stays silent. Either may answer."""
        responses: list[httpx2.Response] = []
        errors: list[Exception] = []
        reuse_failed = anyio.Event()

        async def send_on_reused_connection() -> None:
            try:
                responses.append(await self._send_on(connection, request))
                attempts.cancel_scope.cancel()
            except Exception:
                reuse_failed.set()

        async def send_on_new_connection() -> None:
            with anyio.move_on_after(_get_hedge_delay(request)):
                await reuse_failed.wait()
            try:
                responses.append(await self._send_on(_Connection(request.url), request))
            except Exception as error:
                errors.append(error)
                return
            # Whatever dropped one connection has probably dropped the others.
            await self.close_idle_connections(FRESH_SECONDS)
            attempts.cancel_scope.cancel()

        try:
            async with anyio.create_task_group() as attempts:
                attempts.start_soon(send_on_reused_connection)
                attempts.start_soon(send_on_new_connection)
            if not responses:
                raise errors[0]
            return responses.pop(0)
        finally:
            with anyio.CancelScope(shield=True):
                for unused_response in responses:
                    await unused_response.aclose()


class ConnectionPool(httpx2.AsyncBaseTransport):
    def __init__(self) -> None:
        self._pools_by_origin = defaultdict[tuple[str, bytes], _OriginPool](_OriginPool)

    @override
    async def handle_async_request(self, request: httpx2.Request) -> httpx2.Response:
        return await self._pools_by_origin[request.url.scheme, request.url.netloc].send(request)

    @override
    async def aclose(self) -> None:
        for pool in list(self._pools_by_origin.values()):
            await pool.close_idle_connections(0)


class _ReleasingStream(httpx2.AsyncByteStream):
    def __init__(self, stream: httpx2.AsyncByteStream, release: Callable[[], Awaitable[None]]) -> None:
        self._stream, self._release = stream, release

    @override
    def __aiter__(self) -> AsyncIterator[bytes]:
        return aiter(self._stream)

    @override
    async def aclose(self) -> None:
        await self._stream.aclose()
        await self._release()


def _get_hedge_delay(request: httpx2.Request) -> float:
    delay = GET_HEDGE_DELAY_SECONDS if request.method in ("GET", "HEAD") else QUERY_HEDGE_DELAY_SECONDS
    # The connect timeout is half of the request's, which leaves time for the second attempt.
    connect_timeout: float = request.extensions["timeout"]["connect"]
    return min(delay, connect_timeout)


def _enable_tcp_keepalive(tcp_socket: socket.socket) -> None:
    """The probes keep a NAT's mapping alive, and reveal a dead connection before a request does."""
    with suppress(OSError):  # The peer may have reset the connection already.
        tcp_socket.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
        for name, value in _TCP_KEEPALIVE_OPTIONS.items():
            if hasattr(socket, name):
                tcp_socket.setsockopt(socket.IPPROTO_TCP, getattr(socket, name), value)
