"""Request counts by status, with the method and path of failed requests."""

from collections import Counter
from contextlib import suppress
from datetime import datetime, timedelta

from offlocal.plugin import ProviderError, RequestCount, Since, Traffic, iso, now, to_datetime, together
from offlocal_vercel.history import History, read_visible_history
from offlocal_vercel.observability import (
    UnavailableError,
    build_deployment_clause,
    build_query_scope,
    join_clauses,
    query_within_retention,
    read_events,
)
from offlocal_vercel.plugin import provider
from offlocal_vercel.resource import Json, VercelCall
from offlocal_vercel.targets import PRODUCTION

_RECENT_PERIOD = timedelta(hours=2)
_RECENT_BUCKET_SECONDS, _OLDER_BUCKET_SECONDS = 60, 900
_MAX_FAILURE_ROWS, _MAX_FAILURES_SHOWN = 300, 20
# Separate queries, so that a scanner's 404 responses cannot displace server errors from the page.
_FAILURE_CLAUSES = ("httpStatus >= 500", "httpStatus >= 400 AND httpStatus < 500")

type _BucketCounts = dict[tuple[datetime, int], float]
"""The number of requests by bucket start and HTTP status."""


@provider.traffic
async def read_traffic(call: VercelCall, since: datetime) -> Traffic:
    with suppress(UnavailableError):
        return await _read_traffic(call, since)
    return Traffic("requests", [], start=now())


@provider.action(
    capability="read",
    listed=False,
    untrusted=True,
    keywords="traffic http status codes error rate 500 404 failing requests paths metrics",
)
async def get_vercel_request_counts(call: VercelCall, since: Since | None = None) -> Json:
    """Count the environment's Vercel requests by HTTP status (default: the last hour), with failing paths."""
    try:
        traffic = await _read_traffic(call, since or now() - timedelta(hours=1))
    except UnavailableError as error:
        raise ProviderError(f"Request counts were not read. {error}", "Call get_vercel_logs.") from None
    totals: Counter[int] = Counter()
    failures: Counter[tuple[int, str]] = Counter()
    for count in traffic.counts:
        totals[count.status] += round(count.total)
        if count.detail:
            failures[count.status, count.detail] += round(count.total)
    return {
        "since": iso(traffic.start),
        "requests_by_status": {str(status): total for status, total in sorted(totals.items())},
        "recent_failures": [
            {"status": status, "request": detail, "count": total}
            for (status, detail), total in failures.most_common(_MAX_FAILURES_SHOWN)
        ],
    }


async def _read_traffic(call: VercelCall, since: datetime) -> Traffic:
    end = now()
    clause = _build_history_clause(await call.once(read_visible_history))
    if not clause or since >= end:
        return Traffic("requests", [], start=min(since, end))
    boundary = _get_bucket_start(end - _RECENT_PERIOD, _OLDER_BUCKET_SECONDS)
    (start, counts), older, failure_pages = await together(
        _read_counts(call, clause, max(since, boundary), end, _RECENT_BUCKET_SECONDS),
        _read_older_counts(call, clause, since, boundary),
        together(
            *(_read_failures(call, join_clauses(clause, text), since, end) for text in _FAILURE_CLAUSES)
        ),
    )
    if older and start == boundary:
        start, counts = older[0], older[1] | counts
    details: Counter[tuple[datetime, int, str]] = Counter()
    for event in (event for page in failure_pages for event in page):
        timestamp, status = to_datetime(event["timestamp"]), int(event["httpStatus"])
        seconds = _RECENT_BUCKET_SECONDS if timestamp >= boundary else _OLDER_BUCKET_SECONDS
        bucket = _get_bucket_start(timestamp, seconds)
        if counts.get((bucket, status), 0) >= 1:  # The request moves from the total to its own entry.
            counts[bucket, status] -= 1
            request = " ".join(filter(None, (event.get("requestMethod"), event.get("requestPath"))))
            details[bucket, status, request] += 1
    entries = [RequestCount(*key, total) for key, total in counts.items() if total]
    entries += [
        RequestCount(bucket, status, total, text) for (bucket, status, text), total in details.items()
    ]
    entries.sort(key=lambda entry: (entry.timestamp, entry.status))
    return Traffic("requests", entries, start=start, next_action="get_vercel_request_counts")


def _build_history_clause(history: History) -> str | None:
    if history.scope.target == PRODUCTION and not history.scope.branch:
        return 'environment:"production"'
    deployment_ids = [deployment.id for deployment in history.deployments if deployment.is_built]
    return build_deployment_clause(deployment_ids) if deployment_ids else None


def _get_bucket_start(timestamp: datetime, bucket_seconds: int) -> datetime:
    """Vercel aligns buckets to the Unix epoch."""
    return to_datetime(timestamp.timestamp() // bucket_seconds * bucket_seconds * 1000)


async def _read_counts(
    call: VercelCall, clause: str, start: datetime, end: datetime, bucket_seconds: int
) -> tuple[datetime, _BucketCounts]:
    """Returns the start of the range that the plan covers, and its counts."""
    scope = await build_query_scope(call)

    async def send_query(start: datetime) -> tuple[datetime, _BucketCounts]:
        query = {
            "scope": scope,
            "timeRange": {"start": iso(start), "end": iso(end)},
            "metrics": {"requests": {"metric": "vercel.cdn_request.count", "aggregation": "count"}},
            "filter": clause,
            "groupBy": ["httpStatus"],
            "bucketSeconds": bucket_seconds,
        }
        body = await call.http.post(
            "/v1/observability/metrics", params={"teamId": scope["ownerId"]}, json=query, read=True
        )
        return start, {
            (to_datetime(point["timestamp"]), int(status)): total
            for point in body.get("series") or []
            if (total := point["values"].get("requests"))
            and (status := point["dimensions"].get("httpStatus"))
        }

    return await query_within_retention(send_query, start, end)


async def _read_older_counts(
    call: VercelCall, clause: str, start: datetime, end: datetime
) -> tuple[datetime, _BucketCounts] | None:
    with suppress(UnavailableError):
        if start < end:
            return await _read_counts(call, clause, start, end, _OLDER_BUCKET_SECONDS)
    return None


async def _read_failures(call: VercelCall, clauses: str, start: datetime, end: datetime) -> list[Json]:
    """Single requests need Observability Plus. Without them the counts are complete but have no paths."""
    query = {
        "event": "vercel.proxy_response",
        "select": ["httpStatus", "requestMethod", "requestPath"],
        "filter": f'{clauses} AND (NOT pathType:"background_func")',
    }
    with suppress(ProviderError):
        return (await read_events(call, query, start, end, _MAX_FAILURE_ROWS)).events
    return []
