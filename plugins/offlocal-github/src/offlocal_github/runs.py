"""Workflow runs and their jobs."""

from typing import Literal

from offlocal.plugin import Cursor, Limit, OutOfScope, pick, together

from .api import (
    GitHubCall,
    Json,
    get_configured_branch,
    get_json,
    get_login,
    get_page,
    provider,
    read_all_pages,
)
from .arguments import Number, Ref

FAILED_CONCLUSIONS = ("failure", "timed_out", "startup_failure")
RunStatus = Literal[
    "success", "failure", "timed_out", "cancelled", "completed", "in_progress", "queued", "waiting"
]

_MAX_FILTERED_RUNS = 1000


@provider.action(
    capability="read", listed=False, untrusted=True, keywords="is ci green or red actions pipeline history"
)
async def list_github_workflow_runs(
    call: GitHubCall,
    branch: Ref | None = None,
    status: RunStatus | None = None,
    limit: Limit = 20,
    cursor: Cursor | None = None,
) -> Json:
    """GitHub Actions runs, newest first: of the given or the environment's branch, else of all."""
    branch = branch or get_configured_branch(call)
    page = await get_page(call, "/actions/runs", limit=limit, cursor=cursor, branch=branch, status=status)
    total = page.data.get("total_count")
    is_truncated = (branch or status) and (total or 0) > _MAX_FILTERED_RUNS and not page.next_cursor
    return {"runs": [summarize_run(call, run) for run in page.data["workflow_runs"]]} | page.build_reply(
        total=total,
        limitation=f"GitHub ends a filtered list at {_MAX_FILTERED_RUNS} runs." if is_truncated else None,
    )


@provider.action(
    capability="read", listed=False, untrusted=True, keywords="ci actions which job or step failed progress"
)
async def get_github_workflow_run(call: GitHubCall, run_id: Number) -> Json:
    """One GitHub Actions run with its jobs, the failed ones first."""
    run, jobs = await together(read_run(call, run_id), read_jobs(call, run_id))
    jobs.sort(key=lambda job: get_outcome(job) not in FAILED_CONCLUSIONS)
    return (
        summarize_run(call, run)
        | pick(run, url=run.get("html_url"))
        | {"jobs": list(map(summarize_job, jobs))}
    )


async def read_run(call: GitHubCall, run_id: int) -> Json:
    run: Json = await get_json(call, "/actions/runs/{}", run_id)
    if (repository_name := run.get("repository", {}).get("full_name")) and not call.resource.has_full_name(
        repository_name
    ):
        raise OutOfScope(
            f"Run {run_id} does not belong to {call.resource.full_name}.",
            "Take an id from list_github_workflow_runs.",
        )
    return run


async def read_jobs(call: GitHubCall, run_id: int) -> list[Json]:
    """All jobs of the latest attempt: the failed one of a large matrix may be on any page."""
    page = await read_all_pages(call, "/actions/runs/{}/jobs", run_id, key="jobs")
    jobs: list[Json] = page.data["jobs"]
    return jobs


async def read_failed_jobs(call: GitHubCall, run_id: int) -> list[Json]:
    return [job for job in await read_jobs(call, run_id) if get_outcome(job) in FAILED_CONCLUSIONS]


async def read_branch_runs(call: GitHubCall, branch: str) -> list[Json]:
    """Recent runs, newest first. GitHub's filter also matches a fork's branch of the same name."""
    response = await get_json(call, "/actions/runs", branch=branch, per_page=50, exclude_pull_requests=True)
    return [run for run in response["workflow_runs"] if not get_fork_name(call, run)]


def select_failing_runs(runs: list[Json]) -> list[Json]:
    """Return each workflow's newest run that passed or failed, if it failed."""
    latest_runs: dict[int | str, Json] = {}
    for run in runs:
        if get_outcome(run) in ("success", *FAILED_CONCLUSIONS):
            latest_runs.setdefault(run.get("workflow_id") or get_workflow_name(run), run)
    return [run for run in latest_runs.values() if get_outcome(run) in FAILED_CONCLUSIONS]


def get_outcome(item: Json) -> str:
    """A run, job or check has a conclusion only once it is completed."""
    status = item.get("status")
    return str((item.get("conclusion") if status in ("completed", None) else None) or status or "unknown")


def get_fork_name(call: GitHubCall, run: Json) -> str | None:
    if (head := run.get("head_repository", {})) is None:
        return "a deleted fork"
    source: str = head.get("full_name", call.resource.full_name)
    return None if call.resource.has_full_name(source) else source


def get_workflow_name(run: Json) -> str:
    return str(run.get("name") or run.get("path") or "(unnamed)")


def summarize_run(call: GitHubCall, run: Json) -> Json:
    return {"run_id": run["id"], "workflow": get_workflow_name(run), "status": get_outcome(run)} | pick(
        run,
        *("path", "event", "created_at"),
        title=run.get("display_title"),
        branch=run.get("head_branch"),
        commit=run.get("head_sha"),
        fork=get_fork_name(call, run),
        actor=get_login(run.get("actor")),
        attempt=run.get("run_attempt"),
    )


def summarize_job(job: Json) -> Json:
    steps = [step["name"] for step in job.get("steps") or [] if get_outcome(step) in FAILED_CONCLUSIONS]
    return {"job_id": job["id"]} | pick(job, "name", status=get_outcome(job), failed_steps=steps)
