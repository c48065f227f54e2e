"""`offlocal audit verify` and `offlocal audit archive`."""

from dataclasses import asdict
from pathlib import Path

import click

from offlocal.cli import output
from offlocal.cli.common import (
    parse_time_option,
    require_confirmation,
    require_terminal,
    with_context,
    yes_option,
)
from offlocal.context import RequestContext
from offlocal.errors import OfflocalError
lazy from offlocal.audit.archive import archive_entries, find_archivable_entries
lazy from offlocal.audit.verification import get_default_directory, verify_with_archives

_DIRECTORY_TYPE = click.Path(file_okay=False, path_type=Path)


@click.command("verify")
@click.option("--store-only", is_flag=True, help="Do not read the archive files.")
@click.option(
    "--directory",
    "directories",
    metavar="DIR",
    multiple=True,
    type=_DIRECTORY_TYPE,
    help="Where archive files were moved to. Repeatable.",
)
@with_context
def verify_log(context: RequestContext, store_only: bool, directories: tuple[Path, ...]) -> None:
    """Check that no entry was edited or removed."""
    with output.show_progress_bar("Verifying") as report_progress:
        verification = (
            context.store.audit.verify_chain(report_progress)
            if store_only
            else verify_with_archives(context, [*map(_resolve_directory, directories)], report_progress)
        )
    if verification.problem:
        scope = " in the store" if verification.archived else ""
        raise OfflocalError(
            f"The audit log fails verification. {verification.problem}",
            f"The first {verification.entries} entries{scope} are intact.",
        )
    message = (
        f"All {verification.entries} entries in the store are intact. "
        f"The {verification.archived} archived entries were not read."
        if verification.archived
        else f"All {verification.entries} entries are intact."
    )
    if verification.entries:
        message += f" Save this hash elsewhere to verify them later:\n{verification.head}"
    output.print_success(message, **asdict(verification))


@click.command("archive")
@click.option(
    "--before",
    metavar="TIME",
    default="90d",
    show_default=True,
    callback=parse_time_option,
    help="Archive entries older than this duration or ISO time.",
)
@click.option(
    "--directory",
    metavar="DIR",
    type=_DIRECTORY_TYPE,
    help="Where to write the files. Default: audit-archive, beside a local store.",
)
@yes_option
@with_context
def archive_log(context: RequestContext, before: str | None, directory: Path | None, yes: bool) -> None:
    """Move old entries out of the store, into files that `verify` still checks."""
    require_terminal("Archiving the audit log")
    if before is None:
        raise OfflocalError("--before is empty.", "Give a duration such as 90d, or an ISO time.")
    if directory is None and context.app.settings.database_url:
        raise OfflocalError(
            "A team's store has no default archive directory.",
            "Pass --directory, on storage that is backed up.",
        )
    directory = _resolve_directory(directory or get_default_directory(context.app.settings))
    cutoff = f"{output.format_timestamp(before)} UTC"
    if not (entry_ids := find_archivable_entries(context, before)):
        output.print_success(f"No entry in the store is older than {cutoff}.", archived=0, files=[])
        return
    require_confirmation(f"Move {len(entry_ids)} entries from before {cutoff} to {directory}?", yes=yes)
    paths = []
    with output.show_progress_bar("Archiving") as report_progress:
        for archive in archive_entries(context, entry_ids, directory):
            paths.append(str(directory / archive.file_name))
            report_progress(archive.last_seq + 1 - entry_ids.start, len(entry_ids))
    message = "\n".join([f"Archived {len(entry_ids)} entries. Back up these files:", *paths])
    output.print_success(message, archived=len(entry_ids), files=paths)


def _resolve_directory(directory: Path) -> Path:
    try:
        return directory.expanduser().resolve()
    except RuntimeError:
        raise OfflocalError(f"Cannot resolve {directory}: unknown user.", "Use an absolute path.") from None
