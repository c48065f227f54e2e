"""`offlocal run`."""

import json
import os
import shutil
import signal
import sqlite3
import sys
from contextlib import closing
from importlib.metadata import entry_points
from pathlib import Path
from subprocess import PIPE

import click
import pytest

from offlocal_runtime.wrapper.command import run
from offlocal_runtime.wrapper.project import build_app_state
from tests.plugins.runtime.support import (
    connect_web_client,
    find_free_port,
    get_messages,
    posix_only,
    wait_until,
)
from tests.support.node import INSTALL_COMMAND, NODE_DIR

TEST_DIRECTORY = Path(__file__).parent
RUN = [sys.executable, "-c", "from offlocal_runtime.wrapper.command import run; run()"]
COUNT_SIGNALS = """
import signal, sys, time
seen = []
for number in (signal.SIGINT, signal.SIGTERM): signal.signal(number, lambda number, _: seen.append(number))
print("ready", sys.stdout.isatty())
while signal.SIGTERM not in seen: time.sleep(0.01)
sys.exit(10 + seen.count(signal.SIGINT))
"""


def build_python_command(code):
    return [*RUN, "--", sys.executable, "-c", code]


def test_it_is_one_of_offlocals_commands():
    assert entry_points(group="offlocal.commands")["run"].load() is run


def test_bytes_input_and_exit_code_pass_through(start_process):
    data = bytes(range(256)) * 4000
    code = "import sys; sys.stdout.buffer.write(sys.stdin.buffer.read()); sys.stderr.write('oh'); sys.exit(3)"
    process = start_process(*build_python_command(code), stdin=PIPE, stdout=PIPE, stderr=PIPE)
    assert (*process.communicate(data), process.returncode) == (data, b"oh", 3)


def test_a_missing_program_is_explained(start_process, checkout):
    process = start_process(*RUN, "--", "no-such-program", stderr=PIPE)
    assert b"cannot run 'no-such-program'" in process.communicate()[1]
    assert process.returncode == 127
    assert not (checkout / ".runtime-mcp.json").exists()


@posix_only
def test_a_signal_reaches_the_app_and_a_grandchild_does_not_hold_the_exit(start_process):
    process = start_process(*RUN, "sh", "-c", "sleep 100 & echo ready; wait", stdout=PIPE)
    process.stdout.readline()
    process.terminate()
    assert process.wait(30) == 128 + signal.SIGTERM


@posix_only
def test_on_a_terminal_the_app_has_one_too_and_ctrl_c_arrives_once(start_process):
    controller_fd, terminal_fd = os.openpty()
    acquire_terminal_code = "import os, sys; os.login_tty(0); os.execv(sys.argv[1], sys.argv[1:])"
    process = start_process(
        sys.executable,
        "-c",
        acquire_terminal_code,
        *build_python_command(COUNT_SIGNALS),
        stdin=terminal_fd,
        stdout=terminal_fd,
        stderr=terminal_fd,
    )
    os.close(terminal_fd)
    with os.fdopen(controller_fd, "r+b", buffering=0) as terminal:
        assert terminal.readline() == b"ready True\r\n"
        terminal.write(b"\x03")
        assert terminal.read(2).startswith(b"^")
        process.terminate()
        assert process.wait(30) == 11


def test_an_express_app_with_pino_winston_and_a_database(start_process, checkout, server):
    if not (shutil.which("npm") and (NODE_DIR / "node_modules" / "express").is_dir()):
        pytest.skip(f"needs Node, then: {INSTALL_COMMAND}")
    manifest = {"version": "3.2.1", "scripts": {"dev": f'node "{TEST_DIRECTORY / "express_app.cjs"}"'}}
    (checkout / "package.json").write_text(json.dumps(manifest), encoding="utf-8")
    (checkout / ".env").write_bytes(b'\xef\xbb\xbfDATABASE_URL="file:./dev.db"\r\n')
    (checkout / "prisma").mkdir()
    with closing(sqlite3.connect(checkout / "prisma" / "dev.db")) as db:
        db.executescript("CREATE TABLE carts (id); INSERT INTO carts VALUES (7)")
    port = find_free_port()
    variables = {"PORT": str(port), "MAIL_PASSWORD": "correct-horse", "npm_config_update_notifier": "false"}
    variables["NODE_PATH"] = str(NODE_DIR / "node_modules")
    process = start_process(
        *RUN, "--db-env", "DATABASE_URL", "--", "npm", "run", "dev", env=variables, stdout=PIPE
    )
    with connect_web_client(port) as web:
        for path in ("/log", "/fail", "/fail"):
            web.get(path)
        wait_until(lambda: sum(error["count"] for error in server.data("get_errors")["errors"]) == 4)
        errors = {error["message"]: error for error in server.data("get_errors")["errors"]}
        assert {message: error["count"] for message, error in errors.items()} == {
            "TypeError: Cannot read properties of undefined (reading 'id')": 2,
            "SyntaxError: bad coupon": 1,
            "RangeError: no stock (reserving)": 1,
        }
        assert all("express_app.cjs:" in error["where"] for error in errors.values())
        assert get_messages(server.data("get_logs", level="warn", text="pino")) == [
            'from pino {"cart": 7, "password": "[REDACTED]"}'
        ]
        assert {'from winston {"cart": 8}', "mailing with [REDACTED]"} <= set(
            get_messages(server.data("get_logs"))
        )
        info = server.data("app_info")
        assert (info["name"], info["version"], info["command"]) == ("acme:npm", "3.2.1", "npm run dev")
        assert server.data("db_query", sql="SELECT * FROM carts")["rows"] == [{"id": 7}]
        web.get("/crash")
    assert b"from pino" in process.communicate()[0]
    assert process.returncode == 1
    [crash] = [error for error in server.data("get_errors")["errors"] if "mugs" in error["message"]]
    assert (crash["message"], crash["process_ended"]) == ("Error: out of mugs", True)
    assert "get_errors has its last errors" in json.dumps(server.call("get_logs"))


@pytest.mark.parametrize(
    ("variable", "dotenv", "expected_error"),
    [
        ("SHOP_URL", b"", "set neither"),
        ("SHOP_URL", "SHOP_URL=file:a.db".encode("utf-16"), "could not be read as UTF-8"),
        ("SHOP_URL", b"SHOP_URL=mongodb://app:words@db/shop", "mongodb databases are not supported"),
        ("postgres://app:words@db/shop", b"", "not its value"),
    ],
)
def test_a_wrong_db_env_is_explained(checkout, monkeypatch, variable, dotenv, expected_error):
    monkeypatch.chdir(checkout)
    (checkout / ".env").write_bytes(dotenv)
    with pytest.raises(click.UsageError, match=expected_error) as raised:
        build_app_state(["npm"], None, variable)
    assert "words" not in raised.value.message
