"""The HTTP_ settings. A combination that would expose the server without protection is an error."""

import ipaddress
import os
import re
import secrets
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

lazy from filelock import FileLock

from offlocal.errors import OfflocalError, quoted
from offlocal.settings import Settings, read_choice, read_number
from offlocal.utils.home import create_home

HEALTH_PATH = "/health"
TOKEN_FILE = "http-token"

_MIN_TOKEN_LENGTH = 16
_LOOPBACK = ("127.0.0.1", "localhost", "[::1]")
_AUTHORITY = r"(?:[a-z0-9_.-]+|\[[0-9a-f:.]+\])(?P<port>:(?:\d{1,5}|\*))?"
_HOST = re.compile(_AUTHORITY)
_ORIGIN = re.compile(rf"[a-z][a-z0-9+.-]*://{_AUTHORITY}")
_PATH = re.compile(r"(?:/[\w~-][\w.~-]*)*/?", re.ASCII)
_TRUE_VALUES, _FALSE_VALUES = ("true", "1", "yes", "on"), ("false", "0", "no", "off")


@dataclass(frozen=True)
class HttpOptions:
    host: str
    port: int
    path: str
    bearer: bool
    token: str | None = field(repr=False)
    hosts: tuple[str, ...]
    origins: tuple[str, ...]
    json_response: bool
    stateless: bool
    max_request_bytes: int
    shutdown_seconds: float

    @classmethod
    def load(cls, settings: Settings) -> HttpOptions:
        environ = settings.environ
        token = environ.get("HTTP_AUTH_TOKEN", "").strip()
        options = cls(
            host=environ.get("HTTP_HOST", "").strip().strip("[]").lower() or "127.0.0.1",
            port=_read_port(environ),
            path=_read_path(environ),
            bearer=read_choice(environ, "HTTP_AUTH_MODE", ["bearer", "none"]) == "bearer",
            token=_validate_token(token, "HTTP_AUTH_TOKEN") if token else None,
            hosts=_read_list(environ, "HTTP_ALLOWED_HOSTS", _HOST, "mcp.example.com"),
            origins=_read_list(environ, "HTTP_ALLOWED_ORIGINS", _ORIGIN, "https://app.example.com"),
            json_response=_read_flag(environ, "HTTP_JSON_RESPONSE", default=False),
            # A session lives in one replica, and a load balancer may send the next request to another.
            stateless=_read_flag(environ, "HTTP_STATELESS", default=settings.database_url is not None),
            max_request_bytes=int(read_number(environ, "HTTP_MAX_REQUEST_BYTES", 262_144, least=1024)),
            shutdown_seconds=read_number(environ, "HTTP_SHUTDOWN_SECONDS", 30, least=0),
        )
        options._validate_exposure()
        return options

    @property
    def url(self) -> str:
        return f"http://{self._url_host}:{self.port}{self.path}"

    @property
    def is_loopback(self) -> bool:
        try:
            return ipaddress.ip_address(self.host).is_loopback
        except ValueError:
            return self.host == "localhost"

    def list_allowed_hosts(self) -> list[str]:
        """A name without a port allows any port. DNS rebinding cannot produce a loopback Host header."""
        host_names = (*self._list_loopback_names(), *self.hosts)
        return [*host_names, *(f"{host}:*" for host in host_names if not re.search(r":[\d*]+$", host))]

    def list_allowed_origins(self) -> list[str]:
        return [*(f"http://{host}:{self.port}" for host in self._list_loopback_names()), *self.origins]

    @property
    def _url_host(self) -> str:
        return f"[{self.host}]" if ":" in self.host else self.host

    def _list_loopback_names(self) -> tuple[str, ...]:
        return (*_LOOPBACK, self._url_host) if self.is_loopback else _LOOPBACK

    def _validate_exposure(self) -> None:
        if self.is_loopback:
            return
        cause = f"Other machines can reach {quoted(self.host)}"
        if not self.bearer:
            raise OfflocalError(
                f"{cause}, so HTTP_AUTH_MODE cannot be 'none'.",
                "Set it to bearer, or HTTP_HOST to 127.0.0.1.",
            )
        if not self.hosts:
            raise OfflocalError(
                f"{cause}, so HTTP_ALLOWED_HOSTS is required.",
                "List the names that clients use, as in HTTP_ALLOWED_HOSTS=mcp.example.com.",
            )


def load_or_create_token(home: Path) -> str:
    """Return the token from a private file in `home`, which is created on first use."""
    token_path = home / TOKEN_FILE
    try:
        create_home(home)
        with FileLock(f"{token_path}.lock"):
            if not token_path.exists():
                descriptor = os.open(token_path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600)
                with os.fdopen(descriptor, "w", encoding="utf-8") as token_file:
                    token_file.write(f"{secrets.token_urlsafe(32)}\n")
            return _validate_token(
                token_path.read_text(encoding="utf-8-sig", errors="replace").strip(),
                f"The token in {token_path}",
            )
    except OSError as error:
        raise OfflocalError(
            f"The token file {token_path} cannot be used: {error.strerror}.",
            "Make it writable, or set HTTP_AUTH_TOKEN.",
        ) from None


def _validate_token(token: str, source: str) -> str:
    if len(token) < _MIN_TOKEN_LENGTH or not re.fullmatch(r"[!-~]+", token):
        raise OfflocalError(
            f"{source} must be at least {_MIN_TOKEN_LENGTH} ASCII characters, without spaces.",
            "Remove it to have one generated.",
        )
    return token


def _read_port(environ: Mapping[str, str]) -> int:
    text = environ.get("HTTP_PORT", "").strip() or "8000"
    if not re.fullmatch(r"[0-9]{1,5}", text) or int(text) > 65_535:
        raise OfflocalError(
            f"HTTP_PORT cannot be {quoted(text)}.", "Set it to a port, or to 0 for a free one."
        )
    return int(text)


def _read_path(environ: Mapping[str, str]) -> str:
    text = environ.get("HTTP_PATH", "").strip() or "/mcp"
    if not _PATH.fullmatch(text) or text.rstrip("/") == HEALTH_PATH:
        raise OfflocalError(
            f"HTTP_PATH cannot be {quoted(text)}.", f"Give a path such as /mcp, other than {HEALTH_PATH}."
        )
    return text.rstrip("/") or "/"


def _read_flag(environ: Mapping[str, str], name: str, *, default: bool) -> bool:
    return (
        read_choice(
            environ, name, (*_TRUE_VALUES, *_FALSE_VALUES) if default else (*_FALSE_VALUES, *_TRUE_VALUES)
        )
        in _TRUE_VALUES
    )


def _read_list(
    environ: Mapping[str, str], name: str, pattern: re.Pattern[str], example: str
) -> tuple[str, ...]:
    entries = tuple(entry.rstrip("/") for entry in environ.get(name, "").lower().replace(",", " ").split())
    for entry in entries:
        if not pattern.fullmatch(entry):
            raise OfflocalError(
                f"{name} cannot hold {quoted(entry)}.", f"Name each one in full, as in {example}."
            )
    return entries
