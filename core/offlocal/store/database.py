"""`Database` reads from a connection pool, and opens `Transaction`s that exclude every other writer."""

import sqlite3
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from json import JSONDecodeError
from typing import Any, override

from sqlalchemy import Connection, Executable, Insert, update
from sqlalchemy.exc import DBAPIError, SQLAlchemyError

from offlocal.errors import StoreError
from offlocal.settings import Settings
from offlocal.store import schema
from offlocal.store.backends import LOCK_TIMEOUT_SECONDS, Backend
from offlocal.store.backends.postgres import PostgresBackend
from offlocal.store.backends.sqlite import SqliteBackend
from offlocal.store.repositories import Rows, StoreState
from offlocal.store.repositories.approvals import ApprovalRepository
from offlocal.store.repositories.audit import AuditRepository
from offlocal.store.repositories.catalog import CatalogCache, CatalogRepository
from offlocal.store.repositories.change_sets import ChangeSetRepository
from offlocal.store.repositories.imports import ImportRepository
from offlocal.store.repositories.notes import NoteRepository
from offlocal.store.repositories.pending_writes import PendingWriteRepository
from offlocal.store.repositories.selections import SelectionRepository
from offlocal.store.repositories.tokens import TokenRepository
lazy from offlocal.store.migrations import upgrade_store

_UPDATE_STATE = update(schema.state)


class StoreBusy(StoreError):
    """Another writer holds the store's lock."""


class Store(ABC):
    """The repositories. They read through a `Database`, and read and write through a `Transaction`."""

    def __init__(self, catalog_cache: CatalogCache) -> None:
        self._catalog_cache = catalog_cache
        self.catalog = CatalogRepository(self, catalog_cache)
        self.approvals = ApprovalRepository(self)
        self.audit = AuditRepository(self)
        self.change_sets = ChangeSetRepository(self)
        self.imports = ImportRepository(self)
        self.notes = NoteRepository(self)
        self.pending_writes = PendingWriteRepository(self)
        self.selections = SelectionRepository(self)
        self.tokens = TokenRepository(self)

    @abstractmethod
    def fetch_all(self, statement: Executable, parameters: Mapping[str, Any] | None = None) -> Rows: ...

    @abstractmethod
    def execute(self, statement: Executable, parameters: Mapping[str, Any] | None = None) -> None: ...

    def insert_deferred(self, statement: Insert, row: Mapping[str, Any]) -> None:
        """Insert the row before the transaction's next statement, together with any others."""
        self.execute(statement, row)

    @abstractmethod
    def get_state(self) -> StoreState | None:
        """None while no store exists. Raises `StoreError` if the store cannot be used."""

    @abstractmethod
    def update_state(self, **values: Any) -> None: ...

    @abstractmethod
    def transaction(self, *, durable: bool = True) -> AbstractContextManager[Transaction]:
        """Open a transaction, or join this one. Never await while one is open."""


class Transaction(Store):
    """Holds the lock on the store's single `state` row, which puts all writes in one order."""

    def __init__(
        self, backend: Backend, connection: Connection, state: StoreState, catalog_cache: CatalogCache
    ) -> None:
        super().__init__(catalog_cache)
        self._backend, self.connection = backend, connection
        self.commit_callbacks: list[Callable[[], None]] = []
        self._state, self._state_changes = state, dict[str, Any]()
        self._deferred_rows: dict[Insert, list[Mapping[str, Any]]] = {}

    @override
    def fetch_all(self, statement: Executable, parameters: Mapping[str, Any] | None = None) -> Rows:
        self._insert_deferred_rows()
        return self.connection.execute(statement, parameters).all()

    @override
    def execute(self, statement: Executable, parameters: Mapping[str, Any] | None = None) -> None:
        self._insert_deferred_rows()
        self.connection.execute(statement, parameters)

    @override
    def insert_deferred(self, statement: Insert, row: Mapping[str, Any]) -> None:
        self._deferred_rows.setdefault(statement, []).append(row)

    @override
    def get_state(self) -> StoreState:
        return self._state

    @override
    def update_state(self, **values: Any) -> None:
        self._state_changes |= values
        self._state = self._state._replace(**values)

    @override
    def transaction(self, *, durable: bool = True) -> AbstractContextManager[Transaction]:
        return nullcontext(self)

    def flush(self) -> None:
        """Many appends then cost two statements in all, which matters when the store is far away."""
        self._insert_deferred_rows()
        if self._state_changes:
            self._backend.write_rows(self.connection, _UPDATE_STATE, [self._state_changes])

    def _insert_deferred_rows(self) -> None:
        while self._deferred_rows:
            self._backend.write_rows(self.connection, *self._deferred_rows.popitem())


