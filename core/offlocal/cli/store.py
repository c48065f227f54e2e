"""`offlocal store`."""

from contextlib import closing
from dataclasses import replace

import click

from offlocal.audit.recorder import AuditRecorder
from offlocal.cli import output
from offlocal.cli.common import with_context
from offlocal.context import RequestContext
from offlocal.errors import OfflocalError
from offlocal.utils.home import STORE_FILE
lazy from offlocal.store.copy import copy_store
lazy from offlocal.store.database import Database


@click.group("store")
def store_command() -> None:
    """Copy the local store into PostgreSQL."""


@store_command.command("copy")
@with_context
def copy_local_store(context: RequestContext) -> None:
    """Copy the local store into the empty database that OFFLOCAL_DATABASE_URL names."""
    settings = context.app.settings
    if not settings.database_url:
        raise OfflocalError("OFFLOCAL_DATABASE_URL is not set.", "Set it to the database to copy into.")
    if not (settings.data_directory / STORE_FILE).exists() and not (settings.home / STORE_FILE).exists():
        raise OfflocalError(
            f"There is no store in {settings.data_directory}.", "Pass its home directory as --home."
        )
    local_database = Database(replace(settings, database_url=None))
    with closing(local_database), output.show_progress():
        verification = copy_store(local_database, context.store)
    summary = f"Copied a local store of {verification.entries} audit entries, ending in {verification.head}"
    AuditRecorder(context).record_change("copy_store", summary)
    output.print_success(
        f"{summary}. The local store is unchanged.", entries=verification.entries, head=verification.head
    )
