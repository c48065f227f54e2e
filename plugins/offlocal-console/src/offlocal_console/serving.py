"""Run the web server, and publish its URL for refusals to link to."""

import asyncio
import socket
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from urllib.parse import urlsplit

import uvicorn

from offlocal.plugin import OfflocalError
from offlocal.services import Installation, Terminal
from offlocal_console.console import Console
from offlocal_console.local.preferences import get_preferences_path
from offlocal_console.sign_in_links import deliver_sign_in_link
from offlocal_console.web import build_web_app

_DEFAULT_PORT = 7420
_HEARTBEAT_SECONDS = 5


def create_listener(installation: Installation, host: str, port: int | None) -> socket.socket:
    public_url = installation.environ.get("OFFLOCAL_CONSOLE_URL")
    if public_url and not _is_origin(public_url):
        raise OfflocalError(
            "OFFLOCAL_CONSOLE_URL is not an origin.", "Write it as https://console.example.com, with no path."
        )
    if host not in ("127.0.0.1", "localhost") and not (installation.is_team and public_url):
        raise OfflocalError(
            "Only a team's console may listen on a host other than 127.0.0.1.",
            "Set OFFLOCAL_DATABASE_URL and OFFLOCAL_CONSOLE_URL, or leave --host out.",
        )
    requested_port = _DEFAULT_PORT if port is None else port
    try:
        return installation.create_listener(host, requested_port)
    except OSError as error:
        if port is None and not public_url:
            return create_listener(installation, host, 0)
        raise OfflocalError(
            f"The console cannot listen on {host}:{requested_port}: {error.strerror}.",
            "Choose another with --port.",
        ) from None


async def serve_console(
    installation: Installation, terminal: Terminal, listener: socket.socket, *, open_browser: bool
) -> None:
    console = Console(installation, listener.getsockname()[1], get_preferences_path(installation))
    installation.check_store()  # An unusable store is reported here once, rather than on every page.
    if not installation.is_team:
        await deliver_sign_in_link(console, terminal, open_browser=open_browser)
    terminal.print_success(f"The console is at {console.url}. Ctrl-C stops it.", url=console.url)
    await build_web_server(console).serve([listener])


def build_web_server(console: Console) -> uvicorn.Server:
    # Uvicorn raises the signal that stopped it again, so all cleanup has to happen in the lifespan.
    @asynccontextmanager
    async def manage_lifespan(_: object) -> AsyncIterator[None]:
        heartbeat = None if console.installation.is_team else asyncio.create_task(_publish_url(console))
        try:
            yield
        finally:
            if heartbeat:
                heartbeat.cancel()
                await asyncio.wait([heartbeat])
            await console.close()

    web_app = build_web_app(console)
    web_app.router.lifespan_context = manage_lifespan
    config = uvicorn.Config(
        web_app, log_level="warning", ws="none", server_header=False, timeout_graceful_shutdown=2
    )
    return uvicorn.Server(config)


async def _publish_url(console: Console) -> None:
    try:
        while True:
            with suppress(OSError):
                console.installation.publish_console_url(console.url)
            await asyncio.sleep(_HEARTBEAT_SECONDS)
    finally:
        with suppress(OSError):
            console.installation.withdraw_console_url()


def _is_origin(url: str) -> bool:
    with suppress(ValueError):
        parts = urlsplit(url)
        return parts.scheme in ("http", "https") and url.rstrip("/").endswith(f"//{parts.netloc}")
    return False
