"""Render's evidence for a diagnosis."""

from datetime import datetime, timedelta

from offlocal.plugin import Finding, Health, LogQuery, LogSample, Weight, iso, now, together
from offlocal_render.deploys import build_release, read_recent_deploys
from offlocal_render.logs import read_log_page, read_logs
from offlocal_render.service import RenderCall, provider, read_service

_PROBLEM_LEVELS = ["warning", "error", "critical", "alert", "emergency"]


@provider.health
async def check_health(call: RenderCall, since: datetime) -> Health:
    health = Health()
    service, deploys = await together(call.once(read_service), call.once(read_recent_deploys))
    health.logs = list(await health.read("logs", _read_samples(call, since)) or ())
    if service["suspended"] == "suspended":
        suspension = Finding(
            "service_suspended",
            f"{service['name']} is suspended",
            weight=Weight.CAUSE,
            evidence=[f"Suspended by: {', '.join(service['suspenders'])}"],
            next_action="get_project_context",
        )
        health.findings.append(suspension)
    if deploys and (latest := build_release(deploys[0])).state == "failed":
        logs = await health.read("build log", read_logs(call, LogQuery(deployment_id=latest.id)))
        failure = Finding(
            "build_failed" if latest.status == "build_failed" else "deploy_failed",
            f"The latest deploy, {latest.id}, ended as {latest.status}",
            weight=Weight.FAILURE,
            evidence=[latest.status],
            log=logs.lines if logs else (),
            started_at=latest.created_at,
            affects_traffic=not any(deploy["status"] == "live" for deploy in deploys),
            next_action="get_app_logs",
            next_arguments={"provider": "render", "deployment_id": latest.id},
        )
        health.findings.append(failure)
    return health


async def _read_samples(call: RenderCall, since: datetime) -> tuple[LogSample, ...]:
    """Recent lines of any level, recent warnings and errors, and older ones as a baseline."""
    current_time = now()
    return await together(
        _read_sample(call, since, current_time),
        _read_sample(call, since, current_time, _PROBLEM_LEVELS),
        _read_sample(call, since - timedelta(hours=24), since, _PROBLEM_LEVELS),
    )


async def _read_sample(
    call: RenderCall, start: datetime, end: datetime, levels: list[str] | None = None
) -> LogSample:
    lines, has_more = await read_log_page(
        call, startTime=iso(start), endTime=iso(end), level=levels, type="app"
    )
    # A full page is complete only from its oldest line on.
    return LogSample("runtime logs", lines, start=(has_more and lines[0].timestamp) or start, end=end)
