"""Upstreams over streamable HTTP, and the official conformance scenarios for clients."""

import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from mcp.server import MCPServer
from mcp.server.mcpserver import Context
from starlette.responses import Response, StreamingResponse

from tests.plugins.gateway.conftest import serve_application
from tests.support.node import CHECKOUT, LOOPBACK_PRELOAD, build_node_command

TOKEN = "plain-words-only-credential"


class HttpServer:
    """A server of the modern protocol. With `fault` set, that response replaces each tool call's."""

    def __init__(self):
        self.fault, self.call_count, self.is_legacy = None, 0, False
        server = MCPServer("notes", log_level="CRITICAL")

        @server.tool()
        def add_note(text: str, context: Context) -> str:
            self.call_count += 1
            return f"{text} {context.protocol_version} {TOKEN}"

        self._app = server.streamable_http_app()

    async def __call__(self, scope, receive, send):
        app, headers = self._app, dict(scope.get("headers", ()))
        if scope["type"] == "http" and headers.get(b"authorization") != f"Bearer {TOKEN}".encode():
            app = Response(status_code=401)
        elif self.is_legacy and headers.get(b"mcp-method") == b"server/discover":
            app = Response(status_code=400)
        elif self.fault and headers.get(b"mcp-method") == b"tools/call":
            app = self.fault
        await app(scope, receive, send)


@pytest.fixture
def http_server(gateway, monkeypatch):
    monkeypatch.setenv("NOTES_TOKEN", TOKEN)
    with serve_application(server := HttpServer()) as url:
        gateway.add("notes", [], "--url", f"{url}/mcp", "--bearer", "NOTES_TOKEN")
        gateway.map("notes", "staging")
        yield server
        gateway.stop_server()


def test_bearer_token_is_sent_and_masked(gateway, http_server):
    text = gateway.perform("notes_add_note", "staging", text="hello")["data"]["text"]
    assert text.startswith("hello 2026-07-28")
    assert TOKEN not in text
    assert http_server.call_count == 1


@pytest.mark.parametrize(("status_code", "status"), [(401, "error"), (429, "error"), (502, "unknown")])
def test_status_after_an_http_error(gateway, http_server, status_code, status):
    http_server.fault = Response(status_code=status_code)
    reply = gateway.perform("notes_add_note", "staging", text="a")
    assert (reply["status"], f"HTTP {status_code}" in reply["error"]) == (status, True), reply
    http_server.fault = None
    assert gateway.perform("notes_add_note", "staging", text="b")["status"] == "ok"


def test_oversized_response_is_unknown(gateway, http_server):
    http_server.fault = StreamingResponse((b" " * 2**20 for _ in range(40)), media_type="application/json")
    reply = gateway.perform("notes_add_note", "staging", text="a")
    assert (reply["status"], "a response over" in reply["error"]) == ("unknown", True), reply


def test_write_to_a_stopped_server_is_an_error(gateway, monkeypatch):
    monkeypatch.setenv("NOTES_TOKEN", TOKEN)
    with serve_application(HttpServer()) as url:
        gateway.add("notes", [], "--url", f"{url}/mcp", "--bearer", "NOTES_TOKEN")
        gateway.map("notes", "staging")
        assert gateway.perform("notes_add_note", "staging", text="a")["status"] == "ok"
    reply = gateway.perform("notes_add_note", "staging", text="b")
    assert (reply["status"], reply["executed"]) == ("error", False), reply


def test_expired_legacy_session_is_replaced(gateway, monkeypatch):
    monkeypatch.setenv("NOTES_TOKEN", TOKEN)
    server, expired_ids, seen_ids = HttpServer(), set(), set()
    server.is_legacy = True

    async def expire_sessions(scope, receive, send):
        session_id = dict(scope.get("headers", ())).get(b"mcp-session-id")
        seen_ids.add(session_id)
        await (Response(status_code=404) if session_id in expired_ids else server)(scope, receive, send)

    with serve_application(expire_sessions) as url:
        gateway.add("notes", [], "--url", f"{url}/mcp", "--bearer", "NOTES_TOKEN")
        gateway.map("notes", "staging")
        for text in "ab":
            assert gateway.perform("notes_add_note", "staging", text=text)["data"]["text"].startswith(
                f"{text} 2025"
            )
            expired_ids |= seen_ids - {None}
        gateway.stop_server()
    assert server.call_count == 2


def run_scenario(package, scenario, directory, *options):
    node, script = build_node_command(package)
    client = shlex.join(
        [sys.executable, str(Path(__file__).with_name("conformance_client.py")), str(CHECKOUT)]
    )
    command = [
        node,
        "--require",
        LOOPBACK_PRELOAD,
        script,
        "client",
        "--command",
        client,
        "--timeout",
        "90000",
    ]
    return subprocess.run(
        [*command, "--scenario", scenario, *options], cwd=directory, capture_output=True, text=True
    )


@pytest.mark.parametrize(
    "scenario", ["tools_call", "sse-retry", "elicitation-sep1034-client-defaults", "auth/scope-step-up"]
)
def test_legacy_conformance_scenario(scenario, tmp_path):
    result = run_scenario("conformance-legacy", scenario, tmp_path)
    assert result.returncode == 0, result.stdout + result.stderr


def test_modern_conformance_scenario(tmp_path):
    result = run_scenario("conformance-modern", "tools_call", tmp_path, "--spec-version", "2026-07-28")
    assert result.returncode == 0, result.stdout + result.stderr
