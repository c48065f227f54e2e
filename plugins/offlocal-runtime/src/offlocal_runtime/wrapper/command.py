"""The `offlocal run` command."""

import click

lazy from offlocal_runtime.server.listener import Listener
lazy from offlocal_runtime.wrapper.process import run_process
lazy from offlocal_runtime.wrapper.project import build_app_state


@click.command(context_settings={"allow_interspersed_args": False})
@click.option("--name", help="The app's name. Default: the directory and the program.")
@click.option("--db-env", metavar="VARIABLE", help="Share the database at this variable's URL, read-only.")
@click.argument("command", nargs=-1, required=True, type=click.UNPROCESSED)
def run(name: str | None, db_env: str | None, command: tuple[str, ...]) -> None:
    """Run an app and let agents read its logs and errors.

    Output, signals and the exit code pass through: offlocal run -- npm run dev
    """
    listener = Listener(build_app_state(command, name, db_env))
    try:
        listener.start()
    except OSError as error:
        raise click.ClickException(
            f"Cannot register the app: {error}. Set OFFLOCAL_RUNTIME_DIR to a writable directory."
        ) from None
    try:
        exit_code = run_process(command, listener.state)
    finally:
        listener.stop()
    raise SystemExit(exit_code)
