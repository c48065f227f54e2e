import asyncio
import json
import socket
import sys

import pytest

from offlocal.cli.doctor import local
from offlocal.cli.doctor.check import Check
from offlocal.projects.mappings import map_resource
from offlocal.server.probe import probe_server

TOKEN = "ghp_" + "aB3dE6gH9" * 4


@pytest.fixture
def skip_server_check(monkeypatch):
    async def skip_check(_):
        return Check("skipped", "server", "")

    monkeypatch.setattr(local, "check_server", skip_check)


def get_problems(machine, code):
    checks = machine.run_json("doctor", code=code)["checks"]
    failures = [check for check in checks if check["status"] in ("warn", "error")]
    assert all(check["fix"] for check in failures), failures
    return {check["subject"]: check["detail"] for check in failures}


def test_a_healthy_installation_passes_with_a_real_handshake(machine, sandbox):
    sandbox.create_sample_project(machine.context)
    machine.run("install", "gemini")
    machine.run("install", "codex")
    hook_name = json.dumps(f"{machine.user / '.codex/hooks.json'}:pre_tool_use:0:0")
    (machine.user / ".codex/config.toml").write_text(
        f'[hooks.state.{hook_name}]\ntrusted_hash = "sha256:0"\n'
    )
    machine.run("install", "cursor", "--url", "http://127.0.0.1:8000/mcp")
    checks = machine.run_json("doctor")["checks"]
    assert [check for check in checks if check["status"] != "ok"] == []
    assert {"server", "vercel token", "acme-crm/production stripe", "Codex"} <= {
        check["subject"] for check in checks
    }


def test_each_problem_is_reported_with_its_fix(machine, sandbox, monkeypatch, skip_server_check):
    sandbox.create_sample_project(machine.context)
    staging = machine.get_environment("staging")
    map_resource(machine.context, staging, "vercel", {"projectId": "missing"})
    map_resource(machine.agent, staging, "stripe", {"mode": "test"}, component="extra")
    monkeypatch.setenv("GITHUB_TOKEN", TOKEN)
    machine.write(".offlocal/config.yaml", "policy: {rules: [{effect: allow, match: {capability: deploy}}]}")
    entry = {"command": str(machine.user / "gone"), "env": {"GITHUB_TOKEN": TOKEN}}
    machine.write(".mcp.json", json.dumps({"mcpServers": {"offlocal": entry}}))
    machine.write(".cursor/mcp.json", f'{{\n"x": "{TOKEN}"\n}}')
    problems = get_problems(machine, code=1)
    assert problems.keys() == {
        *(
            "config",
            "github token",
            "Claude Code",
            "Claude Code shell hook",
            "Cursor",
            "acme-crm/production github",
        ),
        *(f"acme-crm/staging {name}" for name in ("github", "vercel", "stripe/extra")),
    }
    assert "token on line 2" in problems["Cursor"]
    assert TOKEN not in str(problems)
    assert not machine.context.load_catalog().rules


def test_a_new_checkout_is_told_to_init_and_nothing_is_written(machine, skip_server_check):
    assert "no project yet" in get_problems(machine, code=0)["store"]
    assert not machine.home.exists()


def test_a_damaged_store_is_reported(machine, skip_server_check):
    machine.write(".offlocal/offlocal.db", "not a database" * 100)
    assert get_problems(machine, code=1).keys() == {"store"}


@pytest.mark.parametrize(
    ("code", "seconds", "expected_text"),
    [("exit('no luck')", 30, "no luck"), ("import sys; sys.stdin.read()", 0.2, "no answer")],
)
def test_the_probe_says_why_a_server_does_not_answer(code, seconds, expected_text):
    result = asyncio.run(probe_server([sys.executable, "-c", code], timeout_seconds=seconds))
    assert [(step.name, step.ok) for step in result.steps] == [("connect", False)]
    assert expected_text in result.steps[0].detail


def test_the_probe_reports_a_closed_port(machine):
    with socket.socket() as bound:
        bound.bind(("127.0.0.1", 0))
        assert not asyncio.run(
            probe_server(url=f"http://127.0.0.1:{bound.getsockname()[1]}/mcp", timeout_seconds=5)
        ).ok


def test_the_store_is_named_where_it_is_and_a_second_one_is_reported(machine, skip_server_check):
    machine.run("project", "create", "acme")
    details = {check["subject"]: check["detail"] for check in machine.run_json("doctor")["checks"]}
    assert str(machine.checkout / ".git" / "offlocal" / "offlocal.db") in details["store"]
    assert "second store" not in details
    leftover_path = machine.write(".offlocal/offlocal.db", "")
    assert f"{leftover_path} is ignored" in get_problems(machine, code=0)["second store"]


@pytest.mark.parametrize("name", ["VERCEL_TOKEN", "VERCEL_TOKEN__CLIENT_A"])
def test_an_unexpanded_placeholder_is_named(machine, monkeypatch, skip_server_check, name):
    monkeypatch.setenv(name, "${TOKEN}")
    assert "unexpanded placeholder ${TOKEN}" in get_problems(machine, code=1)[name]


def test_only_rules_that_never_take_effect_are_reported(machine, skip_server_check):
    machine.apply_config("projects: {acme: {environments: {staging: , production: }}}")

    def add_rule(*arguments):
        return machine.run_json("policy", "add", *arguments)["rule"]["id"]

    unmatched_id = add_rule("block", "--env", "staging", "--kind", "production")
    outranked_id = add_rule("allow", "--provider", "stripe", "--env", "production", "--priority", "1")
    add_rule("block", "--provider", "stripe")
    add_rule("allow", "--provider", "stripe", "--env", "staging", "--priority", "200")

    problems = get_problems(machine, code=0)
    assert problems.keys() == {unmatched_id, outranked_id}
    assert "matches no call" in problems[unmatched_id]
    assert "outranked" in problems[outranked_id]
    assert {
        rule["id"] for rule in machine.run_json("policy")["rules"] if "warning" in rule
    } == problems.keys()
    assert f"{unmatched_id}: This rule matches no call" in machine.run("policy").output
