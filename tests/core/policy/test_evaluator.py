"""`live` rules, and plans that change no running system, through the guard."""

import pytest

from tests.support.calls import PRODUCTION, STAGING, get_status

NEUTRAL = {"affects_environment": False}


@pytest.mark.parametrize(
    ("effect", "live", "production_status", "staging_status"),
    [
        ("allow", False, "approval_required", "ok"),
        ("block", True, "blocked", "ok"),
        ("block", False, "blocked", "blocked"),
        ("allow", True, "approval_required", "ok"),
    ],
)
def test_a_production_deploy_is_live_only_where_that_is_stricter(
    server, effect, live, production_status, staging_status
):
    server.rule(effect, live=live, capability="deploy")
    for routing, status in ((PRODUCTION, production_status), (STAGING, staging_status)):
        assert get_status(server, "ship_box", **routing) == status
        decision = server.call("check_policy", **routing, provider="box", capability="deploy")["decision"]
        assert decision["effect"] == {"ok": "allow", "blocked": "block"}.get(status, status)


def test_a_live_block_stops_production_under_another_name_but_no_read(server):
    server.rule("block", live=True)
    server.map("box", "dev", {"id": "shop"})
    assert get_status(server, "ship_box", environment="dev") == "blocked"
    assert get_status(server, "read_box", **PRODUCTION) == "ok"


@pytest.mark.parametrize(
    ("rule", "options", "expected"),
    [
        (None, NEUTRAL, "ok"),
        (None, {**NEUTRAL, "live": True}, "approval_required"),
        (None, {**NEUTRAL, "needs_approval": "It is public."}, "approval_required"),
        (None, {**NEUTRAL, "needs": ["destructive_sql"]}, "blocked"),
        ("approval_required", NEUTRAL, "approval_required"),
        ("block", NEUTRAL, "blocked"),
    ],
)
def test_a_plan_that_affects_no_environment_skips_only_productions_default(server, rule, options, expected):
    if rule:
        server.rule(rule, environment="production", capability="write")
    assert get_status(server, "write_box", **PRODUCTION, options=options) == expected


def test_a_plan_that_affects_no_environment_still_needs_a_confirmed_mapping(server):
    server.map("box", "dev", {"id": "box_dev"}, by_agent=True)
    assert get_status(server, "write_box", environment="dev", options=NEUTRAL) == "approval_required"


@pytest.mark.parametrize(("effect", "status"), [("block", "blocked"), ("approval_required",) * 2])
def test_a_live_rule_applies_to_a_plan_that_affects_no_environment_and_to_its_dry_run(server, effect, status):
    server.rule(effect, live=True)
    assert get_status(server, "write_box", **PRODUCTION, options=NEUTRAL) == status
    dry_run = {"action": "write_box", "arguments": {"options": NEUTRAL}, "dry_run": True}
    assert server.call("perform_action", **PRODUCTION, **dry_run)["policy_decision"] == effect
