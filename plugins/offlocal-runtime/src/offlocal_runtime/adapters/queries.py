"""Count the app's queries in SQLAlchemy, Django's ORM, psycopg and sqlite3."""

import sys
from contextlib import suppress
from functools import partial
from typing import Any

lazy from django.db.backends.utils import CursorWrapper
lazy from sqlalchemy.engine.default import DefaultDialect

from offlocal_runtime.adapters.patching import Function, wrap_attribute
from offlocal_runtime.capture.requests import count_query
from offlocal_runtime.database.sources import Database


def install_hooks(db: Any, database: Database | None) -> None:
    if "sqlalchemy.engine" in sys.modules:
        wrap_attribute(DefaultDialect, "do_execute", _build_counting_decorator("sqlalchemy", sql_index=2))
    if "django.db" in sys.modules:
        wrap_attribute(CursorWrapper, "execute", _build_counting_decorator("django"))
    if psycopg := sys.modules.get("psycopg"):
        wrap_attribute(psycopg.Cursor, "execute", _build_counting_decorator("psycopg"))
        wrap_attribute(psycopg.AsyncCursor, "execute", _build_counting_decorator("psycopg"))
    if database and database.dialect == "sqlite" and (sqlite3 := sys.modules.get("sqlite3")):
        wrap_attribute(sqlite3, "connect", _wrap_connect)
        if isinstance(db, sqlite3.Connection):
            db.set_trace_callback(partial(count_query, "sqlite3"))


def _build_counting_decorator(layer: str, sql_index: int = 1) -> Function:
    def decorate(original: Function) -> Function:
        def execute(*arguments: Any, **options: Any) -> Any:
            with suppress(Exception):
                count_query(layer, arguments[sql_index])
            return original(*arguments, **options)

        return execute

    return decorate


def _wrap_connect(original: Function) -> Function:
    def connect(*arguments: Any, **options: Any) -> Any:
        connection = original(*arguments, **options)
        with suppress(Exception):
            connection.set_trace_callback(partial(count_query, "sqlite3"))
        return connection

    return connect
