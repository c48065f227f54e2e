"""Read service logs."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Any, get_args

from pydantic import Field

from offlocal.plugin import Level, LineLimit, LogLine, LogQuery, Logs, Since, iso, run_cpu_bound
from offlocal_supabase.log_queries import (
    MAX_ROWS,
    MINUTE,
    SERVICE_BY_SOURCE,
    Service,
    build_line_query,
    build_time_range,
    derive_level,
    parse_timestamp,
    run_log_query,
)
from offlocal_supabase.plugin import ProjectCall, provider


@provider.logs
async def read_logs(call: ProjectCall, query: LogQuery) -> Logs:
    if query.deployment_id:
        return Logs(query, [], limitation="Supabase has no deployments: leave deployment_id out.")
    return await _query_logs(call, query, get_args(Service))


@provider.action(
    capability="read",
    listed=False,
    untrusted=True,
    keywords="database postgres errors slow query api auth users log sign in login storage edge function",
)
async def get_supabase_logs(
    call: ProjectCall,
    service: Service | None = None,
    since: Since | None = None,
    limit: LineLimit = 100,
    level: Level | None = None,
    query: Annotated[str, Field(max_length=500, description="Text that a line must hold")] | None = None,
) -> Logs:
    """Read up to 24 hours of logs from one Supabase service, or from all."""
    log_query = LogQuery(since=since, limit=limit, level=level, text=query)
    return await _query_logs(call, log_query, [service] if service else get_args(Service))


async def _query_logs(call: ProjectCall, query: LogQuery, services: Sequence[Service]) -> Logs:
    time_range = build_time_range(query.since)
    line_count = MAX_ROWS if query.text else min(query.limit, MAX_ROWS)
    sources = [source for source, service in SERVICE_BY_SOURCE.items() if service in services]
    # The level is filtered in the query, or the lines of busy services would fill the limit.
    rows = await run_log_query(call, build_line_query(sources, line_count, level=query.level), time_range)
    limitations = []
    if query.since and query.since < time_range.start - MINUTE:
        limitations.append("Supabase gives 24 hours of logs a request, so older lines are missing.")
    if len(rows) >= line_count:
        limitations.append(
            f"Only the newest {line_count} lines were read; get_supabase_logs takes a service and a level."
        )
    return Logs(
        query,
        await run_cpu_bound(lambda: [_parse_log_line(row) for row in reversed(rows)], rows),
        resource={"project_ref": call.resource.project_ref, "read_from": iso(time_range.start)},
        limitation=" ".join(limitations) or None,
    )


def _parse_log_line(row: Mapping[str, Any]) -> LogLine:
    service = SERVICE_BY_SOURCE.get(row.get("source", ""), "supabase")
    return LogLine(
        parse_timestamp(row.get("timestamp")),
        derive_level(row),
        f"[{service}] {row.get('event_message') or ''}",
    )
