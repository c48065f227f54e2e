"""Run SQL that changes the database, within its row limits."""

from collections.abc import Mapping, Sequence
from typing import Any

from offlocal.plugin import ProviderError
from offlocal_supabase.database import run_script
from offlocal_supabase.plugin import ProjectCall
lazy from offlocal.sql import (
    build_counted_script,
    mask_result_rows,
    parse_row_limit_error,
    parse_script_result,
)


async def run_write(
    call: ProjectCall, sql: str, statements: Sequence[str], row_limits: Mapping[int, int]
) -> dict[str, Any]:
    try:
        rows = await run_script(call, build_counted_script(sql, row_limits))
    except ProviderError as error:
        if not (excess := parse_row_limit_error(error.message)):
            raise
        raise ProviderError(
            f"The SQL was rolled back: an update wrote {excess[0]:,} rows, over its limit of {excess[1]:,}.",
            "Repeat the call to count again. Send separately any statement that changes which rows match.",
            status=error.status,
        ) from None
    if not (result := parse_script_result(rows)):
        for statement in statements:  # Any of them may have returned the rows.
            rows = mask_result_rows(statement, rows)
        return {"row_count": len(rows), "rows": rows} if rows else {"rows": []}
    rows = mask_result_rows(statements[result.statement_index], result.rows)
    reply: dict[str, Any] = {"row_count": sum(result.row_counts) if result.row_counts else len(rows)}
    if len(result.row_counts) > 1:
        reply["row_counts"] = result.row_counts
    return {**reply, "rows": rows}
