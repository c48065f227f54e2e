"""Run the statements that are classified as reads."""

import re
from collections.abc import Sequence
from typing import Any

from offlocal.plugin import ProviderError, run_cpu_bound
from offlocal_supabase import catalog
from offlocal_supabase.database import read_rows
from offlocal_supabase.plugin import ProjectCall, get_sql_state
lazy from offlocal.sql import (
    deduplicate_column_names,
    estimate_query,
    mask_result_rows,
    may_have_lost_columns,
)

_EXPLAIN_PREFIX = r"(?i)explain\s*(\([^()]*\)|verbose\b)?"
_INSUFFICIENT_PRIVILEGE = "42501"


async def run_reads(call: ProjectCall, statements: Sequence[str]) -> dict[str, Any]:
    # In one request, a statement could lift the read-only default, and only the last result would return.
    results = [await _run_read(call, statement) for statement in statements]
    if len(results) == 1:
        return results[0]
    return {f"statement {number}": result for number, result in enumerate(results, 1)}


async def _run_read(call: ProjectCall, statement: str) -> dict[str, Any]:
    try:
        rows = await _read_all_columns(call, statement)
    except ProviderError as error:
        # PostgreSQL plans a write only for a role that may run it, and the read-only user may not.
        is_denied = get_sql_state(error) == _INSUFFICIENT_PRIVILEGE
        explain = re.match(_EXPLAIN_PREFIX, statement) if is_denied else None
        if not (query := explain and estimate_query(statement[explain.end() :])):
            raise
        rows = await read_rows(call, query)
        limitation = "The read-only user may not plan a change. This plans a SELECT of the same rows."
        return {"row_count": len(rows), "rows": rows, "limitation": limitation}
    return {
        "row_count": len(rows),
        "rows": await run_cpu_bound(lambda: mask_result_rows(statement, rows), rows),
    }


async def _read_all_columns(call: ProjectCall, statement: str) -> list[Any]:
    """Supabase returns each row as an object, in which a column replaces an earlier one of the same name."""
    rows = await read_rows(call, statement)
    if not rows or not may_have_lost_columns(statement, len(rows[0])):
        return rows
    names = [row["name"] for row in await read_rows(call, catalog.COLUMN_NAMES_QUERY.format(statement))]
    if len(names) <= len(rows[0]):
        return rows
    aliases = ", ".join('"' + name.replace('"', '""') + '"' for name in deduplicate_column_names(names))
    return await read_rows(
        call, f"WITH offlocal_rows({aliases}) AS ({statement}) SELECT * FROM offlocal_rows"
    )
