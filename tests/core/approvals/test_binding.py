"""An approval runs one call, once."""

from datetime import timedelta

import pytest

from offlocal.approvals.service import ApprovalService
from offlocal.errors import OfflocalError
from offlocal.projects import mappings
from tests.support.calls import PRODUCTION, STAGING, assert_approval_required, get_status

HOUR = timedelta(hours=1)


def test_an_approval_runs_the_call_once(server):
    first = assert_approval_required(server, "write_box", **PRODUCTION)
    assert assert_approval_required(server, "write_box", **PRODUCTION) == first
    server.approve(first)
    response = server.call("write_box", **PRODUCTION)
    assert (response["status"], response["policy_decision"], response["executed"]) == (
        "ok",
        "approval_required",
        True,
    )
    assert assert_approval_required(server, "write_box", **PRODUCTION) != first
    assert len(server.changes) == 1
    ran = server.audit()[1]
    assert (ran["result"], ran["approvalId"], ran["approvedVia"]) == ("success", first, "test")


def test_an_approval_is_for_nothing_else(server):
    server.map("box", "live", {"id": "box_prod"})
    server.approve(assert_approval_required(server, "set_box_variable", **PRODUCTION, key="A", value="one"))
    assert_approval_required(server, "set_box_variable", **PRODUCTION, key="B", value="one")
    assert_approval_required(server, "set_box_variable", **PRODUCTION, key="A", value="two")
    assert_approval_required(server, "set_box_variable", environment="live", key="A", value="one")
    server.approve(assert_approval_required(server, "write_box", **PRODUCTION))
    assert_approval_required(server, "pay_box", **PRODUCTION)
    server.agent = server.agent.replace_principal(requester="another-token")
    assert_approval_required(server, "write_box", **PRODUCTION)


@pytest.mark.parametrize("changed_state", [{"head": "c2"}, {"doubt": "The files may hold a key."}])
def test_an_approval_covers_only_what_was_found_then(server, changed_state):
    server.approve(assert_approval_required(server, "ship_box", **PRODUCTION))
    server.api.box |= changed_state
    assert_approval_required(server, "ship_box", **PRODUCTION)


def test_an_approval_does_not_follow_a_replaced_mapping(server):
    server.approve(assert_approval_required(server, "write_box", **PRODUCTION))
    server.map("box", "production", {"id": "box_other"})
    assert_approval_required(server, "write_box", **PRODUCTION)


def test_an_approval_expires_after_15_minutes(server, advance_clock):
    for text in "ab":
        server.approve(assert_approval_required(server, "write_box", **PRODUCTION, text=text))
    advance_clock(minutes=14)
    assert get_status(server, "write_box", **PRODUCTION, text="a") == "ok"
    advance_clock(minutes=1)
    assert_approval_required(server, "write_box", **PRODUCTION, text="b")


def test_a_pending_request_expires_after_a_day(server, advance_clock):
    request = assert_approval_required(server, "write_box", **PRODUCTION)
    advance_clock(hours=23)
    assert [stored.id for stored in ApprovalService(server.person).list_open()] == [request]
    advance_clock(hours=1)
    assert not ApprovalService(server.person).list_open()
    with pytest.raises(OfflocalError, match="expired"):
        server.approve(request)


def test_policy_is_checked_again(server):
    server.approve(assert_approval_required(server, "write_box", **PRODUCTION))
    server.rule("block", capability="write")
    response = server.call("write_box", **PRODUCTION)
    assert response["status"] == "blocked"
    assert "approval_id" not in response
    assert not server.changes


@pytest.mark.parametrize(
    ("concurrent_change", "expected"),
    [
        (lambda server: server.rule("block", capability="deploy"), "blocked"),
        (lambda server: server.rule("approval_required", capability="deploy"), "approval_required"),
        (lambda server: server.map("box", "staging", {"id": "box_other"}), "error"),
        (
            lambda server: mappings.remove_mapping(server.person, server.person.load_catalog().mappings[0]),
            "error",
        ),
        (lambda server: server.rule("block", capability="write"), "ok"),
    ],
)
def test_what_a_person_changes_during_the_lookups_counts(server, concurrent_change, expected):
    server.intercept(lambda request: None if request.method == "POST" else concurrent_change(server) and None)
    assert get_status(server, "ship_box", **STAGING) == expected
    assert len(server.changes) == (expected == "ok")


