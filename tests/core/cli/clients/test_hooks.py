import json
import subprocess

import pytest

from offlocal.cli.clients import CLIENTS
from offlocal.cli.clients.hooks import find_hook_file, installation
from offlocal.cli.doctor.shell_hook import check_shell_hook
from offlocal.services.shell import find_hook_home
from offlocal.settings import Settings

HOOK_CLIENTS = sorted(CLIENTS.keys() - {"claude-desktop"})
OWN_HOOK = {"type": "command", "command": "./lint.sh"}


def run_check(name):
    (check,) = check_shell_hook(Settings.load(), CLIENTS[name])
    return check


def write_hook_file(name, text):
    path = find_hook_file(CLIENTS[name]).path
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    return path


@pytest.mark.parametrize("name", HOOK_CLIENTS)
def test_install_adds_a_hook_that_fires_and_uninstall_removes_it(machine, name):
    output = machine.run("install", name).output
    assert ("trust it" in output) == (name == "codex")
    assert run_check(name).status == ("warn" if name == "codex" else "ok")
    assert not machine.run_json("install", name)["changed"]
    machine.run("uninstall", name)
    assert "has no hook" in run_check(name).detail


def test_the_users_own_hooks_and_comments_are_kept(machine):
    hooks = {"PreToolUse": [{"matcher": "Bash", "hooks": [OWN_HOOK]}], "Stop": [{"hooks": [OWN_HOOK]}]}
    text = "// mine\n" + json.dumps({"hooks": hooks}, indent=2)
    path = write_hook_file("claude-code", text)
    machine.run("install", "claude-code")
    settings = json.loads(path.read_text().removeprefix("// mine"))
    assert settings["hooks"]["PreToolUse"][:1] == hooks["PreToolUse"]
    assert settings["permissions"]["deny"]
    machine.run("uninstall", "claude-code", "--user")
    assert path.read_text() == text


def test_the_hook_of_a_moved_installation_is_reported_and_replaced(machine):
    stale_hook = {"type": "command", "command": "/gone/offlocal hook codex"}
    path = write_hook_file(
        "codex", json.dumps({"hooks": {"PreToolUse": [{"hooks": [OWN_HOOK, stale_hook]}]}})
    )
    assert run_check("codex").status == "error"
    machine.run("install", "codex")
    own_group, new_group = json.loads(path.read_text())["hooks"]["PreToolUse"]
    assert own_group == {"hooks": [OWN_HOOK]}
    assert "gone" not in str(new_group)


def test_doctor_reports_a_setting_that_disables_hooks(machine):
    machine.run("install", "claude-code")
    machine.write(".claude/settings.local.json", '{"disableAllHooks": true}')
    assert "disableAllHooks" in run_check("claude-code").detail


def test_the_hook_stays_while_another_checkout_uses_it_and_finds_that_home(machine, monkeypatch):
    other_checkout, other_home = machine.user / "other", machine.user / "other-home"
    subprocess.run(["git", "init", "--quiet", other_checkout], check=True)
    machine.run("install", "gemini")
    monkeypatch.chdir(other_checkout)
    machine.run("install", "gemini", "--home", str(other_home))
    monkeypatch.chdir(machine.checkout)
    assert "stays" in machine.run("uninstall", "gemini").output
    assert find_hook_file(CLIENTS["gemini"]).find_command()
    assert find_hook_home("gemini", [other_checkout / "web"], {}) == other_home
    assert find_hook_home("gemini", [machine.checkout], {}) is None


@pytest.mark.parametrize("arguments", [["--no-hook"], ["--url", "http://127.0.0.1:8000/mcp"], []])
def test_no_hook_is_added_on_request_for_a_url_or_without_the_package(machine, monkeypatch, arguments):
    monkeypatch.setattr(installation, "is_hook_package_installed", lambda: bool(arguments))
    output = machine.run("install", "claude-code", *arguments).output
    assert find_hook_file(CLIENTS["claude-code"]).find_command() is None
    assert ("not checked" in output) == (arguments != ["--no-hook"])
