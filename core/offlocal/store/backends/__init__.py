"""What differs between SQLite and PostgreSQL."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any

from sqlalchemy import Connection, Engine, Insert, Update, select

from offlocal.store import schema
from offlocal.store.repositories import StoreState

LOCK_TIMEOUT_SECONDS = 20
SELECT_STATE = select(schema.state)


class Backend(ABC):
    name: str
    """For error messages, so it holds no password."""
    is_remote: bool
    """Each statement costs a network round trip."""
    engine: Engine
    """Its connections are in autocommit mode, so that a read costs one round trip."""

    @abstractmethod
    def prepare(self, *, create: bool) -> bool:
        """Return whether the store exists. With `create`, a missing store is created first."""

    @abstractmethod
    def lock_state(self, connection: Connection, *, durable: bool, wait: bool = True) -> Sequence[StoreState]:
        """Start a transaction that excludes other writers, and read the `state` table.

        Unless it is `durable`, its commit does not wait for the disk. Only SQLite honours `wait`.
        """

    def read_state(self, connection: Connection) -> Sequence[StoreState]:
        return [StoreState(*row) for row in connection.execute(SELECT_STATE)]

    def write_rows(
        self, connection: Connection, statement: Insert | Update, rows: Sequence[Mapping[str, Any]]
    ) -> None:
        """Execute a constant statement for each row. The rows have the same keys, and scalar values."""
        connection.execute(statement, rows)
