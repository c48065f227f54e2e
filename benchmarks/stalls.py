"""The longest wait of a small call while the same server handles a large one, or its store is locked."""

import json
import random
import sqlite3
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from statistics import median
from typing import Any

from benchmarks.measurement import print_ratio, select_size
from benchmarks.sample_project import open_sample_project
from benchmarks.stdio_client import StdioClient

_MAX_RATIO = 10
_LOCK_SECONDS = 1
_STAGING = {"project": "acme-crm", "environment": "staging"}


def _build_call(tool: str, **arguments: Any) -> dict[str, Any]:
    return {"method": "tools/call", "params": {"name": tool, "arguments": arguments}}


def _build_query(sql: str) -> dict[str, Any]:
    return _build_call("query_supabase", **_STAGING, sql=sql)


_SMALL_CALL = _build_query("select * from small_table")
_INSERT = "insert into people values " + ",".join(f"({row}, 'name {row}')" for row in range(10_000))
_LARGE_CALLS = {
    "100,000 log lines": _build_call("get_app_logs", **_STAGING, provider="supabase"),
    "a 4 MB cell": _build_query("select * from wide_table"),
    "50,000 rows": _build_query("select * from long_table"),
    "190 kB of SQL": _build_query(_INSERT),
}


def _build_response_bodies() -> dict[bytes, bytes]:
    """Each body, by a word of the request that gets it."""
    random_source = random.Random(1)
    lines = [f"GET /orders/{row} 200 session={random_source.randbytes(16).hex()}" for row in range(100_000)]
    rows = [{"id": row, "name": f"Customer {row}", "email": f"c{row}@example.com"} for row in range(50_000)]
    bodies = {
        b"analytics": {"result": [{"source": "edge_logs", "event_message": line} for line in lines]},
        b"wide_table": [{"body": "\n".join(lines)[:4_000_000]}],
        b"long_table": rows,
        b"small_table": rows[:20],
    }
    return {word: json.dumps(body).encode() for word, body in bodies.items()}


@contextmanager
def _run_api() -> Iterator[str]:
    bodies = _build_response_bodies()

    class Handler(BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"
        disable_nagle_algorithm = True

        def do_POST(self) -> None:
            request = self.path.encode() + self.rfile.read(int(self.headers["content-length"] or 0))
            body = next((body for word, body in bodies.items() if word in request), b"[]")
            self.wfile.write(b"HTTP/1.1 200 OK\r\nContent-Length: %d\r\n\r\n%s" % (len(body), body))

        def do_GET(self) -> None:
            self.do_POST()

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as api:
        threading.Thread(target=api.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{api.server_port}"
        api.shutdown()


def _time_request(client: StdioClient, request: dict[str, Any]) -> float:
    started = time.perf_counter()
    result = client.wait_for_result(client.start_request(**request))
    assert not result.get("isError"), result
    return (time.perf_counter() - started) * 1000


def _measure_max_latency(client: StdioClient, request: dict[str, Any], is_done: Callable[[], bool]) -> float:
    durations = [_time_request(client, request)]
    while not is_done():
        durations.append(_time_request(client, request))
    return max(durations)


def _measure_beside_call(client: StdioClient, large_call: dict[str, Any]) -> float:
    request_id = client.start_request(**large_call)
    max_latency = _measure_max_latency(client, _SMALL_CALL, lambda: client.has_result(request_id))
    result = client.wait_for_result(request_id)
    assert not result.get("isError"), result
    return max_latency


def _measure_beside_lock(client: StdioClient, store_path: str, request: dict[str, Any]) -> float:
    with closing(sqlite3.connect(store_path, isolation_level=None)) as connection:
        connection.execute("BEGIN IMMEDIATE")
        request_id, deadline = client.start_request(**_SMALL_CALL), time.monotonic() + _LOCK_SECONDS
        max_latency = _measure_max_latency(client, request, lambda: time.monotonic() > deadline)
    client.wait_for_result(request_id)
    return max_latency


def run(rounds: int) -> None:
    rounds = min(rounds, select_size(3, quick=1))  # The log lines take seconds.
    with (
        open_sample_project() as project,
        _run_api() as api,
        project.connect(OFFLOCAL_SUPABASE_API_URL=api) as client,
    ):
        _measure_beside_call(client, _build_query("insert into people values (1, 'warm-up')"))
        idle_times = [median(_time_request(client, _SMALL_CALL) for _ in range(100)) for _ in range(rounds)]
        for label, large_call in _LARGE_CALLS.items():
            waits = [_measure_beside_call(client, large_call) for _ in range(rounds)]
            print_ratio(f"Longest wait beside {label}", waits, idle_times, "an idle server", _MAX_RATIO)
        store_path = project.admin.app.database.backend.name
        for label, request in (
            ("ping", {"method": "ping", "params": {}}),
            ("call", _build_call("list_projects")),
        ):
            waits = [_measure_beside_lock(client, store_path, request) for _ in range(rounds)]
            print_ratio(
                f"Longest {label} with a locked store", waits, idle_times, "an idle query", _MAX_RATIO
            )
