import os
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.server import BaseHTTPRequestHandler, HTTPServer
from secrets import token_hex

import pytest

from offlocal.models.audit import AuditFilter
from offlocal.server.http.options import TOKEN_FILE
from tests.core.server.http.server_process import LEGACY, Client, run_http_server
from tests.support.waiting import wait_until


@pytest.mark.skipif(os.name != "posix", reason="needs SIGTERM")
def test_stopping_ends_streams_and_lets_running_calls_finish(home, api):
    writes = [f"insert into slow values ({number})" for number in range(2)]
    with (
        run_http_server(home, **api.variables, HTTP_AUTH_MODE="none") as server,
        ThreadPoolExecutor() as threads,
    ):
        clients = [Client(server.url), Client(server.url, era=LEGACY).initialize(), Client(server.url)]
        stream = clients[2].open_request(
            "subscriptions/listen", {"notifications": {"toolsListChanged": True}}
        )
        api.paused.set()
        calls = [
            threads.submit(client.call, "query_supabase", project="acme-crm", environment="staging", sql=sql)
            for client, sql in zip(clients, writes, strict=False)
        ]
        wait_until(lambda: all(api.received[sql] for sql in writes))
        server.process.terminate()
        stream.read()
        assert not any(call.done() for call in calls)
        api.paused.clear()
        assert [call.result()["status"] for call in calls] == ["ok", "ok"]
        assert server.process.wait(60) == 0
        assert "Traceback" not in server.read_log()
    for client in clients:
        client.close()
    assert [entry.result for entry in api.person.store.audit.list_entries(AuditFilter(), 2)] == [
        "success"
    ] * 2


def test_the_mcp_program_takes_every_setting(tmp_path):
    token, home = token_hex(16), tmp_path / "home"
    settings = {
        "MCP_TRANSPORT": "streamable-http",
        "HTTP_PATH": "/tools/mcp/",
        "HTTP_AUTH_TOKEN": token,
        "HTTP_JSON_RESPONSE": "true",
        "HTTP_STATELESS": "true",
        "HTTP_MAX_REQUEST_BYTES": "2000",
    }
    with run_http_server(home, [sys.executable, "-m", "offlocal.server"], **settings) as server:
        assert server.url.endswith("/tools/mcp")
        with closing(Client(server.url, token, LEGACY).initialize()) as client:
            assert "Mcp-Session-Id" not in client.headers
            assert client.call("list_projects")["status"] == "ok"
            response = client.open_request("tools/list")
            assert (response.getheader("Content-Type"), response.read()[:1]) == ("application/json", b"{")
            assert client.request("POST", b" " * 2001).status == 413
        assert token not in server.read_log()
    assert not (home / TOKEN_FILE).exists()
    assert not home.exists()


@pytest.mark.skipif(os.name != "posix", reason="needs SIGTERM, on which spans are flushed")
def test_spans_hold_nothing_that_a_caller_sent(tmp_path):
    pytest.importorskip("opentelemetry.exporter.otlp.proto.http", reason="needs the otel extra")
    exported, canary, trace = bytearray(), f"word{token_hex(4)}", token_hex(16)

    class Collector(BaseHTTPRequestHandler):
        def do_POST(self):
            exported.extend(self.rfile.read(int(self.headers["Content-Length"])))
            self.send_response(200)
            self.end_headers()

    with HTTPServer(("127.0.0.1", 0), Collector) as collector:
        threading.Thread(target=collector.serve_forever, args=[0.02], daemon=True).start()
        tracing = {
            "OFFLOCAL_TRACING": "otlp",
            "OTEL_EXPORTER_OTLP_ENDPOINT": f"http://127.0.0.1:{collector.server_port}",
        }
        with (
            run_http_server(tmp_path / "home", HTTP_AUTH_MODE="none", **tracing) as server,
            closing(Client(server.url)) as client,
        ):
            client.headers |= {"traceparent": f"00-{trace}-{token_hex(8)}-01", "tracestate": f"a={canary}"}
            client.call("select_project", project=canary)
            client.call(canary)
            client.open_request("resources/read", {"uri": f"offlocal://{canary}/memory"}).read()
            client.open_request(canary).read()
        collector.shutdown()
    for expected in (b"tools/call select_project", b"tool_error", b"resources/read", bytes.fromhex(trace)):
        assert expected in exported
    assert canary.encode() not in exported
