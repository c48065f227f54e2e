"""Resolve the `db` argument of an app to its database, without opening a connection."""

import os
import re
import sys
from collections.abc import Callable
from contextlib import nullcontext
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import unquote

lazy from offlocal.sql import Dialect

DIALECTS: dict[str, Dialect] = {
    "postgres": "postgres",
    "postgresql": "postgres",
    "mysql": "mysql",
    "mariadb": "mysql",
}
_ACCEPTED_TYPES = (
    "an SQLAlchemy engine, Django's connection, a psycopg or sqlite3 connection, a URL or a file"
)


class Database(NamedTuple):
    dialect: Dialect
    label: str
    """SQLite's file, or host and name. Never a password."""
    url: Any = None
    connect: Callable[[], Any] | None = None
    """Opens a new connection the way the app does. It is used in preference to `url`."""
    driver: str | None = None
    password: str | None = None


def resolve_database(db: Any, app: Any = None) -> Database:
    packages = {base.__module__.partition(".")[0] for base in type(db).__mro__}
    if isinstance(db, str | os.PathLike):
        return _parse_location(os.fspath(db))
    if "flask_sqlalchemy" in packages:
        with app.app_context() if app is not None else nullcontext():
            return _resolve_engine(db.engine)
    if "sqlalchemy" in packages and hasattr(db, "pool"):
        return _resolve_engine(db)
    if "django" in packages:
        return _resolve_django_connection(
            sys.modules["django.db"].connections[getattr(db, "alias", "default")]
        )
    if "sqlite3" in packages:
        cursor = db.cursor()
        cursor.row_factory = None
        return _resolve_sqlite_file(cursor.execute("PRAGMA database_list").fetchall()[0][2])
    if "psycopg" in packages:
        info = db.info
        connect = partial(sys.modules["psycopg"].connect, info.dsn, password=info.password or None)
        label = _format_label(info.host, info.port, info.dbname)
        return Database("postgres", label, None, connect, "psycopg", info.password)
    raise TypeError(f"db is a {type(db).__name__}; pass {_ACCEPTED_TYPES}")


def _parse_location(text: str) -> Database:
    text = text.strip()
    scheme = re.match(r"(\w{2,})(?:\+\w+)?:", text)
    if not scheme:
        if "=" in text or not text:
            raise ValueError("db is neither a URL nor a file; write it as postgresql://user@host/name")
        return _resolve_sqlite_file(text)
    remainder = text[scheme.end() :]
    if scheme[1] == "sqlite":
        return _resolve_sqlite_file(unquote(remainder.removeprefix("//").removeprefix("/").partition("?")[0]))
    if scheme[1] == "file":
        return _resolve_sqlite_file(text)
    if scheme[1] not in DIALECTS:
        raise ValueError(f"{scheme[1]} databases are not supported; PostgreSQL, MySQL and SQLite are")
    user, _, address = remainder.removeprefix("//").rpartition("@")
    password = unquote(user.partition(":")[2])
    return Database(DIALECTS[scheme[1]], address.partition("?")[0], text, password=password)


def _resolve_engine(engine: Any) -> Database:
    url = engine.url
    if url.get_backend_name() == "sqlite":
        return _resolve_sqlite_file(url.database or "")
    database = _parse_location(url.render_as_string(hide_password=False))
    if engine.dialect.is_async:
        return database
    return database._replace(
        connect=lambda: _open_detached_connection(engine.pool.recreate()), driver=engine.dialect.driver
    )


def _open_detached_connection(pool: Any) -> Any:
    """A connection from a copy of the app's pool, so with its arguments and listeners."""
    pooled_connection = pool.connect()
    pooled_connection.detach()
    connection, pooled_connection.dbapi_connection = pooled_connection.dbapi_connection, None
    return connection


def _resolve_django_connection(wrapper: Any) -> Database:
    settings = wrapper.settings_dict
    if wrapper.vendor == "sqlite":
        return _resolve_sqlite_file(str(settings["NAME"]))
    if wrapper.vendor not in DIALECTS:
        raise ValueError(f"{wrapper.vendor} databases are not supported; PostgreSQL, MySQL and SQLite are")

    def connect() -> Any:
        options = wrapper.get_connection_params()
        # Django's own converters would hide types from the schema inspector.
        driver_options = {key: options[key] for key in options.keys() - {"context", "cursor_factory", "conv"}}
        return wrapper.Database.connect(**driver_options)

    label = _format_label(settings["HOST"], settings["PORT"], settings["NAME"])
    driver = wrapper.Database.__name__.lower()
    return Database(DIALECTS[wrapper.vendor], label, None, connect, driver, settings["PASSWORD"])


def _resolve_sqlite_file(name: str) -> Database:
    if name == "" or ":memory:" in name or "mode=memory" in name:
        raise ValueError("an in-memory SQLite database cannot be opened a second time; use a file")
    if name.startswith("file:"):
        name = unquote(re.sub(r"^file:(//(?=/))?", "", name).partition("?")[0])
    return Database("sqlite", str(Path(name).absolute()))


def _format_label(host: object, port: object, name: object) -> str:
    return f"{host or 'localhost'}{f':{port}' if port else ''}/{name}"
