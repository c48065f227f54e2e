"""Read the definitions of existing functions, so that a call is classified by the function's body."""

import json
from collections.abc import Sequence

from offlocal.plugin import ProviderError
from offlocal_supabase import catalog
from offlocal_supabase.database import read_rows
from offlocal_supabase.plugin import ProjectCall
lazy from offlocal.sql import Classification, FunctionDefinition, classify_with_catalog


async def classify_with_functions(
    call: ProjectCall, sql: str, *, migration: bool = False
) -> tuple[Classification, list[FunctionDefinition]]:
    """Classify `sql`, and return the definitions of the existing functions that it can call."""
    functions: list[FunctionDefinition] = []

    async def read_definitions(names: Sequence[str]) -> list[FunctionDefinition] | None:
        definitions = await read_function_definitions(call, names)
        functions.extend(definitions or [])
        return definitions

    return await classify_with_catalog(sql, read_definitions, migration=migration), functions


async def read_function_definitions(
    call: ProjectCall, names: Sequence[str]
) -> list[FunctionDefinition] | None:
    """Every overload of the unqualified `names` in every schema, or None if the catalog cannot be read."""
    try:
        rows = await read_rows(call, catalog.FUNCTIONS_QUERY, json.dumps(list(names)))
        return [FunctionDefinition(row["schema"], row["name"], row["language"], row["body"]) for row in rows]
    except ProviderError, LookupError, TypeError:
        return None
