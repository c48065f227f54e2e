"""Send one request and read its response within a timeout and a size limit."""

import ssl
from collections import deque
from collections.abc import AsyncIterator, Mapping
from typing import Any

import anyio
import httpx2

from offlocal import __version__
from offlocal.errors import OfflocalError, ProviderError
from offlocal.http.errors import RequestNotSent
from offlocal.http.options import ReadOptions
from offlocal.http.pool import WRITE_EXTENSION, ConnectionPool
from offlocal.plugin import Response

MAX_RESPONSE_BYTES = 32 * 1024 * 1024
_CONNECT_ERRORS = (httpx2.ConnectError, httpx2.ConnectTimeout, httpx2.ProxyError, httpx2.UnsupportedProtocol)


class HttpTransport:
    def __init__(self, transport: httpx2.AsyncBaseTransport | None = None) -> None:
        """`transport` replaces the network, and with it the proxy and certificate settings."""
        self._client = httpx2.AsyncClient(transport=transport or ConnectionPool(), trust_env=False)
        self.test_client = self._client if transport else None

    async def close(self) -> None:
        await self._client.aclose()

    async def send_request(
        self,
        title: str,
        method: str,
        url: str,
        headers: Mapping[str, str],
        options: ReadOptions,
        **request_arguments: Any,
    ) -> Response:
        """Raise `RequestNotSent` for any failure before the request is sent. `title` names the provider."""
        trace = _ConnectionTrace()
        try:
            # Built without the client, so that no cookie carries over from another account's call.
            request = httpx2.Request(
                method,
                url,
                headers={"User-Agent": f"offlocal/{__version__}", "Accept-Encoding": "gzip", **headers},
                extensions={
                    "timeout": {"connect": options.timeout_seconds / 2},
                    "trace": trace.record_event,
                    WRITE_EXTENSION: options.is_write,
                },
                **request_arguments,
            )
        except (httpx2.InvalidURL, ValueError, TypeError) as error:
            raise _build_invalid_request_error(title, error) from None
        try:
            return await _send_and_read(self._client, title, request, options)
        except OfflocalError:
            raise
        except httpx2.LocalProtocolError as error:
            raise _build_invalid_request_error(title, error) from None
        except Exception as error:
            if trace.is_connecting or isinstance(error, _CONNECT_ERRORS):
                raise _build_connect_error(title, request.url.host, error, trace.peer_host) from None
            if isinstance(error, TimeoutError):
                raise ProviderError(
                    f"{title} did not answer within {options.timeout_seconds:g} seconds (timed out).",
                    "Check the provider's status page, or raise OFFLOCAL_TIMEOUT_SECONDS for slow work.",
                    in_doubt=True,
                ) from None
            if isinstance(error, httpx2.HTTPError | ssl.SSLError):
                raise ProviderError(
                    f"The connection to {title} broke before the response ended ({type(error).__name__}).",
                    "Try again.",
                    retry_after=0,
                    in_doubt=True,
                ) from None
            raise


class _ConnectionTrace:
    """Follows httpcore2's trace events.

    The type of an exception does not say whether the request was sent: a proxy that resets the
    connection during its handshake raises the same ReadError as a provider that does so after a write.
    """

    def __init__(self) -> None:
        self.is_connecting = False
        self.peer_host: str | None = None

    async def record_event(self, name: str, details: Mapping[str, Any]) -> None:
        if name.endswith(".connect_tcp.started"):
            self.is_connecting, self.peer_host = True, details["host"]
        elif name.endswith(".send_request_headers.started"):
            self.is_connecting = details["request"].method == b"CONNECT"


def _build_invalid_request_error(title: str, error: Exception) -> RequestNotSent:
    # The text of `error` is left out, because it may quote a credential.
    return RequestNotSent(
        f"The request to {title} has an invalid URL, header or body ({type(error).__name__}).",
        "Nothing was sent. Check the credential, any API URL setting and the arguments for stray characters.",
    )


