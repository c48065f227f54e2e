"""A local store in a SQLite file."""

import sqlite3
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, override

from sqlalchemy import URL, ClauseElement, Connection, Engine, Insert, Update, create_engine, event
from sqlalchemy.dialects import sqlite
from sqlalchemy.exc import DisconnectionError
from sqlalchemy.pool import ConnectionPoolEntry
lazy from filelock import FileLock

from offlocal.errors import StoreError
from offlocal.store import schema
from offlocal.store.backends import LOCK_TIMEOUT_SECONDS, SELECT_STATE, Backend
from offlocal.store.backends.relocation import link_audit_log, relocate_store
from offlocal.store.repositories import StoreState
from offlocal.utils.home import STORE_FILE, create_home


class SqliteBackend(Backend):
    is_remote = False

    def __init__(self, home: Path, data_directory: Path) -> None:
        self._home, self._path = home, data_directory / STORE_FILE
        self._wal_owner_path = Path(f"{self._path}.wal-owner")
        self.name = str(self._path)
        self.engine = _create_engine(self._path)
        event.listen(self.engine, "connect", self._configure_connection)
        event.listen(self.engine, "checkout", self._discard_if_replaced)

    @override
    def prepare(self, *, create: bool) -> bool:
        if self._path.exists():
            return True
        previous_path = self._home / STORE_FILE
        if not create and not previous_path.exists():
            # Another process may have moved it between the two checks.
            return self._path.exists()
        create_home(self._home)
        self._path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with FileLock(f"{self._path}.lock", timeout=LOCK_TIMEOUT_SECONDS):
            if not self._path.exists():
                self._create_file(previous_path)
        return True

    @override
    def lock_state(self, connection: Connection, *, durable: bool, wait: bool = True) -> Sequence[StoreState]:
        if connection.info.get("durable") != durable:
            _execute_directly(connection, f"PRAGMA synchronous = {'FULL' if durable else 'NORMAL'}")
            connection.info["durable"] = durable
        connection.begin()
        if wait:
            _execute_directly(connection, "BEGIN IMMEDIATE")
        else:
            _execute_directly(connection, "PRAGMA busy_timeout = 0")
            try:
                _execute_directly(connection, "BEGIN IMMEDIATE")
            finally:
                _execute_directly(connection, f"PRAGMA busy_timeout = {int(LOCK_TIMEOUT_SECONDS * 1000)}")
        return self.read_state(connection)

    @override
    def read_state(self, connection: Connection) -> Sequence[StoreState]:
        rows = _execute_directly(connection, _compile_statement(SELECT_STATE)).fetchall()
        return [StoreState(*row) for row in rows]

    @override
    def write_rows(
        self, connection: Connection, statement: Insert | Update, rows: Sequence[Mapping[str, Any]]
    ) -> None:
        connection.connection.cursor().executemany(_compile_statement(statement, *rows[0]), rows)

    def _create_file(self, previous_path: Path) -> None:
        """Build it under another name, so that a store without tables always means damage."""
        temporary_path = Path(f"{self._path}.new")
        for path in (temporary_path, self._path):
            _remove_wal_files(path)
        temporary_path.unlink(missing_ok=True)
        temporary_path.touch(mode=0o600)
        if previous_path.exists():
            try:
                relocate_store(previous_path, temporary_path, self._path)
            except sqlite3.Error as error:
                raise sqlite3.DatabaseError(f"{previous_path} cannot be moved there: {error}") from None
            return
        engine = _create_engine(temporary_path)
        with engine.connect() as connection:
            connection.exec_driver_sql("BEGIN")
            schema.create_tables(connection)
            connection.commit()
            connection.exec_driver_sql("PRAGMA journal_mode = WAL")
        engine.dispose()
        temporary_path.replace(self._path)

    def _configure_connection(self, dbapi_connection: sqlite3.Connection, entry: ConnectionPoolEntry) -> None:
        entry.info["file_id"] = _get_file_id(self._path)
        self._reject_foreign_wal()
        dbapi_connection.execute("PRAGMA foreign_keys = ON")
        dbapi_connection.execute("PRAGMA schema_version")  # The first read opens the write-ahead log.
        entry.info["wal_id"] = _get_file_id(Path(f"{self._path}-wal"))
        with suppress(OSError):
            self._wal_owner_path.write_text(self._format_file_ids(), encoding="ascii")
        link_audit_log(self._home, self._path.parent)

    def _reject_foreign_wal(self) -> None:
        """SQLite would apply the write-ahead log of a replaced file to the new file, and corrupt it."""
        with suppress(OSError, ValueError):
            recorded_file_id, recorded_wal_id = self._wal_owner_path.read_text(encoding="ascii").splitlines()
            file_id, wal_id = self._format_file_ids().splitlines()
            if wal_id == recorded_wal_id != str(None) and file_id != recorded_file_id:
                raise StoreError(
                    f"The store at {self._path} was replaced, but the previous file's log is still there.",
                    f"Stop offlocal's servers, then delete {STORE_FILE}-wal and {STORE_FILE}-shm. "
                    f"If they were restored with the store, delete only {self._wal_owner_path.name}.",
                )

    def _format_file_ids(self) -> str:
        return f"{_get_file_id(self._path)}\n{_get_file_id(Path(f'{self._path}-wal'))}"

    def _discard_if_replaced(self, _: object, entry: ConnectionPoolEntry, __: object) -> None:
        """An open connection would keep using a file that was deleted or replaced."""
        if entry.info["file_id"] == _get_file_id(self._path):
            return
        # SQLite would apply the old file's write-ahead log to the new file.
        if entry.info["wal_id"] and entry.info["wal_id"] == _get_file_id(Path(f"{self._path}-wal")):
            _remove_wal_files(self._path)
        raise DisconnectionError


def _create_engine(path: Path) -> Engine:
    # `mode=rw` keeps SQLite from creating an empty file in place of one that was deleted.
    url = URL.create("sqlite", database=path.absolute().as_uri(), query={"uri": "true", "mode": "rw"})
    return create_engine(
        url,
        hide_parameters=True,
        pool_use_lifo=True,
        max_overflow=-1,
        connect_args={"timeout": LOCK_TIMEOUT_SECONDS, "isolation_level": None},
    )


def _execute_directly(connection: Connection, statement: str) -> Any:
    """For the statements of every call. Through SQLAlchemy, each takes several times as long."""
    return connection.connection.cursor().execute(statement)


@cache
def _compile_statement(statement: ClauseElement, *column_names: str) -> str:
    return str(statement.compile(dialect=sqlite.dialect(paramstyle="named"), column_keys=column_names))


def _get_file_id(path: Path) -> tuple[int, int] | None:
    try:
        status = path.stat()
    except FileNotFoundError:
        return None
    return status.st_dev, status.st_ino


def _remove_wal_files(path: Path) -> None:
    for suffix in ("wal", "shm"):
        Path(f"{path}-{suffix}").unlink(missing_ok=True)
