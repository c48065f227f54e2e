"""Defaults and rules."""

from dataclasses import replace
from datetime import UTC, datetime
from itertools import product

import pytest
import time_machine
from hypothesis import given, settings
from hypothesis import strategies as st

from offlocal.models.enums import CAPABILITIES, DESTRUCTIVE_CAPABILITIES, EFFECTS, KINDS
from offlocal.models.records import Environment, Project, ProjectEnvironment, Rule
from offlocal.policy.decision import Decision, PolicyRequest, combine_decisions
from offlocal.policy.rules import evaluate_rules, matches_rule, restricts_reads
from tests.core.policy.released_rules import evaluate_released_rules

seeded_settings = settings(derandomize=True, deadline=None, database=None, max_examples=150)


def build_request(kind="staging", capability="write", live=False):
    environment = Environment(id="env_1", project_id="proj_1", name=kind.title(), kind=kind)
    project_env = ProjectEnvironment(Project(id="proj_1", slug="acme", name="Acme"), environment)
    return PolicyRequest(project_env, "box", capability, live, ["write_box", "perform_action"])


def build_rule(effect, priority=100, origin="person", expires_at=None, **match):
    name = f"rule_{effect}_{priority}"
    return Rule(id=name, effect=effect, match=match, priority=priority, origin=origin, expires_at=expires_at)


@pytest.mark.parametrize(
    ("policy_request", "effect", "source"),
    [
        (build_request("development", "delete"), "block", "destructive"),
        (build_request("production", "destructive_sql", True), "block", "destructive"),
        (build_request("production", "read", True), "allow", "read"),
        (build_request("development", "write", True), "approval_required", "live"),
        (build_request("production", "env_change"), "approval_required", "production"),
        (build_request("staging", "deploy"), "allow", "change"),
        (build_request("development", "write"), "allow", "change"),
    ],
)
def test_the_defaults_decide_without_rules(policy_request, effect, source):
    decision = evaluate_rules([], policy_request)
    assert (decision.effect, decision.source) == (effect, f"default:{source}")


DELETE, LIVE = build_request(capability="delete"), build_request(live=True)


@pytest.mark.parametrize(
    ("rules", "policy_request", "effect"),
    [
        ([build_rule("block"), build_rule("allow", 101)], build_request(), "allow"),
        (
            [build_rule("allow"), build_rule("block"), build_rule("approval_required")],
            build_request(),
            "block",
        ),
        ([build_rule("allow")], build_request("production"), "allow"),
        ([build_rule("allow")], DELETE, "block"),
        (
            [build_rule("allow", 200), build_rule("approval_required", capability="delete")],
            DELETE,
            "approval_required",
        ),
        ([build_rule("allow", capability="delete")], DELETE, "allow"),
        ([build_rule("block", 99), build_rule("allow", capability="delete")], DELETE, "allow"),
        ([build_rule("allow", capability="delete")], replace(DELETE, live=True), "approval_required"),
        ([build_rule("allow")], LIVE, "approval_required"),
        ([build_rule("allow", live=True)], LIVE, "allow"),
        ([build_rule("allow", 200), build_rule("allow", live=True)], LIVE, "allow"),
        (
            [build_rule("allow", 300), build_rule("block", 200), build_rule("allow", live=True)],
            LIVE,
            "approval_required",
        ),
        ([build_rule("approval_required"), build_rule("block", 99)], build_request(), "approval_required"),
        (
            [build_rule("approval_required", origin="config"), build_rule("block", 99)],
            build_request(),
            "block",
        ),
        ([build_rule("allow", origin="config"), build_rule("block", 99)], build_request(), "allow"),
        ([build_rule("approval_required", origin="config", capability="delete")], DELETE, "block"),
        ([build_rule("approval_required", origin="config")], build_request(), "approval_required"),
        ([build_rule("allow", capability="read")], build_request(capability="read", live=True), "allow"),
        ([build_rule("block", expires_at="2020-01-01T00:00:00.000Z")], build_request(), "allow"),
    ],
)
def test_matching_rules_decide_by_rank(rules, policy_request, effect):
    assert evaluate_rules(rules, policy_request).effect == effect


@pytest.mark.parametrize(
    ("key", "matching", "other"),
    [
        ("project", "acme", "other"),
        ("project", "proj_1", "proj_2"),
        ("environment", "STAGING", "qa"),
        ("environment", "env_1", "env_2"),
        ("environmentKind", "staging", "production"),
        ("provider", "box", "bo"),
        ("capability", "write", "deploy"),
        ("tool", "perform_action", "write"),
        ("live", False, True),
    ],
)
def test_each_key_matches_its_own_value(key, matching, other):
    assert [
        matches_rule(build_rule("block", **{key: value}), build_request()) for value in (matching, other)
    ] == [True, False]


