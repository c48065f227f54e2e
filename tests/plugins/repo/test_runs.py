import asyncio
import io
import json
import shutil
import sys

import psutil
import pytest

from offlocal.plugin import Provider, Resource
from offlocal.redaction import MASK, Redactor
from offlocal.tools import call_tool
from offlocal_repo.output import OutputBuffer
from offlocal_repo.text import measure_json_bytes
from tests.plugins.repo.support import (
    APP_SOURCE,
    FIX_PATCH,
    TOKEN,
    assert_failed,
    build_creation_patch,
    posix_only,
)


def commit_script(repo, code, name="gradlew"):
    repo.write_files({name: f"#!{sys.executable}\n{code}\n"})
    (repo.root / name).chmod(0o755)
    repo.commit()


def run_test_command(server, key="gradle_test", **arguments):
    return server.call("repo_run_test", command_key=key, **arguments)


@pytest.fixture
def server_with_credential(start_server):
    cloud = Provider("cloud", title="Cloud", resource=Resource, credentials=["CLOUD_TOKEN"])

    @cloud.describe
    async def describe(call):
        return {}

    return start_server(cloud, CLOUD_TOKEN=TOKEN, OFFLOCAL_NOTE="ours", APP_COLOUR="blue")


def test_from_a_failing_test_to_a_passing_one(start_server, repo):
    repo.commit({"test_app.py": "from src.app import add\n\n\ndef test_add():\n    assert add(1, 2) == 3\n"})
    server = start_server(PYTEST_DISABLE_PLUGIN_AUTOLOAD="1")
    data = run_test_command(server, "python_pytest")["data"]
    assert (data["passed"], data["exit_code"]) == (False, 1)
    assert "FAILED test_app.py::test_add" in data["output"]
    server.data("repo_apply_patch", patch=FIX_PATCH)
    assert run_test_command(server, "python_pytest")["data"]["passed"]


@posix_only
def test_the_commands_are_fixed(start_server, repo):
    programs = ["gradlew", "bin/go", "bin/npm", "bin/mvn", ".venv/bin/python"]
    repo.write_files(
        {".venv/pyvenv.cfg": "", **dict.fromkeys(programs, '#!/bin/sh\necho "${0#$PWD/}" "$@"\n')}
    )
    for name in programs:
        (repo.root / name).chmod(0o755)
    (repo.root / "bin/git").symlink_to(shutil.which("git"))
    server = start_server(PATH=str(repo.root / "bin"))
    expected = {
        "python_pytest": ".venv/bin/python -m pytest -q\n",
        "go_test": "bin/go test ./...\n",
        "node_test": "bin/npm test --\n",
        "node_lint": "bin/npm run lint --\n",
        "maven_test": "bin/mvn test\n",
        "gradle_test": "gradlew test\n",
    }
    assert {key: run_test_command(server, key)["data"]["output"] for key in expected} == expected
    assert "command_key" in assert_failed(run_test_command(server, "go_test -v"))
    assert "args" in assert_failed(run_test_command(server, "go_test", args=["-v"]))
    (repo.root / "bin/go").unlink()
    assert "go was not found" in assert_failed(run_test_command(server, "go_test"))


@pytest.mark.skipif(not shutil.which("npm"), reason="needs npm")
def test_real_npm(start_server, repo, tmp_path):
    repo.commit({"package.json": json.dumps({"scripts": {"test": "echo checked && exit 3"}})})
    data = run_test_command(
        start_server(HOME=str(tmp_path), npm_config_update_notifier="false"), "node_test"
    )["data"]
    assert data["exit_code"] == 3
    assert "\nchecked" in data["output"]


@posix_only
def test_the_child_gets_no_credentials(server_with_credential, repo):
    commit_script(repo, "import os; print(*os.environ)")
    names = run_test_command(server_with_credential)["data"]["output"].split()
    assert "APP_COLOUR" in names
    assert not {"CLOUD_TOKEN", "OFFLOCAL_NOTE"} & set(names)


@posix_only
def test_patched_code_needs_approval_beside_a_credential(server_with_credential, repo):
    server = server_with_credential
    commit_script(repo, "")
    assert run_test_command(server)["status"] == "ok"
    server.data("repo_apply_patch", patch=FIX_PATCH)
    server.approve(run_test_command(server)["approval_id"])
    server.data("repo_apply_patch", patch=build_creation_patch("more.py", "x = 1"))
    assert run_test_command(server)["status"] == "approval_required"
    assert server.approved("repo_run_test", command_key="gradle_test")["status"] == "ok"
    repo.commit()
    assert run_test_command(server)["status"] == "ok"


