"""`offlocal hook` with help and options. The plain form starts in `hook.py`, without click."""

import click

from offlocal_shell.hook import CLIENT_NAMES, run_hook


@click.command("hook")
@click.argument("client", type=click.Choice(CLIENT_NAMES))
@click.option("--home", metavar="DIR", help="The home directory. Default: that of the command's checkout.")
@click.pass_context
def hook_command(click_context: click.Context, client: str, home: str | None) -> None:
    """Check a shell command for a coding client, which sends its event on stdin.

    `offlocal install CLIENT` makes the client run this before every shell command.
    """
    run_hook(client, home or click_context.meta.get("offlocal.home"))
