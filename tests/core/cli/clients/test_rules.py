"""The text of the deny rules. tests/clients checks that the real clients enforce them."""

import json
import re
import subprocess
import tomllib
from fnmatch import fnmatchcase
from pathlib import PureWindowsPath

import click
import pytest

from offlocal.cli.clients import CLIENTS
from offlocal.cli.clients.rules import formats, list_rule_files
from offlocal.cli.clients.rules.targets import DENIED_COMMANDS, RuleTargets
from offlocal.cli.main import offlocal

# These only read, only tighten, or call a tool with an agent's rights.
AGENT_COMMANDS = {
    *("actions", "approvals", "call", "compare", "context", "demo", "deny", "deploy", "diagnose"),
    *("audit export", "audit list", "audit show", "audit verify"),
    *("doctor", "env list", "install", "logs", "mappings list", "memory list", "plugin", "plugins"),
    *("policy check", "policy list", "project create", "project list", "project select", "run"),
    *("policy test", "schema", "secret list", "serve", "timeline", "verify"),
}


def list_commands(group, prefix=""):
    context = click.Context(group)
    for name in group.list_commands(context):
        command = group.get_command(context, name)
        if isinstance(command, click.Group) and prefix + name not in {*AGENT_COMMANDS, *DENIED_COMMANDS}:
            yield from list_commands(command, f"{prefix}{name} ")
        else:
            yield prefix + name


def read_claude_rules(directory):
    return json.loads((directory / ".claude/settings.json").read_bytes())["permissions"]["deny"]


def test_every_command_is_either_denied_or_safe_for_an_agent():
    assert set(list_commands(offlocal)) - AGENT_COMMANDS == set(DENIED_COMMANDS) - {"--home"}


@pytest.mark.parametrize("name", sorted(CLIENTS.keys() - {"claude-desktop"}))
def test_rules_are_added_by_default_and_only_uninstall_user_removes_them(machine, name):
    path = list_rule_files(CLIENTS[name], None, machine.context.app.settings)[0].path
    machine.run("install", name, "--no-rules", "--no-hook")
    assert not path.exists()
    machine.run("install", name)
    assert path.is_relative_to(machine.user)
    assert "--user" in machine.run("uninstall", name).output
    assert b"approve" in path.read_bytes()
    machine.run("uninstall", name, "--user")
    assert not path.exists() or b"offlocal" not in path.read_bytes()


def test_claude_code_keeps_existing_rules_and_gets_powershell_rules(machine):
    text = '{\n  "permissions": {\n    "deny": [\n      "Read(.env)"\n    ]\n  }\n}\n'
    path = machine.write(".claude/settings.json", text)
    machine.run("install", "claude-code")
    expected_rules = {
        *("Bash(*offlocal approve*)", "PowerShell(*offlocal approve*)"),
        *("Edit(//**/.offlocal/**)", "Read(//**/.git/offlocal/**)"),
    }
    assert expected_rules <= set(read_claude_rules(machine.user))
    assert expected_rules | {"Read(.env)"} <= set(read_claude_rules(machine.checkout))
    machine.run("uninstall", "claude-code")
    assert path.read_bytes() == text.encode()


def test_claude_config_dir_moves_the_rules(machine, monkeypatch):
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(machine.user / "work"))
    machine.run("install", "claude-code")
    assert b"offlocal approve" in (machine.user / "work/settings.json").read_bytes()


@pytest.mark.parametrize("permission", [{"bash": "ask", "edit": "deny"}, "ask"])
def test_opencodes_permissions_are_unchanged(machine, permission):
    path = machine.write("opencode.jsonc", json.dumps({"permission": permission}))
    machine.run("install", "opencode")
    config = json.loads(path.read_bytes())
    assert config["permission"] == permission
    assert "offlocal" in config["mcp"]


@pytest.mark.parametrize("program", ["/bin/offlocal", "/My Tools/offlocal", "C:/Scripts/offlocal.EXE"])
def test_rules_match_the_command_that_a_refusal_prints(machine, monkeypatch, program):
    monkeypatch.setattr("shutil.which", lambda *_, **__: program)
    machine.run("install", "claude-code")
    machine.run("install", "gemini")
    policy = tomllib.loads((machine.user / ".gemini/policies/offlocal.toml").read_text(encoding="utf-8"))
    for words, is_denied in [("policy remove rule_1", True), ("approvals", False), ("mappings", False)]:
        command = machine.context.app.settings.format_command(*words.split())
        rules = read_claude_rules(machine.user)
        assert any(fnmatchcase(f"Bash({command})", rule) for rule in rules) == is_denied
        arguments = f'{{\0"command":{json.dumps(command)}\0}}'
        assert bool(re.search(policy["rule"][0]["argsPattern"], arguments)) == is_denied


def test_the_rules_of_two_homes_accumulate(machine, tmp_path):
    for name in ("first", "second"):
        machine.run("install", "gemini", "--user", "--home", str(tmp_path / name))
    policy = tomllib.loads((machine.user / ".gemini/policies/offlocal.toml").read_text(encoding="utf-8"))
    for name, is_denied in [("first", True), ("second", True), ("second-checkout", False)]:
        arguments = f'{{\0"file_path":{json.dumps(str(tmp_path / name / "audit.log"))}\0}}'
        assert any(re.search(rule["argsPattern"], arguments) for rule in policy["rule"]) == is_denied


def test_the_store_is_protected_in_a_git_directory_with_another_name(machine, tmp_path):
    (machine.checkout / ".git").rmdir()
    subprocess.run(["git", "init", "--quiet", "--separate-git-dir", tmp_path / "crm.git"], check=True)
    machine.run("install", "claude-code")
    assert any(rule.endswith("/crm.git/offlocal/**)") for rule in read_claude_rules(machine.user))
    assert not any("crm.git" in rule for rule in read_claude_rules(machine.checkout))


def test_a_windows_home_is_written_as_claude_code_matches_it(machine, monkeypatch):
    targets = RuleTargets(directories=(PureWindowsPath("C:/Users/me/state[1]"),))
    monkeypatch.setattr(formats, "collect_rule_targets", lambda _: targets)
    machine.run("install", "claude-code")
    assert r"Read(//c/Users/me/state\[1\]/**)" in read_claude_rules(machine.user)
