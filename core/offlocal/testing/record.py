"""`python -m offlocal.testing.record`: record cassettes. See docs/testing.md."""

import os
from importlib.metadata import entry_points
from pathlib import Path
from typing import Any

import click

from offlocal.cli import output
from offlocal.cli.common import parse_json_option
from offlocal.errors import OfflocalError, quoted, suggest
from offlocal.plugin import Provider
from offlocal.testing.recording import record_live, record_sandbox


def _parse_live_option(
    click_context: click.Context, option: click.Parameter, text: str | None
) -> dict[str, Any] | None:
    return None if text is None else parse_json_option(click_context, option, text)


@click.command(context_settings={"help_option_names": ["-h", "--help"]})
@click.argument("names", metavar="[PROVIDER]...", nargs=-1)
@click.option(
    "--into",
    type=click.Path(file_okay=False, path_type=Path),
    default="cassettes",
    show_default=True,
    help="Gets one directory for each provider.",
)
@click.option(
    "--live",
    metavar="JSON",
    callback=_parse_live_option,
    help="Record against this resource of a real account. Never name one that production uses.",
)
@click.option(
    "--allow-changes", is_flag=True, help="With --live, make the tour's changes too. None is undone."
)
def record(names: tuple[str, ...], into: Path, live: dict[str, Any] | None, allow_changes: bool) -> None:
    """Record the tour of each PROVIDER (default: all installed) against its sandbox."""
    if live is not None and len(names) != 1:
        raise click.UsageError("--live takes exactly one PROVIDER.")
    if allow_changes and live is None:
        raise click.UsageError("--allow-changes goes with --live.")
    try:
        for name, provider in _load_providers(names).items():
            if live is None:
                recordings = record_sandbox(provider, into / name)
            else:
                recordings = record_live(provider, into / name, live, os.environ, allow_changes=allow_changes)
            skipped = [recording for recording in recordings if recording.skip_reason]
            for recording in skipped:
                output.print_line(f"Skipped: {recording.name} ({recording.skip_reason})")
            if len(skipped) == len(recordings):
                raise OfflocalError(f"No step of {name} was recorded.", "Check the resource and credential.")
            output.print_line(
                f"Recorded {len(recordings) - len(skipped)} of {len(recordings)} steps in {into / name}"
            )
    except OfflocalError as error:
        output.exit_with_error(error)
    except OSError as error:
        output.exit_with_error(
            OfflocalError(f"Cannot write to {into}: {error.strerror}.", "Pass another --into.")
        )
    if live is not None:
        output.print_line(
            "They hold the account's own data, such as names and logs. Read them before you commit."
        )


def _load_providers(names: tuple[str, ...]) -> dict[str, Provider]:
    installed = {entry_point.name: entry_point.load() for entry_point in entry_points(group="offlocal")}
    recordable = {
        name: provider
        for name, provider in sorted(installed.items())
        if isinstance(provider, Provider) and hasattr(provider, "offlocal_build_sandbox")
    }
    if not recordable:
        raise OfflocalError("No installed provider has a sandbox.", "Install the plugin first.")
    for name in names:
        if name not in recordable:
            raise OfflocalError(
                f"No provider {quoted(name)} with a sandbox is installed.", suggest(name, recordable)
            )
    return {name: recordable[name] for name in names or recordable}


if __name__ == "__main__":
    record(prog_name="python -m offlocal.testing.record")
