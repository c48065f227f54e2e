import html
import json
import re
import socket
import subprocess
import sysconfig
from dataclasses import replace

import httpx
import pytest

from offlocal.cli.clients import CLIENTS
from offlocal.server.http.options import HttpOptions
from offlocal.services.mcp_server import McpServerSetup
from offlocal.settings import Settings
from offlocal.tools import create_application
from offlocal_console.local import options
from offlocal_repo import provider as repo
from offlocal_repo.settings import Settings as RepoSettings
from offlocal_vercel import provider as vercel

HTTP = {"MCP_TRANSPORT": "streamable-http"}


@pytest.fixture
def harness(start_console):
    return start_console(repo, sandbox=False, environ={"OFFLOCAL_PLUGINS": "repo"})


def parse_config(page):
    return json.loads(html.unescape(re.search(r'copyable"><pre[^>]*>(.*?)</pre>', page, re.S)[1]))


def test_settings_persist_between_runs_and_reach_the_config_and_the_test(
    start_console, harness, client, checkout
):
    variables = {"REPO_ROOT": str(checkout), "MCP_MODE": "write", "MAX_FILE_BYTES": "5000"}
    client.post("/server", data={**variables, "HTTP_PORT": "9", "PATH": "/elsewhere"}).raise_for_status()
    next_client = start_console(repo, sandbox=False).sign_in()
    assert (
        parse_config(next_client.get("/server?client=cursor").text)["mcpServers"]["offlocal"]["env"]
        == variables
    )
    report = client.post("/server/test").text
    assert "The connection works" in report and "repo_apply_patch" in report and "repo_run_test" not in report


def test_an_http_server_is_started_tested_and_stopped(harness, client, port):
    client.post("/server", data={**HTTP, "HTTP_PORT": port, "HTTP_PATH": "/agents"})
    assert "Start the server first" in client.post("/server/test").text
    client.post("/server/start").raise_for_status()
    url, page = f"http://127.0.0.1:{port}/agents", client.get("/server").text
    assert "The connection works" in client.post("/server/test").text
    assert httpx.post(url, trust_env=False).status_code == 401
    assert parse_config(page)["mcpServers"]["offlocal"]["url"] == url
    assert (harness.app.settings.home / "http-token").read_text(encoding="utf-8").strip() not in page
    assert url in client.get("/logs/server").text
    assert "Stop the server" in client.post("/server", data={"MCP_MODE": "test"}).text
    client.post("/server/stop")
    assert "Stopped" in client.get("/server").text
    socket.create_server(("127.0.0.1", int(port))).close()


def test_a_server_that_cannot_start_reports_the_cause(client):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        client.post("/server", data={**HTTP, "HTTP_PORT": listener.getsockname()[1]})
        assert "Choose another HTTP_PORT" in client.post("/server/start").text


def test_invalid_settings_are_not_saved(client, tmp_path):
    for name, value, expected_message in [
        ("REPO_ROOT", "/no/such/directory", "not a directory of a git checkout"),
        ("REPO_ROOT", "a\0b", "not a directory of a git checkout"),
        ("MCP_MODE", "all", "MCP_MODE"),
        ("HTTP_PORT", "70000", "HTTP_PORT"),
        ("MAX_FILE_BYTES", "-1", "MAX_FILE_BYTES"),
        ("HTTP_HOST", "0.0.0.0", "HTTP_ALLOWED_HOSTS is required"),
    ]:
        assert expected_message in client.post("/server", data={name: value}).text
    assert not (tmp_path / "preferences.json").exists()


def test_corrupt_settings_are_reported(client, tmp_path):
    for content in (b"{", b'{"server": []}', '{"server": {}}'.encode("utf-16")):
        (tmp_path / "preferences.json").write_bytes(content)
        assert "Delete it to start from the defaults" in client.get("/server").text


def test_the_placeholders_are_the_servers_defaults(harness):
    placeholders = {option.variable: option.placeholder for option in options.ALL if option.placeholder}
    assert RepoSettings.read(placeholders) == RepoSettings.read({})
    settings = harness.app.settings
    assert HttpOptions.load(type(settings).load(settings.home, placeholders)) == HttpOptions.load(settings)


def test_a_config_forwards_the_variables_of_every_account(start_console):
    harness = start_console(vercel)
    harness.server.map("vercel", "staging", {"projectId": "web"}, account="client-a")
    variables = parse_config(harness.sign_in().get("/server?client=gemini").text)["mcpServers"]["offlocal"][
        "env"
    ]
    assert {"VERCEL_TOKEN", "VERCEL_TEAM_ID", "VERCEL_TOKEN__CLIENT_A"} <= set(variables)


def test_the_pages_name_a_repository_that_a_mapping_overrides(harness, client, checkout):
    harness.server.map("repo", "dev", {"root": str(checkout)})
    for path in ("/server", "/chatgpt"):
        page = client.get(path).text
        assert "In acme-crm/dev, a mapping gives agents" in page and str(checkout) in page


@pytest.mark.parametrize("is_on_path", [True, False])
@pytest.mark.parametrize(
    ("client_name", "file_name"), [("claude-code", ".mcp.json"), ("cursor", ".cursor/mcp.json")]
)
def test_a_tracked_file_gets_no_path_of_this_machine(checkout, client_name, file_name, is_on_path):
    (checkout / file_name).parent.mkdir(exist_ok=True)
    (checkout / file_name).write_text("{}", encoding="utf-8")
    subprocess.run(["git", "-C", checkout, "add", file_name], check=True)
    setup = load_server_setup(checkout, sysconfig.get_path("scripts") if is_on_path else str(checkout))
    config = setup.build_client_config(CLIENTS[client_name], {"MCP_MODE": "read"}, None)
    command = json.loads(config.text)["mcpServers"]["offlocal"]["command"]
    assert (config.path == file_name, command == "offlocal-mcp") == (is_on_path, is_on_path)
    config = setup.build_client_config(CLIENTS[client_name], {"REPO_ROOT": str(checkout)}, None)
    assert config.path == str(CLIENTS[client_name].user_file())


def test_an_untracked_file_with_local_paths_gets_a_warning_or_a_private_scope(checkout):
    setup = load_server_setup(checkout, str(checkout))
    assert setup.build_client_config(CLIENTS["cursor"], {}, None).must_stay_untracked
    config = setup.build_client_config(CLIENTS["claude-code"], {}, None)
    assert (config.parent_keys, config.must_stay_untracked) == (("projects", checkout.as_posix()), False)


def load_server_setup(checkout, search_path):
    settings = Settings.load(checkout / ".offlocal", {"PATH": search_path, "OFFLOCAL_PLUGINS": "repo"})
    return McpServerSetup(create_application(replace(settings, checkout=checkout)))
