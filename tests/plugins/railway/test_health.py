from datetime import timedelta

import pytest

from offlocal.plugin import Call, iso, now, to_datetime
from offlocal_railway.sandbox.state import build_event
from tests.plugins.railway.helpers import (
    build_error_body,
    build_log_row,
    check_health,
    get_messages,
    get_newest_deployment,
    stub_response,
)


def get_finding_kinds(server):
    return [finding.kind for finding in check_health(server).findings]


def test_a_healthy_service_has_no_findings(server):
    health = check_health(server)
    assert (health.findings, health.errors, health.unread) == ([], [], [])


@pytest.mark.parametrize(("name", "expected_text"), [("crash_loop", "TypeError"), ("build_failed", "TS2339")])
def test_each_fault_is_found_with_evidence_and_a_next_call_that_works(server, name, expected_text):
    fault = server.parts["railway"].faults[name]
    fault.plant()
    [finding] = check_health(server).findings
    assert finding.kind == fault.finding == name
    assert expected_text in get_messages(finding.log)
    assert expected_text in str(
        server.data(finding.next_action, environment="staging", **finding.next_arguments)
    )


def test_a_restarting_replica_is_a_crash_loop(server, state):
    get_newest_deployment(state)["instances"] = [{"status": "RUNNING"}, {"status": "RESTARTING"}]
    assert get_finding_kinds(server) == ["crash_loop"]


def test_a_failure_after_the_build_is_a_deploy_failure(server, state):
    state.push_commit("FAILED")
    get_newest_deployment(state).update(
        events=[],
        build=[build_log_row("Image pushed")],
        output=[build_log_row("REDIS_URL is not set", "error")],
    )
    health = check_health(server)
    assert [finding.kind for finding in health.findings] == ["deploy_failed"]
    assert "REDIS_URL is not set" in get_messages(health.findings[0].log)


@pytest.mark.parametrize("step", ["PRE_DEPLOY_COMMAND", "HEALTHCHECK"])
def test_a_failed_step_after_the_build_is_a_deploy_failure_without_runtime_output(server, state, step):
    state.push_commit("FAILED")
    event = build_event(step, iso(now()), "Timed out")
    get_newest_deployment(state).update(events=[event], build=[build_log_row("Image pushed")])
    [finding] = check_health(server).findings
    assert finding.kind == "deploy_failed"
    assert f"The step {step} failed: Timed out" in finding.evidence


def test_unreadable_events_do_not_hide_a_failed_build(server, state):
    state.push_commit("FAILED")
    for operation in ("Failure", "Events"):
        stub_response(server, operation, json=build_error_body("Unknown field"))
    assert get_finding_kinds(server) == ["build_failed"]


def test_a_requested_branch_that_is_not_running_is_a_limitation(server, monkeypatch):
    monkeypatch.setattr(Call, "branch", property(lambda _: "feature/export", lambda *_: None))
    assert "feature/export" in check_health(server).limitations[0]


def test_a_failed_fix_does_not_hide_the_crash(server, state):
    state.push_commit("CRASHED")
    state.push_commit("FAILED")
    assert get_finding_kinds(server) == ["crash_loop", "build_failed"]


def test_a_failure_that_a_later_deployment_fixed_is_no_finding(server, state):
    state.push_commit("FAILED")
    state.push_commit("SUCCESS")
    assert get_finding_kinds(server) == []


def test_waiting_and_absent_deployments_are_reported(server, state):
    state.push_commit("NEEDS_APPROVAL")
    assert get_finding_kinds(server) == ["deployment_needs_approval"]
    state.deployments.clear()
    assert get_finding_kinds(server) == ["not_deployed"]


def test_a_build_in_progress_does_not_hide_the_previous_failure(server, state):
    state.push_commit("FAILED")
    state.push_commit("BUILDING")
    assert get_finding_kinds(server) == ["build_failed"]


@pytest.mark.parametrize("status", ["SLEEPING", "SKIPPED", "BUILDING", "WAITING"])
def test_normal_statuses_are_no_finding(server, state, status):
    state.push_commit(status)
    assert get_finding_kinds(server) == []


def test_a_deployment_that_is_queued_for_hours_is_stuck(server, state):
    state.push_commit("QUEUED")
    for deployment in state.deployments:
        deployment["createdAt"] = iso(to_datetime(deployment["createdAt"]) - timedelta(hours=2))
    assert get_finding_kinds(server) == ["deployment_stuck"]


def test_an_unreadable_log_is_named_and_no_cause_is_guessed(server, state):
    state.push_commit("FAILED")
    get_newest_deployment(state)["events"] = []
    for operation in ("Failure", "Runtime"):
        stub_response(server, operation, json=build_error_body("Problem processing request"))
    health = check_health(server)
    assert [finding.kind for finding in health.findings] == ["deploy_failed"]
    assert len(health.unread) == 1


def test_a_crash_is_found_while_an_older_deployment_still_serves(server, state):
    older = get_newest_deployment(state)
    state.push_commit("CRASHED")
    older["status"] = "SUCCESS"
    [finding] = check_health(server).findings
    assert (finding.kind, finding.next_arguments) == (
        "crash_loop",
        {"deployment_id": get_newest_deployment(state)["id"]},
    )


def test_a_diagnosis_stays_small_when_the_last_log_line_is_huge(server, state):
    state.push_commit("CRASHED")
    get_newest_deployment(state)["output"] = [build_log_row("word " * 200_000, "error")]
    reply = server.call("diagnose_environment", environment="staging")
    assert reply["findings"][0]["kind"] == "crash_loop"
    assert len(str(reply)) < 6000


@pytest.mark.parametrize(("status", "log"), [("CRASHED", "output"), ("FAILED", "build")])
def test_a_key_that_spans_lines_is_omitted_from_the_evidence(server, state, status, log):
    state.push_commit(status)
    body = [letter + "iI8EvQ3BADaNBg7k" * 2 for letter in "ABCD"]
    lines = [
        "{0}BEGIN {1}{0}".format("-" * 5, "PRIVATE KEY"),
        *body,
        "{0}END {1}{0}".format("-" * 5, "PRIVATE KEY"),
    ]
    get_newest_deployment(state)[log] = [build_log_row(line, "error") for line in lines]
    reply = server.call("diagnose_environment", environment="staging")
    assert reply["findings"]
    assert not [line for line in body if line in str(reply)]


def test_a_failed_health_check_in_the_build_log_is_in_the_findings_log(server, state):
    state.push_commit("FAILED")
    get_newest_deployment(state).update(
        build=[build_log_row("Healthcheck failed!", "error")], output=[build_log_row("Listening")]
    )
    assert "Healthcheck failed!" in get_messages(check_health(server).findings[0].log)