def _build_connect_error(title: str, host: str, error: Exception, peer_host: str | None) -> RequestNotSent:
    route = f" through the proxy at {peer_host}" if peer_host not in (None, host) else ""
    cause: BaseException | None = error
    while cause and not isinstance(cause, ssl.SSLCertVerificationError):
        cause = cause.__cause__ or cause.__context__
    if isinstance(cause, ssl.SSLCertVerificationError):
        reason = cause.verify_message.rstrip(".")
        return RequestNotSent(
            f"The TLS certificate of {title} at {host}{route} is not trusted: {reason}.",
            "Nothing was sent. If a proxy or a private CA issued it, set SSL_CERT_FILE to a PEM file "
            "that includes that CA and restart offlocal. Otherwise check the URL and the clock.",
        )
    reason = type(error).__name__
    if isinstance(error, TimeoutError | httpx2.TimeoutException):
        reason = "timed out"
    elif isinstance(error, httpx2.ProxyError):
        reason = f"{reason}: {error}"
    return RequestNotSent(
        f"Could not connect to {title} at {host}{route} ({reason}).",
        "Nothing was sent. Check the network and any proxy (HTTPS_PROXY, ALL_PROXY), then try again.",
        retry_after=0,
    )


async def _send_and_read(
    client: httpx2.AsyncClient, title: str, request: httpx2.Request, options: ReadOptions
) -> Response:
    response, body = None, _BodyBuffer(title, options)
    try:
        with anyio.move_on_after(options.timeout_seconds) as timeout_scope:
            response = await client.send(request, stream=True)
            _check_encoding(title, response)
            await body.read_chunks(response.aiter_bytes())
    finally:
        if response is not None and not response.is_closed:
            with anyio.CancelScope(shield=True):
                await response.aclose()
    timed_out = timeout_scope.cancelled_caught
    if response is None or (timed_out and not options.is_stream):
        raise TimeoutError
    content = body.join_complete_lines(timed_out=timed_out)
    return Response(response.status_code, response.headers, content, body.is_truncated or timed_out)


def _check_encoding(title: str, response: httpx2.Response) -> None:
    """Only one layer of gzip is requested. Stacked encodings can expand without bound."""
    if response.headers.get("content-encoding", "").lower() not in ("", "identity", "gzip"):
        raise ProviderError(
            f"{title} responded with a content encoding that was not requested.",
            "A proxy may have changed the response: check it and try again.",
            in_doubt=True,
        )


class _BodyBuffer:
    def __init__(self, title: str, options: ReadOptions) -> None:
        self.is_truncated = False
        self._title, self._options = title, options
        self._chunks: deque[bytes] = deque()

    async def read_chunks(self, chunks: AsyncIterator[bytes]) -> None:
        byte_count, tail_bytes = 0, self._options.tail_bytes
        async for chunk in chunks:
            self._chunks.append(chunk)
            byte_count += len(chunk)
            while tail_bytes and byte_count - len(self._chunks[0]) > tail_bytes:
                byte_count -= len(self._chunks.popleft())
            if byte_count > MAX_RESPONSE_BYTES and self._options.is_stream:
                self.is_truncated = True
                return
            if byte_count > MAX_RESPONSE_BYTES:
                raise ProviderError(
                    f"{self._title} sent more than {MAX_RESPONSE_BYTES // 2**20} MiB.",
                    "Ask for less, for example with a limit.",
                    in_doubt=True,
                )

    def join_complete_lines(self, *, timed_out: bool) -> bytes:
        """Drop a partial line: it may contain part of a secret, which the redactor would not recognise."""
        content, tail_bytes = b"".join(self._chunks), self._options.tail_bytes
        if self.is_truncated or timed_out:
            return content.rpartition(b"\n")[0]
        if tail_bytes and len(content) > tail_bytes:
            self.is_truncated = True
            return content[-tail_bytes:].partition(b"\n")[2]
        return content