class Database(Store):
    """Safe to use from any thread: each read and each transaction has its own connection."""

    def __init__(self, settings: Settings) -> None:
        super().__init__(CatalogCache())
        url = settings.database_url
        self.backend: Backend = (
            PostgresBackend(url) if url else SqliteBackend(settings.home, settings.data_directory)
        )

    @override
    def fetch_all(self, statement: Executable, parameters: Mapping[str, Any] | None = None) -> Rows:
        """While no store exists there are no rows, and none is created."""
        with self._map_errors():
            if not self.backend.prepare(create=False):
                return []
            connection, rows = self._connect(
                lambda connection: connection.execute(statement, parameters).all()
            )
            connection.close()
            return rows

    @override
    def execute(self, statement: Executable, parameters: Mapping[str, Any] | None = None) -> None:
        raise RuntimeError("A write needs a transaction.")

    @override
    def get_state(self) -> StoreState | None:
        with self._map_errors():
            if not self.backend.prepare(create=False):
                return None
            connection, rows = self._connect(self.backend.read_state)
            connection.close()
            return self._parse_state(rows)

    @override
    def update_state(self, **values: Any) -> None:
        raise RuntimeError("A write needs a transaction.")

    @override
    @contextmanager
    def transaction(self, *, durable: bool = True, wait: bool = True) -> Iterator[Transaction]:
        with self._map_errors():
            self.backend.prepare(create=True)
            connection, rows = self._connect(
                lambda connection: self.backend.lock_state(connection, durable=durable, wait=wait)
            )
            with connection:
                transaction = Transaction(
                    self.backend, connection, self._parse_state(rows), self._catalog_cache
                )
                yield transaction
                transaction.flush()
                connection.commit()
        for callback in transaction.commit_callbacks:
            callback()

    def close(self) -> None:
        self.backend.engine.dispose()

    def _connect[T](self, run_query: Callable[[Connection], T]) -> tuple[Connection, T]:
        """Run a first query that changes nothing. It is retried once if the pooled connection was dead."""
        try:
            return self._connect_once(run_query)
        except DBAPIError as error:
            if not error.connection_invalidated:
                raise
        return self._connect_once(run_query)

    def _connect_once[T](self, run_query: Callable[[Connection], T]) -> tuple[Connection, T]:
        connection = self.backend.engine.connect()
        try:
            if not connection.info.get("is_format_checked"):
                self._upgrade_if_needed(connection)
                connection.info["is_format_checked"] = True
            return connection, run_query(connection)
        except BaseException:
            connection.close()
            raise

    def _upgrade_if_needed(self, connection: Connection) -> None:
        rows = self.backend.read_state(connection)
        connection.rollback()
        if _is_outdated(rows):
            # Another process may have upgraded it before the lock was taken.
            if _is_outdated(rows := self.backend.lock_state(connection, durable=True)):
                upgrade_store(connection, rows[0].version)
            connection.commit()
        else:
            self._parse_state(rows)

    def _parse_state(self, rows: Sequence[StoreState]) -> StoreState:
        version = rows[0].version if rows else None
        if version is not None and version > schema.FORMAT_VERSION:
            raise StoreError(
                f"The store at {self.backend.name} was written by a newer offlocal (format {version}).",
                "Upgrade offlocal. The store was left as it is.",
            )
        if version != schema.FORMAT_VERSION:
            raise self._build_error("it has no valid format version")
        return rows[0]

    @contextmanager
    def _map_errors(self) -> Iterator[None]:
        try:
            yield
        except JSONDecodeError:
            raise self._build_error("a record is not valid JSON") from None
        except (SQLAlchemyError, sqlite3.Error, OSError) as error:
            cause = error.orig if isinstance(error, DBAPIError) else error
            store_error = self._build_error(str(cause).partition("\n")[0])
            if not isinstance(store_error, StoreBusy):
                self.close()
            raise store_error from None

    def _build_error(self, cause: str) -> StoreError:
        if "is locked" in cause or "lock timeout" in cause:
            return StoreBusy(
                f"The store at {self.backend.name} is locked: "
                f"another process has held its write lock for {LOCK_TIMEOUT_SECONDS} seconds.",
                "Close the program that has it open, then try again.",
            )
        return StoreError(
            f"The store at {self.backend.name} cannot be used: {cause}.",
            "Check that it is reachable and writable and that the disk has free space. "
            "If it is damaged, restore a backup, or move it away and run `offlocal init`.",
        )


def _is_outdated(state_rows: Sequence[StoreState]) -> bool:
    return bool(state_rows) and 0 < state_rows[0].version < schema.FORMAT_VERSION
