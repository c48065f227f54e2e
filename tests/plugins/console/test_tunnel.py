import json
import os
import re
import shlex
import socket
import sys
import time
from pathlib import Path

import psutil
import pytest

from offlocal_console.local import exposed
from offlocal_repo import provider as repo
from offlocal_vercel import provider as vercel

pytestmark = pytest.mark.skipif(os.name == "nt", reason="the fake tunnel-client is started by a shell script")

KEY = "-".join(["runtime", "key", "for", "a", "test"])
PROFILE = {
    "name": "offlocal",
    "tunnel_id": "tunnel_" + "0123456789abcdef" * 2,
    "transport": "stdio",
    "plugins": ["repo"],
}


@pytest.fixture
def harness(start_console, tmp_path, checkout):
    program = tmp_path / "tunnel-client"
    command = shlex.join([sys.executable, "-P", str(Path(__file__).with_name("tunnel_client.py"))])
    program.write_text(f'#!/bin/sh\nexec {command} "$@"\n', encoding="utf-8")
    program.chmod(0o700)
    path = f"{tmp_path}{os.pathsep}{os.environ['PATH']}"
    return start_console(
        repo, vercel, checkout=checkout, environ={"PATH": path, "FAKE_TUNNEL_DIRECTORY": str(tmp_path)}
    )


def configure_tunnel(client, **changes):
    client.post("/chatgpt/profile", data=PROFILE | changes).raise_for_status()
    client.post("/chatgpt/key", data={"key": KEY}).raise_for_status()


def test_a_stdio_profile_exposes_only_the_repository_with_the_saved_settings(client):
    configure_tunnel(client)
    client.post("/server", data={"MCP_MODE": "write"})
    report = client.post("/chatgpt/doctor").text
    assert "The check passed" in report and "repo_apply_patch" in report and "vercel" not in report


def test_an_http_profile_has_its_own_server_with_the_selected_plugins(client, port):
    configure_tunnel(client, transport="http", port=port, plugins=["repo", "vercel"])
    report = client.post("/chatgpt/doctor").text
    assert "The check passed" in report and "get_vercel_logs" in report
    socket.create_server(("127.0.0.1", int(port))).close()


def test_the_key_stays_in_memory_and_nothing_outlives_the_console(harness, client, tmp_path):
    configure_tunnel(client)
    client.post("/chatgpt/start").raise_for_status()
    for _ in range(200):
        if "variables" in (log := client.get("/logs/tunnel").text):
            break
        time.sleep(0.05)
    assert "using [REDACTED]" in log and "(a very long line)" in log and "VERCEL_TOKEN" not in log
    assert "Stop the tunnel first" in client.post("/chatgpt/profile", data=PROFILE).text
    assert KEY not in client.get("/chatgpt").text
    processes = [psutil.Process(int(pid)) for pid in re.search(r"pids (\d+) (\d+)", log).groups()]
    harness.close()
    assert all(not process.is_running() or process.status() == psutil.STATUS_ZOMBIE for process in processes)
    files = [*tmp_path.rglob("*"), *harness.app.settings.home.rglob("*")]
    assert not any(KEY.encode() in file.read_bytes() for file in files if file.is_file())


def test_a_profile_from_another_program_is_not_overwritten(client, tmp_path):
    (tmp_path / "theirs.profile").write_text("{}", encoding="utf-8")
    configure_tunnel(client)
    assert "already exists" in client.post("/chatgpt/profile", data=PROFILE | {"name": "theirs"}).text
    configure_tunnel(client, tunnel_id="tunnel_other")
    assert (
        json.loads((tmp_path / "offlocal.profile").read_text(encoding="utf-8"))["tunnel_id"] == "tunnel_other"
    )


def test_invalid_input_runs_nothing(client, tmp_path):
    assert "Create the profile first" in client.post("/chatgpt/start").text
    for invalid_fields, expected_message in [
        ({"name": "--force"}, "name"),
        ({"tunnel_id": "a b"}, "ID"),
        ({"plugins": []}, "at least one plugin"),
        ({"plugins": [" "]}, "at least one plugin"),
        ({"plugins": ["other"]}, "No provider"),
        ({"port": "80/x"}, "HTTP_PORT"),
        ({"program": str(tmp_path / "absent")}, "was not found"),
    ]:
        response = client.post("/chatgpt/profile", data=PROFILE | invalid_fields)
        assert response.status_code == 400 and expected_message in response.text
    assert not list(tmp_path.glob("*.profile"))


def test_the_exposed_server_holds_no_other_credential(harness):
    environ = dict.fromkeys(["PATH", "VERCEL_TOKEN", "VERCEL_TOKEN__CLIENT_A", "CONTROL_PLANE_API_KEY"], "x")
    assert list(exposed.remove_other_credentials(["repo"], harness.console.installation, environ)) == ["PATH"]
