"""Promise 5: every attempt is on record, and a write happens at most once."""

import json
from datetime import timedelta

import httpx
import pytest

from offlocal.approvals.service import ApprovalService
from offlocal.errors import OfflocalError, StoreError
from offlocal.store.repositories.audit import AuditRepository
from offlocal.utils.truncation import truncate_text
from tests.support import box_provider
from tests.support.calls import PRODUCTION, STAGING, assert_approval_required, get_status

READ_ERROR = httpx.ReadError("lost")


def get_idempotency_keys(server):
    return {request.headers["idempotency-key"] for request in server.changes}


def test_every_attempt_is_one_entry_and_one_line(server):
    mirror = server.app.settings.home / "audit.log"
    before = len(mirror.read_bytes().splitlines())
    for tool, arguments, expected in [
        ("read_box", STAGING, ("allow", "success")),
        ("write_box", STAGING, ("allow", "success")),
        ("write_box", PRODUCTION, ("approval_required", "not_executed")),
        ("empty_box", STAGING, ("block", "not_executed")),
        ("write_box", {**STAGING, "nonsense": 1}, (None, "error")),
        ("no_such_tool", {}, (None, "error")),
        ("set_policy_rule", {"effect": "allow", "match": {}}, ("approval_required", "not_executed")),
        ("set_policy_rule", {"effect": "block", "match": {}}, ("allow", "success")),
    ]:
        server.call(tool, **arguments)
        entry = server.audit()[0]
        assert (entry["tool"], entry.get("policyDecision"), entry["result"]) == (tool, *expected)
    lines = [json.loads(line) for line in mirror.read_bytes().splitlines()[before:]]
    assert lines == server.audit()[:8][::-1]
    assert (lines[1]["providerResource"], lines[1]["agent"]) == ("box_stage", "test-agent")
    assert server.app.database.audit.verify_chain().problem is None


def test_the_intent_is_audited_before_the_request_leaves(server):
    entries = []
    server.intercept(lambda request: entries.append(server.audit()[0]) if request.method == "POST" else None)
    server.data("write_box", **STAGING)
    assert [(entry["actionSummary"], entry["result"]) for entry in entries] == [("Write x", "unknown")]


def fail_audit_appends(server, monkeypatch):
    def raise_disk_full(*_, **__):
        raise StoreError("The disk is full.")

    monkeypatch.setattr(AuditRepository, "append", raise_disk_full)


def test_what_cannot_be_recorded_does_not_run_and_keeps_its_approval(server, monkeypatch):
    server.approve(assert_approval_required(server, "write_box", **PRODUCTION))
    fail_audit_appends(server, monkeypatch)
    assert (get_status(server, "write_box", **PRODUCTION), server.changes) == ("error", [])
    assert "data" not in server.call("read_box", **STAGING)
    monkeypatch.undo()
    assert get_status(server, "write_box", **PRODUCTION) == "ok"


def test_a_change_whose_outcome_cannot_be_recorded_is_still_reported(server, monkeypatch):
    server.intercept(lambda request: fail_audit_appends(server, monkeypatch) if server.changes else None)
    response = server.call("write_box", **STAGING)
    assert (response["status"], response["warning"]) == (
        "ok",
        "The outcome was not recorded. The disk is full.",
    )


@pytest.fixture
def unrestricted_server(server):
    """With no stricter mapping to tell apart, no look-up comes before a write."""
    server.rule("allow", environment="production")
    return server


@pytest.mark.parametrize(
    "provider_response",
    [READ_ERROR, httpx.Response(500), httpx.Response(200, text="<html>"), httpx.Response(303)],
)
def test_an_unknown_write_is_repeated_only_with_approval(unrestricted_server, provider_response):
    unrestricted_server.api.responses = [provider_response]
    response = unrestricted_server.call("write_box", **STAGING)
    assert (response["status"], response["executed"], len(unrestricted_server.changes)) == (
        "unknown",
        None,
        1,
    )
    assert "Read the box." in response["suggested_next_step"]
    assert unrestricted_server.audit()[0]["result"] == "unknown"
    request = assert_approval_required(unrestricted_server, "write_box", **STAGING)
    assert "may do it twice" in ApprovalService(unrestricted_server.person).get(request).reason
    unrestricted_server.approve(request)
    assert [get_status(unrestricted_server, "write_box", **STAGING) for _ in range(2)] == ["ok", "ok"]


