"""An upstream that hangs, dies or floods its output."""

import asyncio
import json
import sys

import psutil
import pytest

from offlocal.tools import call_tool
from tests.plugins.gateway.conftest import FakeServer
from tests.support.waiting import wait_until


def get_process_id(gateway):
    return json.loads(gateway.perform("fake_get-Item", "staging")["data"]["text"])["pid"]


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ("exit", "exited with status 1"),
        ("long_line", "a message over"),
        ("junk_lines", "flooded"),
        ("hang", "did not answer"),
        ("stderr", "did not answer"),
    ],
)
def test_write_without_an_answer_is_unknown_and_the_server_restarts(
    pinned_gateway, server, monkeypatch, fault, cause
):
    if cause == "did not answer":
        monkeypatch.setenv("OFFLOCAL_TIMEOUT_SECONDS", "2")
    pinned_gateway.call("get_project_context")
    process_id = get_process_id(pinned_gateway)
    reply = pinned_gateway.perform("fake_create_item", "staging", fault=fault)
    assert (reply["status"], reply["executed"]) == ("unknown", None)
    assert cause in reply["error"]
    assert pinned_gateway.perform("fake_create_item", "staging", fault=fault)["status"] == "approval_required"
    second_process_id = get_process_id(pinned_gateway)
    assert second_process_id != process_id
    assert [call["name"] for call in server.list_calls()].count("create_item") == 1
    pinned_gateway.stop_server()
    assert not any(map(psutil.pid_exists, (process_id, second_process_id)))


@pytest.mark.parametrize(
    ("fault", "status"), [("is_error", "error"), ("-32602", "error"), ("-32603", "unknown")]
)
def test_status_of_an_answered_failure(pinned_gateway, fault, status):
    assert pinned_gateway.perform("fake_create_item", "staging", fault=fault)["status"] == status


def test_write_that_never_left_is_an_error(pinned_gateway, server):
    (server.directory / "tools.json").unlink()
    reply = pinned_gateway.perform("fake_create_item", "staging")
    assert (reply["status"], reply["executed"]) == ("error", False)


def test_stderr_of_a_crash_is_masked(gateway, server, monkeypatch):
    monkeypatch.setenv("FAKE_KEY", "plain-words-only-credential")
    gateway.add("fake", server.command, "--env", "FAKE_KEY")
    gateway.map("fake", "staging")
    reply = gateway.perform("fake_get-Item", "staging", fault="exit")
    assert reply["status"] == "error"
    assert "fatal: bad key" in reply["error"]
    assert "plain-words" not in json.dumps(reply)


def test_large_result_is_truncated(pinned_gateway):
    reply = pinned_gateway.perform("fake_get-Item", "staging", fault="large")
    assert reply["truncated"]
    assert (
        len(json.dumps(reply, separators=(",", ":"))) <= pinned_gateway.context.app.settings.max_result_bytes
    )


def test_hanging_upstream_delays_no_other(pinned_gateway, tmp_path):
    pinned_gateway.add("other", FakeServer(tmp_path / "other").command)
    pinned_gateway.map("other", "staging")

    async def call_both():
        context, routing = pinned_gateway.context, {"environment": "staging"}
        hanging_call = asyncio.create_task(call_tool(context, "fake_get-Item", {**routing, "fault": "hang"}))
        reply = await call_tool(context, "other_get-Item", routing)
        assert hanging_call.cancel()
        await asyncio.wait([hanging_call])
        return reply

    assert pinned_gateway.runner.run(call_both())["status"] == "ok"


def test_shutdown_lets_a_write_in_flight_finish(pinned_gateway, server):
    async def close_during_write():
        context, arguments = pinned_gateway.context, {"environment": "staging", "fault": "delay"}
        write = asyncio.create_task(call_tool(context, "fake_pause_branch", arguments))
        await asyncio.to_thread(wait_until, server.list_calls)
        await context.app.close()
        return await write

    pinned_gateway.machine.run("mappings", "remove", "fake", "production")
    assert pinned_gateway.runner.run(close_during_write())["status"] == "ok"


def test_failed_start_reports_stderr(gateway):
    command = [sys.executable, "-c", "raise SystemExit('no ' + 'database')"]
    assert (
        "no database" in gateway.machine.run("upstream", "add", "db", "--yes", "--", *command, code=1).output
    )
