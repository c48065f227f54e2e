"""Read a database's migration history, and the SQL that it recorded."""

from collections.abc import Sequence

from offlocal.plugin import ProviderError, pick, together
from offlocal_supabase import catalog
from offlocal_supabase.database import read_rows
from offlocal_supabase.plugin import ProjectCall
from offlocal_supabase.responses import require_list

MIGRATIONS_PATH = "/v1/projects/{}/database/migrations"
MAX_RECORDED_SCRIPTS = 50
MAX_SCRIPT_REQUESTS = 20  # Supabase allows 120 requests a minute.


async def read_migrations(call: ProjectCall, ref: str | None = None) -> list[dict[str, str]]:
    """Return the history of the mapped project, or of its branch `ref`, oldest first."""
    migrations = require_list(await call.http.get(MIGRATIONS_PATH, ref or call.resource.project_ref))
    return sorted(
        (pick(record, "version", "name") for record in migrations), key=lambda record: record["version"]
    )


async def read_recent_scripts(call: ProjectCall) -> dict[str, str]:
    """Return the recorded SQL of the newest migrations by version, in one query if the token allows it."""
    try:
        rows = await read_rows(call, catalog.MIGRATION_SCRIPTS_QUERY, MAX_RECORDED_SCRIPTS)
    except ProviderError as error:
        if error.status not in (400, 403):
            raise
        history = await call.once(read_migrations)
        versions = [record["version"] for record in history[-MAX_SCRIPT_REQUESTS:]]
        return await read_scripts(call, call.resource.project_ref, versions)
    return {row["version"]: _join_statements(row["statements"] or []) for row in rows}


async def read_scripts(call: ProjectCall, ref: str, versions: Sequence[str]) -> dict[str, str]:
    """Return each version's SQL, with one request each. It is empty if none was recorded."""

    async def read_script(version: str) -> str:
        response = await call.http.request("GET", MIGRATIONS_PATH + "/{}", ref, version, accept=[404])
        return "" if response.status == 404 else _join_statements(response.data.get("statements") or [])

    return dict(zip(versions, await together(*map(read_script, versions)), strict=True))


def _join_statements(statements: Sequence[str]) -> str:
    """The API records a script whole. The CLI splits it and removes each final semicolon."""
    if len(statements) == 1:
        return statements[0]
    # A semicolon on the line of a comment would be part of the comment.
    return "\n".join(
        f"{statement}\n;" if "--" in statement.rpartition("\n")[2] else f"{statement.removesuffix(';')};"
        for statement in statements
    )