def test_a_repeat_is_known_however_it_is_spelled_and_whoever_sends_it(unrestricted_server):
    unrestricted_server.api.responses = [READ_ERROR]
    unrestricted_server.call("write_box", **STAGING)
    assert_approval_required(unrestricted_server, "write_box", environment="STAGING", text="x", count="1")
    assert_approval_required(unrestricted_server, "perform_action", **STAGING, action="write_box")
    unrestricted_server.agent = unrestricted_server.agent.replace_principal(requester="another-token")
    assert_approval_required(unrestricted_server, "write_box", **STAGING)
    assert get_status(unrestricted_server, "write_box", **STAGING, text="y") == "ok"


def test_no_earlier_approval_or_allowance_covers_a_repeat(server):
    ApprovalService(server.person).approve(
        assert_approval_required(server, "write_box", **PRODUCTION), duration=timedelta(hours=1)
    )
    server.api.responses = [READ_ERROR, httpx.Response(400)]
    assert get_status(server, "write_box", **PRODUCTION) == "unknown"
    repeat = assert_approval_required(server, "write_box", **PRODUCTION)
    assert "twice. Changes in production" in ApprovalService(server.person).get(repeat).reason
    with pytest.raises(OfflocalError, match="each time"):
        ApprovalService(server.person).approve(repeat, duration=timedelta(hours=1))
    server.approve(repeat)
    assert get_status(server, "write_box", **PRODUCTION) == "error"
    assert_approval_required(server, "write_box", **PRODUCTION)  # The first try is as unknown as ever.


@pytest.mark.parametrize("code", [400, 429])
def test_a_refused_write_is_not_retried_but_may_be_repeated(unrestricted_server, code):
    unrestricted_server.api.responses = [httpx.Response(code)]
    response = unrestricted_server.call("write_box", **STAGING)
    assert (response["status"], response["executed"], len(unrestricted_server.changes)) == ("error", False, 1)
    assert get_status(unrestricted_server, "write_box", **STAGING) == "ok"


def test_a_write_that_was_never_sent_is_retried(unrestricted_server):
    unrestricted_server.api.responses = [httpx.ConnectError("refused")] * 4
    assert get_status(unrestricted_server, "write_box", **STAGING) == "error"
    assert get_status(unrestricted_server, "write_box", **STAGING) == "ok"
    assert len(unrestricted_server.exchanges) == 1


def test_a_keyed_write_keeps_its_key_until_the_outcome_is_known(unrestricted_server):
    unrestricted_server.api.responses = [READ_ERROR] * 4
    assert [get_status(unrestricted_server, "pay_box", **STAGING) for _ in range(2)] == ["unknown", "ok"]
    assert (len(unrestricted_server.changes), len(get_idempotency_keys(unrestricted_server))) == (5, 1)
    unrestricted_server.data("pay_box", **STAGING)
    assert len(get_idempotency_keys(unrestricted_server)) == 2


def test_a_refusal_after_a_lost_response_resolves_nothing(unrestricted_server):
    unrestricted_server.api.responses = [READ_ERROR, httpx.Response(409)]
    assert get_status(unrestricted_server, "pay_box", **STAGING) == "unknown"


def test_a_key_that_the_provider_has_forgotten_protects_nothing(unrestricted_server, advance_clock):
    unrestricted_server.api.responses = [READ_ERROR] * 6
    unrestricted_server.call("pay_box", **STAGING)
    advance_clock(hours=22)
    assert get_status(unrestricted_server, "pay_box", **STAGING) == "unknown"
    advance_clock(hours=2)
    assert_approval_required(unrestricted_server, "pay_box", **STAGING)


def test_a_partial_change_is_reported_as_executed(unrestricted_server):
    unrestricted_server.api.responses = [httpx.Response(200), httpx.Response(400)]
    response = unrestricted_server.call("write_box", **STAGING, count=2)
    assert (response["status"], response["executed"]) == ("error", True)


def test_a_plugin_that_fails_on_the_response_leaves_the_write_unknown(unrestricted_server, monkeypatch):
    monkeypatch.setattr(box_provider.provider.spec, "explain", lambda response, _: response.data["missing"])
    assert get_status(unrestricted_server, "write_box", **STAGING) == "unknown"


