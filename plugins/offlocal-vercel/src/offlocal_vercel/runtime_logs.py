"""Past runtime logs, for the log actions and as samples for a diagnosis."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from offlocal.plugin import (
    Health,
    Level,
    LogLine,
    LogSample,
    OfflocalError,
    each_outcome,
    iso,
    level_of,
    now,
    to_datetime,
)
from offlocal_vercel.observability import (
    DAILY_RETENTION,
    MIN_RETENTION,
    EventPage,
    UnavailableError,
    build_deployment_clause,
    join_clauses,
    read_events,
)
from offlocal_vercel.resource import Json, VercelCall

LIVE_LOGS_HINT = "get_vercel_runtime_logs streams new ones."

_SOURCE = "runtime logs"
_BASELINE_AGE = timedelta(hours=12)
_RECENT_LINE_COUNT, _BASELINE_LINE_COUNT = 500, 200
_FIELDS = ["deploymentId", "level", "message", "requestMethod", "requestPath", "truncated"]
_LEVEL_CLAUSES = {"error": "level:(error OR fatal)", "warn": "level:(warning OR error OR fatal)"}


@dataclass(frozen=True)
class RuntimeLogs:
    lines: Sequence[LogLine] = ()
    """Oldest first."""
    limitations: Sequence[str] = ()


async def read_runtime_logs(
    call: VercelCall, deployment_ids: Sequence[str], since: datetime | None, level: Level | None
) -> RuntimeLogs:
    end = now()
    start = since or end - MIN_RETENTION
    if not deployment_ids or start >= end:
        return RuntimeLogs()
    page = await read_events(call, _build_query(deployment_ids, level), start, end)
    limitations = _format_excluded_intervals(page)
    if page.is_truncated:
        limitations.append(
            f"Only the newest {len(page.events)} runtime log lines were read. "
            "get_app_logs can filter by level."
        )
    elif page.start != start:
        limitations.append(
            f"Runtime logs start at {iso(page.start)}: the Vercel plan does not cover the range."
        )
    if not since:
        limitations.append("Runtime logs cover the last 30 minutes. Pass since for more.")
    return RuntimeLogs(_parse_lines(page, deployment_ids), limitations)


async def add_log_samples(
    call: VercelCall, health: Health, deployment_ids: Sequence[str], since: datetime
) -> None:
    """Each range is a separate query, so that a surge of new errors cannot displace the baseline."""
    end = now()
    if not deployment_ids or since >= end:
        return
    baseline_end = min(since, end - _BASELINE_AGE)
    ranges: list[tuple[Level | None, datetime, datetime, int]] = [
        ("warn", since, end, _RECENT_LINE_COUNT),
        (None, since, end, _RECENT_LINE_COUNT),
        ("warn", baseline_end, since, _BASELINE_LINE_COUNT),
        ("warn", end - DAILY_RETENTION, baseline_end, _BASELINE_LINE_COUNT),
    ]
    ranges = [(level, start, stop, limit) for level, start, stop, limit in ranges if start < stop]
    pages = await each_outcome(
        *(
            read_events(call, _build_query(deployment_ids, level), start, stop, limit)
            for level, start, stop, limit in ranges
        )
    )
    unread, limitations = [], []
    for (_, _, stop, _), page in zip(ranges, pages, strict=True):
        if isinstance(page, EventPage):
            lines = _parse_lines(page, deployment_ids)
            health.logs.append(LogSample(_SOURCE, lines, start=page.start, end=page.end))
            limitations += _format_excluded_intervals(page)
        elif isinstance(page, UnavailableError) and stop != end:
            limitations.append("The Vercel plan retains too few runtime logs for a full baseline.")
        elif isinstance(page, OfflocalError):
            unread.append(f"{_SOURCE}: {page}")
        else:
            raise page
    health.unread += unread[:1]
    health.limitations += dict.fromkeys(limitations) if health.logs else []


def _build_query(deployment_ids: Sequence[str], level: Level | None) -> Json:
    clauses = join_clauses(build_deployment_clause(deployment_ids), _LEVEL_CLAUSES.get(level or ""))
    return {"event": "vercel.log", "select": _FIELDS, "filter": clauses}


def _format_excluded_intervals(page: EventPage) -> list[str]:
    return [f"Vercel excluded runtime logs from {start} to {end}." for start, end in page.excluded_intervals]


def _parse_lines(page: EventPage, deployment_ids: Sequence[str]) -> list[LogLine]:
    return [
        _parse_event(event) for event in reversed(page.events) if event.get("deploymentId") in deployment_ids
    ]


def _parse_event(event: Json) -> LogLine:
    parts = [event.get(name) for name in ("requestMethod", "requestPath", "message")]
    parts.append("[truncated by Vercel]" if event.get("truncated") else None)
    message = " ".join(str(part) for part in parts if part)
    return LogLine(to_datetime(event["timestamp"]), level_of(event.get("level")), message)
