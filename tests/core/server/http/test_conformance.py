"""The protocol's official scenarios. The runner cannot send a token, so the server asks for none."""

import re
import subprocess

import pytest

from tests.core.server.http.server_process import MODERN, run_http_server
from tests.support.node import build_node_command

LEGACY_SCENARIOS = [
    *("server-initialize", "ping", "tools-list", "resources-list", "prompts-list"),
    *("server-sse-multiple-streams", "dns-rebinding-protection"),
]
MODERN_SCENARIOS = ["tools-list", "caching", "http-header-validation"]


@pytest.fixture(scope="module")
def url(home, api):
    build_node_command("conformance-legacy", 22)
    with run_http_server(home, **api.variables, HTTP_AUTH_MODE="none") as server:
        yield server.url


@pytest.mark.parametrize(
    ("era", "scenario"),
    [*(("legacy", item) for item in LEGACY_SCENARIOS), *(("modern", item) for item in MODERN_SCENARIOS)],
)
def test_scenario(url, tmp_path, era, scenario):
    command = [*build_node_command(f"conformance-{era}", 22), "server", "--url", url, "--scenario", scenario]
    if era == "modern":
        command += ["--spec-version", MODERN]
    completed = subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8", timeout=120)
    assert completed.returncode == 0, completed.stdout + completed.stderr
    assert re.search(r"Passed: ([1-9]\d*)/\1, 0 failed", completed.stdout), completed.stdout
