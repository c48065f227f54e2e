"""Branches. Each is a project of its own, with its own ref and its own bill."""

from collections.abc import Mapping
from typing import Annotated, Any

from pydantic import Field

from offlocal.plugin import Cursor, Limit, OfflocalError, Plan, ProviderError, pick, present, quoted
from offlocal_supabase.pagination import paginate
from offlocal_supabase.plugin import ProjectCall, provider
from offlocal_supabase.projects import read_project
from offlocal_supabase.responses import require_list

_BRANCHES_PATH = "/v1/projects/{}/branches"

BranchName = Annotated[str, Field(pattern=r"^[^\x00-\x1f]+$", max_length=200)]


@provider.action(capability="read", listed=False, keywords="database preview branches branching")
async def list_supabase_branches(
    call: ProjectCall, limit: Limit = 50, cursor: Cursor | None = None
) -> dict[str, Any]:
    """List the project's database branches."""
    branches, limitation = await _read_branches(call)
    return paginate("branches", [_format_branch(branch) for branch in branches], limit, cursor) | present(
        limitation=limitation
    )


async def _read_branches(call: ProjectCall) -> tuple[list[dict[str, Any]], str | None]:
    """Return the branches, or none and the reason why."""
    try:
        return require_list(await call.http.get(_BRANCHES_PATH, call.resource.project_ref)), None
    except ProviderError as error:
        if error.status == 422:
            return [], "Branching is off for this project."
        if error.status == 404 and (await read_project(call)).get("is_branch"):
            return [], "The mapped ref is itself a branch. Its parent project lists the branches."
        raise


async def find_branch(call: ProjectCall, name: str) -> dict[str, Any]:
    """Return the mapped project's branch with this name or ref, so that no other project can be reached."""
    branches, limitation = await _read_branches(call)
    matches = [branch for branch in branches if name in (branch.get("name"), branch["project_ref"])]
    if len(matches) != 1:
        raise OfflocalError(
            f"The mapped project has {len(matches) or 'no'} branches with the name or ref {quoted(name)}.",
            limitation or "Give a project_ref from list_supabase_branches.",
        )
    if matches[0].get("is_default") or matches[0]["project_ref"] == call.resource.project_ref:
        raise OfflocalError(
            f"{quoted(name)} is the project itself, not a branch of it.", "Name another branch."
        )
    return _format_branch(matches[0])


@provider.action(capability="write", listed=False, keywords="new preview database branch fork copy clone")
async def create_supabase_branch(
    call: ProjectCall, name: BranchName, git_branch: BranchName | None = None
) -> Plan:
    """Create a database branch without data. Supabase bills it by the hour."""
    body = {"branch_name": name, "with_data": False, **({"git_branch": git_branch} if git_branch else {})}

    async def perform() -> dict[str, Any]:
        branch = await call.http.post(_BRANCHES_PATH, call.resource.project_ref, json=body)
        return {**_format_branch(branch), "next_step": "To use it, map its project_ref to an environment."}

    return Plan(
        f"Create the database branch {name}, billed by the hour",
        perform,
        preview=body,
        side_effects=["It is a separate project, and costs money until a person deletes it."],
        live=True,
        check_with=f"Look for {name} with list_supabase_branches.",
    )


@provider.action(
    capability="delete", listed=False, keywords="remove drop preview database branch stop billing"
)
async def delete_supabase_branch(call: ProjectCall, name: BranchName) -> Plan:
    """Delete a database branch of the mapped project, by name or ref, with all its data."""
    branch = await find_branch(call, name)
    ref = branch["project_ref"]

    async def perform() -> dict[str, Any]:
        await call.http.request("DELETE", "/v1/branches/{}", ref)
        return {**pick(branch, "name", "project_ref"), "deleted": True}

    return Plan(
        f"Delete the database branch {branch.get('name', ref)}",
        perform,
        preview=branch,
        content=ref,
        touches=[ref],
        irreversible="The branch's database, files and functions are deleted.",
        check_with=f"Look for {ref} with list_supabase_branches.",
    )


def _format_branch(branch: Mapping[str, Any]) -> dict[str, Any]:
    fields = ("name", "project_ref", "is_default", "persistent", "git_branch", "pr_number", "created_at")
    return pick(branch, *fields, "status", "preview_project_status")