def test_a_result_that_cannot_be_shown_is_still_a_success(unrestricted_server):
    unrestricted_server.api.responses = [httpx.Response(200, text="[" * 600 + "]" * 600)]
    response = unrestricted_server.call("write_box", **STAGING)
    assert (response["status"], response["executed"]) == ("ok", True)


@pytest.mark.parametrize(
    "other",
    [
        {"environment": "qa", "resource": {"id": "box_stage"}},
        {"environment": "staging", "resource": {"id": "box_other"}},
        {"environment": "staging", "resource": {"id": "box_stage"}, "account": "client-a"},
    ],
)
def test_the_same_write_to_another_target_is_no_repeat(unrestricted_server, other):
    unrestricted_server.api.responses = [READ_ERROR]
    unrestricted_server.call("write_box", **STAGING)
    unrestricted_server.map("box", **other)
    assert get_status(unrestricted_server, "write_box", environment=other["environment"]) == "ok"


def test_an_unknown_write_survives_other_writes(unrestricted_server):
    unrestricted_server.api.responses = [READ_ERROR]
    unrestricted_server.call("write_box", **STAGING)
    unrestricted_server.data("write_box", **STAGING, text="other")
    assert "allowed by default" not in unrestricted_server.call("write_box", **STAGING)["reason"]
    assert get_status(unrestricted_server, "write_box", **STAGING) == "approval_required"


def test_a_key_is_valid_for_23_hours(unrestricted_server, advance_clock):
    advance_clock(seconds=0)
    unrestricted_server.api.responses = [READ_ERROR] * 6
    unrestricted_server.call("pay_box", **STAGING)
    advance_clock(hours=23, milliseconds=-2)
    assert get_status(unrestricted_server, "pay_box", **STAGING) == "unknown"
    advance_clock(milliseconds=3)
    first = get_idempotency_keys(unrestricted_server)
    assert len(first) == 1
    assert unrestricted_server.approved("pay_box", **STAGING)["policy_decision"] == "approval_required"
    assert get_idempotency_keys(unrestricted_server) > first


def test_an_allowance_covers_a_repeat_that_has_a_key(server):
    ApprovalService(server.person).approve(
        assert_approval_required(server, "pay_box", **PRODUCTION), duration=timedelta(hours=1)
    )
    server.api.responses = [READ_ERROR] * 3
    assert [get_status(server, "pay_box", **PRODUCTION) for _ in range(2)] == ["unknown", "ok"]


def test_an_approval_to_repeat_one_write_does_not_cover_a_later_repeat(unrestricted_server):
    first, second = (
        unrestricted_server.agent,
        unrestricted_server.agent.replace_principal(requester="another-token"),
    )
    unrestricted_server.api.responses = [READ_ERROR, READ_ERROR]
    unrestricted_server.call("write_box", **STAGING)
    unrestricted_server.approve(assert_approval_required(unrestricted_server, "write_box", **STAGING))
    unrestricted_server.agent = second
    assert unrestricted_server.approved("write_box", **STAGING)["status"] == "unknown"
    unrestricted_server.agent = first
    assert_approval_required(unrestricted_server, "write_box", **STAGING)


TRUNCATED_TEXT = truncate_text("word " * 1000, 50)


@pytest.mark.parametrize(
    ("tool", "arguments"),
    [
        ("write_box", {"text": TRUNCATED_TEXT}),
        ("write_box", {"text": f"update notes set body = '{TRUNCATED_TEXT}!' where id = 1"}),
        ("write_box", {"tags": ["a", TRUNCATED_TEXT]}),
        ("write_box", {"tags": json.dumps([TRUNCATED_TEXT])}),
        ("set_box_variable", {"key": "A", "value": TRUNCATED_TEXT}),
    ],
    ids=["whole", "embedded", "nested", "json", "secret"],
)
@pytest.mark.parametrize("routing", [STAGING, PRODUCTION], ids=["staging", "production"])
def test_truncated_text_is_not_written_back(server, routing, tool, arguments):
    assert "truncation marker" in server.call(tool, **routing, **arguments)["error"]
    assert (server.changes, ApprovalService(server.person).list_open()) == ([], [])


def test_a_read_may_search_for_the_truncation_marker(server):
    assert get_status(server, "read_box", **STAGING, file_path=TRUNCATED_TEXT) == "ok"
