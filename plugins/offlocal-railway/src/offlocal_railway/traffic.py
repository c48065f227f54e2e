"""Request counts by status, with the method, path and upstream error of failed requests."""

from collections import Counter
from datetime import datetime, timedelta

from offlocal.plugin import RequestCount, Since, Traffic, iso, now, to_datetime
from offlocal_railway.api import run_query
from offlocal_railway.declaration import Json, RailwayCall, provider
from offlocal_railway.deployments import read_history
from offlocal_railway.target import resolve_target

_RECENT_PERIOD = timedelta(hours=2)
_RECENT_STEP_SECONDS, _OLDER_STEP_SECONDS = 60, 900
_MAX_FAILURES_SHOWN = 20
# Failures are two lists, so that a scanner's 404 responses cannot displace server errors.
# Without them the counts are complete but have no paths.
_TRAFFIC_QUERY = f"""query Traffic(
  $environmentId: String!, $serviceId: String!
  $olderStart: DateTime!, $recentStart: DateTime!, $end: DateTime!, $includesOlder: Boolean!
  «$deploymentId: String!, $since: String!, $anchor: String!, $includesFailures: Boolean!»
) {{
  recent: httpMetricsGroupedByStatus(
    environmentId: $environmentId, serviceId: $serviceId
    startDate: $recentStart, endDate: $end, stepSeconds: {_RECENT_STEP_SECONDS}
  ) {{ statusCode samples {{ ts value }} }}
  older: httpMetricsGroupedByStatus(
    environmentId: $environmentId, serviceId: $serviceId
    startDate: $olderStart, endDate: $recentStart, stepSeconds: {_OLDER_STEP_SECONDS}
  ) @include(if: $includesOlder) {{ statusCode samples {{ ts value }} }}
  «serverErrors: httpLogs(
    deploymentId: $deploymentId, filter: "@httpStatus:500..599", beforeLimit: 300, beforeDate: $since
    anchorDate: $anchor, afterDate: $anchor, afterLimit: 0
  ) @include(if: $includesFailures) {{ ...Request }}
  clientErrors: httpLogs(
    deploymentId: $deploymentId, filter: "@httpStatus:400..499", beforeLimit: 300, beforeDate: $since
    anchorDate: $anchor, afterDate: $anchor, afterLimit: 0
  ) @include(if: $includesFailures) {{ ...Request }}»
}}
«fragment Request on HttpLog {{ timestamp method path httpStatus responseDetails }}»"""


@provider.traffic
async def read_traffic(call: RailwayCall, since: datetime) -> Traffic:
    end = now()
    if since >= end:
        return Traffic("requests", [], start=end)
    boundary = max(since, to_datetime(_get_step_start(end - _RECENT_PERIOD, _OLDER_STEP_SECONDS) * 1000))
    counts, failures = await _read_requests(call, since, boundary, end)
    details: Counter[tuple[int, int, str]] = Counter()
    for row in failures:
        timestamp, status = to_datetime(row["timestamp"]), row["httpStatus"]
        step = _get_step_start(
            timestamp, _RECENT_STEP_SECONDS if timestamp >= boundary else _OLDER_STEP_SECONDS
        )
        if counts.get((step, status), 0) >= 1:  # The request moves from the total to its own entry.
            counts[step, status] -= 1
            request = f"{row['method']} {row['path']}"
            details[step, status, ": ".join(filter(None, (request, row.get("responseDetails"))))] += 1
    entries = [RequestCount(step * 1000, status, total) for (step, status), total in counts.items() if total]
    entries += [
        RequestCount(step * 1000, status, total, text) for (step, status, text), total in details.items()
    ]
    entries.sort(key=lambda entry: (entry.timestamp, entry.status))
    return Traffic("requests", entries, start=since, next_action="get_railway_http_logs")


@provider.action(
    capability="read",
    listed=False,
    untrusted=True,
    keywords="traffic http status codes error rate 500 502 failing requests paths metrics",
)
async def get_railway_request_counts(call: RailwayCall, since: Since | None = None) -> Json:
    """Count the Railway service's requests by HTTP status (default: the last hour), with failing paths."""
    traffic = await read_traffic(call, since or now() - timedelta(hours=1))
    totals: Counter[int] = Counter()
    failures: Counter[tuple[int, str]] = Counter()
    for count in traffic.counts:
        totals[count.status] += round(count.total)
        if count.detail:
            failures[count.status, count.detail] += round(count.total)
    return (await resolve_target(call)).names | {
        "since": iso(traffic.start),
        "requests_by_status": {str(status): total for status, total in sorted(totals.items())},
        "recent_failures": [
            {"status": status, "request": detail, "count": total}
            for (status, detail), total in failures.most_common(_MAX_FAILURES_SHOWN)
        ],
    }


def _get_step_start(timestamp: datetime, step_seconds: int) -> int:
    return int(timestamp.timestamp()) // step_seconds * step_seconds


async def _read_requests(
    call: RailwayCall, since: datetime, boundary: datetime, end: datetime
) -> tuple[dict[tuple[int, int], float], list[Json]]:
    """Return the counts by step start (epoch seconds) and HTTP status, and the newest failed requests."""
    history = await call.once(read_history)
    # Aligned starts give aligned steps, whether Railway counts steps from the start or from the epoch.
    recent_start = _get_step_start(boundary, _RECENT_STEP_SECONDS)
    data = await run_query(
        call,
        _TRAFFIC_QUERY,
        environmentId=history.target.railway_environment.id,
        serviceId=history.target.service.id,
        olderStart=iso(_get_step_start(since, _OLDER_STEP_SECONDS) * 1000),
        recentStart=iso(recent_start * 1000),
        end=iso(end),
        includesOlder=since < boundary,
        deploymentId=history.running.id if history.running else "",
        since=iso(since),
        anchor=iso(end),
        includesFailures=bool(history.running and history.running.url),
    )
    counts = {
        (sample["ts"], series["statusCode"]): sample["value"]
        for alias in ("older", "recent")
        for series in data.get(alias, [])
        for sample in series["samples"]
        if alias == "recent" or sample["ts"] < recent_start
    }
    return counts, [*data.get("serverErrors", []), *data.get("clientErrors", [])]
