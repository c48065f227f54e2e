"""The streamable HTTP transport, with a bound on each response."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any, override

import httpx2
from mcp.client.streamable_http import streamable_http_client

from offlocal.plugin import ProviderHost
from offlocal_gateway.connections.failures import MAX_MESSAGE_BYTES
from offlocal_gateway.connections.oauth import create_auth
from offlocal_gateway.launch import Launch

_REFUSAL_STATUS_CODES = (401, 403, 404, 405, 413, 429)
_KEEPALIVE_SECONDS = 60


@dataclass
class _Outcome:
    status: int | None = None
    is_oversized: bool = False


# The SDK sends each request in a copy of its caller's context, and its errors omit the HTTP status.
_OUTCOME: ContextVar[_Outcome] = ContextVar("outcome")


class HttpTransport:
    def __init__(
        self, host: ProviderHost, name: str, launch: Launch, account: str | None, *, uses_oauth: bool
    ) -> None:
        self._url, self._headers, self._timeout_seconds = (
            launch.url or "",
            launch.headers,
            host.timeout_seconds,
        )
        self._auth = create_auth(host, name, self._url, account) if uses_oauth else None

    def begin_request(self) -> None:
        _OUTCOME.set(_Outcome())

    def describe_failure(self) -> str | None:
        outcome = _OUTCOME.get(_Outcome())
        if outcome.is_oversized:
            return f"it sent a response over {MAX_MESSAGE_BYTES} bytes"
        # A 400 carries a JSON-RPC error, which says more.
        return f"it answered HTTP {outcome.status}" if (outcome.status or 0) > 400 else None

    def was_refused(self) -> bool | None:
        status = _OUTCOME.get(_Outcome()).status or 0
        return True if status in _REFUSAL_STATUS_CODES else False if status >= 500 else None

    @asynccontextmanager
    async def open(self) -> AsyncIterator[Any]:
        self.begin_request()
        async with (
            httpx2.AsyncClient(
                # Compressed data could expand past the bound.
                headers={**self._headers, "Accept-Encoding": "identity"},
                auth=self._auth,
                timeout=httpx2.Timeout(None, connect=self._timeout_seconds),
                limits=httpx2.Limits(keepalive_expiry=_KEEPALIVE_SECONDS),
                event_hooks={"response": [_inspect_response]},
            ) as client,
            streamable_http_client(
                self._url,
                http_client=client,
                max_sse_event_size=MAX_MESSAGE_BYTES,
                keep_open_on_network_error=True,
            ) as streams,
        ):
            yield streams


async def _inspect_response(response: httpx2.Response) -> None:
    outcome = _OUTCOME.get(_Outcome())
    if response.request.method == "POST":
        outcome.status = response.status_code
    assert isinstance(response.stream, httpx2.AsyncByteStream)
    response.stream = _BoundedStream(response.stream, outcome)


class _BoundedStream(httpx2.AsyncByteStream):
    def __init__(self, stream: httpx2.AsyncByteStream, outcome: _Outcome) -> None:
        self._stream, self._outcome = stream, outcome

    @override
    async def __aiter__(self) -> AsyncIterator[bytes]:
        byte_count = 0
        async for chunk in self._stream:
            if (byte_count := byte_count + len(chunk)) > MAX_MESSAGE_BYTES:
                self._outcome.is_oversized = True
                raise httpx2.ReadError("The response is too large.")
            yield chunk

    @override
    async def aclose(self) -> None:
        await self._stream.aclose()
