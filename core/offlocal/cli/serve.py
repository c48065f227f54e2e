"""`offlocal serve`."""

import os
from contextlib import suppress

import click

from offlocal.cli.main import HOME_KEY, home_option
from offlocal.server.main import run_server
from offlocal.settings import Settings


@click.command("serve")
@click.option("--host", metavar="ADDRESS", help="Default: HTTP_HOST, else 127.0.0.1.")
@click.option("--port", metavar="PORT", help="Default: HTTP_PORT, else 8000. 0 selects a free port.")
@home_option
@click.pass_context
def serve_command(click_context: click.Context, host: str | None, port: str | None, home: str | None) -> None:
    """Serve MCP over streamable HTTP, behind a bearer token."""
    overrides = {"HTTP_HOST": host, "HTTP_PORT": port, "MCP_TRANSPORT": "streamable-http"}
    environ = {**os.environ, **{name: value for name, value in overrides.items() if value}}
    with suppress(KeyboardInterrupt):
        run_server(Settings.load(home or click_context.meta.get(HOME_KEY), environ))