def test_a_denial_reaches_the_agent_with_its_reason(server):
    request = assert_approval_required(server, "write_box", **PRODUCTION)
    ApprovalService(server.person).deny(request, "not on a Friday")
    assert (server.audit()[0]["tool"], "approvedBy" in server.audit()[0]) == ("deny", False)
    response = server.call("write_box", **PRODUCTION)
    assert response["status"] == "blocked"
    assert response["reason"].endswith(": not on a Friday")
    with pytest.raises(OfflocalError, match="already denied"):
        server.approve(request)
    assert assert_approval_required(server, "write_box", **PRODUCTION) != request


def test_a_denial_is_returned_even_if_the_call_is_allowed_by_now(server):
    server.map("box", "dev", {"id": "box_dev"}, by_agent=True)
    ApprovalService(server.person).deny(
        assert_approval_required(server, "write_box", environment="dev", text="bad")
    )
    server.approve(assert_approval_required(server, "write_box", environment="dev", text="good"))
    assert get_status(server, "write_box", environment="dev", text="bad") == "blocked"
    assert not server.changes


def test_an_allowance_covers_one_action_and_mapping_until_it_expires(server, advance_clock):
    server.rule("approval_required", capability="destructive_sql")
    server.map("box", "live", {"id": "box_other"})
    allowance = ApprovalService(server.person).approve(
        assert_approval_required(server, "write_box", **PRODUCTION), duration=HOUR
    )
    assert [get_status(server, "write_box", **PRODUCTION, text=text) for text in "xxy"] == ["ok"] * 3
    assert server.audit()[0]["approvalId"] == allowance.id
    assert_approval_required(server, "pay_box", **PRODUCTION)
    assert_approval_required(server, "write_box", environment="live")
    wider_options = [
        {"live": True},
        {"needs": ["destructive_sql"]},
        {"touches": ["box_other"]},
        {"needs_approval": "!"},
    ]
    for options in wider_options:
        assert_approval_required(server, "write_box", **PRODUCTION, options=options)
    advance_clock(minutes=59)
    assert get_status(server, "write_box", **PRODUCTION) == "ok"
    advance_clock(minutes=1)
    assert_approval_required(server, "write_box", **PRODUCTION)


def test_an_allowance_can_be_revoked(server):
    request = assert_approval_required(server, "write_box", **PRODUCTION)
    ApprovalService(server.person).approve(request, duration=HOUR)
    ApprovalService(server.person).deny(request)
    assert_approval_required(server, "write_box", **PRODUCTION, text="y")


@pytest.mark.parametrize("duration", [timedelta(0), timedelta(days=1, seconds=1)])
def test_an_allowance_lasts_a_day_at_most(server, duration):
    request = assert_approval_required(server, "write_box", **PRODUCTION)
    with pytest.raises(OfflocalError, match="a day at most"):
        ApprovalService(server.person).approve(request, duration=duration)
    assert ApprovalService(server.person).approve(request, duration=timedelta(days=1)).is_allowance


def test_what_a_person_must_see_is_seen_each_time_whatever_the_rules(server):
    server.rule("allow", tool="write_box")
    request = assert_approval_required(
        server, "write_box", **STAGING, options={"needs_approval": "It is public."}
    )
    with pytest.raises(OfflocalError, match="each time"):
        ApprovalService(server.person).approve(request, duration=HOUR)


def test_only_a_rule_that_names_the_tool_waives_an_actions_mandatory_approval(server):
    options = {"needs_approval": "It runs patched code.", "waivable": True}
    server.rule("allow", capability="write")
    server.rule("allow", tool="write_box", environment="production")
    assert_approval_required(server, "write_box", **STAGING, options=options)
    server.rule("allow", tool="write_box", priority=200)
    assert get_status(server, "write_box", **STAGING, options=options) == "ok"


def test_only_another_person_decides(server):
    server.agent = server.agent.replace_principal(requester="ci")
    request = assert_approval_required(server, "write_box", **PRODUCTION)
    outsider = server.person.replace_principal(projects=frozenset({"other"}))
    for context in (server.agent, outsider):
        for decide in (ApprovalService(context).approve, ApprovalService(context).deny):
            with pytest.raises(OfflocalError):
                decide(request)
    assert not ApprovalService(outsider).list_open()
    with pytest.raises(OfflocalError, match="their own"):
        ApprovalService(server.person.replace_principal(requester="ci")).approve(request)
    assert (
        ApprovalService(server.person.replace_principal(requester="lead")).approve(request).decided_by
        == "lead"
    )


