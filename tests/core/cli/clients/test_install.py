import json
import os
import shutil
import tomllib
from pathlib import Path

import pytest

from offlocal.cli.clients import CLIENTS, render_snippet
from offlocal.cli.clients.config_file import ConfigFile

TOKEN = "ghp_" + "aB3dE6gH9" * 4
COMMENTED = """// Servers
{
\t"servers": {
\t\t/* ours */
\t\t"other": {"url": "http://example.com/a//b", "args": ["},", "/*",],}, // keep
\t},
}
"""
TOML = '# Mine\nmodel = "x"  # why\n\n[mcp_servers.other]\ncommand = "o"\n\n# Look\n[tui]\nvim = true\n'


@pytest.fixture(autouse=True)
def hide_installed_server(machine, monkeypatch):
    """The developer may have offlocal on PATH, which gives a different entry."""
    directories = [path for path in os.get_exec_path() if not shutil.which("offlocal-mcp", path=path)]
    monkeypatch.setenv("PATH", os.pathsep.join(directories))


@pytest.mark.parametrize("name", CLIENTS)
@pytest.mark.parametrize("scope", [[], ["--user"]])
def test_entry_is_absolute_when_the_server_is_not_on_path(machine, monkeypatch, name, scope):
    monkeypatch.setenv("GITHUB_TOKEN", TOKEN)
    snippet = machine.run("install", name, "--print", *scope).stdout
    path = CLIENTS[name].get_config_path(None if scope else machine.checkout)
    assert not path.exists()
    assert machine.run_json("install", name, *scope)["changed"]
    assert path.is_relative_to(machine.user if scope or name == "claude-desktop" else machine.checkout)
    text, parse = path.read_text(encoding="utf-8"), tomllib.loads if name == "codex" else json.loads
    assert TOKEN not in text
    assert parse(snippet).items() <= parse(text).items()
    entry = parse(text)[CLIENTS[name].section]["offlocal"]
    command = entry["command"] if name == "opencode" else [entry["command"], *entry["args"]]
    assert Path(command[0]).is_absolute()
    assert command[-2:] == ["--home", str(machine.home)]
    assert not machine.home.exists()
    assert not machine.run_json("install", name, *scope)["changed"]
    machine.run("uninstall", name, *scope)
    assert "offlocal" not in path.read_text(encoding="utf-8")


def test_variables_are_named_for_clients_that_would_strip_them(machine, monkeypatch):
    machine.run("install", "codex")
    monkeypatch.setenv("VERCEL_TOKEN__CLIENT_A", TOKEN)
    machine.run("install", "codex")
    names = ConfigFile(machine.checkout / ".codex/config.toml").get("mcp_servers", "offlocal", "env_vars")
    assert {"GITHUB_TOKEN", "VERCEL_TOKEN__CLIENT_A", "VERCEL_TEAM_ID__CLIENT_A"} <= set(names)
    entry = json.loads(machine.run("install", "gemini", "--print").stdout)["mcpServers"]["offlocal"]
    assert entry["env"]["VERCEL_TOKEN__CLIENT_A"] == "${VERCEL_TOKEN__CLIENT_A}"


