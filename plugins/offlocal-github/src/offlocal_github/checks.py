"""The CI results of a commit: check runs or workflow runs, and commit statuses."""

from offlocal.plugin import Cursor, Limit, OfflocalError, offset_of, pick, present, quoted, together

from .api import GitHubCall, Json, Page, get_json, provider, read_all_pages, read_optional, resolve_branch
from .arguments import Ref
from .runs import FAILED_CONCLUSIONS, get_outcome, get_workflow_name

FAILED_STATUSES = (*FAILED_CONCLUSIONS, "error")


@provider.action(
    capability="read",
    listed=False,
    untrusted=True,
    keywords="ci status are tests passing on commit branch pr",
)
async def list_github_checks(
    call: GitHubCall, ref: Ref | None = None, limit: Limit = 50, cursor: Cursor | None = None
) -> Json:
    """The checks and commit statuses of a commit or branch, the failed ones first."""
    offset, ref = offset_of(cursor), ref or await resolve_branch(call)
    checks, limitation = await read_checks(call, ref)
    return {"ref": ref, "checks": checks[offset : offset + limit], "total": len(checks)} | present(
        next_cursor=str(offset + limit) if offset + limit < len(checks) else None, limitation=limitation
    )


async def read_checks(call: GitHubCall, ref: str) -> tuple[list[Json], str | None]:
    """Return the checks, the failed ones first, and what could not be read."""
    check_runs, statuses = await together(
        read_optional(read_all_pages(call, "/commits/{}/check-runs", ref, key="check_runs")),
        read_optional(read_all_pages(call, "/commits/{}/status", ref, key="statuses")),
    )
    workflow_runs = None
    if check_runs:
        checks = list(map(summarize_check_run, check_runs.data["check_runs"]))
    else:
        # GitHub offers fine-grained tokens no permission for check runs.
        sha = statuses.data["sha"] if statuses else await _read_sha(call, ref)
        request = read_all_pages(call, "/actions/runs", key="workflow_runs", head_sha=sha)
        workflow_runs = await (read_optional(request) if statuses else request)
        checks = _summarize_latest_runs(workflow_runs.data["workflow_runs"]) if workflow_runs else []
    # The combined `state` is ignored: it is "pending" for a commit that has no statuses.
    checks += map(summarize_status, statuses.data["statuses"] if statuses else [])
    checks.sort(key=lambda check: check["status"] not in FAILED_STATUSES)
    return checks, _describe_limitations(check_runs, workflow_runs, statuses)


async def _read_sha(call: GitHubCall, ref: str) -> str:
    if not (commits := await get_json(call, "/commits", sha=ref, per_page=1)):
        raise OfflocalError(f"{quoted(ref)} has no commit.", "Push the branch first.")
    return str(commits[0]["sha"])


def _describe_limitations(
    check_runs: Page | None, workflow_runs: Page | None, statuses: Page | None
) -> str | None:
    limitations = []
    if workflow_runs:
        limitations.append(
            "The token cannot read check runs, so Actions workflow runs are listed instead and the check "
            "runs of other apps are missing."
        )
    elif not check_runs:
        limitations.append("The token can read neither check runs nor workflow runs; it needs Actions: read.")
    if not statuses:
        limitations.append("The token cannot read commit statuses; it needs Commit statuses: read.")
    if any(page and page.next_cursor for page in (check_runs, workflow_runs, statuses)):
        limitations.append("The commit has more results than were read.")
    return " ".join(limitations) or None


def summarize_check_run(check_run: Json) -> Json:
    app, status = (check_run.get("app") or {}).get("slug"), get_outcome(check_run)
    return pick(
        check_run,
        "name",
        status=status,
        app=app,
        title=(check_run.get("output") or {}).get("title"),
        # An Actions job and its check run share one id.
        job_id=check_run["id"] if app == "github-actions" else None,
        check_run_id=check_run["id"] if app != "github-actions" and status in FAILED_STATUSES else None,
        url=check_run.get("html_url") if status in FAILED_STATUSES else None,
    )


def _summarize_latest_runs(runs: list[Json]) -> list[Json]:
    """Summarize the newest run of each workflow and event. `runs` is sorted newest first."""
    latest_runs: dict[tuple[object, object], Json] = {}
    for run in runs:
        latest_runs.setdefault((run.get("workflow_id") or get_workflow_name(run), run.get("event")), run)
    return [
        present(
            name=get_workflow_name(run),
            status=get_outcome(run),
            app="github-actions",
            run_id=run["id"],
            url=run.get("html_url") if get_outcome(run) in FAILED_STATUSES else None,
        )
        for run in latest_runs.values()
    ]


def summarize_status(status: Json) -> Json:
    return present(
        name=status["context"],
        status=status["state"],
        title=status.get("description"),
        url=status.get("target_url") if status["state"] in FAILED_STATUSES else None,
    )
