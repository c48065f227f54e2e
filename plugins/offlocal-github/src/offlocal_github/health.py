"""Report failing workflows, check runs and commit statuses on the environment's branch."""

from datetime import datetime

from offlocal.plugin import Finding, Health, LogLine, ProviderError, Weight, now, to_datetime, together

from .annotations import format_annotation, read_annotations
from .api import GitHubCall, Json, get_configured_branch, get_json, provider, read_optional, resolve_branch
from .checks import FAILED_STATUSES, summarize_check_run, summarize_status
from .excerpt import parse_failed_steps
from .job_log import download_job_log
from .runs import (
    get_fork_name,
    get_outcome,
    get_workflow_name,
    read_branch_runs,
    read_failed_jobs,
    select_failing_runs,
    summarize_job,
)
from .truncation import get_first_line

_MAX_REPORTED_FAILURES = 3
_PAGE_SIZE = 100
# Other events, such as a schedule, Dependabot or an issue bot, neither test nor ship a commit.
_DELIVERY_EVENTS = (
    "push",
    "pull_request",
    "merge_group",
    "release",
    "deployment",
    "deployment_status",
    "workflow_run",
    "workflow_dispatch",
    "repository_dispatch",
)


@provider.health
async def check_health(call: GitHubCall, since: datetime) -> Health:
    health = Health()
    workflow_findings, check_findings = await together(
        _check_workflows(call, health, since), health.read("commit statuses", _check_other_apps(call, health))
    )
    health.findings += [*workflow_findings, *(check_findings or [])]
    return health


async def _check_workflows(call: GitHubCall, health: Health, since: datetime) -> list[Finding]:
    runs = await health.read("workflow runs", _read_runs(call)) or []
    delivery_runs = [run for run in runs if run.get("event", "push") in _DELIVERY_EVENTS]
    # A workflow that last failed on an older commit, before `since`, may have been deleted.
    failing_runs = [
        run
        for run in select_failing_runs(delivery_runs)
        if run.get("head_sha") == delivery_runs[0].get("head_sha") or _get_end_time(run) >= since
    ]
    health.limitations += [
        f"The {run['event']} workflow {get_workflow_name(run)} failed (run {run['id']}); it ships no commit."
        for run in select_failing_runs(runs)
        if run not in delivery_runs
    ][:_MAX_REPORTED_FAILURES]
    if len(failing_runs) > _MAX_REPORTED_FAILURES:
        health.limitations.append(
            f"Only {_MAX_REPORTED_FAILURES} of {len(failing_runs)} failing workflows are shown."
        )
    return list(
        await together(
            *(_build_run_finding(call, health, run) for run in failing_runs[:_MAX_REPORTED_FAILURES])
        )
    )


async def _read_runs(call: GitHubCall) -> list[Json]:
    if branch := get_configured_branch(call):
        return await read_branch_runs(call, branch)
    # Reading all branches while the default branch is looked up saves a round trip.
    branch, page = await together(
        resolve_branch(call), get_json(call, "/actions/runs", per_page=_PAGE_SIZE, exclude_pull_requests=True)
    )
    runs = page["workflow_runs"]
    if len(runs) >= _PAGE_SIZE and not any(
        run.get("head_branch") == branch and run.get("event") == "push" for run in runs
    ):
        return await read_branch_runs(call, branch)
    return [run for run in runs if run.get("head_branch", branch) == branch and not get_fork_name(call, run)]


def _get_end_time(run: Json) -> datetime:
    timestamp = run.get("updated_at") or run.get("created_at")
    return to_datetime(timestamp) if timestamp else now()


