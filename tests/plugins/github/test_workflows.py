import json

import httpx
import pytest

from offlocal.plugin.sandbox import GOOD_COMMIT, NEW_COMMIT
from offlocal_github.sandbox import serializers
from tests.plugins.github.helpers import (
    FAILED_JOB,
    FAILED_RUN,
    FAKE_TOKEN,
    call_staging,
    get_data,
    get_requests,
    stub_response,
)

WORKFLOW_TRIGGERS = [
    ("rerun_github_failed_jobs", {"run_id": FAILED_RUN}),
    ("dispatch_github_workflow", {"workflow": "ci.yml"}),
]


def request_dispatch(server, **arguments):
    return call_staging(server, "dispatch_github_workflow", workflow="ci.yml", **arguments)


def run_approved_dispatch(server, **arguments):
    server.approve(request_dispatch(server, **arguments)["approval_id"])
    return request_dispatch(server, **arguments)["data"]


@pytest.mark.parametrize(("action", "arguments"), WORKFLOW_TRIGGERS)
def test_starting_a_workflow_is_a_live_deploy_even_where_production_is_not_mapped(server, action, arguments):
    server.map("github", "production", {"repo": "acme/other"}, kind="production")
    server.rule("allow", capability="deploy")
    assert call_staging(server, action, **arguments)["status"] == "approval_required"
    assert server.changes == []
    server.rule("allow", capability="deploy", live=True, priority=200)
    assert call_staging(server, action, **arguments)["status"] == "ok"


def test_a_rerun_names_the_jobs_that_may_follow(server):
    approval = call_staging(server, "rerun_github_failed_jobs", run_id=FAILED_RUN)
    reply = json.dumps(server.preview(approval["approval_id"]))
    assert '"failed_jobs": ["test"]' in reply
    assert '"skipped_jobs_that_may_follow": ["deploy"]' in reply


def test_a_run_that_passed_is_not_run_again(server):
    assert "has not failed" in call_staging(server, "rerun_github_failed_jobs", run_id=7001)["error"]


@pytest.mark.parametrize(
    "action", ["rerun_github_failed_jobs", "get_github_workflow_run", "get_github_job_log"]
)
def test_a_run_of_another_repository_is_rejected(server, state, action):
    run = serializers.serialize_run(state, state.get_run(FAILED_RUN)) | {
        "repository": {"full_name": "acme/other"}
    }
    stub_response(server, f"/actions/runs/{FAILED_RUN}", json=run)
    assert call_staging(server, action, run_id=FAILED_RUN)["status"] == "blocked"


def test_staging_cannot_start_a_workflow_on_productions_branch(server, state):
    server.map("github", "staging", {"repo": "acme/crm", "branch": "feature/export"}, kind="staging")
    run = state.add_run("main", NEW_COMMIT, "failure")
    assert call_staging(server, "rerun_github_failed_jobs", run_id=run.id)["status"] == "blocked"
    assert request_dispatch(server, ref="main")["status"] == "blocked"
    assert request_dispatch(server, ref="refs/heads/main")["status"] == "blocked"
    assert run_approved_dispatch(server)["ref"] == "feature/export"


def test_an_approval_does_not_cover_a_commit_that_came_later(server, state):
    state.branches["main"] = GOOD_COMMIT
    server.approve(request_dispatch(server)["approval_id"])
    state.branches["main"] = NEW_COMMIT
    assert request_dispatch(server)["status"] == "approval_required"
    assert server.changes == []


def test_a_dispatch_sends_inputs_as_text_and_returns_the_run(server, state):
    assert run_approved_dispatch(server, inputs={"dry": True, "shards": 3})["run_id"] == state.runs[0].id
    assert json.loads(server.changes[0].content) == {
        "ref": "main",
        "inputs": {"dry": "true", "shards": "3"},
        "return_run_details": True,
    }


def test_a_dispatch_response_without_a_run_id_says_how_to_find_it(server):
    stub_response(server, "/actions/workflows/ci.yml/dispatches", 204, method="POST")
    assert "list_github_workflow_runs" in run_approved_dispatch(server)["limitation"]


