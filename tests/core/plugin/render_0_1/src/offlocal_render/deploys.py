"""List and start deploys."""

from dataclasses import asdict
from typing import Any, Literal

from offlocal.plugin import Cursor, Limit, Plan, Release, together
from offlocal_render.service import RenderCall, provider, read_service

# Any other status is on its way.
_STATES: dict[str, Literal["ready", "failed", "gone"]] = {
    "live": "ready",
    "deactivated": "gone",
    "canceled": "gone",
    "build_failed": "failed",
    "pre_deploy_failed": "failed",
    "update_failed": "failed",
}


def release_of(deploy: dict[str, Any], url: str | None = None) -> Release:
    return Release(
        id=deploy["id"],
        state=_STATES.get(deploy["status"], "pending"),
        status=deploy["status"],
        url=url,
        commit=(deploy.get("commit") or {}).get("id"),
        created_at=deploy.get("createdAt"),
    )


@provider.action(capability="read", keywords="deployments releases history")
async def list_render_deploys(
    call: RenderCall, limit: Limit = 10, cursor: Cursor | None = None
) -> dict[str, Any]:
    """List the service's deploys, newest first."""
    params = {"limit": limit, "cursor": cursor}
    page = await call.http.get("/services/{}/deploys", call.resource.service_id, params=params)
    more = {"next_cursor": page[-1]["cursor"]} if len(page) == limit else {}
    shown = [asdict(release_of(item["deploy"])) for item in page]
    return {"deploys": [{name: value for name, value in one.items() if value} for one in shown], **more}


@provider.action(capability="deploy", keywords="ship release redeploy")
async def create_render_deploy(call: RenderCall, clear_cache: bool = False) -> Plan:
    """Build and deploy the head of the service's branch, or its image."""
    service = await call.once(read_service)
    source = service.get("branch") or service.get("imagePath")

    async def perform() -> dict[str, Any]:
        body = {"clearCache": "clear" if clear_cache else "do_not_clear"}
        deploy = await call.http.post("/services/{}/deploys", call.resource.service_id, json=body)
        # An accepted request may have no body, and so no id to follow.
        return {"deployment_id": deploy["id"], "status": deploy["status"]} if deploy else {"status": "queued"}

    return Plan(
        f"Deploy {source} to {service['name']}",
        perform,
        content=source,
        side_effects=["It deploys whatever that holds when the build starts."],
        check_with="list_render_deploys",
    )


async def recent_deploys(call: RenderCall) -> list[dict[str, Any]]:
    page = await call.http.get("/services/{}/deploys", call.resource.service_id, params={"limit": 20})
    return [item["deploy"] for item in page]


async def read_deploy(call: RenderCall, deploy_id: str) -> Any:
    # The path holds the mapped service, so another service's deploy is not found.
    return await call.http.get("/services/{}/deploys/{}", call.resource.service_id, deploy_id)


@provider.releases
async def releases(call: RenderCall, release_id: str | None) -> list[Release]:
    if release_id is None:
        return [release_of(deploy) for deploy in await call.once(recent_deploys)]
    deploy, service = await together(read_deploy(call, release_id), call.once(read_service))
    return [release_of(deploy, service["serviceDetails"].get("url"))]
