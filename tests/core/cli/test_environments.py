import json

import pytest

CONFIG = "projects: {acme: {environments: {staging: {vercel: {project: web}}, production: }}}"


def test_a_branch_can_be_added_changed_and_removed(machine):
    machine.run("project", "create", "acme")
    assert "(staging, branch next)" in machine.run("env", "add", "qa", "--branch", "next").output
    assert (
        machine.run_json("env", "set", "qa", "--branch", "release/2")["environment"]["branch"] == "release/2"
    )
    assert "release/2" in machine.run("env").output
    machine.run("env", "set", "qa", "--kind", "production", "--branch", "a b", code=1)
    assert machine.get_environment("qa").environment.kind == "staging"
    assert "branch" not in machine.run_json("env", "set", "qa", "--no-branch")["environment"]


def test_only_a_less_strict_kind_requires_confirmation(machine):
    machine.apply_config(CONFIG)
    assert "config.yaml" in machine.run_json("env", "set", "staging", "--kind", "Prod")["warning"]
    assert "loosens its policy" in machine.run("env", "set", "staging", "--kind", "dev", code=1).output
    assert machine.predict_effect("staging", "vercel", "deploy") == "approval_required"
    machine.run("env", "set", "staging", "--kind", "dev", terminal=True, stdin="y\n")
    assert machine.predict_effect("staging", "vercel", "deploy") == "allow"


def test_rules_follow_a_rename(machine):
    machine.apply_config(CONFIG)
    machine.run("policy", "add", "Deny", "-p", "acme", "-e", "staging", "--capability", "Deploy")
    assert "still says staging" in machine.run("env", "rename", "staging", "preview").output
    assert machine.run_json("project", "rename", "acme", "Acme Shop")["project"]["slug"] == "acme-shop"
    assert machine.predict_effect("preview", "vercel", "deploy") == "block"


@pytest.mark.parametrize(("project_ref", "has_warning"), [("p" * 20, True), ("s" * 20, False)])
def test_mapping_a_production_resource_elsewhere_warns(machine, project_ref, has_warning):
    machine.apply_config(CONFIG)
    machine.run("map", "supabase", "production", f"projectRef={'p' * 20}")
    assert (
        "warning" in machine.run_json("map", "supabase", "staging", f"projectRef={project_ref}")
    ) is has_warning


def test_tool_arguments_accept_other_spellings_of_a_choice(machine):
    machine.apply_config(CONFIG)
    reply = machine.run_json("call", "add_environment", "--args", '{"name": "eu", "kind": " Staging"}')
    assert reply["environment"]["kind"] == "staging"
    arguments = {"effect": "Block", "match": {"environmentKind": "PROD", "capability": "env-change"}}
    rule = machine.run_json("call", "set_policy_rule", "--args", json.dumps(arguments))["rule"]
    assert rule["match"] == {"environmentKind": "production", "capability": "env_change"}
