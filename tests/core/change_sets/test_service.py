"""Planning, approval and execution, on the box provider."""

import asyncio
import json
from dataclasses import replace

import httpx
import pytest

from offlocal.approvals.previews import render_request
from offlocal.approvals.service import ApprovalService
from offlocal.change_sets import service
from offlocal.plugin import Plan
from tests.core.change_sets.helpers import (
    TOOL,
    build_change_set,
    build_step,
    list_sent_texts,
    list_step_states,
)
from tests.support import box_provider
from tests.support.calls import assert_approval_required, read_stored_bytes

A, B, C = (build_step("write_box", text=text) for text in "abc")


def after_first_change(server, callback):
    def intercept(request):
        if request.method == "POST" and len(server.changes) == 1:
            callback()

    server.intercept(intercept)


def test_one_approval_runs_every_step_once_in_order(server):
    change_set = build_change_set(A, B, A)
    server.approve(assert_approval_required(server, TOOL, **change_set))
    reply = server.call(TOOL, **change_set)
    assert (reply["status"], reply["change_set"]["state"]) == ("ok", "succeeded")
    assert list_sent_texts(server) == ["a", "b", "a"]
    assert server.call("get_change_set", id=reply["change_set"]["id"])["change_set"] == reply["change_set"]
    assert_approval_required(server, TOOL, **change_set)


@pytest.mark.parametrize(
    "edit",
    [{"steps": [B, A]}, {"steps": [A]}, {"steps": [A, B, B]}, {"steps": [A, C]}, {"on_failure": "rollback"}],
)
def test_an_approval_covers_no_edited_change_set(server, edit):
    server.approve(assert_approval_required(server, TOOL, **build_change_set(A, B)))
    assert_approval_required(server, TOOL, **build_change_set(A, B) | edit)
    assert_approval_required(server, "write_box", environment="production", text="a")


def test_the_request_shows_each_step_and_what_cannot_be_undone(server):
    step = build_step("write_box", text="b\nstep 3: fake", options={"irreversible": "The box is emptied."})
    approval_id = assert_approval_required(server, TOOL, **build_change_set(A, step))
    lines = render_request(ApprovalService(server.person).get(approval_id)).splitlines()
    assert [line.strip() for line in lines if line.startswith("step")] == ["step 1:", "step 2:"]
    assert {"cannot be undone: Step 2: The box is emptied.", "  | Nothing is rolled back."} <= set(lines)


@pytest.mark.parametrize(
    ("step", "status", "expected_text"),
    [
        (build_step("empty_box"), "blocked", "Step 2 (empty_box)"),
        (build_step("write_box", count="many"), "error", "count"),
        (build_step("write_box", environment="production"), "error", "another environment"),
        (build_step("set_policy_rule", effect="allow"), "error", "cannot be a step"),
        (build_step(TOOL), "error", "cannot be a step"),
        (build_step("write_box", text="${steps.2.id}"), "error", "not an earlier step"),
        (build_step("write_box", text="id ${steps.1.id}"), "error", "whole value"),
        (build_step("write_box", tags=["${steps.1.id}"]), "error", "whole value"),
        (build_step("write_box", component="${steps.1.id}"), "error", "chooses the target"),
    ],
)
def test_one_blocked_or_invalid_step_stops_the_whole(server, step, status, expected_text):
    reply = server.call(TOOL, **build_change_set(A, step, environment="staging"))
    assert (reply["status"], server.changes) == (status, [])
    assert expected_text in json.dumps(reply)


def test_more_than_50_steps_are_refused_before_any_request(server):
    reply = server.call(TOOL, **build_change_set(*[A] * 51, environment="staging"))
    assert ("1 to 50 steps, got 51" in reply["error"], server.exchanges) == (True, [])
    reply = server.call(TOOL, **build_change_set(*[A] * 50, environment="staging"))
    assert list_step_states(reply) == ["succeeded"] * len(server.changes) == ["succeeded"] * 50


def test_steps_are_planned_concurrently_and_audited_as_one_entry(build_probe_server):
    barrier = asyncio.Barrier(3)

    async def handler(call):
        await asyncio.wait_for(barrier.wait(), 20)
        return Plan("Probe", lambda: call.http.post("/boxes/x/changes"))

    server = build_probe_server(handler)
    entry_count = len(server.audit())
    reply = server.call(TOOL, **build_change_set(*[build_step("act")] * 3, dry_run=True))
    assert (reply["dry_run"], reply["policy_decision"], server.changes) == (True, "approval_required", [])
    assert len(server.audit()) == entry_count + 1


def test_a_reference_passes_an_earlier_result_and_is_shown_as_such(server):
    server.intercept(
        lambda request: httpx.Response(200, json={"id": "p_1"}) if request.method == "POST" else None
    )
    change_set = build_change_set(A, build_step("write_box", text="${steps.1.id}"))
    approval_id = assert_approval_required(server, TOOL, **change_set)
    assert server.preview(approval_id)["step 2"]["text"] == "${steps.1.id}"
    server.approve(approval_id)
    assert server.call(TOOL, **change_set)["status"] == "ok"
    assert list_sent_texts(server) == ["a", "p_1"]


