"""Warn of the statements of a migration that lock or rewrite a large table."""

import json
from typing import Any

from offlocal.plugin import ProviderError, present
from offlocal_supabase import catalog
from offlocal_supabase.database import read_rows
from offlocal_supabase.plugin import ProjectCall
lazy from offlocal.sql import find_table_locks

LARGE_ROW_COUNT = 10_000
LARGE_BYTES = 10 * 2**20


async def read_lock_warnings(call: ProjectCall, sql: str) -> dict[str, Any]:
    """Return the preview's `lock_warnings`. A table that is small, or does not exist yet, gets none."""
    if not (locks := find_table_locks(sql)):
        return {}
    try:
        names = json.dumps(sorted({lock.table.name for lock in locks}))
        sizes = [
            (row["schema"], row["name"], int(row["row_count"]), int(row["bytes"]))
            for row in await read_rows(call, catalog.TABLE_SIZES_QUERY, names)
        ]
    except ProviderError, LookupError, TypeError:
        return {"lock_warnings": [lock.describe(f"{lock.table} (size unknown)") for lock in locks]}
    return present(
        lock_warnings=[
            lock.describe(f"{schema}.{name} (about {row_count:,} rows, {byte_count / 2**20:,.1f} MiB)")
            for lock in locks
            for schema, name, row_count, byte_count in sizes
            if (schema, name) == (lock.table.schema or "public", lock.table.name)
            and (row_count >= LARGE_ROW_COUNT or byte_count >= LARGE_BYTES)
        ]
    )
