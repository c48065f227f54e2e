"""Query the one ClickHouse table that holds the logs of all services, and parse its rows."""

import re
from collections.abc import Mapping, Sequence
from datetime import datetime, timedelta
from typing import Any, Literal, NamedTuple

from offlocal.plugin import Level, ProviderError, iso, level_of, now, to_datetime
from offlocal_supabase.plugin import ProjectCall
from offlocal_supabase.rate_limit import reserve_log_request
from offlocal_supabase.responses import require_list

Service = Literal[
    "postgres",
    "api",
    "functions",
    "auth",
    "storage",
    "realtime",
    "postgrest",
    "pooler",
    "upgrade",
    "branching",
]

SERVICE_BY_SOURCE: dict[str, Service] = {
    "postgres_logs": "postgres",
    "edge_logs": "api",
    "function_edge_logs": "functions",
    "function_logs": "functions",
    "auth_logs": "auth",
    "storage_logs": "storage",
    "realtime_logs": "realtime",
    "postgrest_logs": "postgrest",
    "pgbouncer_logs": "pooler",
    "supavisor_logs": "pooler",
    "auth_audit_logs": "auth",
    "pg_upgrade_logs": "upgrade",
    "workflow_run_logs": "branching",
}
REQUEST_SOURCES = ("edge_logs", "function_edge_logs")
"""The sources that have one row per HTTP request."""
MAX_ROWS = 1000
MINUTE, MAX_PERIOD = timedelta(minutes=1), timedelta(hours=24)

# Each service keeps its HTTP status and its severity under a key of its own.
_STATUS_COLUMNS = {
    "response_status": "log_attributes['response.status_code']",
    "auth_status": "log_attributes['status']",
    "storage_status": "log_attributes['res.statusCode']",
}
_SEVERITY_COLUMNS = {
    "postgres_severity": "log_attributes['parsed.error_severity']",
    "console_severity": "log_attributes['level']",
}
_ERROR_SEVERITIES = "'error', 'fatal', 'panic', 'critical'"
_THRESHOLDS_BY_LEVEL: dict[Level | None, tuple[int, str]] = {
    "error": (500, _ERROR_SEVERITIES),
    "warn": (400, f"'warn', 'warning', {_ERROR_SEVERITIES}"),
}


class TimeRange(NamedTuple):
    start: datetime
    end: datetime


def build_time_range(since: datetime | None = None) -> TimeRange:
    """Return the range from `since` until now, limited to MAX_PERIOD."""
    # Supabase rounds both bounds to the minute; rounding outwards first loses no line.
    end = now().replace(second=0, microsecond=0) + MINUTE
    earliest = end - MAX_PERIOD
    return TimeRange(
        min(max(since or earliest, earliest), end - MINUTE).replace(second=0, microsecond=0), end
    )


def build_source_condition(sources: Sequence[str]) -> str:
    conditions = [f"source = '{source}'" for source in sources]
    return f"({' or '.join(conditions)})" if conditions[1:] else conditions[0]


def build_level_condition(level: Level | None) -> str | None:
    """Return the condition for `level` and worse, or None if it matches every row."""
    if level not in _THRESHOLDS_BY_LEVEL:
        return None
    status, severities = _THRESHOLDS_BY_LEVEL[level]
    conditions = [f"toInt32OrZero({column}) >= {status}" for column in _STATUS_COLUMNS.values()]
    conditions += [
        f"lower({column}) in ({severities})" for column in ("severity_text", *_SEVERITY_COLUMNS.values())
    ]
    return f"({' or '.join(conditions)})"


def build_line_query(
    sources: Sequence[str], row_limit: int, *, level: Level | None = None, warnings_first: bool = False
) -> str:
    """Select the newest lines. The query is built from constants, so no caller's text can be injected."""
    columns = ", ".join(
        f"{column} as {alias}" for alias, column in (_STATUS_COLUMNS | _SEVERITY_COLUMNS).items()
    )
    where = " and ".join(filter(None, [build_source_condition(sources), build_level_condition(level)]))
    priority = f"case when {build_level_condition('warn')} then 0 else 1 end, " if warnings_first else ""
    return (
        f"select timestamp, source, event_message, severity_text, {columns} from logs"
        f" where {where} order by {priority}timestamp desc limit {row_limit}"
    )


async def run_log_query(call: ProjectCall, sql: str, time_range: TimeRange) -> list[Any]:
    reserve_log_request(call)
    body = await call.http.get(
        "/v1/projects/{}/analytics/endpoints/logs",
        call.resource.project_ref,
        params={
            "sql": sql,
            "iso_timestamp_start": iso(time_range.start),
            "iso_timestamp_end": iso(time_range.end),
        },
    )
    if not isinstance(body, dict):
        return require_list(None)
    if error := body.get("error"):
        cause = error.get("message") if isinstance(error, dict) else error
        raise ProviderError(
            f"Supabase could not run the log query: {cause}",
            "Try a shorter period, or read the logs in the Supabase dashboard.",
        )
    return require_list(body.get("result") or [])


def derive_level(row: Mapping[str, Any]) -> Level:
    # Gateway, auth and storage rows say INFO even for a 500.
    statuses = [str(row.get(alias)) for alias in _STATUS_COLUMNS]
    status = max((int(code) for code in statuses if len(code) == 3 and code.isdecimal()), default=0)
    levels = {level_of(row[alias]) for alias in ("severity_text", *_SEVERITY_COLUMNS) if row.get(alias)}
    if status >= 500 or "error" in levels:
        return "error"
    if status >= 400 or "warn" in levels:
        return "warn"
    return "debug" if levels == {"debug"} else "info"


def parse_timestamp(value: Any) -> datetime | None:
    """Parse ISO text, or a number whose unit is undocumented (ten digits are seconds)."""
    try:
        if number := re.fullmatch(r"([0-9]{10,})(?:\.([0-9]+))?", str(value)):
            return to_datetime(int(f"{number[1]}{number[2] or ''}000"[:13]))
        return to_datetime(str(value))
    except ValueError, OverflowError, OSError:
        return None
