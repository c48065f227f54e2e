"""Merge a database branch into the mapped project."""

from typing import Any

from offlocal.plugin import OfflocalError, Plan, pick, present, together
from offlocal_supabase.branches import BranchName, find_branch
from offlocal_supabase.function_catalog import classify_with_functions
from offlocal_supabase.migration_history import MAX_SCRIPT_REQUESTS, read_migrations, read_scripts
from offlocal_supabase.migration_locks import read_lock_warnings
from offlocal_supabase.plugin import ProjectCall, provider
lazy from offlocal.sql import describe_data_loss, mask_secret_literals


@provider.action(
    capability="write",
    may_need=("destructive_sql",),
    listed=False,
    keywords="promote preview database branch migrations to production",
)
async def merge_supabase_branch(call: ProjectCall, name: BranchName) -> Plan:
    """Apply a database branch's new migrations and its edge functions to the mapped project."""
    branch = await find_branch(call, name)
    ref = branch["project_ref"]
    branch_history, history = await together(read_migrations(call, ref), read_migrations(call))
    applied_versions = {record["version"] for record in history}
    records = [record for record in branch_history if record["version"] not in applied_versions]
    if len(records) > MAX_SCRIPT_REQUESTS:
        raise OfflocalError(
            f"The branch has {len(records)} new migrations, and the limit is {MAX_SCRIPT_REQUESTS}.",
            "Merge it in the Supabase dashboard.",
        )
    scripts = await read_scripts(call, ref, [record["version"] for record in records])
    sql = "\n;\n".join(scripts.values())
    # A merge must not be a way around the block on destructive SQL.
    classification = (await classify_with_functions(call, sql, migration=True))[0] if scripts else None
    is_destructive = classification is not None and (
        classification.label == "destructive" or not all(scripts.values())
    )
    reason = (
        classification.reason
        if classification and all(scripts.values())
        else "The SQL of a migration was not recorded"
    )
    # Naming the newest version keeps out any migration that is added after the approval.
    body = {"migration_version": branch_history[-1]["version"]} if branch_history else {}

    async def perform() -> dict[str, Any]:
        result = await call.http.post("/v1/branches/{}/merge", ref, json=body)
        next_step = "It runs in the background. Check list_supabase_migrations and the branching logs."
        return {"status": "requested", **pick(result, "workflow_run_id"), "next_step": next_step}

    async def estimate() -> dict[str, Any]:
        return await read_lock_warnings(call, sql)

    return Plan(
        f"Merge the database branch {branch.get('name', ref)} into {call.resource.project_ref}",
        perform,
        preview=present(
            branch=branch.get("name", ref),
            migrations=["_".join(record.values()) for record in records] or "none",
            sql=mask_secret_literals(sql) or None,
        ),
        content=[ref, body, scripts],
        side_effects=["The branch's edge functions replace those of the project."],
        needs=["destructive_sql"] if is_destructive else [],
        because=reason if classification else None,
        needs_approval="A merge runs the branch's migrations without counting the rows that they change.",
        live=True,
        irreversible=describe_data_loss(sql, classification) if classification else None,
        estimate=estimate,
        check_with="Look for the branch's migrations with list_supabase_migrations.",
    )
