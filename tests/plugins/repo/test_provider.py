import subprocess
import sys
from typing import get_args

import pytest

from offlocal.testing import Conformance
from offlocal_repo import provider
from offlocal_repo.actions import CommandKey
from offlocal_repo.commands import COMMANDS
from tests.plugins.repo.support import APP_SOURCE, FIX_PATCH, Checkout, assert_failed


class TestConformance(Conformance):
    provider = provider


def test_it_is_in_use_once_a_setting_names_it(tmp_path):
    environs = [{}, {"REPO_ROOT": "."}, {"MCP_MODE": "read"}]
    assert [provider.spec.local(environ, tmp_path) for environ in environs] == [False, True, True]


@pytest.mark.parametrize(("mode", "count"), [("", 5), ("read", 5), ("write", 6), ("TEST", 7), ("all", 5)])
def test_the_mode_decides_the_tools(mode, count):
    reasons = [
        action.unavailable and action.unavailable({"MCP_MODE": mode}) for action in provider.spec.actions
    ]
    assert [not reason for reason in reasons] == [True] * count + [False] * (7 - count)


def test_the_mode_binds_calls_and_perform_action(start_server, repo):
    server = start_server(MCP_MODE="read")
    assert "MCP_MODE=write" in assert_failed(server.call("repo_apply_patch", patch=FIX_PATCH))
    reply = server.call("perform_action", action="repo_apply_patch", arguments={"patch": FIX_PATCH})
    assert "MCP_MODE=write" in assert_failed(reply)
    assert repo.read_file("src/app.py") == APP_SOURCE
    assert "MCP_MODE=test" in assert_failed(
        start_server(MCP_MODE="write").call("repo_run_test", command_key="go_test")
    )


@pytest.mark.parametrize(
    "setting", [{"MCP_MODE": "wrte"}, {"MAX_FILE_BYTES": "1MB"}, {"ALLOW_DIRTY_WORKTREE": "sure"}]
)
def test_a_bad_setting_is_named(start_server, setting):
    assert next(iter(setting)) in assert_failed(start_server(**setting).call("repo_git_status"))


def test_a_bad_root_is_explained(start_server, tmp_path):
    (tmp_path / "plain").mkdir()
    assert "not a directory" in assert_failed(start_server(REPO_ROOT="missing").call("repo_list_files"))
    assert "not in a git repository" in assert_failed(
        start_server(REPO_ROOT="../plain").call("repo_list_files")
    )


def test_a_subdirectory_can_be_the_root(start_server, repo):
    server = start_server(REPO_ROOT="src")
    repo.write_files({"README.md": "# Outside: return\n"})
    assert server.data("repo_list_files")["files"] == ["app.py"]
    server.data("repo_apply_patch", patch=FIX_PATCH.replace("src/", ""))
    assert server.data("repo_git_status")["changes"] == [" M app.py"]
    assert {item["path"] for item in server.data("repo_search_code", query="return")["matches"]} == {"app.py"}
    diff = server.data("repo_git_diff")["diff"]
    assert diff.startswith("diff --git a/app.py b/app.py\n")
    assert "Outside" not in diff


def test_a_person_can_map_a_root(server, tmp_path):
    other = Checkout(tmp_path / "other")
    other.write_files({"main.go": "package main\n"})
    server.map("repo", "dev", {"root": str(other.root)}, kind="development")
    assert server.data("repo_list_files", environment="dev")["files"] == ["main.go"]
    described = server.hook("repo", "offlocal_describe_resource", "dev")
    assert (described["mode"], described["changes"]) == ("test", 1)


def test_calls_are_audited(server):
    server.call("repo_read_file", path=".env")
    server.data("repo_apply_patch", patch=FIX_PATCH)
    entries = [(entry["tool"], entry["result"]) for entry in server.audit()]
    assert entries[:2] == [("repo_apply_patch", "success"), ("repo_read_file", "not_executed")]


def test_every_command_key_has_a_command():
    assert list(get_args(CommandKey)) == list(COMMANDS)


def test_importing_loads_no_large_dependency():
    code = "import sys, offlocal_repo; print({'psutil', 'filelock', 'httpx'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], encoding="utf-8").strip() == "set()"
