"""The HTTP client that a handler sees."""

import json
from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable, Container, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, TypedDict, Unpack

from offlocal.errors import ProviderError


class Segments(str):
    """A path argument that may span segments, such as a file's path. Dot segments are still refused."""


@dataclass(frozen=True)
class Auth:
    """The headers and query parameters that authenticate every request of a call."""

    headers: Mapping[str, str] = field(default_factory=dict, repr=False)
    params: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Response:
    """An HTTP response. `headers` has lower-case names, and `content` is the decompressed body."""

    status: int
    headers: Mapping[str, str] = field(repr=False)
    content: bytes = field(repr=False)
    partial: bool = False
    """`stream` or `download` left some of the body out."""

    @property
    def text(self) -> str:
        """The body, decoded as UTF-8."""
        return self.content.decode("utf-8", errors="replace")

    @cached_property
    def data(self) -> Any:
        """The body as JSON, or None if it is empty."""
        try:
            return json.loads(self.text, parse_constant=str) if self.content.strip() else None
        except ValueError, RecursionError:
            content_type = self.headers.get("content-type", "no content type").partition(";")[0]
            raise ProviderError(
                f"The provider answered HTTP {self.status} with something other than JSON ({content_type}).",
                "A proxy or an outage page may be in the way: check the provider's status and try again.",
                status=self.status,
                in_doubt=True,
            ) from None


class Options(TypedDict, total=False):
    """The keyword arguments of the methods of `Api`."""

    params: Mapping[str, Any]
    """Query parameters. None is left out, and a list repeats the key."""
    json: Any
    form: Mapping[str, Any]
    content: bytes
    headers: Mapping[str, str]
    read: bool
    """This POST changes nothing, so it may be sent before the policy decision and may be retried."""
    accept: Container[int]
    """Statuses to return rather than raise."""
    auth: Auth
    """Use this in place of the provider's `authorize`, which may need a request of its own."""


class Api(ABC):
    """Paths are templates: each `{}` takes one argument, which is percent-encoded."""

    @abstractmethod
    async def request(
        self, method: str, path: str, *ids: str | int, **options: Unpack[Options]
    ) -> Response: ...

    @abstractmethod
    async def stream(
        self, path: str, *ids: str | int, seconds: float, **options: Unpack[Options]
    ) -> Response:
        """GET a stream that may never end, and return the whole lines that came within `seconds`."""

    @abstractmethod
    async def download(self, path: str, *ids: str | int, tail: int) -> Response:
        """GET text that may be behind a signed link, and return the whole lines in its last `tail` bytes.

        The link is followed without the credential.
        """

    @abstractmethod
    async def run_exchange[T](self, send: Callable[[], Awaitable[T]], *, write: bool) -> T:
        """Run `send`, which uses the plugin's own connection, if the guard permits a read or a write now.

        `send` raises `ProviderError` with `in_doubt` for a request that left and got no answer.
        """

    async def get(self, path: str, *ids: str | int, **options: Unpack[Options]) -> Any:
        """Send a GET and return the parsed JSON. `post`, `put`, `patch` and `delete` work alike."""
        return (await self.request("GET", path, *ids, **options)).data

    async def post(self, path: str, *ids: str | int, **options: Unpack[Options]) -> Any:
        return (await self.request("POST", path, *ids, **options)).data

    async def put(self, path: str, *ids: str | int, **options: Unpack[Options]) -> Any:
        return (await self.request("PUT", path, *ids, **options)).data

    async def patch(self, path: str, *ids: str | int, **options: Unpack[Options]) -> Any:
        return (await self.request("PATCH", path, *ids, **options)).data

    async def delete(self, path: str, *ids: str | int, **options: Unpack[Options]) -> Any:
        return (await self.request("DELETE", path, *ids, **options)).data
