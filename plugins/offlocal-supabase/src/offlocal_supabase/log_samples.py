"""Sample the logs for a diagnosis: one request, or three when warnings and errors fill its page."""

import json
from collections import defaultdict
from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Any

from offlocal.plugin import Health, LogLine, LogSample, now, together
from offlocal_supabase.log_queries import (
    MAX_PERIOD,
    MAX_ROWS,
    MINUTE,
    REQUEST_SOURCES,
    SERVICE_BY_SOURCE,
    TimeRange,
    build_line_query,
    build_time_range,
    derive_level,
    parse_timestamp,
    run_log_query,
)
from offlocal_supabase.plugin import ProjectCall

# Requests are counted by the traffic hook. The audit log and branch runs describe no runtime failure.
_SOURCES = [
    source
    for source in SERVICE_BY_SOURCE
    if source not in (*REQUEST_SOURCES, "auth_audit_logs", "workflow_run_logs")
]
_WARNING_LEVELS = ("warn", "error")
_MAX_RECENT_ROWS = 300


async def add_log_samples(call: ProjectCall, health: Health, since: datetime) -> None:
    time_range = build_time_range()
    if since < time_range.start - MINUTE:
        health.limitations.append("Supabase gives 24 hours of logs a request, so older lines were not read.")
    query = build_line_query(_SOURCES, MAX_ROWS, warnings_first=True)
    if (rows := await health.read("logs", run_log_query(call, query, time_range))) is None:
        return
    if len(rows) < MAX_ROWS:
        health.logs += _build_samples(rows, time_range, is_truncated=False)
        return
    warning_rows = [row for row in rows if derive_level(row) in _WARNING_LEVELS]
    if len(warning_rows) < len(rows):
        health.logs += _build_samples(warning_rows, time_range, is_truncated=False)
        # Every warning is known, so all levels are complete from the oldest other line.
        start = _get_oldest_time(
            [row for row in rows if derive_level(row) not in _WARNING_LEVELS], time_range
        )
        recent_rows = [row for row in rows if (parse_timestamp(row.get("timestamp")) or start) >= start]
        health.logs += _build_samples(recent_rows, time_range._replace(start=start), is_truncated=False)
        return
    health.logs += _build_samples(rows, time_range, is_truncated=True)
    baseline_range = time_range._replace(end=time_range.start + MAX_PERIOD / 2)
    baseline_query = build_line_query(_SOURCES, MAX_ROWS, level="warn")
    baseline_rows, latest_rows = await together(
        health.read("older logs", run_log_query(call, baseline_query, baseline_range)),
        health.read("logs", run_log_query(call, build_line_query(_SOURCES, _MAX_RECENT_ROWS), time_range)),
    )
    if baseline_rows is not None:
        health.logs += _build_samples(
            baseline_rows, baseline_range, is_truncated=len(baseline_rows) >= MAX_ROWS, other_rows=rows
        )
    if latest_rows is not None:
        health.logs += _build_samples(latest_rows, time_range, is_truncated=True)


def _build_samples(
    rows: Sequence[Any], time_range: TimeRange, *, is_truncated: bool, other_rows: Sequence[Any] = ()
) -> list[LogSample]:
    """Return one sample per service. A service of `other_rows` gets one even if it is empty."""
    lines_by_service: defaultdict[str, list[LogLine]] = defaultdict(
        list, {_get_service(row): [] for row in other_rows}
    )
    for row in rows:
        timestamp = parse_timestamp(row.get("timestamp"))
        lines_by_service[_get_service(row)].append(LogLine(timestamp, derive_level(row), _get_message(row)))
    start = _get_oldest_time(rows, time_range) if is_truncated else time_range.start
    return [
        LogSample(
            service,
            sorted(lines, key=lambda line: line.timestamp or start),
            start=start,
            end=min(time_range.end, now()),
            next_action="get_supabase_logs",
            next_arguments={"service": service},
        )
        for service, lines in lines_by_service.items()
    ]


def _get_service(row: Mapping[str, Any]) -> str:
    return SERVICE_BY_SOURCE.get(row.get("source", ""), "postgres")


def _get_oldest_time(rows: Sequence[Any], time_range: TimeRange) -> datetime:
    return min(filter(None, (parse_timestamp(row.get("timestamp")) for row in rows)), default=time_range.end)


def _get_message(row: Mapping[str, Any]) -> str:
    """Reduce an auth row, which is JSON with a dozen request fields, to its message and its error."""
    message = str(row.get("event_message") or "")
    if row.get("source") != "auth_logs":
        return message
    try:
        fields = json.loads(message)
        parts = [str(fields[name]) for name in ("msg", "error") if fields.get(name)]
    except ValueError, AttributeError, RecursionError:
        return message
    return ": ".join(dict.fromkeys(parts)) or message
