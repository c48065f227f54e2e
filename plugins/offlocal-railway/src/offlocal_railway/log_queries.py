"""Query a deployment's build, runtime and HTTP logs."""

import json
from datetime import datetime
from typing import Any, Literal

from offlocal.plugin import Level, LogLine, iso, level_of, now
from offlocal_railway.api import run_query
from offlocal_railway.declaration import Json, RailwayCall
from offlocal_railway.deployments import Deployment

type LogKind = Literal["build", "runtime"]

_LOG_QUERY = """query {operation}($id: String!, $limit: Int!, $since: DateTime, $filter: String) {{
  {field}(deploymentId: $id, limit: $limit, startDate: $since, filter: $filter) {{
    timestamp message severity «attributes {{ key value }}»
  }}
}}"""
_LOG_FIELDS = {"build": "buildLogs", "runtime": "deploymentLogs"}
# Visitors' addresses and user agents are left out.
_HTTP_LOG_QUERY = """query Requests(
  $id: String!, $filter: String, $limit: Int,
  $beforeLimit: Int, $beforeDate: String, $end: String, $afterLimit: Int
) {
  httpLogs(
    deploymentId: $id, filter: $filter, limit: $limit, beforeLimit: $beforeLimit, beforeDate: $beforeDate
    anchorDate: $end, afterDate: $end, afterLimit: $afterLimit
  ) { timestamp method path httpStatus «totalDuration responseDetails» }
}"""


async def read_log_lines(
    call: RailwayCall,
    deployment: Deployment,
    kind: LogKind,
    limit: int,
    *,
    since: datetime | None = None,
    errors_only: bool = False,
) -> list[LogLine]:
    data = await run_query(
        call,
        _LOG_QUERY.format(operation=kind.title(), field=_LOG_FIELDS[kind]),
        id=deployment.id,
        limit=limit,
        since=since and iso(since),
        filter="@level:error" if errors_only and kind == "runtime" else None,
    )
    # Railway may return `limit` + 1 rows.
    return [parse_log_line(row) for row in data[_LOG_FIELDS[kind]][-limit:]]


async def read_http_log(
    call: RailwayCall, deployment: Deployment, limit: int, since: datetime | None, status: int | None = None
) -> list[LogLine]:
    # These logs have no start date: a range is the rows before an anchor at its end.
    window: Json = {"limit": limit}
    if since:
        window = {"beforeLimit": limit, "beforeDate": iso(since), "end": iso(now()), "afterLimit": 0}
    data = await run_query(
        call, _HTTP_LOG_QUERY, id=deployment.id, filter=status and f"@httpStatus:{status}", **window
    )
    return [_parse_http_log_line(row) for row in data["httpLogs"][-limit:]]


def parse_log_line(row: Json) -> LogLine:
    """Railway splits a JSON line into its message and attributes, where the stack trace often is."""
    attributes = {
        attribute["key"]: _decode_attribute(attribute["value"]) for attribute in row.get("attributes") or []
    }
    level = attributes.pop("level", None)
    details = json.dumps(attributes, ensure_ascii=False) if attributes else ""
    message = " ".join(filter(None, (row.get("message"), details)))
    return LogLine(row.get("timestamp"), level_of(row.get("severity") or str(level)), message)


def _decode_attribute(value: str) -> Any:
    try:
        return json.loads(value)
    except ValueError, RecursionError:
        return value


def _parse_http_log_line(row: Json) -> LogLine:
    status = row["httpStatus"]
    level: Level = "error" if status >= 500 else "warn" if status >= 400 else "info"
    duration = f"{row['totalDuration']} ms" if "totalDuration" in row else None
    parts = (row.get("method"), row.get("path"), str(status), duration, row.get("responseDetails"))
    return LogLine(row.get("timestamp"), level, " ".join(filter(None, parts)))
