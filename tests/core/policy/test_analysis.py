"""Predicted decisions, and warnings about rules."""

import pytest

from offlocal.policy.analysis import find_ineffective_rules, find_rule_warning, predict_decision
from offlocal.targets.resolver import Resolver
from tests.support.probe_provider import build_disk_provider


def test_an_outranked_rule_says_so(server):
    winner = server.rule("allow", capability="write", priority=200)
    assert winner.id in server.call("set_policy_rule", effect="block", match={})["warning"]
    assert "warning" not in server.call("set_policy_rule", effect="block", match={"capability": "deploy"})


def test_check_policy_predicts_the_guards_decision(server):
    def predict_effect(environment, capability="write", **extra_arguments):
        arguments = {
            "environment": environment,
            "provider": "box",
            "capability": capability,
            **extra_arguments,
        }
        return server.call("check_policy", **arguments)["decision"]["effect"]

    server.call("add_environment", name="qa")
    server.map("box", "dev", {"id": "box_prod"})
    assert predict_effect("staging") == predict_effect("qa") == predict_effect("dev", "read") == "allow"
    assert (
        predict_effect("dev")
        == predict_effect("staging", live=True)
        == predict_effect("qa", live=True)
        == "approval_required"
    )


@pytest.mark.parametrize(
    ("effect", "match", "expected"),
    [
        ("block", {"tool": "write_box", "capability": "deploy"}, "matches no call"),
        ("block", {"environment": "staging", "environmentKind": "production"}, "matches no call"),
        ("block", {"provider": "disk", "tool": "write_box"}, "matches no call"),
        ("block", {"provider": "disk", "capability": "deploy"}, "matches no call"),
        ("allow", {"environment": "production", "live": False}, "`live: false` does not cover it"),
        ("allow", {"environment": "production", "live": False, "tool": "ship_box"}, "`live: false` does not"),
        ("allow", {"tool": "empty_box"}, "delete is blocked by default"),
        ("approval_required", {"tool": "empty_box"}, "delete is blocked by default"),
        ("block", {"tool": "empty_box"}, None),
        ("allow", {"tool": "empty_box", "capability": "delete"}, None),
        ("allow", {"tool": "write_box"}, None),
        ("allow", {"environment": "production"}, None),
        ("block", {"live": True}, None),
        ("block", {"tool": "perform_action"}, None),
        ("block", {"provider": "disk"}, None),
    ],
)
def test_a_rule_that_never_matches_or_takes_effect_says_so(build_server, effect, match, expected):
    server = build_server(build_disk_provider())
    warning = find_rule_warning(server.person, server.rule(effect, **match))
    assert expected in (warning or "") if expected else warning is None


def test_a_decision_is_predicted_for_an_environment_without_a_mapping(server):
    server.call("add_environment", name="qa")
    server.rule("block", provider="box", capability="deploy")
    project_env = Resolver(server.agent).resolve_environment(None, "qa")
    plugin = server.app.registry.get_plugin("box")
    decisions = [
        predict_decision(server.agent, project_env, plugin, capability) for capability in ("write", "deploy")
    ]
    assert [decision.effect for decision in decisions] == ["allow", "block"]


def test_only_rules_that_never_take_effect_are_listed_as_ineffective(server):
    partly_outranked = server.rule("block", capability="deploy")
    effective = server.rule("allow", environment="staging", capability="deploy", priority=200)
    ineffective = server.rule("allow", tool="empty_box")
    ((rule, warning),) = find_ineffective_rules(server.person, [partly_outranked, effective, ineffective])
    assert rule == ineffective
    assert warning.endswith("Only a rule that names this capability lifts that default.")
