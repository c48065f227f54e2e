"""Count the rows that a script's updates would overwrite, before the script runs."""

from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import batched
from typing import Any

from offlocal.plugin import ProviderError, together
from offlocal_supabase.database import read_rows
from offlocal_supabase.plugin import ProjectCall, get_sql_state
lazy from offlocal.sql import (
    Classification,
    FunctionDefinition,
    Update,
    classify,
    estimate_query,
    find_updates,
    find_updates_in_body,
)

SMALL_ROW_COUNT = 5
"""An update of at most this many rows is never a whole-table update."""
WHOLE_TABLE_FRACTION = 0.9
MAX_ESTIMATED_STATEMENTS = 5  # Each takes a request, and Supabase allows 120 a minute.
MAX_FUNCTION_UPDATES = 10
MAX_COUNTS_PER_REQUEST = 200

# Syntax error, undefined table, column or function, and invalid literal: the update itself fails too.
_INVALID_SQL_STATES = ("42601", "42P01", "42703", "42883", "22P02")
_UNCOUNTED_REASON = "The rows that the SQL would update could not be counted, so it may update a whole table."


@dataclass(frozen=True)
class RowCounts:
    preview: Mapping[str, Any] = field(default_factory=dict)
    limits: Mapping[int, int] = field(default_factory=dict)
    """The most rows that each update may write, by its `write_index`."""
    approval_reason: str | None = None


async def count_updated_rows(call: ProjectCall, sql: str, classification: Classification) -> RowCounts:
    if not (updates := find_updates(sql)):
        return RowCounts()
    uncounted = RowCounts({"counted_rows": "unknown"}, approval_reason=_UNCOUNTED_REASON)
    queries = [update.updated_rows_query or "" for update in updates]
    queries += [update.written_rows_query for update in updates if update.written_rows_query]
    # Nothing may read the vault, or call a function with side effects, before approval.
    if classification.names_vault or not all(map(_is_read, queries)):
        return uncounted
    try:
        counts = await _count_rows(call, queries)
        reason = await _find_whole_table_update(call, updates, counts)
    except ProviderError as error:
        if not get_sql_state(error):
            raise
        if len(classification.statements) == 1 and get_sql_state(error) in _INVALID_SQL_STATES:
            # Let the database report the mistake. The limit holds if the statement is valid after all.
            return RowCounts(
                uncounted.preview, {update.write_index or 0: SMALL_ROW_COUNT for update in updates}
            )
        return uncounted
    except LookupError, TypeError, ValueError:
        return uncounted
    written_counts = [
        counts[update.written_rows_query or update.updated_rows_query or ""] for update in updates
    ]
    # Earlier statements of the script may add rows that a later one then matches.
    limits = {
        update.write_index or 0: max(row_count, SMALL_ROW_COUNT if update.statement_index else 0)
        for update, row_count in zip(updates, written_counts, strict=True)
    }
    counts_by_statement: Counter[int] = Counter()
    for update, row_count in zip(updates, written_counts, strict=True):
        counts_by_statement[update.statement_index + 1] += row_count
    return RowCounts({"counted_rows": _label_statements(counts_by_statement, classification)}, limits, reason)


async def find_whole_table_function(call: ProjectCall, functions: Sequence[FunctionDefinition]) -> str | None:
    """The approval reason, if a function has an UPDATE that matches a whole table for any arguments."""
    updates = [
        (function, update) for function in functions for update in find_updates_in_body(function.body or "")
    ]
    for function, update in updates[:MAX_FUNCTION_UPDATES]:
        if not _is_read(query := update.updated_rows_query or ""):
            continue
        # A condition on the function's arguments or variables cannot be evaluated outside it.
        with suppress(ProviderError, LookupError, TypeError, ValueError):
            if reason := await _find_whole_table_update(call, [update], await _count_rows(call, [query])):
                return f"{reason} The UPDATE is in the function {function.name}."
    return None


def _is_read(query: str) -> bool:
    return classify(query).label == "read"


async def _count_rows(call: ProjectCall, queries: Sequence[str]) -> dict[str, int]:
    counts: dict[str, int] = {}
    for batch in batched(dict.fromkeys(queries), MAX_COUNTS_PER_REQUEST, strict=False):
        columns = (
            f"(SELECT count(*) FROM ({query}) AS counted) AS count_{index}"
            for index, query in enumerate(batch)
        )
        [row] = await read_rows(call, f"SELECT {', '.join(columns)}")
        counts |= {query: int(row[f"count_{index}"]) for index, query in enumerate(batch)}
    return counts


async def _find_whole_table_update(
    call: ProjectCall, updates: Sequence[Update], counts: Mapping[str, int]
) -> str | None:
    counts_by_table: Counter[str] = Counter()
    for update in updates:
        counts_by_table[update.table] += counts[update.updated_rows_query or ""]
    # The LIMIT spares a scan of a table that is much larger than the update.
    size_queries = {
        table: f"SELECT 1 FROM {table} LIMIT {2 * row_count}"
        for table, row_count in counts_by_table.items()
        if row_count > SMALL_ROW_COUNT
    }
    sizes = await _count_rows(call, list(size_queries.values()))
    for table, query in size_queries.items():
        table_size = sizes[query]
        row_count = min(counts_by_table[table], table_size)
        if row_count > SMALL_ROW_COUNT and row_count >= WHOLE_TABLE_FRACTION * table_size:
            return f"The SQL would update {row_count:,} of the {table_size:,} rows of {table}."
    return None


async def estimate_rows(call: ProjectCall, classification: Classification) -> dict[str, Any]:
    """The planner's estimate of how many rows each statement affects."""
    # The planner runs some functions, and nothing may touch the vault before approval.
    statements = () if classification.names_vault else classification.statements[:MAX_ESTIMATED_STATEMENTS]
    queries = {
        number: query
        for number, statement in enumerate(statements, 1)
        if (query := estimate_query(statement))
    }
    estimates = await together(*(_read_estimate(call, query) for query in queries.values()))
    if not estimates:
        return {}
    return {"estimated_rows": _label_statements(dict(zip(queries, estimates, strict=True)), classification)}


async def _read_estimate(call: ProjectCall, query: str) -> int | str:
    try:
        return int((await read_rows(call, query))[0]["QUERY PLAN"][0]["Plan"]["Plan Rows"])
    except ProviderError, LookupError, TypeError:
        return "unknown"


def _label_statements(values: Mapping[int, Any], classification: Classification) -> Any:
    if len(classification.statements) == 1:
        return values[1]
    return {f"statement {number}": value for number, value in values.items()}
