"""The plugin, through the guard, against our own server and others'."""

import asyncio
import json
import os
import sqlite3
import subprocess
import sys
import threading
from contextlib import closing
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx
import httpx2
import pytest
from mcp import Client
from mcp.client.streamable_http import streamable_http_client

from offlocal.testing import Conformance
from offlocal.tools.listing import list_advertised_tools
from offlocal_runtime.database.sources import resolve_database
from offlocal_runtime.plugin import provider
from offlocal_runtime.plugin.discovery import discover_processes
from tests.plugins.runtime.support import find_free_port, get_messages

TOKEN = "plain-words-of-another-server"


class TestConformance(Conformance):
    provider = provider


def write_discovery_file(directory, port, encoding="utf-8", **changes):
    directory.mkdir(parents=True, exist_ok=True)
    entry = {"pid": os.getppid(), "url": f"http://127.0.0.1:{port}/mcp", "token": TOKEN, **changes}
    (directory / ".runtime-mcp.json").write_text(json.dumps(entry), encoding=encoding)


def assert_call_fails(server, tool, status="error", **arguments):
    reply = server.call(tool, **arguments)
    assert reply["status"] == status, reply
    return json.dumps(reply)


@pytest.fixture
def app(listener, checkout):
    with closing(sqlite3.connect(checkout / "app.db")) as db:
        db.executescript('CREATE TABLE "cart items" (id); INSERT INTO "cart items" VALUES (1), (2), (3)')
    listener.state.database = resolve_database(checkout / "app.db")
    listener.start()
    return listener.state