@pytest.mark.parametrize(("name", "text"), [("vscode", COMMENTED), ("codex", TOML)])
@pytest.mark.parametrize(
    ("encoding", "newline"), [("utf-8", "\n"), ("utf-8", "\r"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n")]
)
def test_install_then_uninstall_gives_the_same_bytes(machine, name, text, encoding, newline):
    original_bytes = text.replace("\n", newline).encode(encoding)
    path = machine.write(CLIENTS[name].project_file, original_bytes)
    machine.run("install", name)
    assert list(ConfigFile(path).get(CLIENTS[name].section)) == ["other", "offlocal"]
    machine.run("uninstall", name)
    assert path.read_bytes() == original_bytes


@pytest.mark.parametrize(
    "text",
    [
        'mcp_servers = {other = {command = "o"}}\n',
        'mcp_servers.other.command = "o"\n[tui]\nvim = true\n',
        '[mcp_servers.other]\ncommand = "o"\n[tui]\n[mcp_servers.third]\ncommand = "t"',
    ],
)
def test_other_layouts_of_toml_keep_their_meaning(machine, text):
    path = machine.write(".codex/config.toml", text)
    machine.run("install", "codex")
    data = tomllib.loads(path.read_text(encoding="utf-8"))
    assert data["mcp_servers"].pop("offlocal")["args"][0] == "--home"
    assert data == tomllib.loads(text)


def test_a_comment_stays_above_its_own_toml_table(machine):
    path = machine.write(".codex/config.toml", TOML)
    machine.run("install", "codex")
    assert path.read_text(encoding="utf-8").startswith(TOML)
    offlocal_tables = '[mcp_servers.offlocal]\ncommand = "x"\n\n[mcp_servers."offlocal".env]\nA = "b"\n\n'
    path.write_bytes(TOML.replace("# Look", offlocal_tables + "# Look").encode())
    machine.run("uninstall", "codex")
    assert path.read_bytes() == TOML.encode()


def test_an_existing_entry_keeps_its_variables(machine):
    existing_entry = {
        "command": "npx",
        "args": ["-y", "@offlocal/mcp"],
        "env": {"GITHUB_TOKEN": TOKEN},
        "timeout": 5,
    }
    path = machine.write(".mcp.json", json.dumps({"mcpServers": {"offlocal": existing_entry}}))
    output = machine.run("install", "claude-code").output
    assert "contains a token" in output
    assert TOKEN not in output
    entry = json.loads(path.read_bytes())["mcpServers"]["offlocal"]
    assert (entry["env"], entry["timeout"], entry["args"][0]) == (existing_entry["env"], 5, "--home")


@pytest.mark.parametrize(
    "text",
    [
        '{"a": 1',
        '{"a": 1} /* open',
        "[]",
        '{"mcpServers": []}',
        "{,}",
        '{"mcpServers": {"offlocal": {"url": "x"}}}',
    ],
)
def test_a_file_that_cannot_be_edited_is_unchanged(machine, text):
    path = machine.write(".mcp.json", text)
    assert ".mcp.json" in machine.run("install", "claude-code", code=1).output
    assert path.read_bytes() == text.encode()


@pytest.mark.skipif(os.name == "nt", reason="needs POSIX links and modes")
def test_a_symlink_and_its_permissions_are_preserved(machine):
    target = machine.write("dotfiles/mcp.json", "{}")
    target.chmod(0o600)
    (machine.checkout / ".mcp.json").symlink_to(target)
    machine.run("install", "claude-code")
    assert b"offlocal" in target.read_bytes()
    assert (target.stat().st_mode & 0o777, list(target.parent.iterdir())) == (0o600, [target])


def test_a_url_refers_to_its_token_by_name(machine):
    for name in CLIENTS.keys() - {"claude-desktop"}:
        assert "HTTP_AUTH_TOKEN" in render_snippet(name, [], url="http://127.0.0.1:8000/mcp")
    machine.run("install", "claude-desktop", "--url", "http://127.0.0.1:8000/mcp", code=1)
    machine.run("install", "cursor", "--url", "http://127.0.0.1:8000/mcp?token=x", code=1)


def test_codex_waits_for_the_server_and_forwards_network_variables(machine):
    machine.run("install", "codex")
    config = ConfigFile(machine.checkout / ".codex/config.toml")
    assert config.get("mcp_servers", "offlocal", "required") is True
    expected_names = {"HTTPS_PROXY", "https_proxy", "ALL_PROXY", "NO_PROXY", "SSL_CERT_FILE", "SSL_CERT_DIR"}
    assert expected_names <= set(config.get("mcp_servers", "offlocal", "env_vars"))


def test_gemini_gets_only_the_network_variables_that_are_set(machine, monkeypatch):
    """Gemini CLI expands an unset variable to "", and an empty http_proxy would cancel HTTP_PROXY."""
    monkeypatch.setenv("HTTP_PROXY", "http://127.0.0.1:3128")
    entry = json.loads(machine.run("install", "gemini", "--print").stdout)["mcpServers"]["offlocal"]
    assert entry["env"]["HTTP_PROXY"] == "${HTTP_PROXY}"
    assert not {"http_proxy", "SSL_CERT_FILE"} & entry["env"].keys()


@pytest.mark.parametrize(
    ("value", "expects_warning"),
    [("${GITHUB_TOKEN}", False), ("$GITHUB_TOKEN", False), (TOKEN, True), (f"${{OTHER:-{TOKEN}}}", True)],
)
def test_a_variable_reference_is_not_reported_as_a_token(machine, value, expects_warning):
    entry = {"command": "x", "env": {"GITHUB_TOKEN": value}}
    machine.write(".gemini/settings.json", json.dumps({"mcpServers": {"offlocal": entry}}))
    assert ("contains a token" in machine.run("install", "gemini").output) == expects_warning


def read_tree(directory):
    return {path: path.is_file() and path.read_bytes() for path in directory.rglob("*")}


@pytest.mark.parametrize("settings_text", ["{", '{"permissions": {"deny": "Bash"}}', '{"permissions": []}'])
def test_an_invalid_rule_file_fails_the_install_without_changes(machine, tmp_path, settings_text):
    machine.write(".claude/settings.json", settings_text)
    original_tree = read_tree(tmp_path)
    assert "--no-rules" in machine.run("install", "claude-code", code=1).output
    assert read_tree(tmp_path) == original_tree
    assert machine.run_json("install", "claude-code", "--no-rules")["changed"]


def test_a_failed_write_restores_the_files_that_were_already_written(machine, tmp_path):
    machine.write(".mcp.json", "{}")
    machine.write(".claude", "a file in place of the directory")
    original_tree = read_tree(tmp_path)
    assert "settings.json" in machine.run("install", "claude-code", code=1).output
    assert read_tree(tmp_path) == original_tree
