"""Run a query, list the tables, and describe a table."""

from collections.abc import Iterable
from contextlib import closing
from typing import Any

from sqlalchemy import Inspector, inspect
lazy from psycopg.types.json import set_json_loads

from offlocal.plugin import OfflocalError, quoted, suggest
from offlocal.sql import deduplicate_column_names, mask_result_rows, parse_exact_json, preserve_number
from offlocal_runtime.database.connection import connect_read_only
from offlocal_runtime.database.sources import Database
from offlocal_runtime.database.statements import prepare_read

MAX_CHARACTERS = 2_000_000
"""No further row is read beyond this size, because the rows are held in the app's memory."""


def run_query(database: Database, sql: str, limit: int) -> dict[str, Any]:
    statement = prepare_read(sql, database.dialect, limit + 1)
    rows, has_more_rows = fetch_rows(database, statement, limit)
    result: dict[str, Any] = {
        "rows": mask_result_rows(statement, rows, dialect=database.dialect),
        "row_count": len(rows),
    }
    if has_more_rows:
        result["more_rows"] = f"Only the first {len(rows)} rows were read. Narrow the query or use OFFSET."
    return result


def fetch_rows(database: Database, statement: str, limit: int) -> tuple[list[dict[str, Any]], bool]:
    """The first rows, and whether there are more."""
    # The driver's own cursor, so that neither `%` nor `:name` in the text is parsed as a parameter.
    with connect_read_only(database) as connection, closing(connection.connection.cursor()) as dbapi_cursor:
        cursor: Any = dbapi_cursor
        if hasattr(cursor, "stream"):  # psycopg: the server then refuses a second statement.
            set_json_loads(parse_exact_json, cursor)
            with closing(cursor.stream(statement)) as stream:
                return _collect_rows(stream, cursor, limit)
        cursor.execute(statement)
        return _collect_rows(cursor, cursor, limit)


def _collect_rows(source: Iterable[Any], cursor: Any, limit: int) -> tuple[list[dict[str, Any]], bool]:
    rows: list[dict[str, Any]] = []
    names: list[str] = []
    character_count = 0
    for row in source:
        if len(rows) == limit or character_count > MAX_CHARACTERS:
            return rows, True
        names = names or deduplicate_column_names(column[0] for column in cursor.description)
        rows.append(dict(zip(names, map(_preserve_integers, row), strict=True)))
        character_count += len(str(row))
    return rows, False


def _preserve_integers(cell: Any) -> Any:
    if isinstance(cell, list):
        return [_preserve_integers(element) for element in cell]
    return preserve_number(cell) if isinstance(cell, int) else cell


def list_tables(database: Database) -> dict[str, Any]:
    with connect_read_only(database) as connection:
        inspector = inspect(connection)
        result = {
            "dialect": database.dialect,
            "database": database.label,
            "tables": sorted(inspector.get_table_names()),
            "views": sorted(inspector.get_view_names()),
        }
        return (
            {**result, "other_schemas": other_schemas}
            if (other_schemas := _list_other_schemas(inspector))
            else result
        )


def describe_table(database: Database, name: str) -> dict[str, Any]:
    with connect_read_only(database) as connection:
        inspector = inspect(connection)
        prefix, _, suffix = name.partition(".")
        is_qualified = suffix and prefix in [inspector.default_schema_name, *_list_other_schemas(inspector)]
        schema, table_name = (prefix, suffix) if is_qualified else (None, name)
        table_names = inspector.get_table_names(schema) + inspector.get_view_names(schema)
        if table_name not in table_names:
            raise OfflocalError(f"There is no table {quoted(name)}.", suggest(table_name, table_names))
        # SQLite reports the index behind a UNIQUE column only on request.
        indexes = inspector.get_indexes(table_name, schema, include_auto_indexes=True)
        return {
            "name": name,
            "columns": [_format_column(column) for column in inspector.get_columns(table_name, schema)],
            "primary_key": inspector.get_pk_constraint(table_name, schema)["constrained_columns"],
            "foreign_keys": [
                _format_foreign_key(key) for key in inspector.get_foreign_keys(table_name, schema)
            ],
            "indexes": [_format_index(index) for index in indexes],
        }


def _list_other_schemas(inspector: Inspector) -> list[str]:
    if inspector.dialect.name != "postgresql":
        return []
    return sorted(set(inspector.get_schema_names()) - {inspector.default_schema_name, "information_schema"})


def _format_column(column: Any) -> dict[str, Any]:
    fields = {"name": column["name"], "type": str(column["type"]), "nullable": column["nullable"]}
    return fields if column.get("default") is None else {**fields, "default": column["default"]}


def _format_foreign_key(key: Any) -> dict[str, Any]:
    target = ".".join(filter(None, (key["referred_schema"], key["referred_table"])))
    return {"columns": key["constrained_columns"], "table": target, "references": key["referred_columns"]}


def _format_index(index: Any) -> dict[str, Any]:
    columns = index.get("expressions") or index["column_names"]
    return {"name": index["name"], "columns": columns, "unique": bool(index["unique"])}