@pytest.fixture
def other_server():
    """A server of an earlier protocol revision, with its own arguments and shapes."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            self.server.requests.append(request)
            status = self.server.status or (200 if "id" in request else 202)
            body = json.dumps(
                {"jsonrpc": "2.0", "id": request.get("id"), **self.build_response(request)}
            ).encode()
            self.send_response(status)
            self.send_header("Location", "/elsewhere")
            self.send_header("Content-Type", "application/json")
            self.end_headers()
            self.wfile.write(body)

        def build_response(self, request):
            if request["method"] == "initialize":
                server_info = {"name": "other", "version": "1"}
                return {
                    "result": {"protocolVersion": "2025-06-18", "capabilities": {}, "serverInfo": server_info}
                }
            if request["method"] == "tools/list":
                schema = {
                    "type": "object",
                    "properties": {"limit": {"maximum": 50}, "sql": {}, "since": {"type": "number"}},
                }
                return {
                    "result": {"tools": [{"name": name, "inputSchema": schema} for name in self.server.texts]}
                }
            if request["method"] == "tools/call":
                return {
                    "result": {
                        "content": [{"type": "text", "text": self.server.texts[request["params"]["name"]]}]
                    }
                }
            return {"error": {"code": -32601, "message": f"No such method for {TOKEN}"}}

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as web:
        web.requests, web.status = [], None
        web.texts = {
            "get_logs": json.dumps(
                [{"time": 1_700_000_000_000, "level": 40, "msg": f"my {TOKEN}", "cart": 1}]
            ),
            "get_errors": "TypeError: bad cart\nTypeError: bad cart",
            "db_query": "[]",
        }
        threading.Thread(target=web.serve_forever, args=[0.01], daemon=True).start()
        yield web
        web.shutdown()


def test_tools_and_resources(server, app, checkout):
    app.config = {"rate": 0.08, "api_token": "plain-words"}
    app.flags = lambda: {"development": {"gifts": True}, "production": {"gifts": False}}
    token = json.loads((checkout / ".runtime-mcp.json").read_bytes())["token"]
    app.recorder.record_line("info", "long ago", timestamp=1_700_000_000)
    app.recorder.record_line("warn", f"read {token}")
    assert get_messages(server.data("get_logs", since="1h")) == ["read [REDACTED]"]
    assert get_messages(server.data("get_logs", until="1h")) == ["long ago"]
    assert get_messages(server.data("runtime_log_tail")) == ["long ago", "read [REDACTED]"]
    assert server.data("app_info")["pid"] == os.getpid()
    assert server.data("runtime_config")["config"] == {"rate": 0.08, "api_token": "[REDACTED]"}
    assert server.data("runtime_flags")["flags"]["production"] == {"gifts": False}
    assert server.data("runtime_tables")["tables"] == ["cart items"]
    assert server.data("runtime_table", name="cart items")["columns"][0]["name"] == "id"
    assert "Did you mean" in assert_call_fails(server, "runtime_table", name="cart item")
    assert server.data("db_query", sql='SELECT * FROM "cart items"', limit=2)["more_rows"]
    assert_call_fails(server, "db_query", "blocked", sql='DELETE FROM "cart items"')
    app.flags = lambda: 1 / 0
    assert "ZeroDivisionError" in assert_call_fails(server, "runtime_flags")
    assert token not in json.dumps(server.audit())


def test_cross_provider_tools_include_the_app(server, app):
    app.recorder.record_exception(KeyError("mug"), "GET /cart")
    app.requests.record_request("GET /orders", {("sqlite3", "SELECT ?"): [20, "store.py:4"]})
    server.map("runtime", "local", {}, kind="development")
    assert "KeyError" in json.dumps(server.call("get_app_logs", environment="local"))
    findings = server.call("diagnose_environment", environment="local")["findings"]
    assert {finding["kind"] for finding in findings} == {"n_plus_one", "app_exception"}


@pytest.mark.parametrize("mode", ["auto", "legacy"])
def test_any_client_with_the_token_is_served_and_no_other(app, checkout, mode):
    entry = json.loads((checkout / ".runtime-mcp.json").read_bytes())
    bearer = {"Authorization": f"Bearer {entry['token']}"}
    with httpx.Client(trust_env=False, verify=False) as web:
        header_sets = [{}, {"Authorization": "Bearer x"}, {**bearer, "Origin": "https://example.com"}]
        assert [web.post(entry["url"], json={}, headers=item).status_code for item in header_sets] == [
            401,
            401,
            403,
        ]

    async def run_client_session():
        http = httpx2.AsyncClient(headers=bearer, trust_env=False, verify=False)
        async with http, Client(streamable_http_client(entry["url"], http_client=http), mode=mode) as client:
            uris = {resource.uri for resource in (await client.list_resources()).resources}
            return uris, await client.call_tool("db_query", {"sql": 'DROP TABLE "cart items"'})

    uris, refusal = asyncio.run(run_client_session())
    assert uris == {"config://current", "flags://state", "schema://tables", "logs://tail"}
    assert (refusal.is_error, "only reads" in refusal.content[0].text) == (True, True)


@pytest.mark.parametrize("result", [[{"p": "plain words"}], {"data": {"rows": [{"p": "plain words"}]}}])
def test_another_servers_rows_are_masked_by_their_source_column(server, other_server, checkout, result):
    write_discovery_file(checkout, other_server.server_port)
    other_server.texts["db_query"] = json.dumps(result)
    assert '{"p": "[REDACTED]"}' in json.dumps(server.data("db_query", sql="SELECT password AS p FROM users"))


def test_another_server_in_a_subdirectory(server, other_server, checkout, monkeypatch):
    monkeypatch.setenv("HTTP_PROXY", f"http://127.0.0.1:{find_free_port()}")
    monkeypatch.delenv("NO_PROXY", raising=False)
    monkeypatch.delenv("no_proxy", raising=False)
    write_discovery_file(checkout / "apps" / "web", other_server.server_port)
    [line] = server.data("get_logs", since="2020-01-01")["logs"]
    assert (line["level"], line["message"]) == ("warn", 'my [REDACTED] {"cart": 1}')
    assert other_server.requests[-1]["params"]["arguments"] == {"limit": 50}
    assert server.data("get_errors")["errors"] == [{"message": "TypeError: bad cart", "count": 2}]
    server.data("db_query", sql="SELECT 1")
    assert other_server.requests[-1]["params"]["arguments"]["sql"] == "SELECT 1 LIMIT 100"
    assert "does not offer app_info" in assert_call_fails(server, "app_info")
    assert TOKEN not in assert_call_fails(server, "runtime_config")
    other_server.texts["get_errors"] = f"TypeError: {TOKEN}"
    for tool in ("get_app_logs", "diagnose_environment"):
        reply = json.dumps(server.call(tool, environment="local"))
        assert (TOKEN in reply, "[REDACTED]" in reply) == (False, True)
    other_server.requests.clear()
    assert_call_fails(server, "db_query", "blocked", sql="DELETE FROM carts")
    assert other_server.requests == []


def test_several_apps(server, app, other_server, checkout):
    write_discovery_file(checkout / "web", other_server.server_port)
    app.recorder.record_line("info", "ours")
    assert [message[:5] for message in get_messages(server.data("get_logs"))] == ["[web]", "[api]"]
    assert get_messages(server.data("get_logs", app="api")) == ["ours"]
    assert "Did you mean 'web'" in assert_call_fails(server, "get_logs", app="webb")
    assert set(server.data("runtime_flags")["apps"]) == {"api", "web"}
    other_server.status = 401
    assert "refuses its token" in server.data("get_logs")["limitation"]
    write_discovery_file(checkout / "web", other_server.server_port, dialect="sqlite", database="test.db")
    assert "More than one database" in assert_call_fails(server, "db_query", sql="SELECT 1")
    assert server.data("db_query", sql="SELECT 1 AS one", app=os.getpid())["rows"] == [{"one": 1}]
    server.map("runtime", "local", {"app": "api"}, kind="development")
    assert_call_fails(server, "get_logs", "blocked", environment="local", app="web")


def test_a_stale_discovery_file_is_explained(server, other_server, checkout):
    assert "attach()" in assert_call_fails(server, "get_logs")
    with subprocess.Popen([sys.executable, "-c", ""]) as ended:
        ended.wait()
    write_discovery_file(checkout, other_server.server_port, pid=ended.pid)
    assert f"is stale: process {ended.pid} has ended" in assert_call_fails(server, "get_logs")
    assert other_server.requests == []
    write_discovery_file(checkout, other_server.server_port)
    other_server.status = 307
    assert "redirect" in assert_call_fails(server, "get_logs")
    assert len(other_server.requests) == len({request["method"] for request in other_server.requests})
    other_server.shutdown()
    other_server.server_close()
    assert "nothing answers on its port" in assert_call_fails(server, "get_logs")


@pytest.mark.parametrize(
    "changes",
    [
        {"url": "http://example.com:80/mcp"},
        {"url": "http://192.0.2.1:80/mcp"},
        {"url": "http://127.0.0.1:80@example.com/mcp"},
        {"url": "http://127.0.0.1.example.com:80/mcp"},
        {"url": "http://0.0.0.0:80/mcp"},
        {"url": "http://127.0.0.1:99999/mcp"},
        {"url": None},
        {"token": "two\r\nlines"},
        {"pid": 0},
        {"pid": "one"},
    ],
)
def test_an_invalid_discovery_file_yields_no_process(checkout, changes):
    write_discovery_file(checkout, 1, **changes)
    discovery = discover_processes(checkout, {})
    assert (discovery.running, "cannot be used" in discovery.problems[0]) == ([], True)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows(checkout, encoding):
    write_discovery_file(checkout, 1, encoding)
    assert discover_processes(checkout, {}).running[0].token == TOKEN


def test_its_tools_are_listed_once_an_app_has_run_wherever_the_server_started(server, listener, monkeypatch):
    def list_tool_names():
        return {offer.name for offer in list_advertised_tools(server.app)}

    monkeypatch.chdir("/")
    assert "get_logs" not in list_tool_names()
    listener.start()
    listener.stop()
    assert "get_logs" in list_tool_names()


@pytest.mark.parametrize(
    ("format_pid", "is_usable"), [(str, True), (float, True), (bool, False), ("-{}".format, False)]
)
def test_a_pid_as_other_programs_write_it(tmp_path, format_pid, is_usable):
    entry = {"pid": format_pid(os.getpid()), "url": "http://127.0.0.1:1/mcp", "token": "t"}
    (tmp_path / ".runtime-mcp.json").write_text(json.dumps(entry), encoding="utf-8-sig")
    discovery = discover_processes(tmp_path, {})
    assert [process.pid for process in discovery.running] == ([os.getpid()] if is_usable else [])
    assert is_usable or "its pid" in discovery.problems[0]
