"""Serve sandbox parts in memory at their providers' real addresses, and record every exchange."""

from collections.abc import Callable, Mapping

import httpx
from starlette.types import ASGIApp

from offlocal.http.pool import WRITE_EXTENSION

Intercept = Callable[[httpx.Request], httpx.Response | None]


class RecordingTransport(httpx.AsyncBaseTransport):
    def __init__(self, apps: Mapping[str, ASGIApp], *, network: httpx.AsyncBaseTransport | None) -> None:
        """`apps` by host. Without `network`, a request to any other host fails."""
        self.exchanges: list[tuple[httpx.Request, httpx.Response]] = []
        self.changes: list[httpx.Request] = []
        self.intercepts: list[Intercept] = []
        self._apps = {host: httpx.ASGITransport(app) for host, app in apps.items()}
        self._network = network

    async def handle_async_request(self, request: httpx.Request) -> httpx.Response:
        await request.aread()
        if request.extensions.get(WRITE_EXTENSION):
            self.changes.append(request)
        response = next(filter(None, (intercept(request) for intercept in reversed(self.intercepts))), None)
        if response is None:
            transport = self._apps.get(request.url.host, self._network)
            if transport is None:
                raise httpx.ConnectError(f"{request.url.host} is not part of the sandbox")
            response = await transport.handle_async_request(request)
            if transport is not self._network:
                await response.aread()
        response.request = request
        self.exchanges.append((request, response))
        return response

    async def aclose(self) -> None:
        if self._network:
            await self._network.aclose()
