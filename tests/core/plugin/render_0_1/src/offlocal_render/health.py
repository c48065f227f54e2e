"""What Render adds to a diagnosis."""

from datetime import datetime

from offlocal.plugin import Finding, Health, LogQuery, Weight, together
from offlocal_render.deploys import recent_deploys, release_of
from offlocal_render.logs import read_logs
from offlocal_render.service import RenderCall, provider, read_service


@provider.health
async def check_health(call: RenderCall, since: datetime) -> Health:
    health = Health()
    service, deploys = await together(call.once(read_service), call.once(recent_deploys))
    failed = deploys[0] if deploys and release_of(deploys[0]).state == "failed" else None
    query = LogQuery(deployment_id=failed["id"]) if failed else LogQuery(since=since)
    if logs := await health.read("logs", read_logs(call, query)):
        health.errors = [line for line in logs.lines if line.level == "error"]
        health.limitations = [logs.limitation] if logs.limitation else []
    if service["suspended"] == "suspended":
        suspended = Finding(
            "service_suspended",
            f"{service['name']} is suspended",
            weight=Weight.CAUSE,
            evidence=[f"Suspended by: {', '.join(service['suspenders'])}"],
            next_action="get_project_context",
        )
        health.findings.append(suspended)
    if failed:
        failure = Finding(
            "build_failed" if failed["status"] == "build_failed" else "deploy_failed",
            f"The latest deploy, {failed['id']}, ended as {failed['status']}",
            weight=Weight.FAILURE,
            evidence=[line.message for line in health.errors[-3:]] or [failed["status"]],
            next_action="get_app_logs",
            next_arguments={"provider": "render", "deployment_id": failed["id"]},
        )
        health.findings.append(failure)
    return health
