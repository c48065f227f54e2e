"""The client that one call gets. It reads and writes only while the guard permits that."""

from collections.abc import Awaitable, Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, Unpack, override
from urllib.parse import urljoin, urlsplit

from offlocal.errors import OfflocalError, ProviderError
from offlocal.http.errors import RequestNotSent, build_status_error
from offlocal.http.options import ReadOptions
from offlocal.http.paths import fill_path
from offlocal.http.retry import send_with_retries
from offlocal.plugin import Api, Auth, ProviderSpec, Response
from offlocal.plugin.http import Options
lazy from offlocal.http.transport import HttpTransport

_REDIRECT_STATUS_CODES = (301, 302, 303, 307, 308)


class ReadNotPermitted(Exception):
    """A plan tried to read where even reading needs approval."""


@dataclass
class WritePermit:
    """The right to send one authorized write. It also tracks how far that write got."""

    idempotency_header: str | None
    idempotency_key: str
    request_count: int = 0
    was_accepted: bool = False
    is_in_doubt: bool = False


class ProviderClient(Api):
    def __init__(
        self,
        get_transport: Callable[[], HttpTransport],
        spec: ProviderSpec,
        *,
        base_url: str,
        timeout_seconds: float,
        credential_names: Sequence[str],
        get_auth: Callable[[], Awaitable[Auth]],
    ) -> None:
        self.get_auth = get_auth
        self._get_transport, self._spec, self._base_url = get_transport, spec, base_url.rstrip("/")
        self._timeout_seconds, self._credential_names = timeout_seconds, credential_names
        self._may_read = False
        self._write_permit: WritePermit | None = None

    @contextmanager
    def permit_reads(self, is_permitted: bool) -> Iterator[None]:
        self._may_read = is_permitted
        try:
            yield
        finally:
            self._may_read = False

    @contextmanager
    def permit_writes(self, permit: WritePermit) -> Iterator[None]:
        self._write_permit = permit
        try:
            with self.permit_reads(True):
                yield
        finally:
            self._write_permit = None

    @override
    async def request(self, method: str, path: str, *ids: str | int, **options: Unpack[Options]) -> Response:
        url = self._base_url + fill_path(path, ids)
        if method in ("GET", "HEAD") or options.get("read"):
            return await self._send_read(
                method, url, options, ReadOptions(timeout_seconds=self._timeout_seconds)
            )
        return await self._send_write(method, url, options)

    @override
    async def stream(
        self, path: str, *ids: str | int, seconds: float, **options: Unpack[Options]
    ) -> Response:
        url = self._base_url + fill_path(path, ids)
        return await self._send_read(
            "GET", url, options, ReadOptions(timeout_seconds=seconds, is_stream=True)
        )

    @override
    async def download(self, path: str, *ids: str | int, tail: int) -> Response:
        url = self._base_url + fill_path(path, ids)
        read_options = ReadOptions(timeout_seconds=self._timeout_seconds, tail_bytes=tail)
        response = await self._send_read("GET", url, {"accept": _REDIRECT_STATUS_CODES}, read_options)
        if response.status not in _REDIRECT_STATUS_CODES:
            return response
        signed_url = urljoin(url, response.headers.get("location", ""))
        if urlsplit(signed_url).scheme != "https" and urlsplit(signed_url)[:2] != urlsplit(url)[:2]:
            raise ProviderError(f"{self._spec.title} redirected to a download that is not on HTTPS.")
        return await self._send_read("GET", signed_url, {"auth": Auth()}, read_options)

    @override
    async def run_exchange[T](self, send: Callable[[], Awaitable[T]], *, write: bool) -> T:
        if not write:
            if not self._may_read:
                raise ReadNotPermitted
            return await send()
        permit = self._require_write_permit("write")
        try:
            result = await send()
        except Exception as error:
            is_unexplained = not isinstance(error, OfflocalError)
            permit.is_in_doubt |= is_unexplained or (isinstance(error, ProviderError) and error.in_doubt)
            raise
        permit.was_accepted = True
        return result

    def _require_write_permit(self, method: str) -> WritePermit:
        if self._write_permit is None:
            raise OfflocalError(
                f"The {self._spec.name} plugin tried to send a {method} outside an allowed change.",
                "Nothing was sent. Report this to the plugin's authors.",
            )
        return self._write_permit

    async def _send_read(
        self, method: str, url: str, options: Options, read_options: ReadOptions
    ) -> Response:
        if not self._may_read:
            raise ReadNotPermitted
        return await self._send_with_retries(
            lambda: self._send_once(method, url, options, read_options), lambda _: True
        )

    async def _send_write(self, method: str, url: str, options: Options) -> Response:
        permit = self._require_write_permit(method)
        permit.request_count += 1
        if header := permit.idempotency_header:
            key = f"{permit.idempotency_key}-{permit.request_count}"
            options = {**options, "headers": {**options.get("headers", {}), header: key}}
        was_in_doubt = permit.is_in_doubt
        read_options = ReadOptions(timeout_seconds=self._timeout_seconds * 2, is_write=True)

        async def send_attempt() -> Response:
            try:
                return await self._send_once(method, url, options, read_options)
            except ProviderError as error:
                permit.is_in_doubt |= error.in_doubt
                raise
            except Exception as error:
                # An unexpected failure, such as one in a plugin's `explain`, may follow a success.
                permit.is_in_doubt |= not isinstance(error, OfflocalError)
                raise

        response = await self._send_with_retries(
            send_attempt, lambda error: bool(header) or isinstance(error, RequestNotSent)
        )
        permit.is_in_doubt = was_in_doubt
        permit.was_accepted |= response.status < 300
        return response

    async def _send_with_retries(
        self, send: Callable[[], Awaitable[Response]], may_retry: Callable[[ProviderError], bool]
    ) -> Response:
        try:
            return await send_with_retries(send, may_retry, self._timeout_seconds)
        except ProviderError as error:
            if error.retry_after and error.retry_after >= 1:
                error.next_step = f"Try again in {error.retry_after:.0f} seconds."
            raise

    async def _send_once(
        self, method: str, url: str, options: Options, read_options: ReadOptions
    ) -> Response:
        auth = options.get("auth") or await self.get_auth()
        response = await self._get_transport().send_request(
            self._spec.title,
            method,
            url,
            {**self._spec.headers, **options.get("headers", {}), **auth.headers},
            read_options,
            params=_drop_none_values({**options.get("params", {}), **auth.params}),
            data=_drop_none_values(options.get("form", {})),
            json=options.get("json"),
            content=options.get("content"),
        )
        if response.status in options.get("accept", ()):
            return response
        error = build_status_error(response, self._spec.title, self._credential_names)
        if self._spec.explain:
            error = self._spec.explain(response, error)
        if error:
            raise error
        return response


def _drop_none_values(values: Mapping[str, Any]) -> dict[str, Any] | None:
    return {name: value for name, value in values.items() if value is not None} or None
