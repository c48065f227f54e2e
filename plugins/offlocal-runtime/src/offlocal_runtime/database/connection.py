"""Open a dedicated read-only connection with a timeout, and close it after each use."""

import sqlite3
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib.util import find_spec
from pathlib import Path

from sqlalchemy import URL, Connection, Engine, NullPool, create_engine, make_url
from sqlalchemy.exc import SQLAlchemyError

from offlocal.plugin import OfflocalError
from offlocal_runtime.database.sources import Database

TIMEOUT_SECONDS = 5.0
_MAX_SQLITE_VALUE_BYTES = 20_000_000
_BACKENDS = {"postgres": "postgresql", "mysql": "mysql"}
_DRIVERS = {"postgres": ("psycopg", "psycopg2"), "mysql": ("pymysql", "MySQLdb")}
# Prisma and others add options of their own to a URL, which the drivers would refuse.
_DRIVER_OPTIONS = {
    "postgres": {
        "host",
        "port",
        "user",
        "password",
        "options",
        "sslmode",
        "sslrootcert",
        "sslcert",
        "sslkey",
    },
    "mysql": {"charset", "unix_socket", "ssl_ca", "ssl_cert", "ssl_key", "ssl_verify_cert"},
}


@contextmanager
def connect_read_only(database: Database) -> Iterator[Connection]:
    engine = _build_engine(database)
    driver_error_type = engine.dialect.loaded_dbapi.Error
    try:
        with engine.connect().execution_options(isolation_level="AUTOCOMMIT") as connection:
            _restrict_to_reads(connection, database)
            try:
                yield connection
            finally:
                with suppress(SQLAlchemyError):
                    connection.exec_driver_sql("ROLLBACK")
    except (SQLAlchemyError, driver_error_type) as error:
        cause = str(getattr(error, "orig", None) or error).strip()
        if any(text in cause for text in ("interrupted", "statement timeout")):
            message = f"The query ran for more than {TIMEOUT_SECONDS:g} s and was stopped."
            raise OfflocalError(message, "Narrow it with WHERE.") from None
        raise OfflocalError(f"The database returned an error: {cause}") from None
    finally:
        engine.dispose()


def _build_engine(database: Database) -> Engine:
    if database.dialect == "sqlite":
        return create_engine(
            "sqlite://", creator=lambda: _connect_sqlite(Path(database.label)), poolclass=NullPool
        )
    if database.connect:
        scheme = f"{_BACKENDS[database.dialect]}+{database.driver}://"
        return create_engine(scheme, creator=database.connect, poolclass=NullPool)
    return create_engine(_build_url(database), poolclass=NullPool, connect_args={"connect_timeout": 5})


def _build_url(database: Database) -> URL:
    driver = next(filter(find_spec, _DRIVERS[database.dialect]), None)
    if driver is None:
        raise OfflocalError(
            f"No {database.dialect} driver is installed beside offlocal-runtime.",
            f"Install {'psycopg[binary]' if database.dialect == 'postgres' else 'pymysql'} there.",
        )
    try:
        url = make_url(database.url)
    except SQLAlchemyError, ValueError:
        raise OfflocalError("The database URL is malformed.", "Percent-encode its password.") from None
    options = {
        {"ssl": "sslmode", "socket": "unix_socket"}.get(key, key): value for key, value in url.query.items()
    }
    if options.get("sslmode") == "true" or options.get("sslmode") == "no-verify":
        options["sslmode"] = "require"
    driver_options = {key: options[key] for key in options.keys() & _DRIVER_OPTIONS[database.dialect]}
    if database.dialect == "postgres" and isinstance(schema := options.get("schema"), str):
        driver_options.setdefault("options", f'-csearch_path="{schema}"')
    return url.set(drivername=f"{_BACKENDS[database.dialect]}+{driver.lower()}", query=driver_options)


def _connect_sqlite(path: Path) -> sqlite3.Connection:
    if not path.is_file():
        raise OfflocalError(f"The SQLite file {path} does not exist.", "Let the app create it first.")
    connection = sqlite3.connect(f"{path.as_uri()}?mode=ro", uri=True, timeout=TIMEOUT_SECONDS)
    deadline = time.monotonic() + TIMEOUT_SECONDS
    connection.set_progress_handler(lambda: time.monotonic() > deadline, 10_000)
    connection.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, _MAX_SQLITE_VALUE_BYTES)
    connection.setlimit(sqlite3.SQLITE_LIMIT_ATTACHED, 0)  # ATTACH and VACUUM INTO would create files.
    connection.text_factory = lambda value: value.decode("utf-8", "replace")
    return connection


def _restrict_to_reads(connection: Connection, database: Database) -> None:
    milliseconds = int(TIMEOUT_SECONDS * 1000)
    if database.dialect == "sqlite":
        statements = ["PRAGMA query_only = ON", "BEGIN"]
    elif database.dialect == "postgres":
        # The classifier reads a backslash in a string as the standard does, so the server must too.
        statements = [
            "BEGIN READ ONLY",
            f"SET LOCAL statement_timeout = {milliseconds}",
            "SET LOCAL standard_conforming_strings = on",
        ]
    else:
        is_mariadb = getattr(connection.dialect, "is_mariadb", False)
        timeout_setting = (
            f"max_statement_time = {TIMEOUT_SECONDS}"
            if is_mariadb
            else f"max_execution_time = {milliseconds}"
        )
        statements = [
            f"SET SESSION {timeout_setting}",
            "SET SESSION TRANSACTION READ ONLY",
            "START TRANSACTION READ ONLY",
        ]
    for statement in statements:
        connection.exec_driver_sql(statement)
