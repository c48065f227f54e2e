"""Count the requests to the API gateway and to edge functions by status, in one aggregating log query."""

from collections import Counter
from collections.abc import Mapping
from datetime import datetime, timedelta
from itertools import takewhile
from typing import Any

from offlocal.plugin import RequestCount, Since, Traffic, iso, now, present
from offlocal_supabase.log_queries import (
    MAX_ROWS,
    MINUTE,
    REQUEST_SOURCES,
    build_source_condition,
    build_time_range,
    parse_timestamp,
    run_log_query,
)
from offlocal_supabase.plugin import ProjectCall, provider

_COARSE_INTERVAL = timedelta(minutes=15)
_FINE_PERIOD = timedelta(minutes=30)
# A rejected key, an exceeded quota, a row security denial and a rate limit.
_FAILURE_STATUSES = (401, 402, 403, 429)
_MAX_LISTED_FAILURES = 20


@provider.traffic
async def read_traffic(call: ProjectCall, since: datetime) -> Traffic:
    time_range = build_time_range(since)
    rows = await run_log_query(call, _build_count_query(time_range.end - _FINE_PERIOD), time_range)
    counts = [
        RequestCount(
            # The first interval may begin before the time range.
            max(timestamp, time_range.start),
            int(row["status"]),
            int(row["request_count"]),
            _describe_route(row) if int(row["status"]) >= 400 else None,
        )
        for row in reversed(rows)
        if (timestamp := parse_timestamp(row.get("interval_start"))) and row.get("status")
    ]
    start: Any = time_range.start
    if len(rows) >= MAX_ROWS and counts:  # The oldest interval may lack some statuses.
        counts = [count for count in counts if count.timestamp != counts[0].timestamp]
        start = counts[0].timestamp if counts else now()
    return Traffic(
        "requests",
        counts,
        start=start,
        failure_statuses=_FAILURE_STATUSES,
        next_action="get_supabase_logs",
        next_arguments={"level": "warn"},
    )


@provider.action(
    capability="read",
    listed=False,
    untrusted=True,
    keywords="api traffic error rate http status 401 403 500 surge",
)
async def get_supabase_request_counts(call: ProjectCall, since: Since | None = None) -> dict[str, Any]:
    """Count API and edge function requests by HTTP status, for the last hour or up to 24 hours."""
    since = since or now() - timedelta(hours=1)
    traffic = await read_traffic(call, since)
    by_status: Counter[str] = Counter()
    failures: Counter[tuple[int, str | None]] = Counter()
    for count in traffic.counts:
        by_status[str(count.status)] += int(count.total)
        if count.status >= 400:
            failures[count.status, count.detail] += int(count.total)
    return {
        "read_from": iso(traffic.start),
        "total": by_status.total(),
        "by_status": dict(by_status),
    } | present(
        failures=[
            present(status=status, route=route, count=total)
            for (status, route), total in failures.most_common(_MAX_LISTED_FAILURES)
        ],
        limitation="Requests before read_from were not counted."
        if iso(traffic.start) > iso(since + MINUTE)
        else None,
    )


def _build_count_query(fine_start: datetime) -> str:
    """Group by minute from about `fine_start`, and by 15 minutes before it."""
    boundary_seconds = fine_start.timestamp() - fine_start.timestamp() % _COARSE_INTERVAL.total_seconds()
    # Grouping by path would let a scanner fill the row limit, so only each group's extremes are read.
    extremes = ", ".join(
        f"{function}(log_attributes['request.{field}']) as {function}_{field}"
        for field in ("method", "path")
        for function in ("min", "max")
    )
    return (
        f"select case when toUnixTimestamp64Milli(timestamp) >= {int(boundary_seconds) * 1000}"
        " then toStartOfMinute(timestamp) else toStartOfFifteenMinutes(timestamp) end as interval_start,"
        f" toInt32OrZero(log_attributes['response.status_code']) as status,"
        f" count() as request_count, {extremes}"
        f" from logs where {build_source_condition(REQUEST_SOURCES)}"
        f" group by interval_start, status order by interval_start desc limit {MAX_ROWS}"
    )


def _describe_route(row: Mapping[str, Any]) -> str | None:
    """Return the method and path prefix that all requests of a group share, which its extremes determine."""
    path, last_path = row.get("min_path") or "", row.get("max_path") or ""
    if path != last_path:
        pairs = zip(path.split("/"), last_path.split("/"), strict=False)
        path = "/".join(segment for segment, _ in takewhile(lambda pair: pair[0] == pair[1], pairs)) + "/*"
    method = row.get("min_method") if row.get("min_method") == row.get("max_method") else None
    return " ".join(filter(None, [method, path])) or None
