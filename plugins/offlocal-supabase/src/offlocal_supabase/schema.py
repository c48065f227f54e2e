"""The database schema: tables, columns and TypeScript types."""

from bisect import bisect_right
from itertools import accumulate
from typing import Annotated, Any

from pydantic import Field

from offlocal.plugin import (
    Cursor,
    Limit,
    OfflocalError,
    ProviderError,
    json_bytes,
    offset_of,
    quoted,
    suggest,
)
from offlocal_supabase import catalog
from offlocal_supabase.database import read_rows
from offlocal_supabase.plugin import ProjectCall, provider
from offlocal_supabase.projects import read_project

Name = Annotated[str, Field(min_length=1, max_length=63)]

_MAX_SUGGESTIONS = 1000
_CURSOR_BYTES = 100


@provider.action(
    capability="read",
    listed=False,
    untrusted=True,
    keywords="what tables views exist database schema structure row level security rls size",
)
async def list_supabase_tables(
    call: ProjectCall, schema_name: Name = "public", limit: Limit = 50, cursor: Cursor | None = None
) -> dict[str, Any]:
    """List a schema's tables and views, with row security and estimated row counts."""
    start = offset_of(cursor)
    tables = await read_rows(call, catalog.TABLES_QUERY, schema_name, limit + 1, start)
    if not tables:
        await _require_schema(call, schema_name)
    next_page = {"next_cursor": str(start + limit)} if len(tables) > limit else {}
    return {"schema": schema_name, "tables": _remove_nulls(tables[:limit]), **next_page}


@provider.action(
    capability="read",
    listed=False,
    untrusted=True,
    keywords="describe table what columns fields types primary foreign keys indexes rls policies",
    narrow="Read the rest from information_schema.columns with query_supabase.",
)
async def get_supabase_table(call: ProjectCall, table: Name, schema_name: Name = "public") -> dict[str, Any]:
    """Show a table's columns, constraints, indexes and row security policies."""
    if rows := await read_rows(call, catalog.TABLE_QUERY, schema_name, table):
        return {"schema": schema_name, **_remove_nulls(rows[0])}
    await _require_schema(call, schema_name)
    names = [
        row["name"] for row in await read_rows(call, catalog.TABLES_QUERY, schema_name, _MAX_SUGGESTIONS, 0)
    ]
    next_step = "Pass the schema separately, as schema_name." if "." in table else suggest(table, names)
    raise OfflocalError(f"The schema {quoted(schema_name)} has no table {quoted(table)}.", next_step)


@provider.action(capability="read", listed=False, keywords="generate typescript types definitions codegen")
async def get_supabase_types(
    call: ProjectCall,
    schemas: Annotated[str, Field(min_length=1, max_length=1000, description="Comma-separated")] = "public",
    cursor: Cursor | None = None,
) -> dict[str, Any]:
    """Generate TypeScript types for the database. Join the pages to get the file."""
    start = offset_of(cursor)
    params = {"included_schemas": ",".join(name.strip() for name in schemas.split(","))}
    try:
        body = await call.http.get(
            "/v1/projects/{}/types/typescript", call.resource.project_ref, params=params
        )
    except ProviderError as error:
        if error.status == 404 and (await read_project(call)).get("is_branch"):
            raise OfflocalError(
                "Supabase's API generates types for a project, and the mapped ref is a branch.",
                "Run `supabase gen types` for the branch, or read its columns with get_supabase_table.",
            ) from None
        raise
    lines = call.redactor.text(body["types"]).splitlines(keepends=True)[start:]
    sizes = list(accumulate(map(json_bytes, lines)))
    line_count = max(1, bisect_right(sizes, call.max_bytes - _CURSOR_BYTES))
    next_page = {"next_cursor": str(start + line_count)} if line_count < len(lines) else {}
    return {"types": "".join(lines[:line_count]), **next_page}


async def _require_schema(call: ProjectCall, name: str) -> None:
    names = [schema["name"] for schema in await read_rows(call, catalog.SCHEMAS_QUERY)]
    if name not in names:
        raise OfflocalError(f"The database has no schema {quoted(name)}.", suggest(name, names))


def _remove_nulls(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _remove_nulls(item) for key, item in value.items() if item is not None}
    return [_remove_nulls(item) for item in value] if isinstance(value, list) else value
