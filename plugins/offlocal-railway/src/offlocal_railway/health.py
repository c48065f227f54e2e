"""Findings about the service's deployments, and the health hook that collects all findings."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime, timedelta

from offlocal.plugin import Finding, Health, LogLine, ProviderError, Weight, now, to_datetime, together
from offlocal_railway.api import run_query
from offlocal_railway.declaration import Json, RailwayCall, provider
from offlocal_railway.deployments import PENDING_STATUSES, Deployment, DeploymentHistory, read_history
from offlocal_railway.domains import check_domains
from offlocal_railway.log_queries import LogKind, parse_log_line, read_log_lines
from offlocal_railway.log_samples import read_log_samples
from offlocal_railway.steps import STEPS_FIELD, parse_steps, read_steps
from offlocal_railway.usage import check_usage

_LINE_COUNTS: dict[LogKind, int] = {"build": 2000, "runtime": 500}
_BUILD_STEPS = ("SNAPSHOT_CODE", "BUILD_IMAGE", "PUBLISH_IMAGE")
_MAX_PENDING_DURATION = timedelta(hours=1)
_FAILURE_QUERY = f"""query Failure($id: String!) {{
  {STEPS_FIELD}
  buildLogs(deploymentId: $id, limit: {_LINE_COUNTS["build"]}) {{ ...Line }}
  deploymentLogs(deploymentId: $id, limit: {_LINE_COUNTS["runtime"]}) {{ ...Line }}
}}
fragment Line on Log {{ timestamp message severity «attributes {{ key value }}» }}"""


@provider.health
async def check_health(call: RailwayCall, since: datetime) -> Health:
    health = Health()
    history = await health.read("Railway deployments", call.once(read_history))
    if history is None:
        return health
    health.findings += _check_queue(history)
    if call.branch and not (history.running and history.running.branch == call.branch):
        health.limitations.append(f"Railway shows {history.target}, which is not known to run {call.branch}.")
    await together(
        _check_failed(call, health, history),
        _check_crashing(call, health, history),
        _add_log_samples(call, health, history, since),
        health.read("Railway metrics", check_usage(call, health, history, since)),
        health.read("Railway domains", check_domains(call, health)),
    )
    # The reads finish in any order.
    health.findings.sort(key=lambda finding: (finding.weight, not finding.affects_traffic, finding.kind))
    return health


async def _add_log_samples(
    call: RailwayCall, health: Health, history: DeploymentHistory, since: datetime
) -> None:
    if history.running:
        health.logs += await health.read("Railway runtime logs", read_log_samples(call, history, since)) or []


def _check_queue(history: DeploymentHistory) -> Iterator[Finding]:
    newest = history.find_newest("SKIPPED", "REMOVING", "REMOVED")
    if not (newest or history.running):
        yield Finding(
            "not_deployed",
            f"Nothing is running for {history.target}",
            weight=Weight.FAILURE,
            evidence=[_describe_status(deployment) for deployment in history.deployments[:1]]
            or ["It has no deployments."],
            next_action="create_railway_deployment",
        )
    if not newest or newest.status not in PENDING_STATUSES:
        return
    if newest.status == "NEEDS_APPROVAL":
        kind, problem = "deployment_needs_approval", "waits for approval in Railway's dashboard"
    elif to_datetime(newest.created_at or now()) < now() - _MAX_PENDING_DURATION:
        kind, problem = "deployment_stuck", f"is stuck: it has not finished since {newest.created_at}"
    else:
        return
    yield Finding(
        kind,
        f"A deployment of {history.target.service.name} {problem}",
        weight=Weight.WARNING,
        evidence=[_describe_status(newest)],
        next_action="get_railway_deployments",
        started_at=newest.created_at or None,
        affects_traffic=history.running is None,
    )


async def _check_failed(call: RailwayCall, health: Health, history: DeploymentHistory) -> None:
    """A failed deployment is reported regardless of its age, until a later one finishes."""
    failed, running = history.latest_finished, history.running
    if not failed or failed.status != "FAILED":
        return
    steps, build_lines, runtime_lines = await _read_failure(call, health, failed)
    step = next((step for step in reversed(steps) if "error" in step), None)
    # FAILED covers every step from build to health check. Without the step, the logs tell them apart.
    is_build_failure = step["step"] in _BUILD_STEPS if step else bool(build_lines) and runtime_lines == []
    evidence = [f"The step {step['step']} failed: {step['error']}"] if step else []
    evidence.append(_describe_status(failed))
    if running and not running.is_crashing:
        evidence.append(f"{running.id} is still serving.")
    finding = Finding(
        "build_failed" if is_build_failure else "deploy_failed",
        f"The latest Railway {'build' if is_build_failure else 'deployment'} of "
        f"{history.target.service.name} failed",
        weight=Weight.FAILURE,
        evidence=evidence,
        next_action="get_railway_build_logs" if is_build_failure else "get_railway_logs",
        next_arguments={"deployment_id": failed.id},
        # If the build succeeded, its errors are not the cause, and the container's output holds it.
        log=(runtime_lines if step and not is_build_failure else None)
        or [*(build_lines or []), *(runtime_lines or [])],
        started_at=failed.created_at or None,
        affects_traffic=running is None,
    )
    health.findings.append(finding)


async def _read_failure(
    call: RailwayCall, health: Health, failed: Deployment
) -> tuple[list[Json], list[LogLine] | None, list[LogLine] | None]:
    """Return the steps, build log and runtime log. A log that cannot be read is None."""
    # One request keeps a diagnosis within the Hobby plan's 10 requests a second.
    with suppress(ProviderError):
        data = await run_query(call, _FAILURE_QUERY, id=failed.id)
        build_rows, runtime_rows = data["buildLogs"], data["deploymentLogs"]
        return parse_steps(data), [*map(parse_log_line, build_rows)], [*map(parse_log_line, runtime_rows)]
    # One failed field fails the whole query, as the build log does for a service that runs an image.
    return await together(
        _read_optional_steps(call, failed),
        _read_log(call, health, failed, "build"),
        _read_log(call, health, failed, "runtime"),
    )


async def _read_optional_steps(call: RailwayCall, deployment: Deployment) -> list[Json]:
    with suppress(ProviderError):
        return await read_steps(call, deployment)
    return []


async def _check_crashing(call: RailwayCall, health: Health, history: DeploymentHistory) -> None:
    if not (crashing := history.crashing):
        return
    replica_evidence = [] if crashing.status == "CRASHED" else ["A replica has crashed or is restarting."]
    finding = Finding(
        "crash_loop",
        f"The Railway service {history.target.service.name} crashes after it starts",
        weight=Weight.FAILURE,
        evidence=[_describe_status(crashing), *replica_evidence],
        next_action="get_railway_logs",
        next_arguments={"deployment_id": crashing.id},
        # `since` is not applied: Railway stops restarting a service, so its last lines may be older.
        log=await _read_log(call, health, crashing, "runtime") or [],
    )
    health.findings.append(finding)


def _describe_status(deployment: Deployment) -> str:
    commit = f" (commit {deployment.commit[:7]})" if deployment.commit else ""
    return f"Deployment {deployment.id}{commit} is {deployment.status}."


async def _read_log(
    call: RailwayCall, health: Health, deployment: Deployment, kind: LogKind
) -> list[LogLine] | None:
    return await health.read(
        f"Railway {kind} log", read_log_lines(call, deployment, kind, _LINE_COUNTS[kind])
    )