def test_a_block_names_its_rule_and_its_remedy():
    decision = evaluate_rules([replace(build_rule("block"), description="freeze")], DELETE)
    assert decision.reason == "Rule rule_block_100 (freeze) blocks delete in acme/Staging."
    assert decision.unblock_command == ("policy", "remove", "rule_block_100")


def test_a_default_block_names_its_remedy():
    decision = evaluate_rules([], DELETE)
    assert " ".join(decision.unblock_command) == "unlock acme Staging --for 30m --reason REASON"
    assert " ".join(decision.permanent_command) == (
        "policy add approval_required --project acme --env Staging --provider box --capability delete"
    )


def test_a_rule_that_allows_a_live_read_is_named():
    assert (
        evaluate_rules([build_rule("allow")], build_request(capability="read", live=True)).source
        == "rule_allow_100"
    )


def test_a_rule_ends_at_its_expiry():
    with time_machine.travel(datetime(2030, 1, 1, tzinfo=UTC), tick=False):
        assert not matches_rule(build_rule("block", expires_at="2030-01-01T00:00:00.000Z"), build_request())


def test_only_a_rule_that_can_block_a_read_restricts_reading():
    assert not restricts_reads([build_rule("allow"), build_rule("block", capability="write")])


@pytest.mark.parametrize(("effect", "reason"), [("block", "A."), ("approval_required", "A. C.")])
def test_a_combined_decision_has_every_reason_for_approval(effect, reason):
    decisions = [Decision(effect, "A.", ""), Decision("allow", "B.", ""), Decision(effect, "C.", "")]
    assert combine_decisions(decisions).reason == reason


capabilities, kinds = st.sampled_from(CAPABILITIES), st.sampled_from(KINDS)
policy_requests = st.builds(build_request, kinds, capabilities, st.booleans())
single_rules = st.builds(
    lambda effect, priority, origin, match: build_rule(effect, priority, origin, **match),
    st.sampled_from(EFFECTS),
    st.integers(99, 101),
    st.sampled_from(["person", "config"]),
    st.fixed_dictionaries(
        {}, optional={"capability": capabilities, "environmentKind": kinds, "live": st.booleans()}
    ),
)
rule_sets = st.lists(single_rules, max_size=5)


@seeded_settings
@given(rule_sets, single_rules, policy_requests)
def test_no_block_that_an_agent_adds_loosens_anything(before, added, policy_request):
    block = replace(added, effect="block", origin="agent")
    assert (
        evaluate_rules([*before, block], policy_request).strictness
        >= evaluate_rules(before, policy_request).strictness
    )


@seeded_settings
@given(rule_sets, single_rules, policy_requests)
def test_the_configs_require_approval_only_tightens(before, added, policy_request):
    required = replace(added, effect="approval_required", origin="config")
    assert (
        evaluate_rules([*before, required], policy_request).strictness
        >= evaluate_rules(before, policy_request).strictness
    )


@seeded_settings
@given(rule_sets, policy_requests)
def test_order_is_irrelevant_and_defaults_yield_only_to_rules_that_name_them(all_rules, policy_request):
    effect = evaluate_rules(all_rules, policy_request).effect
    assert evaluate_rules(all_rules[::-1], policy_request).effect == effect
    if policy_request.capability in DESTRUCTIVE_CAPABILITIES and effect != "block":
        assert any(rule.match.get("capability") == policy_request.capability for rule in all_rules)
    if policy_request.live and policy_request.capability != "read" and effect == "allow":
        assert any(rule.effect == "allow" and rule.match.get("live") for rule in all_rules)
    if not restricts_reads(all_rules):
        assert evaluate_rules(all_rules, replace(policy_request, capability="read")).effect == "allow"


def test_a_reason_that_ends_another_is_not_said_twice():
    reasons = ["Shared. It is production.", "It is production."]
    assert (
        combine_decisions([Decision("approval_required", reason, "") for reason in reasons]).reason
        == reasons[0]
    )


@settings(seeded_settings, max_examples=300)
@given(rule_sets)
def test_no_rule_set_allows_more_than_in_the_last_release(rules):
    for kind, capability, live in product(KINDS, CAPABILITIES, (False, True)):
        released_effect = evaluate_released_rules(rules, kind, capability, live)
        effect = evaluate_rules(rules, build_request(kind, capability, live)).effect
        assert EFFECTS.index(effect) >= EFFECTS.index(released_effect)
        if kind != "production" or live or not any("live" in rule.match for rule in rules):
            assert effect == released_effect
