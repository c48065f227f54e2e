"""Deployment queries, restricted to the mapped project and a scope."""

from dataclasses import replace

from offlocal.plugin import OutOfScope, quoted, together
from offlocal_vercel.deployment import Deployment, has_target_field
from offlocal_vercel.errors import ignore_not_found
from offlocal_vercel.resource import VercelCall, is_project_id
from offlocal_vercel.responses import format_cursor, get_next_cursor
from offlocal_vercel.scope import Scope
from offlocal_vercel.targets import (
    PRODUCTION,
    Target,
    find_project,
    format_target,
    get_project_id,
    get_read_target,
    read_project,
)

MAX_PAGE_SIZE = 100
_MAX_PAGES = 5


async def read_deployment(call: VercelCall, deployment_id: str, target: Target | None) -> Deployment:
    """Vercel returns any project's deployment by id, so its project and `target` are verified here."""
    raw, project_id = await together(
        call.http.get("/v13/deployments/{}", deployment_id, params={"withGitRepoInfo": "true"}),
        get_project_id(call),
    )
    deployment = Deployment.from_json(raw)
    if target and not has_target_field(raw):
        listed = await _find_in_list(call, deployment.id, PRODUCTION if target == PRODUCTION else None)
        deployment = replace(deployment, target=(listed or deployment).target)
    if not await _belongs_to_project(call, deployment, project_id):
        expected = "the mapped Vercel project"
    elif not deployment.is_in(target):
        expected = f"the {format_target(target)} target, which {call.environment.name} uses"
    else:
        return deployment
    raise OutOfScope(
        f"Deployment {quoted(deployment_id)} does not belong to {expected}.",
        "Take an id from get_vercel_deployments, or name the environment that it belongs to.",
    )


async def read_visible_deployment(call: VercelCall, deployment_id: str) -> Deployment:
    return await read_deployment(call, deployment_id, await get_read_target(call))


async def _belongs_to_project(call: VercelCall, deployment: Deployment, project_id: str) -> bool:
    """Compares project ids. If either is unknown, falls back to the project's list, then to its name."""
    if deployment.project_id == project_id:
        return True
    if deployment.project_id and is_project_id(project_id):
        return False
    if await _find_in_list(call, deployment.id, None):
        return True
    return not deployment.project_id and deployment.project_name == (await find_project(call))["name"]


async def _find_in_list(call: VercelCall, deployment_id: str, target: Target | None) -> Deployment | None:
    deployments, _ = await ignore_not_found(read_page(call, Scope(target), MAX_PAGE_SIZE)) or ([], None)
    return next((deployment for deployment in deployments if deployment.id == deployment_id), None)


async def read_page(
    call: VercelCall, scope: Scope, limit: int = 20, cursor: str | None = None, **filters: str | None
) -> tuple[list[Deployment], str | None]:
    """Returns deployments, newest first, and the cursor of the next page."""
    project_id, target = await get_project_id(call), scope.target
    # `production` is the only documented value of the `target` parameter. Others are filtered here.
    params = {
        "projectId": project_id,
        "target": "production" if target == PRODUCTION else None,
        "branch": scope.branch,
        "limit": limit if target in (None, PRODUCTION) else MAX_PAGE_SIZE,
        **filters,
    }
    # A page with only other targets' deployments is not the end of the list.
    for _ in range(_MAX_PAGES):
        page = await call.http.get("/v7/deployments", params={**params, "until": cursor})
        items = page["deployments"]
        if target == PRODUCTION and not any(map(has_target_field, items)):  # Rely on the server's filter.
            items = [{**raw, "target": "production"} for raw in items]
        deployments = [
            deployment
            for deployment in map(Deployment.from_json, items)
            if scope.matches(deployment)
            and (deployment.project_id in (project_id, None) or deployment.project_name == project_id)
        ]
        cursor = get_next_cursor(page)
        if deployments or not cursor:
            break
        if target and target.is_custom:  # Undocumented, but Vercel's CLI also filters by this name.
            params["target"] = target.name
    if not deployments and not is_project_id(project_id):
        await call.once(read_project)  # An unknown project name must fail, not return an empty list.
    deployments.sort(key=lambda deployment: deployment.created_at or 0, reverse=True)
    if deployments[limit:]:
        cursor = format_cursor(deployments[limit - 1].created_at)
    return deployments[:limit], cursor
