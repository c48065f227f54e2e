"""No path of one machine reaches a file that the team shares."""

import json
import os
import shutil
import subprocess
import sysconfig
from pathlib import Path
from unittest import mock

import pytest

from offlocal.cli.clients import CLIENTS
from offlocal.cli.clients.config_file import ConfigFile
from offlocal.cli.clients.entries import get_entry_command
from offlocal.cli.doctor import clients as doctor_clients
from offlocal.cli.doctor.clients import check_client_configs
from offlocal.settings import find_executable

PROJECT_CLIENTS = [name for name, client in CLIENTS.items() if client.project_file]


def run_git(*arguments):
    return subprocess.check_output(["git", *arguments], text=True)


@pytest.fixture(autouse=True)
def repository(machine, monkeypatch):
    """A real repository, and a PATH with git but without offlocal."""
    monkeypatch.setenv("PATH", str(Path(shutil.which("git")).parent))
    run_git("init", "--quiet")


@pytest.fixture
def server_on_path(tmp_path, monkeypatch):
    (directory := tmp_path / "bin").mkdir()
    shutil.copy(find_executable("offlocal-mcp")[0], directory)
    monkeypatch.setenv("PATH", str(directory), prepend=os.pathsep)


def list_problems(machine):
    """Without those of the shell hook, which has its own tests."""
    with mock.patch.object(doctor_clients, "check_shell_hook", return_value=()):
        checks = list(check_client_configs(machine.context.app))
    return [(check.status, check.detail) for check in checks if check.status != "ok"]


@pytest.mark.parametrize("name", PROJECT_CLIENTS)
def test_the_checkouts_files_have_no_absolute_path(machine, server_on_path, name):
    machine.run("install", name)
    client = CLIENTS[name]
    entry = ConfigFile(machine.checkout / client.project_file).get(client.section, "offlocal")
    home_arguments = ["--home", "${workspaceFolder}/.offlocal"] if name in ("cursor", "vscode") else []
    assert get_entry_command(entry) == ["offlocal-mcp", *home_arguments]
    new_files = run_git("ls-files", "--others", "--exclude-standard").split()
    assert client.project_file in new_files
    for file in new_files:
        assert machine.checkout.name not in Path(file).read_text(encoding="utf-8")
    assert list_problems(machine) == []


@pytest.mark.parametrize("name", PROJECT_CLIENTS)
def test_a_file_with_absolute_paths_is_excluded_from_git(machine, monkeypatch, name):
    monkeypatch.setenv("PATH", sysconfig.get_path("scripts"), prepend=os.pathsep)
    exclude_path = machine.write(".git/info/exclude", "*.log\n")
    machine.run("install", name)
    assert CLIENTS[name].project_file not in run_git("ls-files", "--others", "--exclude-standard")
    assert list_problems(machine) == []
    machine.run("uninstall", name)
    assert exclude_path.read_bytes() == b"*.log\n"


def test_claude_code_gets_a_private_entry_when_its_file_is_tracked(machine):
    shared_path = machine.write(".mcp.json", "{}")
    run_git("add", ".mcp.json")
    machine.run("install", "claude-code")
    assert shared_path.read_bytes() == b"{}"
    keys = ("projects", machine.checkout.as_posix(), "mcpServers", "offlocal")
    assert ConfigFile(machine.user / ".claude.json").get(*keys, "args")[-1] == str(machine.home)
    machine.run("uninstall", "claude-code")
    assert ConfigFile(machine.user / ".claude.json").get(*keys) is None


def test_other_clients_refuse_absolute_paths_in_a_tracked_file(machine):
    shared_path = machine.write("opencode.json", "{}")
    run_git("add", "opencode.json")
    assert "not on PATH" in machine.run("install", "opencode", code=1).output
    assert shared_path.read_bytes() == b"{}"


@pytest.mark.parametrize(
    "settings",
    [
        {"args": ["--home", "/home/teammate/crm/.offlocal"]},
        {"args": ["--home=C:\\Users\\teammate\\crm\\.offlocal"]},
    ],
)
def test_doctor_reports_a_teammates_home_and_install_corrects_it(machine, server_on_path, settings):
    entry = {"command": find_executable("offlocal-mcp")[0], **settings}
    machine.write(".mcp.json", json.dumps({"mcpServers": {"offlocal": entry}}))
    run_git("add", ".mcp.json")
    (status, detail), (_, rules_detail) = list_problems(machine)
    assert status == "error" and "teammate" in detail
    assert "Deny rules are missing" in rules_detail
    machine.run("install", "claude-code")
    assert list_problems(machine) == []


def test_doctor_warns_the_author_of_a_tracked_absolute_path(machine):
    machine.run("install", "gemini")
    run_git("add", "--force", ".gemini/settings.json")
    ((status, detail),) = list_problems(machine)
    assert status == "warn" and "other clones" in detail
