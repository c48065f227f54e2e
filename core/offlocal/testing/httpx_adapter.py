"""Connect offlocal's HTTP client, httpx2, to the httpx transports that plugin tests supply."""

from collections.abc import AsyncIterator, Iterator
from contextlib import contextmanager
from typing import override

import httpx
import httpx2


class HttpxAdapter(httpx2.AsyncBaseTransport):
    def __init__(self, transport: httpx.AsyncBaseTransport) -> None:
        self._transport = transport

    @override
    async def handle_async_request(self, request: httpx2.Request) -> httpx2.Response:
        converted_request = httpx.Request(
            request.method,
            str(request.url),
            headers=request.headers.raw,
            stream=httpx.ByteStream(await request.aread()),
            extensions=request.extensions,
        )
        with _convert_errors():
            response = await self._transport.handle_async_request(converted_request)
        return httpx2.Response(response.status_code, headers=response.headers.raw, stream=_RawBody(response))

    @override
    async def aclose(self) -> None:
        await self._transport.aclose()


class _RawBody(httpx2.AsyncByteStream):
    def __init__(self, response: httpx.Response) -> None:
        self._response = response

    @override
    async def __aiter__(self) -> AsyncIterator[bytes]:
        assert isinstance(self._response.stream, httpx.AsyncByteStream)
        with _convert_errors():
            async for chunk in self._response.stream:
                yield chunk

    @override
    async def aclose(self) -> None:
        await self._response.aclose()


@contextmanager
def _convert_errors() -> Iterator[None]:
    """Both libraries give their exceptions the same names."""
    try:
        yield
    except httpx.RequestError as error:
        raise getattr(httpx2, type(error).__name__, httpx2.TransportError)(str(error)) from error