@pytest.mark.parametrize("inputs", [{"note": FAKE_TOKEN}, {f"n{number}": "x" for number in range(26)}])
def test_secret_or_too_many_inputs_are_rejected(server, inputs):
    reply = request_dispatch(server, inputs=inputs)
    assert reply["status"] == "error"
    assert FAKE_TOKEN not in str(reply)
    assert server.exchanges == []


def test_a_failed_job_on_a_later_page_is_found(server, state):
    lint, test, _ = serializers.serialize_jobs(state.get_run(FAILED_RUN))

    def serve_matrix_jobs(request):
        if not request.url.path.endswith("/jobs"):
            return None
        first = request.url.params["page"] == "1"
        headers = {"link": '<https://api.github.com/x>; rel="next"'} if first else {}
        return httpx.Response(200, json={"jobs": [lint] * 100 if first else [test]}, headers=headers)

    server.intercept(serve_matrix_jobs)
    job = get_data(server, "get_github_workflow_run", run_id=FAILED_RUN)["jobs"][0]
    assert job == {
        "job_id": FAILED_JOB,
        "name": "test",
        "status": "failure",
        "failed_steps": ["Run npm test"],
    }


def test_a_failed_check_run_has_the_job_id_of_its_log(server, state):
    state.has_fine_grained_token = False
    checks = get_data(server, "list_github_checks", ref="feature/export")["checks"]
    (job_id,) = [check["job_id"] for check in checks if check["status"] == "failure"]
    assert "expected 100 to be 120" in get_data(server, "get_github_job_log", job_id=job_id)["log"]


def test_the_log_is_found_without_any_id(server, state):
    assert "No workflow is failing" in call_staging(server, "get_github_job_log")["error"]
    state.add_failed_run()
    result = get_data(server, "get_github_job_log")
    assert (result["name"], result["commit"]) == ("test", NEW_COMMIT)
    assert result["log"].startswith("Run npm test\n")
    assert result["log"].endswith("exit code 1.")


def serve_log(server, text, status=200):
    link = "https://logs.example.com/job.txt?sig=" + "s1gnature" * 3

    def serve_storage(request):
        if request.url.host == "logs.example.com":
            return httpx.Response(status, text=text)
        return httpx.Response(302, headers={"location": link})

    server.intercept(serve_storage)
    return call_staging(server, "get_github_job_log", job_id=FAILED_JOB)


@pytest.mark.parametrize("status", [200, 403])
def test_the_signed_link_gets_no_token_and_is_never_shown(server, status):
    reply = serve_log(server, "##[error]Broken\n", status)
    assert ["authorization" in request.headers for request in get_requests(server)] == [True, False]
    assert "s1gnature" not in str([reply, server.audit()])


def test_a_secret_at_the_truncation_point_of_a_huge_line_is_masked(server):
    reply = serve_log(server, f"{'a ' * 195}{FAKE_TOKEN} {'b ' * 500_000}\n##[error]Broken\n")
    assert FAKE_TOKEN[:8] not in str(reply)
    assert reply["data"]["log"].endswith("[line cut]\n##[error]Broken")
    assert len(json.dumps(reply)) < 2000


def test_a_key_is_masked_though_its_first_line_is_omitted(server):
    body = "MIIEvQIBADANBgkqhkiG9w0BAQEFAASC" * 2
    marker = "-----{} PRIVATE" + " KEY-----"
    lines = [marker.format("BEGIN"), *[body] * 100, marker.format("END"), "##[error]Broken"]
    reply = serve_log(server, "".join(f"2026-01-12T09:30:00.1234567Z {line}\r\n" for line in lines))
    assert body[:20] not in str(reply)
    assert reply["data"]["log"].endswith("Broken")


def test_only_the_tail_of_a_huge_log_is_read_with_a_limitation(server):
    data = serve_log(server, f"{'.' * 999}\n" * 3000 + "##[error]Broken\n")["data"]
    assert "last 2 MiB" in data["limitation"]
    assert data["log"].endswith("Broken")


def test_a_workflow_can_be_named_by_the_path_that_its_runs_show(server):
    path = get_data(server, "list_github_workflow_runs")["runs"][0]["path"]
    assert server.approved("dispatch_github_workflow", environment="staging", workflow=path)["status"] == "ok"
    assert server.changes[0].url.path.endswith("/workflows/ci.yml/dispatches")
