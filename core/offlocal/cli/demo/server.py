"""Serve the fake providers on loopback, each on its own port."""

import asyncio
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from urllib.parse import urlsplit

import uvicorn
from starlette.responses import PlainTextResponse
from starlette.types import Receive, Scope, Send

from offlocal.cli.demo.fake_providers import FakeProviders
from offlocal.settings import get_api_url_variable
from offlocal.utils.sockets import create_listening_socket

# Like a provider's load balancer. uvicorn's default is 5 seconds.
_KEEP_ALIVE_SECONDS = 75


@contextmanager
def serve_fake_providers(
    fake_providers: FakeProviders, *, latency_seconds: float = 0
) -> Iterator[dict[str, str]]:
    """Yield the environment variables that point offlocal at them. Each request waits `latency_seconds`."""
    listeners = {name: create_listening_socket("127.0.0.1", 0) for name in fake_providers.parts}
    ports = {name: listener.getsockname()[1] for name, listener in listeners.items()}
    apps = {ports[name]: part.app for name, part in fake_providers.parts.items()}

    # The deployed site, which `verify_deployment` requests.
    site_listener = create_listening_socket("127.0.0.1", 0)
    site_port = site_listener.getsockname()[1]
    apps[site_port] = PlainTextResponse("ok")

    async def dispatch_by_port(scope: Scope, receive: Receive, send: Send) -> None:
        await asyncio.sleep(latency_seconds)
        await apps[scope["server"][1]](scope, receive, send)

    config = uvicorn.Config(
        dispatch_by_port,
        lifespan="off",
        log_config=None,
        access_log=False,
        timeout_keep_alive=_KEEP_ALIVE_SECONDS,
        timeout_graceful_shutdown=1,
    )
    server = uvicorn.Server(config)
    thread = threading.Thread(target=server.run, args=[[site_listener, *listeners.values()]], daemon=True)
    thread.start()
    urls = {
        get_api_url_variable(name): f"http://127.0.0.1:{port}{urlsplit(fake_providers.base_urls[name]).path}"
        for name, port in ports.items()
    }
    try:
        yield {
            **fake_providers.get_credentials(),
            **urls,
            "OFFLOCAL_PLUGINS": ",".join(fake_providers.parts),
            "OFFLOCAL_PROBE_URL": f"http://127.0.0.1:{site_port}",
            "NO_PROXY": "127.0.0.1",
        }
    finally:
        server.should_exit = True
        thread.join()
