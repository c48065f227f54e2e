"""Findings about the project and its deployments, and the health hook that collects all findings."""

from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta

from offlocal.plugin import Finding, Health, LogLine, Weight, iso, now, to_datetime, together
from offlocal_vercel.deployment import Deployment
from offlocal_vercel.domains import check_domains
from offlocal_vercel.errors import ignore_not_found
from offlocal_vercel.history import History, read_visible_history
from offlocal_vercel.log_streams import read_build_lines
from offlocal_vercel.plugin import provider
from offlocal_vercel.resource import Json, VercelCall
from offlocal_vercel.runtime_logs import add_log_samples
from offlocal_vercel.stale_variables import check_stale_variables
from offlocal_vercel.targets import PRODUCTION, read_project
from offlocal_vercel.variable_records import read_all_records

_MAX_BUILD_DURATION = timedelta(hours=1)
"""Vercel ends a build after 45 minutes."""
_FIXES = {
    "deployment_staged": "Promote the deployment if it should be live.",
    "deployment_blocked": "Give the commit's author access to the Vercel team, or have a member deploy it.",
    "deployment_stuck": "Cancel the deployment and deploy again. Another build may be holding the queue.",
}
_BLOCK_REASONS = {
    "COMMIT_AUTHOR_REQUIRED": "Vercel could not match the commit's author to a git account.",
    "TEAM_ACCESS_REQUIRED": "The commit's author is not a member of the Vercel team.",
}


@provider.health
async def check_health(call: VercelCall, since: datetime) -> Health:
    health = Health()
    history, records, _ = await together(
        _check_deployments(call, health, since),
        health.read("variables", ignore_not_found(call.once(read_all_records))),
        health.read("domains", check_domains(call, health)),
    )
    if history and records:
        check_stale_variables(health, history, records)
    # The reads finish in any order.
    health.findings.sort(key=lambda finding: (finding.weight, finding.kind))
    return health


async def _check_deployments(call: VercelCall, health: Health, since: datetime) -> History | None:
    project, history = await together(
        health.read("project", call.once(read_project)),
        health.read("deployments", call.once(read_visible_history)),
    )
    if project:
        health.findings += _check_project(call, project, history)
    if history:
        health.limitations += filter(None, [history.get_branch_limitation(), _describe_rollback(history)])
        health.findings += _check_progress(history)
        deployment_ids = [deployment.id for deployment in history.active if deployment.is_built]
        await together(
            _check_latest(call, history, health), add_log_samples(call, health, deployment_ids, since)
        )
    return history


def _check_project(call: VercelCall, project: Json, history: History | None) -> Iterator[Finding]:
    if project.get("paused"):
        is_production = bool(history and history.scope.target == PRODUCTION)
        yield Finding(
            "project_paused",
            f"The Vercel project {project['name']} is paused",
            weight=Weight.CAUSE if is_production or call.environment.kind == "production" else Weight.WARNING,
            evidence=["Production answers HTTP 503 until it is unpaused. A spend limit can pause a project."],
            next_action="unpause_vercel_project" if is_production else "get_vercel_project_context",
            affects_traffic=is_production or call.environment.kind == "production",
            fix="Find out why the project was paused, and then unpause it.",
        )
    switch = project.get("lastAliasRequest") or {}
    if switch.get("jobStatus") != "failed" or not history or history.scope.target != PRODUCTION:
        return
    if not history.serving or (history.serving.created_at or 0) <= switch["requestedAt"]:
        yield Finding(
            "traffic_switch_failed",
            f"Vercel's {switch['type']} to {switch['toDeploymentId']} failed",
            weight=Weight.FAILURE,
            evidence=["The project's last promote or rollback request has the status failed."],
            next_action="get_vercel_project_context",
            started_at=switch["requestedAt"],
        )


def _describe_rollback(history: History) -> str | None:
    if not history.rolled_back_at:
        return None
    return (
        f"Vercel production was rolled back at {iso(history.rolled_back_at)}, so new builds stay staged "
        "until one is promoted."
    )


def _check_progress(history: History) -> Iterator[Finding]:
    newest = next(iter(history.active), None)
    is_unfinished = newest and newest.state == "pending" and not newest.is_built
    if newest and is_unfinished and to_datetime(newest.created_at or now()) < now() - _MAX_BUILD_DURATION:
        evidence = [f"It was created at {iso(newest.created_at or 0)} and is still {newest.status}."]
        yield _build_finding(history, newest, "deployment_stuck", "is stuck", Weight.WARNING, evidence)


async def _check_latest(call: VercelCall, history: History, health: Health) -> None:
    """A failed deployment is reported regardless of its age, until a later one finishes."""
    deployment = next((item for item in history.active if item.state != "pending"), None)
    if deployment is None:
        if not history.serving:
            pending = "No deployment has finished yet."
            health.unread.append(
                f"deployments: {pending if history.active else history.scope.format_no_deployment()}"
            )
    elif deployment.status == "ERROR":
        log = await health.read("build log", read_build_lines(call, deployment)) or []
        problem = "failed to build" + (": it ran out of memory" if deployment.is_out_of_memory else "")
        evidence = list(filter(None, [deployment.error]))
        health.findings.append(
            _build_finding(history, deployment, "build_failed", problem, Weight.FAILURE, evidence, log)
        )
    elif problem_fields := _get_not_live_problem(history, deployment):
        health.findings.append(_build_finding(history, deployment, *problem_fields))


def _get_not_live_problem(
    history: History, deployment: Deployment
) -> tuple[str, str, Weight, list[str]] | None:
    """Returns the kind, title ending, weight and evidence of the finding."""
    if deployment.status == "BLOCKED":
        evidence = [deployment.error or "Vercel gives the reason in its dashboard."]
        evidence += [reason for code, reason in _BLOCK_REASONS.items() if code in evidence[0]]
        return "deployment_blocked", "was blocked", Weight.FAILURE, evidence
    if not deployment.next_step or (history.is_serving(deployment) and not deployment.alias_error):
        return None
    evidence = [deployment.next_step]
    if deployment.alias_error:
        return "alias_failed", "lacks its domains", Weight.FAILURE, evidence
    if deployment.checks_failed:
        return "checks_failed", "failed its checks", Weight.FAILURE, evidence
    if (deployment.created_at or 0) < (history.switched_at or 0):
        return None  # A person chose another deployment after this one was built.
    if history.rolled_back_at:
        evidence.append(f"The rollback at {iso(history.rolled_back_at)} turned automatic promotion off.")
    return "deployment_staged", "is staged, not live", Weight.WARNING, evidence


def _build_finding(
    history: History,
    deployment: Deployment,
    kind: str,
    problem: str,
    weight: Weight,
    evidence: Sequence[str],
    log: Sequence[LogLine] = (),
) -> Finding:
    branch = f" of the branch {deployment.branch}" if deployment.branch else ""
    next_action = "get_vercel_deployment_logs" if kind == "build_failed" else "get_vercel_deployment_status"
    return Finding(
        kind,
        f"Vercel's {deployment.target.name} deployment {deployment.id}{branch} {problem}",
        weight=weight,
        evidence=evidence,
        next_action=next_action,
        next_arguments={"deployment_id": deployment.id},
        log=log,
        started_at=deployment.created_at,
        affects_traffic=history.serving is None or history.is_serving(deployment),
        fix=_FIXES.get(kind),
    )
