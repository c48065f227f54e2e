"""Upgrade an older store. The module `format_N` upgrades a store from format N - 1 to N."""

from importlib import import_module

from alembic.migration import MigrationContext
from alembic.operations import Operations
from sqlalchemy import Connection, update

from offlocal.store import schema


def upgrade_store(connection: Connection, version: int) -> None:
    """The caller's transaction holds the store's lock, so an upgrade is atomic."""
    operations = Operations(MigrationContext.configure(connection))
    for next_version in range(version + 1, schema.FORMAT_VERSION + 1):
        import_module(f"{__name__}.format_{next_version}").upgrade(operations)
    connection.execute(update(schema.state).values(version=schema.FORMAT_VERSION))
