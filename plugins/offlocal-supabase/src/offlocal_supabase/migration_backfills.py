"""Decide whether a migration's updates need approval, because they may overwrite a whole table.

A change set plans a migration before and after its earlier steps, and stops if the approval reason differs.
So each reason is a constant, and row counts go only in the preview.
"""

import re
from collections.abc import Sequence

from offlocal.plugin import ProviderError, present
from offlocal_supabase import catalog
from offlocal_supabase.database import read_rows
from offlocal_supabase.plugin import ProjectCall, get_sql_state
from offlocal_supabase.row_counts import (
    SMALL_ROW_COUNT,
    RowCounts,
    count_updated_rows,
    find_whole_table_function,
)
lazy from offlocal.sql import Classification, FunctionDefinition, classify, find_updates, find_updates_in_body

_UNDEFINED_TABLE = "42P01"
# PostgreSQL's own name for a DO block in error messages.
_DO_BLOCK_NAME = "inline_code_block"
_PRODUCTION_REASON = "The migration overwrites rows in production."
_WHOLE_TABLE_REASON = "The migration may update a whole table."


async def check_backfills(
    call: ProjectCall, sql: str, classification: Classification, functions: Sequence[FunctionDefinition]
) -> RowCounts:
    """Return the counts for the preview, with the approval reason if there is one."""
    # Nothing may read the vault before approval, and a blocked migration sends no request.
    if classification.label == "destructive" or classification.names_vault:
        return RowCounts()
    counts = await count_updated_rows(call, sql, classification)
    warning, updates = counts.approval_reason, find_updates(sql)
    # A count fails when the condition uses a table or column that does not exist yet.
    if counts.preview.get("counted_rows") == "unknown":
        tables = dict.fromkeys(update.table for update in updates)
        are_small = [await _is_small_table(call, table, classification) for table in tables]
        warning = None if all(are_small) else warning or "The rows that it updates could not be counted."
    blocks = [FunctionDefinition("", _DO_BLOCK_NAME, "plpgsql", body) for body in classification.block_bodies]
    warning = warning or await find_whole_table_function(call, [*blocks, *functions])
    preview = present(counts.preview, update_warning=warning)
    if call.environment.kind == "production" and (
        updates or any(map(find_updates_in_body, classification.block_bodies))
    ):
        return RowCounts(preview, approval_reason=_PRODUCTION_REASON)
    return RowCounts(preview, approval_reason=warning and _WHOLE_TABLE_REASON)


async def _is_small_table(call: ProjectCall, table: str, classification: Classification) -> bool:
    query = f"SELECT 1 FROM {table} LIMIT {SMALL_ROW_COUNT + 1}"
    if not table or classify(query).label != "read":
        return False
    try:
        return len(await read_rows(call, query)) <= SMALL_ROW_COUNT
    except ProviderError as error:
        return get_sql_state(error) == _UNDEFINED_TABLE and await _is_new_table(call, table, classification)


async def _is_new_table(call: ProjectCall, table: str, classification: Classification) -> bool:
    """Whether a table that was not found is created empty here, or else exists in no schema."""
    creation = re.compile(
        rf"create\s+table\s+(?:if\s+not\s+exists\s+)?{re.escape(table)}\s*\(", re.IGNORECASE
    )
    if any(map(creation.match, classification.statements)):
        return True
    # It could be a view or a copy of a large table that this migration defines.
    definition = re.compile(r"create\b[\w\s]{0,40}\b(?:table|view)\b|(?:do|select|call)\b|\(", re.IGNORECASE)
    name = table.rpartition(".")[2].strip('"')
    if any(
        definition.match(statement) and name.lower() in statement.lower()
        for statement in classification.statements
    ):
        return False
    return not await read_rows(call, catalog.RELATIONS_BY_NAME_QUERY, name)
