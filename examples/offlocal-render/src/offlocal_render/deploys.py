"""List, start and roll back deploys."""

import re
from typing import Any, Literal

from offlocal.plugin import (
    Cursor,
    Id,
    Limit,
    OfflocalError,
    Plan,
    Release,
    Text,
    pick,
    present,
    quoted,
    together,
)
from offlocal_render.service import RenderCall, provider, read_service

# Any other status means that the deploy is in progress.
_STATES: dict[str, Literal["ready", "failed", "gone"]] = {
    "live": "ready",
    "deactivated": "gone",
    "canceled": "gone",
    "build_failed": "failed",
    "pre_deploy_failed": "failed",
    "update_failed": "failed",
}
_COMMIT_REF = re.compile(r"(?:.+@)?(?P<sha>[0-9a-f]{7,40})")
_AUTO_DEPLOY_WARNING = "Auto-deploy is not turned off, so the next push can replace this deploy."


def build_release(deploy: dict[str, Any], url: str | None = None) -> Release:
    return Release(
        id=deploy["id"],
        state=_STATES.get(deploy["status"], "pending"),
        status=deploy["status"],
        url=url,
        commit=(deploy.get("commit") or {}).get("id"),
        created_at=deploy.get("createdAt"),
        serving=deploy["status"] == "live",
    )


@provider.action(capability="read", keywords="deployments releases history")
async def list_render_deploys(
    call: RenderCall, limit: Limit = 10, cursor: Cursor | None = None
) -> dict[str, Any]:
    """List the service's deploys, newest first."""
    params = {"limit": limit, "cursor": cursor}
    page = await call.http.get("/services/{}/deploys", call.resource.service_id, params=params)
    releases = [vars(build_release(item["deploy"])) for item in page]
    deploys = [pick(release, "id", "state", "status", "commit", "created_at") for release in releases]
    return {"deploys": deploys, **present(next_cursor=page[-1]["cursor"] if len(page) == limit else None)}


@provider.action(capability="deploy", keywords="ship release redeploy")
async def create_render_deploy(call: RenderCall, ref: Text | None = None, clear_cache: bool = False) -> Plan:
    """Build and deploy the service's branch or image, or the commit `ref` (SHA or branch@SHA)."""
    service = await call.once(read_service)
    commit = _resolve_commit(service, ref)
    source = commit or service.get("branch") or service.get("imagePath")

    async def perform() -> dict[str, Any]:
        body = present(clearCache="clear" if clear_cache else "do_not_clear", commitId=commit)
        deploy = await call.http.post("/services/{}/deploys", call.resource.service_id, json=body)
        # An accepted request may have no body, and so no id to follow.
        return {"deployment_id": deploy["id"], "status": deploy["status"]} if deploy else {"status": "queued"}

    return Plan(
        f"Deploy {source} to {service['name']}",
        perform,
        content=source,
        side_effects=[
            _AUTO_DEPLOY_WARNING if commit else f"It deploys {source} as it is when the build starts."
        ],
        check_with="list_render_deploys",
    )


@provider.action(capability="deploy", listed=False, keywords="revert undo previous release")
async def rollback_render_deploy(call: RenderCall, deployment_id: Id) -> Plan:
    """Make an earlier successful deploy serve again."""
    deploy, service = await together(read_deploy(call, deployment_id), call.once(read_service))
    if deploy["status"] not in ("live", "deactivated"):
        raise OfflocalError(
            f"{deployment_id} has the status {deploy['status']}, so it has never served traffic.",
            "Choose a deactivated deploy from list_render_deploys.",
        )

    async def perform() -> dict[str, Any]:
        body = {"deployId": deployment_id}
        rollback = await call.http.post("/services/{}/rollback", call.resource.service_id, json=body)
        return {"deployment_id": rollback["id"], "status": rollback["status"]}

    return Plan(
        f"Roll {service['name']} back to {deployment_id}",
        perform,
        preview=present(deployment_id=deployment_id, commit=build_release(deploy).commit),
        side_effects=[_AUTO_DEPLOY_WARNING],
        check_with="list_render_deploys",
    )


async def read_recent_deploys(call: RenderCall) -> list[dict[str, Any]]:
    page = await call.http.get("/services/{}/deploys", call.resource.service_id, params={"limit": 20})
    return [item["deploy"] for item in page]


async def read_deploy(call: RenderCall, deploy_id: str) -> Any:
    # The path holds the mapped service, so another service's deploy is not found.
    return await call.http.get("/services/{}/deploys/{}", call.resource.service_id, deploy_id)


@provider.releases
async def list_releases(call: RenderCall, release_id: str | None) -> list[Release]:
    if release_id is None:
        return [build_release(deploy) for deploy in await call.once(read_recent_deploys)]
    deploy, service = await together(read_deploy(call, release_id), call.once(read_service))
    return [build_release(deploy, service["serviceDetails"].get("url"))]


def _resolve_commit(service: dict[str, Any], ref: str | None) -> str | None:
    """Return the SHA that `ref` names, or None for the service's default source."""
    if ref is None or ref == service.get("branch"):
        return None
    if service["type"] == "cron_job" or not service.get("branch"):
        raise OfflocalError("Render cannot deploy a commit to a cron job or an image.", "Leave ref out.")
    if not (match := _COMMIT_REF.fullmatch(ref)):
        raise OfflocalError(
            f"Render deploys the branch {service['branch']} or a commit, not {quoted(ref)}.",
            "Pass ref as SHA or branch@SHA.",
        )
    return match["sha"]
