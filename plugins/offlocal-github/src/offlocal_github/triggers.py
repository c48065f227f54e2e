"""Start workflows. Any workflow may reach production, so each start is a live deploy."""

import json
from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from offlocal.plugin import Id, OfflocalError, Plan, pick, together

from .api import GitHubCall, Json, get_repository, post_json, provider, read_optional, resolve_branch
from .arguments import Number, Ref
from .branches import reject_other_environment_branch
from .commits import read_head_commit
from .plans import build_plan
from .runs import (
    FAILED_CONCLUSIONS,
    get_fork_name,
    get_outcome,
    get_workflow_name,
    read_jobs,
    read_run,
    summarize_run,
)

_PRODUCTION_EFFECT = "A workflow can use the repository's secrets, and may deploy to production."
_RERUNNABLE_CONCLUSIONS = (*FAILED_CONCLUSIONS, "cancelled")


def _serialize_boolean(value: Any) -> Any:
    return json.dumps(value) if isinstance(value, bool) else value


def _strip_workflow_directory(workflow: Any) -> Any:
    """Runs name their workflow by its whole path."""
    return workflow.removeprefix(".github/workflows/") if isinstance(workflow, str) else workflow


Workflow = Annotated[
    Id, Field(description="File name, such as ci.yml, or id"), BeforeValidator(_strip_workflow_directory)
]
Inputs = Annotated[
    dict[str, Annotated[str, Field(max_length=65_535), BeforeValidator(_serialize_boolean)]],
    Field(max_length=25),
]


@provider.action(capability="deploy", listed=False, keywords="re-run retry restart ci flaky tests run again")
async def rerun_github_failed_jobs(call: GitHubCall, run_id: Number) -> Plan:
    """Run a GitHub Actions run's failed jobs again, with the jobs that depend on them."""
    run, readable_jobs, _ = await together(
        read_run(call, run_id), read_optional(read_jobs(call, run_id)), get_repository(call)
    )
    jobs = readable_jobs or []
    if not get_fork_name(call, run):
        await reject_other_environment_branch(call, run.get("head_branch") or "")
    if get_outcome(run) not in _RERUNNABLE_CONCLUSIONS:
        raise OfflocalError(
            f"Run {run_id} has not failed; its status is {get_outcome(run)}.",
            "Only a finished run with failed or cancelled jobs can be run again.",
        )

    async def send_request(_: Json) -> Json:
        await post_json(call, "/actions/runs/{}/rerun-failed-jobs", run_id)
        return pick(run, run_id=run_id, status="requested", url=run.get("html_url"))

    return await build_plan(
        call,
        f"Re-run the failed jobs of {get_workflow_name(run)} (run {run_id})",
        send_request,
        details={
            **summarize_run(call, run),
            "failed_jobs": [job["name"] for job in jobs if get_outcome(job) in _RERUNNABLE_CONCLUSIONS],
            "skipped_jobs_that_may_follow": [job["name"] for job in jobs if get_outcome(job) == "skipped"],
        },
        side_effects=[
            "Jobs that depend on the failed ones run too, on this run's commit even if there are newer ones.",
            _PRODUCTION_EFFECT,
        ],
        check_with=f"See whether the attempt of run {run_id} went up, with get_github_workflow_run.",
        live=True,
    )


@provider.action(capability="deploy", listed=False, keywords="trigger start run manually actions ci pipeline")
async def dispatch_github_workflow(
    call: GitHubCall,
    workflow: Workflow,
    ref: Ref | None = None,
    inputs: Inputs | None = None,
) -> Plan:
    """Start a GitHub Actions workflow that has a workflow_dispatch trigger, on a branch or tag."""
    if call.redactor.data(inputs) != inputs:
        raise OfflocalError(
            "An input looks like a secret or holds hidden characters, so no preview could show it.",
            "Inputs appear in the run's log: keep secrets in the repository's Actions secrets.",
        )
    ref = ref or await resolve_branch(call)
    commit, _ = await together(read_head_commit(call, ref), reject_other_environment_branch(call, ref))

    async def send_request(_: Json) -> Json:
        path = "/actions/workflows/{}/dispatches"
        run = await post_json(call, path, workflow, ref=ref, inputs=inputs, return_run_details=True)
        result = {"workflow": workflow, "ref": ref, "status": "requested"}
        if not (run and run.get("workflow_run_id")):
            return result | {"limitation": "GitHub gave no run id; see list_github_workflow_runs."}
        return result | pick(run, run_id=run["workflow_run_id"], url=run.get("html_url"))

    return await build_plan(
        call,
        f"Start the workflow {workflow} on {ref}",
        send_request,
        branch=ref.removeprefix("refs/heads/"),
        details={"workflow": workflow, "ref": ref, "commit": commit, "inputs": inputs},
        side_effects=[_PRODUCTION_EFFECT],
        check_with="Look for a new workflow_dispatch run with list_github_workflow_runs.",
        live=True,
    )
