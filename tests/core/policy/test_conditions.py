"""`when`: validation, evaluation, and its effect on decisions."""

from dataclasses import replace
from datetime import timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from offlocal.approvals.service import ApprovalService
from offlocal.errors import OfflocalError
from offlocal.models.enums import CAPABILITIES, EFFECTS, KINDS
from offlocal.policy.conditions import evaluate_condition, find_fact_warning, validate_condition
from offlocal.policy.rules import evaluate_rules
from offlocal.projects.rules import add_rule
from tests.core.policy.test_rules import build_request, build_rule, seeded_settings
from tests.support.calls import PRODUCTION, STAGING, assert_approval_required, get_status

requests = st.builds(build_request, st.sampled_from(KINDS), st.sampled_from(CAPABILITIES), st.booleans())
rules = st.builds(
    lambda effect, priority, match: build_rule(effect, priority, **match),
    st.sampled_from(EFFECTS),
    st.integers(0, 2),
    st.fixed_dictionaries({}, optional={"capability": st.sampled_from(CAPABILITIES), "live": st.booleans()}),
)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("facts.amount <=", "not valid CEL"),
        ("facts.currency == usd", "unknown name 'usd'"),
        ("fact.amount > 1", "Did you mean 'facts'"),
        ("true && " * 100 + "true", "up to 500 characters"),
        ("[1].all(a, [1].all(b, [1].all(c, true)))", "2 loops"),
    ],
)
def test_an_invalid_condition_is_refused_with_its_cause(text, message):
    with pytest.raises(OfflocalError, match=message):
        validate_condition(text)


def test_a_misspelled_fact_gets_a_warning():
    assert "'amount'" in find_fact_warning("has(facts.ammount)")
    assert find_fact_warning(validate_condition("type(facts.amount) == int && facts.size() > 0")) is None


@seeded_settings
@given(
    st.lists(st.sampled_from(["facts", ".", "amount", "1", "'a'", "(", ")", "&&", "<", "!", "has", "[", "]"]))
)
def test_any_text_is_refused_or_evaluates_without_an_exception(parts):
    try:
        expression = validate_condition(" ".join(parts))
    except OfflocalError:
        return
    assert evaluate_condition(expression, {"arguments": {}, "facts": {"amount": 1}}) in (True, False, None)


@seeded_settings
@given(st.lists(rules, max_size=4), rules, requests, st.integers(0, 10))
def test_a_decided_condition_keeps_or_drops_its_rule(others, rule, policy_request, amount):
    policy_request = replace(policy_request, variables={"facts": {"amount": amount}})
    decision = evaluate_rules([*others, replace(rule, condition="facts.amount > 5")], policy_request)
    assert decision.effect == evaluate_rules([*others, *[rule] * (amount > 5)], policy_request).effect


@seeded_settings
@given(st.lists(rules, max_size=4), rules, requests)
def test_an_undecided_condition_is_as_strict_as_either_outcome(others, rule, policy_request):
    decision = evaluate_rules([*others, replace(rule, condition="facts.amount > 5")], policy_request)
    assert decision.strictness >= evaluate_rules(others, policy_request).strictness
    assert decision.strictness >= evaluate_rules([*others, rule], policy_request).strictness


@seeded_settings
@given(
    st.lists(rules, max_size=4), rules, requests, st.sampled_from([None, "true", "false", "facts.amount > 5"])
)
def test_an_adopted_rule_never_loosens(others, rule, policy_request, condition):
    effect = "block" if rule.effect == "block" else "approval_required"
    adopted = replace(rule, effect=effect, origin="config", condition=condition)
    decision = evaluate_rules([adopted, *others], policy_request)
    assert decision.strictness >= evaluate_rules(others, policy_request).strictness


def write_with_facts(server, routing, **facts):
    return get_status(server, "write_box", **routing, options={"facts": facts})


def test_an_allow_needs_its_fact(server):
    add_rule(server.person, "allow", {"tool": "write_box"}, condition="facts.amount <= 50")
    assert write_with_facts(server, PRODUCTION, amount=50) == "ok"
    assert write_with_facts(server, PRODUCTION, amount=51) == "approval_required"
    assert write_with_facts(server, PRODUCTION) == "approval_required"


def test_has_waits_for_the_plan(server):
    add_rule(server.person, "block", {"tool": "write_box"}, condition="!has(facts.amount)")
    assert write_with_facts(server, STAGING, amount=1) == "ok"
    assert write_with_facts(server, STAGING) == "blocked"


def test_a_condition_sees_default_arguments_but_no_secret(server):
    add_rule(server.person, "block", {"tool": "write_box"}, condition="arguments.count == 1")
    add_rule(server.person, "block", {"tool": "set_box_variable"}, condition="has(arguments.value)")
    assert get_status(server, "write_box", **STAGING) == "blocked"
    assert get_status(server, "write_box", **STAGING, count="2") == "ok"
    assert get_status(server, "set_box_variable", **STAGING, key="A", value="private") == "ok"


def test_an_allowance_does_not_cover_a_call_that_another_rule_asks_about(server):
    add_rule(server.person, "approval_required", {"tool": "write_box"}, condition='arguments.text == "large"')
    approval_id = assert_approval_required(server, "write_box", **PRODUCTION, text="small")
    ApprovalService(server.person).approve(approval_id, duration=timedelta(hours=1))
    assert get_status(server, "write_box", **PRODUCTION, text="other") == "ok"
    assert_approval_required(server, "write_box", **PRODUCTION, text="large")


def test_a_prediction_names_a_conditional_rule_without_applying_it(server):
    add_rule(server.person, "block", {"capability": "write"}, condition="facts.amount > 5")
    decision = server.call("check_policy", **STAGING, provider="box", capability="write")["decision"]
    assert decision["effect"] == "allow"
    assert "(block) also applies when facts.amount > 5" in decision["reason"]
