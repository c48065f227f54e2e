"""The sandbox's database: SQLite, emulating as much of PostgreSQL as the plugin's own queries need."""

import json
import re
import sqlite3
from collections.abc import Callable, Sequence
from itertools import count
from typing import Any

lazy import sqlglot
lazy from sqlglot import exp

from offlocal_supabase import catalog

type Rows = list[dict[str, Any]]
type SqlRunner = Callable[[str, Sequence[Any], bool], Rows]
"""Takes SQL, its parameters and the read-only flag. Returns the rows of the last statement that had any."""

_EXPLAIN_PREFIX = "EXPLAIN (FORMAT JSON) "
_SQL_STATE_BY_MESSAGE = {
    "readonly": "25006",
    "no such table": "42P01",
    "no such column": "42703",
    "interrupted": "57014",
}
_PROGRESS_INTERVAL = 1000
_MAX_PROGRESS_CALLS = 20_000
# The only PL/pgSQL that is emulated: run a statement, then evaluate an expression of its row count.
_COUNTING_BLOCK = re.compile(
    r" DECLARE (\w+) bigint; BEGIN EXECUTE (\$\w+\$)(.*)\2;"
    r" GET DIAGNOSTICS \1 = ROW_COUNT; PERFORM (.*); END ",
    re.DOTALL,
)
_DO_STATEMENT = re.compile(r"\bDO (\$\w+\$)(.*?)\1", re.DOTALL)


class SqlError(Exception):
    def __init__(self, sql_state: str, message: str) -> None:
        super().__init__(f"ERROR:  {sql_state}: {message}\n")


