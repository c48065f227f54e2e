from datetime import UTC, datetime, timedelta

import pytest

from offlocal.plugin import now
from offlocal.plugin.sandbox import GOOD_COMMIT, NEW_COMMIT
from offlocal_github.sandbox import serializers
from offlocal_github.sandbox.state import FEATURE_BRANCH, FEATURE_COMMIT, Job
from tests.plugins.github.helpers import get_data, stub_response
from tests.plugins.github.incidents import load_incident

LATER = datetime(2026, 6, 1, tzinfo=UTC)


def check_health(server, since=LATER):
    return server.hook("github", "offlocal_check_health", "staging", since=since)


def test_a_failure_on_another_branch_is_no_finding(server):
    health = check_health(server)
    assert (health.findings, health.unread) == ([], [])


def test_a_ci_failure_names_the_job_and_its_next_action_reads_the_log(server):
    fault = server.parts["github"].faults["red_ci"]
    fault.plant()
    (finding,) = check_health(server).findings
    assert "AssertionError: expected 100 to be 120" in [line.message for line in finding.log]
    assert not finding.affects_traffic
    assert finding.kind == fault.finding == "ci_failed"
    assert "The job 'test' ended in failure at the step 'Run npm test'." in finding.evidence
    assert "expected 100 to be 120" in get_data(server, finding.next_action, **finding.next_arguments)["log"]


@pytest.mark.parametrize(("later", "count"), [("success", 0), ("cancelled", 1), ("skipped", 1)])
def test_only_a_pass_clears_a_failure(server, state, later, count):
    state.add_failed_run()
    state.add_run("main", NEW_COMMIT, later)
    assert len(check_health(server).findings) == count


def test_a_fork_with_a_branch_of_the_same_name_is_not_our_ci(server, state):
    run = serializers.serialize_run(state, state.add_run("main", NEW_COMMIT, "failure", "pull_request"))
    stub_response(
        server, "/actions/runs", json={"workflow_runs": [run | {"head_repository": {"full_name": "x/crm"}}]}
    )
    assert check_health(server).findings == []


def test_a_failure_on_an_older_commit_counts_only_within_the_period(server, state):
    old = serializers.serialize_run(state, state.add_run("main", GOOD_COMMIT, "failure")) | {"workflow_id": 2}
    stub_response(
        server,
        "/actions/runs",
        json={"workflow_runs": [serializers.serialize_run(state, state.get_run(7002)), old]},
    )
    assert check_health(server).findings == []
    assert len(check_health(server, since=datetime(2026, 1, 1, tzinfo=UTC)).findings) == 1


def test_a_failed_scheduled_run_is_only_a_limitation(server, state):
    state.add_run("main", NEW_COMMIT, "failure", "schedule")
    health = check_health(server)
    assert health.findings == []
    assert f"run {state.runs[0].id}" in health.limitations[0]


def test_unreadable_runs_are_reported_as_unread(server):
    stub_response(
        server, "/actions/runs", 403, json={"message": "Resource not accessible by personal access token"}
    )
    health = check_health(server)
    assert health.findings == []
    assert "workflow runs" in health.unread[0]


def test_unreadable_jobs_do_not_hide_the_failure(server, state):
    state.add_failed_run()
    stub_response(server, f"/actions/runs/{state.runs[0].id}/jobs", 404, json={})
    health = check_health(server)
    assert [finding.next_action for finding in health.findings] == ["get_github_workflow_run"]
    assert len(health.unread) == 1


@pytest.mark.parametrize(
    ("status", "kinds"), [("pending", []), ("failure", ["check_failed"]), ("error", ["check_failed"])]
)
def test_only_a_failed_status_of_the_head_commit_is_a_finding(server, state, status, kinds):
    state.statuses = {GOOD_COMMIT: {"old": "failure"}, NEW_COMMIT: {"ci/circleci": status}}
    findings = check_health(server).findings
    assert [finding.kind for finding in findings] == kinds
    assert all(finding.evidence[0].startswith(f"ci/circleci: {status}.") for finding in findings)


def test_a_finding_has_the_annotations_and_only_the_failed_steps_output(server, state):
    state.has_fine_grained_token = False
    output = ["compiling", "##[error]a.ts(1,2): error TS2304", "##[error]Process completed with exit code 2."]
    log = ["##[group]Run tsc || echo error", "tsc || echo error", "##[endgroup]", *output]
    state.add_run("main", NEW_COMMIT, "failure").job = Job("types", "Check types", log)
    (finding,) = check_health(server).findings
    assert finding.evidence[0] == "a.ts(1,2): error TS2304"
    assert [line.message for line in finding.log] == [line.removeprefix("##[error]") for line in output]
    assert (
        len(
            get_data(server, "list_github_annotations", check_run_id=finding.next_arguments["job_id"])[
                "annotations"
            ]
        )
        == 2
    )


def test_runs_of_other_branches_do_not_hide_a_failure(server, state):
    state.add_failed_run()
    for _ in range(100):
        state.add_run(FEATURE_BRANCH, FEATURE_COMMIT, "success")
    assert [finding.kind for finding in check_health(server).findings] == ["ci_failed"]


def test_events_are_the_branchs_commits_of_the_period(server):
    commits = [
        {"sha": "a" * 40, "message": "Add tax", "minutes_ago": 30},
        {"sha": "b" * 40, "message": "Draft", "minutes_ago": 20, "branch": "topic"},
    ]
    load_incident(server, {"github": {"commits": commits}})
    events = server.hook("github", "offlocal_list_events", "production", since=now() - timedelta(hours=1))
    assert [(event.summary, event.actor) for event in events] == [("aaaaaaa Add tax", "acme-developer")]