@pytest.mark.parametrize("result", [{}, {"id": {"nested": 1}}, {"id": box_provider.TOKEN}])
def test_a_missing_nested_or_masked_value_is_never_passed_on(server, result):
    server.intercept(lambda request: httpx.Response(200, json=result) if request.method == "POST" else None)
    reply = server.approved(TOOL, **build_change_set(A, build_step("write_box", text="${steps.1.id}"), C))
    assert (list_step_states(reply), list_sent_texts(server)) == (["succeeded", "failed", "skipped"], ["a"])


def test_a_step_that_cannot_be_planned_yet_is_summarized_by_its_arguments(server):
    step = build_step("write_box", text="b", count="${steps.1.count}")
    approval_id = assert_approval_required(server, TOOL, **build_change_set(A, step))
    assert server.preview(approval_id)["step 2"]["action"] == "write_box: text=b, count=${steps.1.count}"


def test_a_plan_that_changed_meanwhile_stops_and_asks_again(server):
    change_set = build_change_set(A, build_step("ship_box"))
    after_first_change(server, lambda: server.api.box.update(head="c2"))
    reply = server.approved(TOOL, **change_set)
    assert (reply["status"], reply["executed"]) == ("approval_required", True)
    assert list_step_states(reply) == ["succeeded", "pending"]
    preview = server.preview(reply["approval_id"])
    assert ("step 1" in preview, preview["step 2"]["commit"]) == (False, "c2")
    server.approve(reply["approval_id"])
    assert (server.call(TOOL, **change_set)["status"], len(server.changes)) == ("ok", 2)


def test_a_block_that_is_added_meanwhile_holds(server):
    after_first_change(server, lambda: server.rule("block", tool="pay_box"))
    reply = server.approved(TOOL, **build_change_set(A, build_step("pay_box"), C))
    assert (list_step_states(reply), list_sent_texts(server)) == (["succeeded", "failed", "skipped"], ["a"])
    assert reply["change_set"]["steps"][1]["result"]["status"] == "blocked"


def test_an_approval_rule_that_is_added_meanwhile_pauses_an_allowed_change_set(server):
    after_first_change(server, lambda: server.rule("approval_required", tool="pay_box"))
    reply = server.call(TOOL, **build_change_set(A, build_step("pay_box"), environment="staging"))
    assert (reply["status"], list_sent_texts(server)) == ("approval_required", ["a"])
    # This rule also covers the reads from which the step is planned, and they are approved first.
    server.approve(reply["approval_id"])
    reply = server.approved(TOOL, **build_change_set(A, build_step("pay_box"), environment="staging"))
    assert (reply["status"], list_sent_texts(server)) == ("ok", ["a", "x"])


def test_a_denial_ends_it(server):
    reply = server.call(TOOL, **build_change_set(A))
    ApprovalService(server.person).deny(reply["approval_id"])
    assert server.call("get_change_set", id=reply["change_set"]["id"])["status"] == "blocked"
    reply = server.call(TOOL, **build_change_set(A))
    assert (reply["status"], list_step_states(reply), server.changes) == ("blocked", ["skipped"], [])


@pytest.mark.parametrize(
    ("outcome", "status", "state"),
    [(httpx.Response(400), "error", "failed"), (httpx.ReadError("lost"), "unknown", "unknown")],
)
def test_the_first_failure_stops_the_rest_and_leaves_a_note(server, outcome, status, state):
    def fail_second_change(request):
        if request.method == "POST" and len(server.changes) == 2:
            server.api.responses.append(outcome)

    server.intercept(fail_second_change)
    reply = server.approved(TOOL, **build_change_set(A, B, C))
    assert (reply["status"], list_step_states(reply)) == (status, ["succeeded", state, "skipped"])
    assert list_sent_texts(server) == ["a", "b"]
    (note,) = server.call("read_project_memory", environment="production")["memory"]
    assert "Step 2 (write_box)" in note["note"]
    assert "Diagnosis: " in note["note"]


def test_it_goes_on_past_the_clients_timeout(server, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(service, "CLIENT_WAIT_SECONDS", 0)
        reply = server.approved(TOOL, **build_change_set(A, B))
        assert (reply["change_set"]["state"], list_step_states(reply)) == ("running", ["pending"] * 2)
    reply = server.call("get_change_set", id=reply["change_set"]["id"], wait=True)
    assert (reply["change_set"]["state"], list_sent_texts(server)) == ("succeeded", ["a", "b"])


def test_progress_names_every_step_with_increasing_values(server):
    notifications = []

    async def report_progress(progress, _, message):
        notifications.append((progress, message))

    server.agent = replace(server.agent, report_progress=report_progress)
    server.approved(TOOL, **build_change_set(A, B))
    assert notifications == sorted(notifications)
    assert [message for _, message in notifications if "succeeded" in message] == [
        "Step 1 of 2 succeeded: Write a",
        "Step 2 of 2 succeeded: Write b",
    ]


@pytest.mark.parametrize("name", ["value", "valeu"])
def test_a_secret_argument_is_never_stored_or_returned(server, name):
    secret = "-".join(["step", "canary", "7Hq2", "value"])
    reply = server.approved(
        TOOL, **build_change_set(build_step("set_box_variable", key="API_KEY", **{name: secret}))
    )
    assert list_sent_texts(server) == [secret] * (name == "value")
    assert secret.encode() not in json.dumps(reply).encode() + read_stored_bytes(server)
