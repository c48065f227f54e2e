"""Count queries per request, to detect N+1 queries."""

import re
import time
from contextvars import ContextVar
from typing import Any

from offlocal_runtime.capture.recorder import Recorder, truncate_text
from offlocal_runtime.capture.stacks import find_caller_location

N_PLUS_ONE_THRESHOLD = 5
"""The same SELECT this often in one request is an N+1."""
MAX_ROUTES = 200
MAX_DISTINCT_QUERIES = 500

type QueryCounts = dict[tuple[str, str], list[Any]]
"""Maps (layer, normalised SQL) to [execution count, caller location]."""

current_query_counts: ContextVar[QueryCounts | None] = ContextVar("offlocal_runtime_request", default=None)

_LITERAL = r"'(?:[^']+|'')*+(?:'|$)|(?<![\w$])\d+(?:\.\d+)?"


def count_query(layer: str, sql: object) -> None:
    """`layer` keeps an ORM's report of a query apart from its driver's."""
    query_counts = current_query_counts.get()
    if query_counts is None:
        return
    key = layer, re.sub(_LITERAL, "?", truncate_text(str(sql), 4000))
    if key not in query_counts and len(query_counts) >= MAX_DISTINCT_QUERIES:
        key = layer, ""
    entry = query_counts.setdefault(key, [0, None])
    entry[0] += 1
    if entry[0] == N_PLUS_ONE_THRESHOLD:
        entry[1] = find_caller_location()


class RequestStatistics:
    def __init__(self, recorder: Recorder) -> None:
        self.recorder = recorder
        self.routes: dict[str, dict[str, Any]] = {}

    def record_request(self, route: str, query_counts: QueryCounts) -> None:
        """Record a request that ran queries."""
        totals: dict[str, int] = {}
        most_repeated: dict[str, Any] = {}
        for (layer, normalized_sql), (repeat_count, location) in query_counts.copy().items():
            if re.match(r"(?i)\s*(BEGIN|COMMIT|ROLLBACK|SAVEPOINT|RELEASE|PRAGMA|--)", normalized_sql):
                continue
            totals[layer] = totals.get(layer, 0) + repeat_count
            if repeat_count > most_repeated.get("times", N_PLUS_ONE_THRESHOLD - 1) and re.match(
                r"(?i)[\s(]*(SELECT|WITH)\b", normalized_sql
            ):
                most_repeated = {
                    "sql": " ".join(normalized_sql.split()),
                    "times": repeat_count,
                    "where": location,
                    "at": time.time(),
                }
        if not totals:
            return
        with self.recorder.lock:
            stats = self.routes.pop(route, None) or {"route": route, "requests": 0, "max_queries": 0}
            stats["requests"] += 1
            stats["max_queries"] = max(stats["max_queries"], *totals.values())
            if most_repeated:
                stats["repeated"] = most_repeated
            self.routes[route] = stats
            if len(self.routes) > MAX_ROUTES:
                del self.routes[next(iter(self.routes))]
        if self.recorder.on_activity:
            self.recorder.on_activity()

    def summarize_routes(self) -> list[dict[str, Any]]:
        with self.recorder.lock:
            return sorted(map(dict, self.routes.values()), key=lambda stats: -stats["max_queries"])
