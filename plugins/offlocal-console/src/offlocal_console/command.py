"""`offlocal console`."""

import click

from offlocal.services import Terminal
lazy from offlocal.services import Installation
lazy from offlocal_console.serving import create_listener, serve_console


@click.command("console")
@click.option("--port", type=click.IntRange(0, 65535), help="Default: 7420, or a free one if that is taken.")
@click.option("--host", default="127.0.0.1", show_default=True, help="Only a team's console may change it.")
@click.option("--no-browser", is_flag=True, help="Only show the sign-in link.")
@Terminal.wrap_command
async def console_command(
    installation: Installation, terminal: Terminal, port: int | None, host: str, no_browser: bool
) -> None:
    """Open the web console."""
    with create_listener(installation, host, port) as listener:
        await serve_console(installation, terminal, listener, open_browser=not no_browser)
