"""A fake GitHub API that serves the sample project's repository."""

from collections.abc import Callable
from typing import Any

from offlocal.plugin.sandbox import BRANCH, GOOD_COMMIT, NEW_COMMIT, Fault, Results, SandboxPart, Step

from .app import create_app
from .serializers import NAME, OWNER
from .state import FEATURE_BRANCH, State

_TOKEN = "sandbox-github-credential"


def _use_created_pull_request(**arguments: Any) -> Callable[[Results], dict[str, Any]]:
    return lambda results: {"number": results["create_github_pull_request"]["number"], **arguments}


_TOUR = [
    Step("get_github_repo_context"),
    Step("get_github_repo_readme"),
    Step("list_github_repo_files"),
    Step("find_github_files", {"pattern": "*.ts"}),
    Step("get_github_file", {"path": "src/db.ts"}),
    Step("list_github_commits"),
    Step("compare_github_commits", {"base": GOOD_COMMIT, "head": NEW_COMMIT}),
    Step("create_github_pull_request", {"title": "Export contacts as CSV", "head": FEATURE_BRANCH}),
    Step("list_github_pull_requests"),
    Step("get_github_pull_request", _use_created_pull_request()),
    Step("create_github_issue", {"title": "The export test fails", "body": "The header row is missing."}),
    Step("list_github_issues"),
    Step("get_github_issue", {"number": 1}),
    Step("create_github_comment", {"number": 1, "body": "Seen on staging too."}),
    Step("list_github_comments", {"number": 1}),
    Step("list_github_checks", {"ref": BRANCH}),
    Step("list_github_workflow_runs", {"status": "failure"}),
    *(
        Step(action, lambda results: {"run_id": results["list_github_workflow_runs"]["runs"][0]["run_id"]})
        for action in ("get_github_workflow_run", "get_github_job_log", "rerun_github_failed_jobs")
    ),
    Step(
        "list_github_annotations", lambda results: {"check_run_id": results["get_github_job_log"]["job_id"]}
    ),
    Step("dispatch_github_workflow", {"workflow": "ci.yml", "inputs": {"suite": "smoke"}}),
    Step(
        "create_github_review_comment",
        _use_created_pull_request(path="src/db.ts", line=3, body="Is it pooled?"),
    ),
    Step("list_github_review_comments", _use_created_pull_request()),
    Step("merge_github_pull_request", _use_created_pull_request()),
    Step("create_github_release", {"tag": "v1.1.0", "name": "CSV export"}),
]


def build_sandbox_part() -> SandboxPart:
    state = State()
    return SandboxPart(
        create_app(state, _TOKEN),
        credentials={"GITHUB_TOKEN": _TOKEN},
        mappings={name: {"owner": OWNER, "repo": NAME} for name in ("staging", "production")},
        tour=_TOUR,
        faults={"red_ci": Fault(state.add_failed_run, "ci_failed")},
        state=state,
    )
