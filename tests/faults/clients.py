"""A client that disconnects from, or sends signals to, a real server process on stdio."""

import json
import subprocess
import sys
from contextlib import contextmanager, suppress
from pathlib import Path

from offlocal.server import stdio
from tests import REPOSITORY_ROOT
from tests.faults.providers import create_server, run_scenario
from tests.support.waiting import wait_until

INITIALIZE_PARAMS = {
    "protocolVersion": "2025-06-18",
    "capabilities": {},
    "clientInfo": {"name": "raw-client", "version": "1"},
}


def send_message(process, method, params, **fields):
    process.stdin.write(json.dumps({"jsonrpc": "2.0", "method": method, "params": params, **fields}) + "\n")
    process.stdin.flush()


def send_tool_call(process, request_id, tool, **arguments):
    send_message(process, "tools/call", {"name": tool, "arguments": arguments}, id=request_id)


@contextmanager
def run_stdio_server(directory, api_url, *options):
    command = [sys.executable, "-m", __name__, directory, api_url, *options]
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    # On Windows, only a process group of its own can be sent Ctrl+Break.
    flags = getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0)
    with subprocess.Popen(
        command, cwd=REPOSITORY_ROOT, encoding="utf-8", creationflags=flags, **pipes
    ) as process:
        try:
            send_message(process, "initialize", INITIALIZE_PARAMS, id=0)
            assert process.stdout.readline(), process.stderr.read()
            send_message(process, "notifications/initialized", {})
            yield process
        finally:
            process.kill()


def assert_writes_survive_disconnect(directory):
    """Cancel one write, and close both pipes during the next. Returns the recorded result of each."""
    with run_scenario(directory, "slow") as (server, api, _), run_stdio_server(directory, api.url) as process:

        def start_write(request_id):
            send_tool_call(process, request_id, "write_box", environment="slow", text=str(request_id))
            wait_until(lambda: len(api.writes) == request_id)

        start_write(1)
        send_message(process, "notifications/cancelled", {"requestId": 1})
        start_write(2)
        process.stdout.close()
        process.stdin.close()
        process.wait(60)
        results = [entry["result"] for entry in server.audit() if entry["tool"] == "write_box"]
        errors = process.stderr.read()
        assert (results, len(api.writes), errors) == (["success"] * 2, 2, ""), (results, errors)
        return results


if __name__ == "__main__":
    if "--threads" in sys.argv:
        from offlocal.server import pipes

        pipes._is_pollable = lambda _: False  # The code path of Windows, terminals and files.
    with suppress(KeyboardInterrupt):
        stdio.serve(create_server(Path(sys.argv[1]), sys.argv[2]).app)
