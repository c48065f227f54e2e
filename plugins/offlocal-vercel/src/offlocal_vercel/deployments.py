"""Actions and hooks that list deployments and report their status."""

from typing import Literal

from offlocal.plugin import Id, Limit, Release, present
from offlocal_vercel.deployment import Deployment
from offlocal_vercel.errors import ignore_not_found
from offlocal_vercel.history import History, read_history, read_production_history, read_visible_history
from offlocal_vercel.plugin import provider
from offlocal_vercel.queries import read_page, read_visible_deployment
from offlocal_vercel.resource import Branch, Json, VercelCall
from offlocal_vercel.responses import NumericCursor, format_timestamp
from offlocal_vercel.scope import Scope, get_read_scope
from offlocal_vercel.targets import PREVIEW, PRODUCTION

StateFilter = Literal["QUEUED", "INITIALIZING", "BUILDING", "READY", "ERROR", "CANCELED", "BLOCKED"]

_MAX_RELEASES = 20


@provider.action(capability="read", untrusted=True, keywords="recent latest releases builds history")
async def get_vercel_deployments(call: VercelCall, limit: Limit = 10) -> Json:
    """List the environment's latest Vercel deployments."""
    page = await list_vercel_deployments(call, limit)
    return {**page, "next_action": "list_vercel_deployments"} if "next_cursor" in page else page


@provider.action(capability="read", listed=False, untrusted=True, keywords="older failed releases search")
async def list_vercel_deployments(
    call: VercelCall,
    limit: Limit = 10,
    cursor: NumericCursor | None = None,
    state: StateFilter | None = None,
    branch: Branch | None = None,
) -> Json:
    """Page through Vercel deployments, by state or branch."""
    scope = await get_read_scope(call, branch)
    deployments, next_cursor = await read_page(call, scope, limit, cursor, state=state)
    items = [
        deployment.to_json() | await _get_production_fields(call, deployment) for deployment in deployments
    ]
    return {**scope.to_json(), "deployments": items, **present(next_cursor=next_cursor)}


@provider.action(capability="read", untrusted=True, keywords="is the deploy done ready finished state url")
async def get_vercel_deployment_status(call: VercelCall, deployment_id: Id) -> Json:
    """Get a Vercel deployment's state, URL and commit."""
    deployment = await read_visible_deployment(call, deployment_id)
    traffic = await _get_production_fields(call, deployment)
    return deployment.to_json() | traffic | present(dashboard=deployment.dashboard_url)


async def _get_production_fields(call: VercelCall, deployment: Deployment) -> Json:
    if deployment.target != PRODUCTION or not deployment.is_built:
        return {}
    history = await ignore_not_found(call.once(read_production_history))
    return history.get_traffic_fields(deployment) if history else {}


@provider.releases
async def list_releases(call: VercelCall, release_id: str | None) -> list[Release]:
    if release_id:
        deployment = await read_visible_deployment(call, release_id)
        scope = Scope(deployment.target, deployment.branch if deployment.target == PREVIEW else None)
        history = await read_history(call, scope) if deployment.is_built else History(scope, [])
        return [_build_release(deployment, history)]
    history = await call.once(read_visible_history)
    return [
        _build_release(deployment, history)
        for index, deployment in enumerate(history.deployments)
        if index < _MAX_RELEASES or history.is_serving(deployment)
    ]


def _build_release(deployment: Deployment, history: History) -> Release:
    is_serving = history.is_serving(deployment)
    return Release(
        id=deployment.id,
        state="ready" if is_serving and deployment.state == "pending" else deployment.state,
        status=deployment.status,
        url=deployment.url,
        commit=deployment.commit,
        created_at=format_timestamp(deployment.created_at),
        branch=deployment.branch,
        serving=is_serving,
        rolled_back=deployment.id in history.rolled_back_ids,
        next_step=None if is_serving else deployment.next_step,
    )