async def _build_run_finding(call: GitHubCall, health: Health, run: Json) -> Finding:
    jobs = await health.read(f"jobs of run {run['id']}", read_failed_jobs(call, run["id"])) or []
    title = get_first_line(call, run.get("display_title") or "")
    log, annotations = await _read_job_output(call, health, jobs[0]["id"]) if jobs else ([], [])
    return Finding(
        "ci_failed",
        f"The workflow {get_workflow_name(run)} is failing on {await resolve_branch(call)}",
        weight=Weight.SYMPTOM,
        evidence=[
            *annotations,
            *(_describe_failed_job(summarize_job(job)) for job in jobs[:_MAX_REPORTED_FAILURES]),
            f"Run {run['id']} of commit {run.get('head_sha', '?')[:7]} ended in {get_outcome(run)}: {title}",
        ],
        log=log,
        next_action="get_github_job_log" if jobs else "get_github_workflow_run",
        next_arguments={"job_id": jobs[0]["id"]} if jobs else {"run_id": run["id"]},
        started_at=_get_end_time(run),
        affects_traffic=False,
    )


async def _read_job_output(call: GitHubCall, health: Health, job_id: int) -> tuple[list[LogLine], list[str]]:
    log, annotations = await together(
        health.read(f"log of job {job_id}", download_job_log(call, job_id)),
        _read_failure_annotations(call, health, job_id),
    )
    return parse_failed_steps(log.text) if log else [], annotations


async def _read_failure_annotations(call: GitHubCall, health: Health, check_run_id: int) -> list[str]:
    request = read_optional(read_annotations(call, check_run_id, limit=50, cursor=None))
    page = await health.read(f"annotations of check run {check_run_id}", request)
    return [
        format_annotation(annotation)
        for annotation in (page.data if page else [])
        if annotation.get("annotation_level") == "failure"
        and not (annotation.get("message") or "").startswith("Process completed with exit code")
    ][:2]


def _describe_failed_job(job: Json) -> str:
    step = f" at the step '{job['failed_steps'][0]}'" if "failed_steps" in job else ""
    return f"The job '{job['name']}' ended in {job['status']}{step}."


async def _check_other_apps(call: GitHubCall, health: Health) -> list[Finding]:
    """Report the head commit's failed statuses, and its failed check runs from apps other than Actions."""
    branch = await resolve_branch(call)
    statuses, check_page = await together(
        _read_statuses(call, health, branch),
        read_optional(get_json(call, "/commits/{}/check-runs", branch, per_page=_PAGE_SIZE)),
    )
    check_runs = [
        check
        for check in map(summarize_check_run, check_page["check_runs"] if check_page else [])
        if "job_id" not in check
    ]
    failed_checks = [check for check in [*check_runs, *statuses] if check["status"] in FAILED_STATUSES]
    if not failed_checks:
        return []
    check_run_id = failed_checks[0].get("check_run_id")
    annotations = await _read_failure_annotations(call, health, check_run_id) if check_run_id else []
    descriptions = [
        " ".join(filter(None, [f"{check['name']}: {check['status']}.", check.get("title"), check.get("url")]))
        for check in failed_checks[:_MAX_REPORTED_FAILURES]
    ]
    return [
        Finding(
            "check_failed",
            f"The check {failed_checks[0]['name']} failed on the newest commit of {branch}",
            weight=Weight.WARNING,
            evidence=[*annotations, *descriptions],
            next_action="list_github_checks",
            next_arguments={"ref": branch},
            affects_traffic=False,
        )
    ]


async def _read_statuses(call: GitHubCall, health: Health, branch: str) -> list[Json]:
    try:
        response = await get_json(call, "/commits/{}/status", branch, per_page=_PAGE_SIZE)
    except ProviderError as error:
        if error.status != 404:
            raise
        health.limitations.append(f"GitHub shows no commit statuses for {branch} (HTTP 404).")
        return []
    # The combined state also covers the statuses on later pages.
    statuses = list(map(summarize_status, response["statuses"]))
    if response.get("state") == "failure" and not any(
        status["status"] in FAILED_STATUSES for status in statuses
    ):
        statuses.append({"name": "combined status", "status": "failure"})
    return statuses
