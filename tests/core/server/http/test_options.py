import os
import socket
import subprocess

import pytest

from offlocal.errors import OfflocalError
from offlocal.server.http.options import TOKEN_FILE, HttpOptions, load_or_create_token
from offlocal.settings import Settings
from tests.core.server.http.server_process import SERVE_COMMAND, build_environ


def load_options(**environ):
    return HttpOptions.load(Settings.load("unused", environ))


def test_defaults():
    options = load_options()
    assert (options.url, options.max_request_bytes) == ("http://127.0.0.1:8000/mcp", 262_144)
    assert (options.bearer, options.json_response, options.stateless) == (True, False, False)


def test_a_team_is_stateless_unless_told_otherwise():
    team = {"OFFLOCAL_DATABASE_URL": "postgresql:///unused"}
    assert load_options(**team).stateless
    assert not load_options(**team, HTTP_STATELESS="False").stateless


@pytest.mark.parametrize(
    "host", ["0.0.0.0", "::", "192.0.2.1", "mcp.example.com", "127.0.0.1.example.com", "0"]
)
def test_an_address_that_others_reach_needs_a_token_and_a_host_list(host):
    with pytest.raises(OfflocalError, match="HTTP_ALLOWED_HOSTS is required"):
        load_options(HTTP_HOST=host)
    with pytest.raises(OfflocalError, match="cannot be 'none'"):
        load_options(HTTP_HOST=host, HTTP_AUTH_MODE="none", HTTP_ALLOWED_HOSTS="mcp.example.com")
    assert (
        "mcp.example.com:*"
        in load_options(HTTP_HOST=host, HTTP_ALLOWED_HOSTS="MCP.example.com,").list_allowed_hosts()
    )


@pytest.mark.parametrize("host", ["127.0.0.2", "localhost", "::1", "[::1]"])
def test_loopback_may_go_without_a_token(host):
    options = load_options(HTTP_HOST=host, HTTP_AUTH_MODE="none")
    assert options.url.removesuffix("/mcp") in options.list_allowed_origins()


def test_a_host_with_a_port_stands_for_that_port_alone():
    hosts = load_options(HTTP_ALLOWED_HOSTS="mcp.example.com:8443").list_allowed_hosts()
    assert [host for host in hosts if "example" in host] == ["mcp.example.com:8443"]


@pytest.mark.parametrize(
    ("name", "value"),
    [
        *(("HTTP_PORT", value) for value in ("65536", "-1", "80.5", "http", "８０")),
        *(("HTTP_PATH", value) for value in ("mcp", "/health", "/a b", "/a/../b", "/a?b")),
        *(("HTTP_ALLOWED_HOSTS", value) for value in ("*", "*.example.com", "https://example.com")),
        *(("HTTP_ALLOWED_ORIGINS", value) for value in ("*", "example.com", "https://example.com/a", "null")),
        ("HTTP_AUTH_MODE", "basic"),
        ("HTTP_STATELESS", "maybe"),
        ("HTTP_MAX_REQUEST_BYTES", "0"),
    ],
)
def test_a_bad_setting_is_named(name, value):
    with pytest.raises(OfflocalError, match=name):
        load_options(**{name: value})


@pytest.mark.parametrize("token", ["hunter2", "one two three four five", "é" * 20])
def test_a_weak_token_is_refused_without_being_shown(token):
    with pytest.raises(OfflocalError, match="HTTP_AUTH_TOKEN") as raised:
        load_options(HTTP_AUTH_TOKEN=token)
    assert token not in str(raised.value)


def test_the_generated_token_is_private_and_survives_an_editor(tmp_path):
    token, path = load_or_create_token(tmp_path), tmp_path / TOKEN_FILE
    assert os.name != "posix" or path.stat().st_mode & 0o077 == 0
    path.write_bytes(f"{token}\r\n".encode("utf-8-sig"))
    assert load_or_create_token(tmp_path) == token


@pytest.mark.parametrize("content", [b"", ("x" * 40).encode("utf-16")])
def test_an_unusable_token_file_is_refused(tmp_path, content):
    (tmp_path / TOKEN_FILE).write_bytes(content)
    with pytest.raises(OfflocalError, match="ASCII characters"):
        load_or_create_token(tmp_path)


def test_a_port_in_use_is_explained(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        command = [*SERVE_COMMAND, "--port", str(listener.getsockname()[1])]
        completed = subprocess.run(
            command, env=build_environ(tmp_path / "home"), capture_output=True, encoding="utf-8"
        )
    assert completed.returncode == 1
    assert "Choose another HTTP_PORT" in completed.stderr
    assert "Traceback" not in completed.stderr
