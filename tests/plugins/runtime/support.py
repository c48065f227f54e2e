import json
import os
import socket
import subprocess
import sys
import time
from contextlib import closing
from textwrap import dedent

import httpx
import pytest

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs fork, signals or terminals")

REPORT = """
import atexit, json
def _write_report():
    from offlocal_runtime.attachment import _get_listener
    from offlocal_runtime.server.handlers import RequestHandlers
    handlers = RequestHandlers(_get_listener().state, "")
    report = {**handlers.get_logs(), **handlers.get_errors()}
    report |= {"info": handlers.get_app_info(), **handlers.get_config()}
    if _get_listener().state.database:
        report.update(handlers.list_tables())
    with open("report.json", "w", encoding="utf-8") as file:
        json.dump(report, file)
atexit.register(_write_report)
"""


def run_app(directory, code, **variables):
    """Run a script. Return the completed process and its server's results at exit."""
    (directory / "main.py").write_text(REPORT + dedent(code), encoding="utf-8")
    completed_process = subprocess.run(
        [sys.executable, "main.py"],
        cwd=directory,
        env={**os.environ, **variables},
        capture_output=True,
        encoding="utf-8",
    )
    assert (directory / "report.json").exists(), completed_process.stderr
    return completed_process, json.loads((directory / "report.json").read_bytes())


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not (result := condition()):
        assert time.monotonic() < deadline, "timed out waiting for the condition"
        time.sleep(0.03)
    return result


def find_free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def connect_web_client(port):
    """A client of the app on `port`, once it handlers."""
    client = httpx.Client(
        base_url=f"http://127.0.0.1:{port}",
        trust_env=False,
        verify=False,
        timeout=60,
        headers={"Connection": "close"},
    )

    def request_ready():
        try:
            return client.get("/ready")
        except httpx.TransportError:
            return None

    wait_until(request_ready)
    return closing(client)


def get_messages(data):
    return [line["message"] for line in data["logs"]]


def build_fake_key():
    return "_".join(["sk", "live", "51Hq7ZxK2mPv9RtYw3Bn8LcD4fGj"])
