"""Read the log of a failed job."""

from offlocal.plugin import LineLimit, OfflocalError, Response, pick, present, quoted, together

from .api import GitHubCall, Json, build_repository_path, provider, resolve_branch
from .arguments import Number, Ref
from .excerpt import ERROR_MARKER, extract_failure_excerpt, split_log_lines
from .runs import (
    get_outcome,
    get_workflow_name,
    read_branch_runs,
    read_failed_jobs,
    read_run,
    select_failing_runs,
    summarize_job,
)
from .truncation import get_byte_budget

TAIL_BYTES = 2 * 2**20


@provider.action(
    capability="read",
    listed=False,
    untrusted=True,
    keywords="why did ci fail failed failing tests red broken actions workflow pipeline error output",
)
async def get_github_job_log(
    call: GitHubCall,
    job_id: Number | None = None,
    run_id: Number | None = None,
    branch: Ref | None = None,
    limit: LineLimit = 80,
) -> Json:
    """The failing part of a CI job's log. Without job_id: the run's or the branch's failed job."""
    job_fields = {"job_id": job_id} if job_id else await _find_failed_job(call, run_id, branch)
    log = await download_job_log(call, job_fields["job_id"])
    redacted_lines = call.redactor.lines(split_log_lines(log.text))
    limitations = []
    if log.partial:
        limitations.append(f"Only the last {TAIL_BYTES // 2**20} MiB of the log were read.")
    if not any(line.startswith(ERROR_MARKER) for line in redacted_lines):
        limitations.append("The log marks no error, so this is its end and any lines that look like one.")
    return job_fields | present(
        {
            "total_lines": len(redacted_lines),
            "log": extract_failure_excerpt(redacted_lines, limit, get_byte_budget(call)),
            "limitation": " ".join(limitations) or None,
        }
    )


async def download_job_log(call: GitHubCall, job_id: int) -> Response:
    return await call.http.download(
        build_repository_path(call, "/actions/jobs/{}/logs"), job_id, tail=TAIL_BYTES
    )


async def _find_failed_job(call: GitHubCall, run_id: int | None, branch: str | None) -> Json:
    if run_id:
        run, jobs = await together(read_run(call, run_id), read_failed_jobs(call, run_id))
    else:
        run = await _find_failed_run(call, branch or await resolve_branch(call))
        jobs = await read_failed_jobs(call, run["id"])
    if not jobs:
        raise OfflocalError(
            f"Run {run['id']} has no failed job; its status is {get_outcome(run)}.",
            "get_github_workflow_run lists its jobs and gives its page, where a faulty workflow file shows.",
        )
    other_jobs = [pick(job, "name", job_id=job["id"]) for job in jobs[1:6]]
    return summarize_job(jobs[0]) | present(
        {
            "run_id": run["id"],
            "workflow": get_workflow_name(run),
            "commit": run.get("head_sha"),
            "also_failed": other_jobs,
        }
    )


async def _find_failed_run(call: GitHubCall, branch: str) -> Json:
    if failing_runs := select_failing_runs(await read_branch_runs(call, branch)):
        return failing_runs[0]
    raise OfflocalError(
        f"No workflow is failing on {quoted(branch)}.",
        "Give another branch, or a run_id from list_github_workflow_runs with status failure.",
    )
