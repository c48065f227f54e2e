"""List and apply migrations."""

from collections import Counter
from functools import partial
from typing import Annotated, Any

from pydantic import Field

from offlocal.plugin import Cursor, Limit, Plan, ProviderError, Sql
from offlocal_supabase.facts import build_facts
from offlocal_supabase.function_catalog import classify_with_functions
from offlocal_supabase.migration_backfills import check_backfills
from offlocal_supabase.migration_files import MIGRATIONS_DIRECTORY, find_unapplied_files
from offlocal_supabase.migration_history import MIGRATIONS_PATH, read_migrations
from offlocal_supabase.migration_locks import read_lock_warnings
from offlocal_supabase.pagination import paginate
from offlocal_supabase.plugin import ProjectCall, provider
from offlocal_supabase.queries import get_approval_reason, require_statements
from offlocal_supabase.row_counts import estimate_rows
lazy from offlocal.sql import describe_data_loss, mask_secret_literals

MIGRATION_NAME_PATTERN = r"^\w[\w .\-]{0,99}$"
MAX_LISTED_FILES = 20

# The name becomes part of a file name.
MigrationName = Annotated[
    str, Field(pattern=MIGRATION_NAME_PATTERN, max_length=100, description="Such as add_deal_stage")
]


@provider.inventory("migrations")
async def list_migration_names(call: ProjectCall) -> list[str]:
    # Supabase picks the version when it applies a migration, so two databases agree only on the name.
    name_counts: Counter[str] = Counter()
    names = []
    for migration in await call.once(read_migrations):
        name = migration.get("name") or migration["version"]
        name_counts[name] += 1
        names.append(name if name_counts[name] == 1 else f"{name} ({name_counts[name]})")
    return names


@provider.action(
    capability="read", listed=False, keywords="which migrations ran applied pending unapplied schema history"
)
async def list_supabase_migrations(
    call: ProjectCall, limit: Limit = 50, cursor: Cursor | None = None
) -> dict[str, Any]:
    """List applied migrations, newest first, and the checkout's migration files that are not applied."""
    applied = await read_migrations(call)
    result = paginate("migrations", applied[::-1], limit, cursor)
    if files := find_unapplied_files(call.checkout, applied):
        result["unapplied_files"] = [
            f"{MIGRATIONS_DIRECTORY}/{path.name}" for path in files[:MAX_LISTED_FILES]
        ]
        result["unapplied_total"] = len(files)
    return result


@provider.action(
    capability="write",
    may_need=("destructive_sql",),
    listed=False,
    keywords="run migrate change database schema ddl add a column create alter table index enable rls",
)
async def apply_supabase_migration(call: ProjectCall, name: MigrationName, sql: Sql) -> Plan:
    """Apply and record a migration. One that loses data (DROP TABLE, DELETE) is blocked by default."""
    sql = sql.removeprefix("\ufeff")  # PostgreSQL rejects the byte order mark that some editors save.
    classification, functions = await classify_with_functions(call, sql, migration=True)
    require_statements(classification)
    is_risky = classification.label == "destructive" or classification.approval_reason
    counts = await check_backfills(call, sql, classification, functions)
    approval_reasons = [get_approval_reason(sql, classification), counts.approval_reason]

    async def estimate() -> dict[str, Any]:
        row_estimates = {} if counts.preview else await estimate_rows(call, classification)
        return row_estimates | await read_lock_warnings(call, sql)

    return Plan(
        f"Apply migration {name}",
        partial(_send_migration, call, name, sql),
        facts=build_facts(sql, classification, {}),
        preview={
            "name": name,
            "sql": mask_secret_literals(sql),
            "classified_as": classification.label,
            **counts.preview,
        },
        side_effects=[
            "It is recorded in the migration history, and only another migration can undo it.",
            "Tables that it alters are locked while it runs.",
        ],
        # Harmless bodies are not bound: an earlier step of a release may create or replace them.
        content=[function.body for function in functions] if is_risky else [],
        needs=["destructive_sql"] if classification.label == "destructive" else [],
        because=classification.reason,
        needs_approval=" ".join(filter(None, approval_reasons)) or None,
        idempotency_header="Idempotency-Key",
        check_with=f"Look for {name} with list_supabase_migrations.",
        irreversible=describe_data_loss(sql, classification),
        estimate=estimate,
    )


async def _send_migration(call: ProjectCall, name: str, sql: str) -> dict[str, Any]:
    # The response is discarded: it has no version, and may contain untrusted rows.
    await call.http.request(
        "POST", MIGRATIONS_PATH, call.resource.project_ref, json={"query": sql, "name": name}
    )
    try:
        versions = [record["version"] for record in await read_migrations(call) if record.get("name") == name]
    except ProviderError:
        versions = []
    if not versions:
        return {
            "name": name,
            "limitation": "It was applied, but its version could not be read: see list_supabase_migrations.",
        }
    return {
        "name": name,
        "version": versions[-1],
        "file": f"{MIGRATIONS_DIRECTORY}/{versions[-1]}_{name}.sql",
        "next_step": "Save the SQL under that file name, so that the Supabase CLI treats it as applied.",
    }
