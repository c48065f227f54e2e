"""Run the HTTP server, with a graceful shutdown that lets running calls finish."""

import logging
import signal
import socket
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import anyio
import uvicorn
from sse_starlette.sse import AppStatus

from offlocal.application import Application
from offlocal.errors import OfflocalError
from offlocal.server.http.authentication import Authenticator
from offlocal.server.http.endpoint import Endpoint
from offlocal.server.http.options import TOKEN_FILE, HttpOptions
from offlocal.server.http.tracing import export_spans
from offlocal.utils.sockets import create_listening_socket

_LOG = logging.getLogger("offlocal")
# Longer than proxies keep an idle connection, so that none is closed as a request arrives on it.
_KEEP_ALIVE_SECONDS = 130


def serve_http(app: Application) -> None:
    options = HttpOptions.load(app.settings)
    _configure_logging(app)
    app.database.get_state()
    with _create_listener(options) as listener, export_spans(app.settings), _use_empty_checkout(app):
        options = replace(options, port=listener.getsockname()[1])
        authenticator = Authenticator(app, options)
        # uvicorn raises the signal again once it has stopped. The clean-up below must still run.
        signal.signal(signal.SIGTERM, lambda *_: None)
        anyio.run(_serve, app, options, authenticator, listener)


class _Server(uvicorn.Server):
    def __init__(self, endpoint: Endpoint, options: HttpOptions, startup_message: str) -> None:
        config = uvicorn.Config(
            endpoint,
            lifespan="off",
            ws="none",
            log_config=None,
            access_log=False,
            proxy_headers=False,
            server_header=False,
            timeout_keep_alive=_KEEP_ALIVE_SECONDS,
            timeout_graceful_shutdown=int(options.shutdown_seconds),
        )
        super().__init__(config)
        self._endpoint, self._startup_message = endpoint, startup_message

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup(sockets)
        _LOG.info("%s", self._startup_message)

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        _LOG.info("Stopping once the running calls have finished.")
        self._endpoint.stopping.set()
        await super().shutdown(sockets)


async def _serve(
    app: Application, options: HttpOptions, authenticator: Authenticator, listener: socket.socket
) -> None:
    # The automatic drain would drop the reply of every running call at the first signal.
    AppStatus.disable_automatic_graceful_drain()  # type: ignore[no-untyped-call]
    endpoint = Endpoint(app, options, authenticator)
    startup_message = f"Serving MCP at {options.url}\n{_describe_authentication(app, options, authenticator)}"
    try:
        async with endpoint.sessions.run():
            await _Server(endpoint, options, startup_message).serve([listener])
    finally:
        with anyio.CancelScope(shield=True):
            await app.close()


def _describe_authentication(app: Application, options: HttpOptions, authenticator: Authenticator) -> str:
    if not options.bearer:
        return "No token is asked for: any program on this machine can call."
    if authenticator.uses_generated_token:
        return f"Clients authenticate with the contents of {app.settings.home / TOKEN_FILE}"
    if options.token:
        return "Clients authenticate with the value of HTTP_AUTH_TOKEN."
    return "Each client needs its own token from `offlocal token create NAME`."


def _create_listener(options: HttpOptions) -> socket.socket:
    try:
        return create_listening_socket(options.host, options.port)
    except (OSError, TypeError) as error:
        raise OfflocalError(
            f"Cannot listen at {options.url}: {error}.", "Choose another HTTP_PORT or HTTP_HOST."
        ) from None


@contextmanager
def _use_empty_checkout(app: Application) -> Iterator[None]:
    """A team's server has no checkout. Actions that read or upload one must not get its working directory."""
    if not app.settings.database_url or any(plugin.spec.local for plugin in app.registry.plugins.values()):
        yield
        return
    with TemporaryDirectory(prefix="offlocal-") as empty_directory:
        app.settings = replace(app.settings, checkout=Path(empty_directory))
        yield


def _configure_logging(app: Application) -> None:
    class RedactingFormatter(logging.Formatter):
        def format(self, record: logging.LogRecord) -> str:
            return app.credentials.redactor.text(super().format(record))

    handler = logging.StreamHandler(sys.stderr)
    handler.setFormatter(RedactingFormatter("offlocal: %(message)s"))
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    _LOG.setLevel(logging.INFO)