@posix_only
def test_ignoring_a_patched_file_does_not_lift_the_approval_but_a_rule_does(server_with_credential, repo):
    server = server_with_credential
    commit_script(repo, "")
    server.data("repo_apply_patch", patch=build_creation_patch("extra/code.py", "x = 1"))
    server.data("repo_apply_patch", patch=build_creation_patch("extra/.gitignore", "*"))
    assert server.data("repo_git_status")["clean"]
    assert run_test_command(server)["status"] == "approval_required"
    server.rule("allow", tool="repo_run_test")
    assert run_test_command(server)["status"] == "ok"


@posix_only
def test_files_that_a_test_leaves_do_not_block_the_next_patch(server, repo):
    commit_script(repo, "open('report.txt', 'w').write('ok\\n')")
    run_test_command(server)
    server.data("repo_apply_patch", patch=FIX_PATCH)
    patch = "--- a/report.txt\n+++ b/report.txt\n@@\n-ok\n+no\n"
    assert "dirty" in assert_failed(server.call("repo_apply_patch", patch=patch))


@posix_only
@pytest.mark.parametrize("hangs", [True, False])
def test_no_process_outlives_the_run(start_server, repo, hangs):
    commit_script(
        repo,
        "import subprocess, time\n"
        f"for detached in (False, {hangs}):\n"
        "    print(subprocess.Popen(['sleep', '60'], start_new_session=detached).pid)\n"
        f"time.sleep({60 * hangs})",
    )
    data = run_test_command(start_server(TEST_TIMEOUT_MAX="2"), timeout_seconds=600)["data"]
    assert (data["passed"], data.get("timed_out", False)) == (not hangs, hangs)
    assert [is_alive(int(pid)) for pid in data["output"].split()] == [False, False]


def is_alive(pid):
    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


@pytest.mark.parametrize("filler_line_count", [300, 40_000])
def test_trimmed_output_keeps_failures_and_the_summary(filler_line_count):
    filler = "".join(f"ok  \tshop/package{number}\t0.01s\n" for number in range(filler_line_count))
    failure = f"\x1b[31m--- FAIL: TestTax\x1b[0m\n    tax_test.go:9: got 0 with {TOKEN}\n"
    output = OutputBuffer()
    output.read_pipe(io.BytesIO(f"{filler}{failure}{filler}{'x' * 200_000}\n2 packages failed".encode()))
    summary = output.summarize(Redactor(), 2000)
    assert f"--- FAIL: TestTax\n    tax_test.go:9: got 0 with {MASK}\n" in summary["output"]
    assert summary["output"].endswith("[a very long line]\n2 packages failed")
    assert measure_json_bytes(summary["output"]) <= 2000
    assert str(2 * filler_line_count + 4) in summary["truncated"]


@posix_only
def test_a_patch_waits_for_a_running_test_while_reads_go_on(server, repo):
    commit_script(repo, WAIT_FOR_READ_SCRIPT)
    repo.write_files({"build/keep": ""})

    async def run_concurrent_calls():
        running = asyncio.create_task(
            call_tool(server.agent, "repo_run_test", {"command_key": "gradle_test"})
        )
        await wait_until_exists(repo.root / "build/started", running)
        patching = asyncio.create_task(call_tool(server.agent, "repo_apply_patch", {"patch": FIX_PATCH}))
        await asyncio.wait([patching], timeout=0.5)
        read = await call_tool(server.agent, "repo_read_file", {"path": "src/app.py"})
        repo.write_files({"build/read": ""})
        return read, await running, await patching

    read, test_reply, patched = server.run(run_concurrent_calls())
    assert read["data"]["content"] == test_reply["data"]["output"] == APP_SOURCE
    assert patched["data"]["applied"]


WAIT_FOR_READ_SCRIPT = """
import os, time
open("build/started", "w").close()
while not os.path.exists("build/read"):
    time.sleep(0.02)
print(open("src/app.py").read(), end="")
"""


async def wait_until_exists(path, task):
    while not (path.exists() or task.done()):
        await asyncio.wait([task], timeout=0.02)
