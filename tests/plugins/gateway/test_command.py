"""`offlocal upstream`, and `upstreams:` in config.yaml."""

import json

import pytest

from tests.plugins.gateway.conftest import PROJECT_CONFIG

TOKEN = "ghp_" + "a1B2c3D4e5F6" * 3


def build_config(server, *extra_arguments):
    return (
        f"upstreams:\n  fake:\n    command: {json.dumps([*server.command, *extra_arguments])}\n"
        "projects:\n  acme:\n    environments:\n      staging:\n        fake: {arguments: {project_id: s}}\n"
        "policy:\n  rules:\n    - {effect: block, match: {tool: fake_pause_branch}}\n"
    )


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["github", "--yes", "--", "x"], "github_mcp"),
        (["my-db", "--yes", "--", "x"], "cannot be the name"),
        (["db", "--", "x"], "--yes"),
        (["db", "--yes"], "either a command or a URL"),
        (["db", "--yes", "--", "no-such-program"], "was not found"),
        (["db", "--yes", "--env", f"KEY={TOKEN}", "--", "x"], "looks like a secret"),
        (["db", "--yes", "--", "x", "--api-key", "plain-words"], "looks like a secret"),
        (["db", "--yes", "--env", "OFFLOCAL_TOKEN", "--", "x"], "cannot be an upstream's variable"),
        (["db", "--yes", "--url", "ftp://127.0.0.1/mcp"], "https://"),
    ],
)
def test_add_rejects_bad_input(gateway, arguments, message):
    output = gateway.machine.run("upstream", "add", *arguments, code=1).output
    assert message in " ".join(output.split())
    assert TOKEN not in output
    assert gateway.machine.run_json("upstream", "list")["upstreams"] == []


def test_credential_can_be_stored_after_adding(gateway, server):
    assert "offlocal login fake" in gateway.add("fake", server.command, "--env", "FAKE_KEY")
    gateway.machine.run("login", "fake", stdin="plain-words-only-credential")
    gateway.machine.run("upstream", "accept", "fake", "--yes")
    tools = gateway.machine.run_json("upstream", "list", "fake")["tools"]
    assert [tool["capability"] for tool in tools] == ["read", "write", "write", "delete"]


def test_config_runs_nothing_until_a_person_confirms(gateway, server):
    machine = gateway.machine
    assert "fake_server.py" in machine.apply_config(build_config(server), "--dry-run")
    gateway.call("get_project_context")
    assert "fake" not in gateway.context.app.registry.plugins
    assert "--yes" in machine.run("init", code=1).output
    machine.run("init", terminal=True, stdin="n\n", code=1)
    assert not (server.directory / "started").exists()
    machine.run("init", "--yes")
    assert gateway.perform("fake_create_item", "staging")["status"] == "ok"
    assert gateway.perform("fake_pause_branch", "staging")["status"] == "blocked"
    assert machine.run_json("init")["changes"] == []


def test_config_edit_takes_effect_only_with_init(gateway, server):
    machine = gateway.machine
    machine.apply_config(build_config(server), "--yes")
    machine.write(".offlocal/config.yaml", build_config(server, "--edited"))
    gateway.call("get_project_context")
    assert "--edited" not in machine.run("upstream", "list", "--json").output
    machine.apply_config(PROJECT_CONFIG, "--yes")
    assert machine.run_json("upstream", "list")["upstreams"] == []


def test_config_error_names_its_line(gateway):
    output = gateway.machine.apply_config("upstreams:\n  db:\n    comand: x\n", "--yes", code=1)
    assert "line 3" in output
    assert "command" in output


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ("command: \u00a0no-such-program", "provider db: no-such-program "),
        ('url: " https://mcp.example.com/mcp "', "provider db: https://mcp.example.com/mcp  ["),
    ],
)
def test_config_strips_whitespace_around_command_and_url(gateway, settings, expected):
    assert expected in gateway.machine.apply_config(f"upstreams:\n  db:\n    {settings}\n", "--dry-run")


def test_config_error_names_a_non_printable_character(gateway):
    config = 'upstreams:\n  db:\n    command: x\n    env: {MODE: "a\u00a0b"}\n'
    output = gateway.machine.apply_config(config, "--dry-run", code=1)
    assert "'MODE' holds the non-printable character U+00A0" in " ".join(output.split())


def test_import_moves_a_server_and_its_token(gateway, server):
    machine, (program, *args) = gateway.machine, server.command
    servers = {
        "My-Fake": {"command": program, "args": args, "env": {"API_KEY": TOKEN, "MODE": "quiet"}},
        "offlocal": {"command": "offlocal-mcp"},
        "old": {"type": "sse", "url": "http://127.0.0.1:1/sse"},
    }
    path = machine.write(".mcp.json", json.dumps({"mcpServers": servers}))

    def list_bypassing_servers():
        checks = machine.run_json("doctor")["checks"]
        return [check["detail"].split("'")[1] for check in checks if "bypasses" in check["detail"]]

    assert list_bypassing_servers() == ["My-Fake", "old"]
    output = machine.run("upstream", "import", "claude-code", "--yes", code=1).output
    assert "SSE" in output
    assert TOKEN not in output + machine.run("upstream", "list", "--json").output
    assert list(json.loads(path.read_text())["mcpServers"]) == ["offlocal", "old"]
    assert machine.context.app.credentials.keyring.get("MY_FAKE_API_KEY") == TOKEN
    gateway.map("my_fake", "staging")
    assert "API_KEY" in gateway.perform("my_fake_get-Item", "staging")["data"]["text"]
