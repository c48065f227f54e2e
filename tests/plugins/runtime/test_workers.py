"""Servers of several processes."""

import sys
from subprocess import DEVNULL

from offlocal_runtime.plugin.discovery import discover_processes
from tests.plugins.runtime.support import (
    connect_web_client,
    find_free_port,
    get_messages,
    posix_only,
    wait_until,
)

APP = """
import os, flask
from offlocal_runtime import attach
app = flask.Flask(__name__)
attach(app=app, version="VERSION")
app.logger.warning("loaded")
@app.get("/fail")
def fail():
    flask.current_app.logger.warning("in %d", os.getpid())
    return flask.Response(str(os.getpid())) if flask.request.args else 1 / 0
"""


@posix_only
def test_workers_forked_after_attach_are_one_app(start_process, checkout, server):
    (checkout / "site_app.py").write_text(APP, encoding="utf-8")
    port = find_free_port()
    options = ["--preload", "--workers=2", f"--bind=127.0.0.1:{port}", "--no-control-socket"]
    start_process(sys.executable, "-m", "gunicorn", *options, "site_app:app", stderr=DEVNULL)
    failures = 0
    with connect_web_client(port) as web:
        wait_until(lambda: len(discover_processes(checkout, {}).running) == 3)
        for failures in range(1, 21):  # noqa: B007
            web.get("/fail")
    [error] = server.data("get_errors")["errors"]
    assert error["count"] == failures
    assert len(server.data("app_info")["pids"]) == 3
    [loaded] = server.data("get_logs", text="loaded")["logs"]
    assert loaded.get("count", 1) == 1


def test_a_reload_needs_nothing(start_process, checkout, server):
    source = checkout / "site_app.py"
    source.write_text(APP.replace("VERSION", "1"), encoding="utf-8")
    port = find_free_port()
    start_process(
        sys.executable,
        "-B",
        "-m",
        "flask",
        "-A",
        "site_app",
        "run",
        "--reload",
        f"--port={port}",
        stderr=DEVNULL,
    )
    with connect_web_client(port) as web:
        first = web.get("/fail?no").text
    before = {process.pid for process in discover_processes(checkout, {}).running}
    source.write_text(APP.replace("VERSION", "2"), encoding="utf-8")
    wait_until(lambda: {process.pid for process in discover_processes(checkout, {}).running} - before)
    assert server.data("app_info")["version"] == "2"
    assert f"in {first}" not in get_messages(server.data("get_logs"))
    assert not (checkout / ".runtime-mcp" / first).exists()