def test_a_dry_run_neither_asks_nor_uses_an_approval(server):
    def assert_dry_run_needs_approval():
        response = server.call("perform_action", **PRODUCTION, action="ship_box", dry_run=True)
        assert (response["status"], response["executed"], response["dry_run"]) == ("ok", False, True)
        assert (response["policy_decision"], response["data"]["preview"]["commit"]) == (
            "approval_required",
            "c1",
        )
        assert server.audit()[0]["result"] == "not_executed"

    assert_dry_run_needs_approval()
    assert not ApprovalService(server.person).list_open()
    server.approve(assert_approval_required(server, "ship_box", **PRODUCTION))
    assert_dry_run_needs_approval()
    assert not server.changes
    assert get_status(server, "ship_box", **PRODUCTION) == "ok"


@pytest.mark.parametrize("match", [{"environment": "staging"}, {"capability": "read"}])
def test_where_reads_need_approval_so_do_lookups(server, match):
    server.rule("approval_required", **match)
    read_request = assert_approval_required(server, "ship_box", **STAGING)
    assert not server.exchanges
    server.approve(read_request)
    change = assert_approval_required(server, "ship_box", **STAGING)
    assert server.preview(change)["commit"] == "c1"
    server.approve(change)
    assert get_status(server, "ship_box", **STAGING) == "ok"
    server.exchanges.clear()
    assert_approval_required(server, "ship_box", **STAGING)
    assert not server.exchanges


def test_a_read_approval_can_be_an_allowance_and_lifts_no_block(server):
    server.rule("approval_required", capability="read")
    ApprovalService(server.person).approve(
        assert_approval_required(server, "ship_box", **STAGING), duration=HOUR
    )
    server.rule("block", capability="read")
    assert (get_status(server, "ship_box", **STAGING), server.exchanges) == ("blocked", [])


def test_a_read_approval_hides_no_block_on_the_change(server):
    server.map("box", "staging", {"id": "shop"})
    server.rule("approval_required", environment="staging", capability="read")
    server.rule("block", environment="production", capability="deploy")
    assert server.approved("ship_box", **STAGING)["status"] == "blocked"


def test_a_read_that_waits_is_not_identified_until_it_is_approved(server):
    server.map("box", "staging", {"id": "shop"})
    server.rule("approval_required", environment="staging")
    server.rule("block", environment="production")
    request = assert_approval_required(server, "read_box", **STAGING)
    assert not server.exchanges
    server.approve(request)
    assert get_status(server, "read_box", **STAGING) == "blocked"


def test_the_order_of_arguments_makes_no_new_request(server):
    first = assert_approval_required(server, "write_box", **PRODUCTION, text="a", count=1)
    assert assert_approval_required(server, "write_box", **PRODUCTION, count=1, text="a") == first


def test_a_mandatory_approval_that_a_rule_could_waive_can_be_approved_for_a_while(server):
    request = assert_approval_required(
        server, "write_box", **STAGING, options={"needs_approval": "!", "waivable": True}
    )
    assert ApprovalService(server.person).approve(request, duration=HOUR).is_allowance


def test_whichever_request_would_confirm_a_mapping_says_so_and_it_is_confirmed_once(server):
    server.map("box", "dev", {"id": "box_dev"}, by_agent=True)
    server.rule("approval_required", tool="read_box")
    requests = [assert_approval_required(server, tool, environment="dev") for tool in ("read_box", "pay_box")]
    before = len(server.audit())
    for request in requests:
        assert ApprovalService(server.person).approve(request).reason.count("Approving confirms it") == 1
    assert len(server.audit()) == before + 3


def test_an_approved_read_runs_once(server):
    server.rule("approval_required", capability="read")
    server.approve(assert_approval_required(server, "read_box", **STAGING))
    assert get_status(server, "read_box", **STAGING) == "ok"
    assert_approval_required(server, "read_box", **STAGING)


def test_nobody_is_asked_while_the_credential_is_missing(build_server):
    server = build_server(BOX_TOKEN="")
    server.rule("approval_required", environment="staging")
    assert "BOX_TOKEN" in server.call("write_box", **PRODUCTION)["error"]
    assert "BOX_TOKEN" in server.call("read_box", **STAGING)["error"]
    assert not ApprovalService(server.person).list_open()


def test_an_agent_cannot_overfill_the_queue(server, monkeypatch):
    monkeypatch.setattr("offlocal.approvals.service.MAX_PENDING_REQUESTS", 2)
    responses = [get_status(server, "write_box", **PRODUCTION, text=text) for text in "abca"]
    assert responses == ["approval_required", "approval_required", "error", "approval_required"]
