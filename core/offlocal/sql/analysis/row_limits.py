"""Rewrite a PostgreSQL script so that it reports its row counts and fails when a write exceeds its limit.

This is for HTTP APIs that run a script in one transaction and return only its last result set. Each
statement records its count and its rows in transaction-local settings, and a final SELECT reads them.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import count
from typing import Any, NamedTuple

from offlocal.sql.analysis.results import parse_exact_json
from offlocal.sql.analysis.writes import WRITE_KEYWORDS, Statement, parse_script
from offlocal.sql.tokens import SqlParseError, Tokens, get_keys, get_source_text

_RESULT_CTE = "offlocal_result"
_LIMIT_ERROR = "offlocal_row_limit_exceeded"
_REPORT_QUERY = (
    "SELECT current_setting('offlocal.row_counts', true) AS offlocal_row_counts,"
    " current_setting('offlocal.rows', true) AS offlocal_rows"
)


class ScriptResult(NamedTuple):
    row_counts: list[int]
    """One for each INSERT, UPDATE, DELETE and MERGE, in order."""
    rows: list[dict[str, Any]]
    """The rows of the last statement that returned any."""
    statement_index: int
    """Which statement that was."""


def build_counted_script(sql: str, row_limits: Mapping[int, int]) -> str:
    """`row_limits` is keyed by `Update.write_index`. A script without queries or writes is unchanged."""
    try:
        statements = parse_script(sql)
    except SqlParseError:
        return sql
    limits = (row_limits.get(write_index) for write_index in count())
    texts, report_index = [], 0
    for index, statement in enumerate(statements):
        text = _rewrite_statement(sql, statement, index, limits)
        texts.append(text or get_source_text(sql, statement.tokens))
        report_index = len(texts) if text else report_index
    if not report_index:
        return sql
    texts.insert(report_index, _REPORT_QUERY)  # Before a trailing COMMIT, which clears the settings.
    return ";\n".join(texts)


def parse_script_result(rows: Sequence[Any]) -> ScriptResult | None:
    """None if `rows` are not the report, because a later command such as SHOW returned rows."""
    if not rows or not isinstance(rows[0], dict) or "offlocal_row_counts" not in rows[0]:
        return None
    statement_index, _, rows_json = (rows[0].get("offlocal_rows") or "0 []").partition(" ")
    row_counts = [int(row_count) for row_count in (rows[0]["offlocal_row_counts"] or "").split()]
    return ScriptResult(row_counts, parse_exact_json(rows_json), int(statement_index))


def parse_row_limit_error(message: str) -> tuple[int, int] | None:
    """The row count and the limit, if `message` is the database's error for an exceeded limit."""
    match = re.search(rf"{_LIMIT_ERROR} (\d+) > (\d+)", message)
    return (int(match[1]), int(match[2])) if match else None


def _rewrite_statement(
    sql: str, statement: Statement, index: int, limits: Iterator[int | None]
) -> str | None:
    if not statement.is_countable:
        return None
    writes = list(statement.iterate_writes())
    is_write, keys = statement.command in WRITE_KEYWORDS, get_keys(statement.main)
    if writes == [None] and "returning" not in keys:
        return _wrap_in_do_block(get_source_text(sql, statement.tokens), next(limits))
    definitions = [
        sql[cte.definition[0].start : cte.body[0].start] + _add_returning(sql, cte.body) + ")"
        if cte.is_write
        else get_source_text(sql, cte.definition)
        for cte in statement.ctes
    ]
    main = _add_returning(sql, statement.main) if is_write else get_source_text(sql, statement.main)
    definitions.append(f"{_RESULT_CTE} AS ({main})")
    names = [get_source_text(sql, cte.definition[:1]) if cte else _RESULT_CTE for cte in writes]
    columns = [_format_count_recording(f"(SELECT count(*) FROM {name})", next(limits)) for name in names]
    if not is_write or "returning" in keys:
        rows = f"'{index} ' || (SELECT json_agg({_RESULT_CTE}.*) FROM {_RESULT_CTE})::text"
        previous_rows = "current_setting('offlocal.rows', true)"
        columns.append(f"set_config('offlocal.rows', coalesce({rows}, {previous_rows}, ''), true) IS NULL")
    recursive = "RECURSIVE " if statement.is_recursive else ""
    return f"WITH {recursive}{', '.join(definitions)}\nSELECT {', '.join(columns)}"


def _add_returning(sql: str, tokens: Tokens) -> str:
    return get_source_text(sql, tokens) + ("" if "returning" in get_keys(tokens) else " RETURNING 1")


def _wrap_in_do_block(statement: str, limit: int | None) -> str:
    """Unlike a CTE, this also works for MERGE before PostgreSQL 17 and for tables with rules."""
    tag = next(tag for number in count() if (tag := f"offlocal{number}") not in statement)
    return (
        f"DO ${tag}$ DECLARE written_rows bigint; BEGIN EXECUTE ${tag}_sql$\n{statement}\n${tag}_sql$;"
        " GET DIAGNOSTICS written_rows = ROW_COUNT;"
        f" PERFORM {_format_count_recording('written_rows', limit)}; END ${tag}$"
    )


def _format_count_recording(row_count: str, limit: int | None) -> str:
    if limit is not None:
        # Plain SQL has no RAISE. An invalid cast aborts the transaction and quotes its text in the error.
        failure = f"CAST('{_LIMIT_ERROR} ' || {row_count} || ' > {limit:d}' AS bigint)"
        row_count = f"CASE WHEN {row_count} > {limit:d} THEN {failure} ELSE {row_count} END"
    counts = f"coalesce(current_setting('offlocal.row_counts', true), '') || ' ' || ({row_count})"
    return f"set_config('offlocal.row_counts', {counts}, true)"
