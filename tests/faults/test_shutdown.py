"""Signals to a real stdio server, with pipes on the event loop and with threads as on Windows."""

import json
import os
import signal

import pytest

from tests.faults.clients import run_stdio_server, send_message, send_tool_call
from tests.faults.providers import run_scenario
from tests.support.waiting import wait_until

STOP_SIGNALS = [signal.SIGINT, signal.SIGTERM] if os.name == "posix" else [signal.CTRL_BREAK_EVENT]

pytestmark = pytest.mark.parametrize("options", [(), ("--threads",)], ids=["pipes", "threads"])


@pytest.mark.parametrize("stop_signals", [STOP_SIGNALS[-1:], STOP_SIGNALS], ids=["one", "all"])
def test_a_signal_cancels_reads_and_lets_a_write_finish(tmp_path, options, stop_signals):
    with (
        run_scenario(tmp_path, "paused", "hangs") as (server, api, _),
        run_stdio_server(tmp_path, api.url, *options) as process,
    ):
        send_tool_call(process, 1, "write_box", environment="paused")
        send_tool_call(process, 2, "read_box", environment="hangs")
        wait_until(lambda: api.writes and len(api.authorizations) == 2)
        for stop_signal in stop_signals:
            process.send_signal(stop_signal)
        cancelled_read = json.loads(process.stdout.readline())
        assert (cancelled_read["id"], process.poll()) == (2, None)
        assert "shutting down" in cancelled_read["error"]["message"]
        api.resumed.set()
        write_response = json.loads(process.stdout.readline())
        assert json.loads(write_response["result"]["content"][0]["text"])["status"] == "ok"
        assert (process.wait(60), process.stderr.read(), len(api.writes)) == (0, "", 1)
        assert [entry["result"] for entry in server.audit() if entry["tool"] == "write_box"] == ["success"]


def test_a_signal_ends_a_server_whose_client_has_stopped_reading(tmp_path, options):
    with (
        run_scenario(tmp_path, "fine") as (_, api, _),
        run_stdio_server(tmp_path, api.url, *options) as process,
    ):
        # The responses are several times larger than the pipe's buffer.
        for request_id in range(1, 60):
            send_message(process, "tools/list", {}, id=request_id)
        send_tool_call(process, 60, "write_box", environment="fine")
        wait_until(lambda: api.writes)
        process.send_signal(STOP_SIGNALS[0])
        assert process.wait(60) == 0


def test_a_message_that_spans_many_reads_arrives_whole(tmp_path, options):
    text = "é日" * 30_000
    with (
        run_scenario(tmp_path, "fine") as (_, api, _),
        run_stdio_server(tmp_path, api.url, *options) as process,
    ):
        params = {"name": "write_box", "arguments": {"environment": "fine", "text": text}}
        message = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params}
        process.stdin.write(json.dumps(message, ensure_ascii=False) + "\r\n")
        process.stdin.flush()
        assert json.loads(process.stdout.readline())["id"] == 1
        assert api.writes == [("fine", text)]