class SqliteRunner:
    """A `SqlRunner` in memory, which can open no file."""

    def __init__(self, script: str) -> None:
        self._connection = sqlite3.connect(":memory:", check_same_thread=False, isolation_level=None)
        self._connection.row_factory = sqlite3.Row
        self._connection.setlimit(sqlite3.SQLITE_LIMIT_ATTACHED, 0)
        self._connection.executescript(script)
        # The callbacks hold these, and not the runner, so that no reference cycle delays __del__.
        settings: dict[str, str] = {}
        invalid_integers: list[str] = []
        self._settings, self._invalid_integers = settings, invalid_integers

        def set_config(name: str, value: str, _is_local: bool) -> str:
            settings[name] = value
            return value

        def parse_integer(text: str) -> int:
            invalid_integers[:] = [] if text.lstrip("-").isdecimal() else [text]
            return int(text)

        self._connection.create_function("set_config", 3, set_config)
        self._connection.create_function("current_setting", 2, lambda name, _: settings.get(name))
        self._connection.create_function("parse_integer", 1, parse_integer)

    def __del__(self) -> None:
        self._connection.close()

    def __call__(self, sql: str, parameters: Sequence[Any], read_only: bool) -> Rows:
        progress_calls = count()
        self._connection.set_progress_handler(
            lambda: next(progress_calls) > _MAX_PROGRESS_CALLS, _PROGRESS_INTERVAL
        )
        self._connection.execute(f"pragma query_only = {read_only}")
        self._settings.clear()
        self._invalid_integers.clear()
        try:
            with self._connection:
                self._connection.execute("begin")
                if read_only and sql.upper().startswith(_EXPLAIN_PREFIX):
                    rows = self._run_script(sql[len(_EXPLAIN_PREFIX) :], parameters)
                    return [{"QUERY PLAN": [{"Plan": {"Plan Rows": len(rows)}}]}]
                catalog_rows = self._run_catalog_query(sql, parameters)
                return self._run_script(sql, parameters) if catalog_rows is None else catalog_rows
        except sqlite3.Error as error:
            if self._invalid_integers:
                raise SqlError(
                    "22P02", f'invalid input syntax for type bigint: "{self._invalid_integers[0]}"'
                ) from None
            sql_state = next(
                (state for text, state in _SQL_STATE_BY_MESSAGE.items() if text in str(error)), "42601"
            )
            raise SqlError(sql_state, f"{error} (the sandbox runs SQLite)") from None

    def _run_catalog_query(self, sql: str, parameters: Sequence[Any]) -> Rows | None:
        prefix, _, suffix = catalog.COLUMN_NAMES_QUERY.partition("{}")
        if sql.startswith(prefix):
            [query] = _parse_script(sql.removeprefix(prefix).removesuffix(suffix))
            return [{"name": column[0]} for column in self._connection.execute(_transpile(query)).description]
        match sql:
            case catalog.FUNCTIONS_QUERY:
                return []
            case catalog.RELATIONS_BY_NAME_QUERY:
                return self._execute(
                    "select name from sqlite_master where lower(name) = lower(?)", *parameters
                )
            case catalog.TABLE_SIZES_QUERY:
                names = json.loads(parameters[0])
                return [
                    self._measure_table(table["name"])
                    for table in self._list_tables("public")
                    if table["name"] in names
                ]
            case catalog.SCHEMAS_QUERY:
                return [{"name": "public"}]
            case catalog.TABLES_QUERY:
                schema, limit, offset = parameters
                return self._list_tables(schema)[offset : offset + limit]
            case catalog.TABLE_QUERY:
                schema, name = parameters
                tables = self._list_tables(schema)
                return [
                    {**table, "columns": self._list_columns(name)}
                    for table in tables
                    if table["name"] == name
                ]
        return None

    def _run_script(self, sql: str, parameters: Sequence[Any]) -> Rows:
        rows: Rows = []
        for statement in _parse_script(_DO_STATEMENT.sub(_expand_counting_block, sql)):
            rows = self._run_statement(statement, parameters) or rows
        return rows

    def _run_statement(self, statement: exp.Expr, parameters: Sequence[Any]) -> Rows:
        """SQLite has no data-modifying CTEs and no json_agg, so such a statement's CTEs become tables."""
        ctes = statement.ctes if isinstance(statement, exp.Select) else []
        aggregates = [node for node in statement.find_all(exp.JSONArrayAgg) if node.this.is_star]
        if not aggregates and not any(isinstance(cte.this, exp.DML) for cte in ctes):
            return self._execute(_transpile(statement), *parameters)
        rows_by_cte = {cte.alias: self._materialize_cte(cte) for cte in ctes}
        for aggregate in aggregates:
            rows = rows_by_cte.get(aggregate.this.table)
            aggregate.replace(exp.Literal.string(json.dumps(rows)) if rows else exp.null())
        statement.set("with_", None)
        rows = self._execute(_transpile(statement))
        for name in rows_by_cte:
            self._execute(f"drop table temp.{_quote(name)}")
        return rows

    def _materialize_cte(self, cte: exp.CTE) -> Rows:
        cursor = self._connection.execute(_transpile(cte.this))
        values = [tuple(row) for row in cursor]
        names = cte.alias_column_names or [column[0] for column in cursor.description or [("empty",)]]
        self._execute(f"create temp table {_quote(cte.alias)} ({', '.join(map(_quote, names))})")
        placeholders = ", ".join("?" * len(names))
        self._connection.executemany(f"insert into temp.{_quote(cte.alias)} values ({placeholders})", values)
        return [dict(zip(names, row, strict=True)) for row in values]

    def _execute(self, statement: str, *parameters: Any) -> Rows:
        """As in Supabase, a column replaces an earlier one of the same name."""
        return [
            dict(zip(row.keys(), row, strict=True)) for row in self._connection.execute(statement, parameters)
        ]

    def _list_tables(self, schema: str) -> Rows:
        query = "select name, type as kind from sqlite_master where type in ('table', 'view') order by name"
        return self._execute(query) if schema == "public" else []

    def _measure_table(self, name: str) -> dict[str, Any]:
        rows = self._execute(f"select * from {_quote(name)}")
        byte_count = sum(len(str(value)) for row in rows for value in row.values())
        return {"schema": "public", "name": name, "row_count": len(rows), "bytes": byte_count}

    def _list_columns(self, table: str) -> Rows:
        return [
            {
                "name": column["name"],
                "type": column["type"].lower(),
                "nullable": not (column["notnull"] or column["pk"]),
            }
            for column in self._execute("select * from pragma_table_info(?)", table)
        ]


def _quote(name: str) -> str:
    return exp.to_identifier(name, quoted=True).sql("sqlite")


def _expand_counting_block(do_statement: re.Match[str]) -> str:
    if not (block := _COUNTING_BLOCK.fullmatch(do_statement[2])):
        return do_statement[0]
    variable, _, statement, expression = block.groups()
    return f"{statement}; SELECT {expression.replace(variable, 'changes()')}"


def _parse_script(sql: str) -> list[exp.Expr]:
    try:
        return [statement for statement in sqlglot.parse(sql, dialect="postgres") if statement]
    except sqlglot.errors.SqlglotError:
        raise SqlError("42601", "syntax error") from None


def _transpile(statement: exp.Expr) -> str:
    for table in statement.find_all(exp.Table):
        if table.db == "public":
            table.set("db", None)
    for cast in list(statement.find_all(exp.Cast)):
        if cast.is_type("bigint") and isinstance(cast.this, exp.DPipe):  # SQLite casts invalid text to 0.
            cast.replace(exp.Anonymous(this="parse_integer", expressions=[cast.this]))
    return statement.sql("sqlite", unsupported_level=sqlglot.ErrorLevel.IGNORE)
