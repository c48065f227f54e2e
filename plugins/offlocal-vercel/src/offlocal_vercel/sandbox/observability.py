"""The observability endpoints. The events endpoint follows Vercel's CLI, as the API description omits it."""

import json
import operator
import re
from collections import Counter
from collections.abc import Callable

from offlocal.plugin import iso, now, to_datetime
from offlocal_vercel.resource import Json
from offlocal_vercel.sandbox.errors import ApiError
from offlocal_vercel.sandbox.state import TEAM, State

_MAX_LIMIT = 1000
_REQUEST_METRIC = "vercel.cdn_request.count"
_EQUALITY = re.compile(r"(NOT )?(\w+):(.+)")
_COMPARISON = re.compile(r"(\w+) (>=|<) (\d+)")


def query_events(state: State, query: Json) -> Json:
    rows = {"vercel.log": state.runtime_events, "vercel.proxy_response": state.requests}.get(query["event"])
    limit = query["limit"]
    if rows is None or not 0 < limit <= _MAX_LIMIT:
        raise ApiError(400, "bad_request", "Invalid event or limit")
    if rows is state.requests and not state.has_observability_plus:
        raise ApiError(402, "payment_required", "This event requires Observability Plus")
    events = _select_rows(rows, query, *_parse_time_range(state, query))
    events.sort(key=lambda event: event["timestamp"], reverse=query["order"] == "desc")
    offset = int(query.get("cursor", 0))
    has_more = offset + limit < len(events)
    fields = ["timestamp", *query["select"]]
    return {
        "events": [
            {field: event.get(field) for field in fields} for event in events[offset : offset + limit]
        ],
        "pagination": {"hasMore": has_more, "nextCursor": str(offset + limit) if has_more else None},
    }


def query_metrics(state: State, query: Json) -> Json:
    """Supports one request count that has one `groupBy` dimension and `bucketSeconds`."""
    [(alias, metric)], [dimension] = query["metrics"].items(), query["groupBy"]
    if metric != {"metric": _REQUEST_METRIC, "aggregation": "count"}:
        raise ApiError(400, "bad_request", "Unknown metric")
    step = query["bucketSeconds"] * 1000
    start, end = _parse_time_range(state, query)
    start, end = start // step * step, -(-end // step) * step  # The range expands to whole buckets.
    rows = _select_rows(state.requests, query, start, end - 1)
    counts = Counter((row["timestamp"] // step * step, row[dimension]) for row in rows)
    totals = Counter(row[dimension] for row in rows)

    def build_row(group: object, total: int) -> Json:
        return {"dimensions": {dimension: str(group)}, "values": {alias: total}}

    source = {"event": "vercel.proxy_response", "kind": "raw"}
    statistics = dict.fromkeys(["elapsedMs", "databaseElapsedMs", "rowsRead", "bytesRead"], 0)
    return {
        "series": [
            {"timestamp": iso(bucket), **build_row(group, counts[bucket, group])}
            for bucket in range(start, end, step)
            for group in totals
        ],
        "summary": [build_row(*item) for item in totals.items()],
        "queryId": "query_1",
        "meta": {
            "outputs": {alias: {"kind": "metric", **metric, "unit": "count", "source": source}},
            "sources": [{**source, "statistics": statistics}],
            "statistics": statistics,
        },
    }


def _parse_time_range(state: State, query: Json) -> tuple[int, int]:
    if query["scope"]["ownerId"] != TEAM:
        raise ApiError(403, "forbidden", "Not authorized to list logs")
    start, end = (to_datetime(query["timeRange"][bound]) for bound in ("start", "end"))
    if start < now() - state.log_retention:
        raise ApiError(402, "payment_required", "The plan does not cover this time range")
    return round(start.timestamp() * 1000), round(end.timestamp() * 1000)


def _select_rows(rows: list[Json], query: Json, start: int, end: int) -> list[Json]:
    project_ids = query["scope"].get("projectIds")
    rows = [row for row in rows if start <= row["timestamp"] <= end]
    for term in filter(None, query.get("filter", "").split(" AND ")):
        rows = list(filter(_parse_term(term), rows))
    return [row for row in rows if not project_ids or row["projectId"] in project_ids]


def _parse_term(term: str) -> Callable[[Json], bool]:
    """Supports conjunctions of `field:value`, `field:(a OR b)`, `NOT`, `>=` and `<`."""
    term = term.strip("()")
    if comparison := _COMPARISON.fullmatch(term):
        compare = operator.ge if comparison[2] == ">=" else operator.lt
        return lambda row: bool(compare(row[comparison[1]], int(comparison[3])))
    if not (match := _EQUALITY.fullmatch(term)):
        raise ApiError(400, "bad_request", f"Invalid filter term: {term}")
    is_negated, field, alternatives = bool(match[1]), match[2], match[3].removeprefix("(").split(" OR ")
    values = {json.loads(value) if value.startswith('"') else value for value in alternatives}
    return lambda row: (row.get(field) in values) != is_negated
