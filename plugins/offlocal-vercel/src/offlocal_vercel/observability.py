"""Queries to Vercel's observability endpoints, which hold past logs and requests."""

import json
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from offlocal.plugin import ProviderError, iso, now, to_datetime
from offlocal_vercel.resource import Json, VercelCall
from offlocal_vercel.targets import get_project_id, get_team_id

MIN_RETENTION = timedelta(minutes=30)
DAILY_RETENTION = timedelta(hours=23)
"""Fits a plan that retains one day."""

_MAX_EVENTS, _MIN_PAGE_SIZE, _MAX_PAGES = 1000, 10, 10


class UnavailableError(ProviderError):
    """The account cannot provide this data, so a retry does not help."""


@dataclass(frozen=True)
class EventPage:
    events: list[Json]
    """Newest first."""
    start: datetime
    end: datetime
    """No matching event from `start` to `end` is missing, apart from `excluded_intervals`."""
    is_truncated: bool
    excluded_intervals: list[tuple[str, str]]


def build_deployment_clause(deployment_ids: Sequence[str]) -> str:
    return f"deploymentId:({' OR '.join(map(json.dumps, deployment_ids))})"


def join_clauses(*clauses: str | None) -> str:
    return " AND ".join(f"({clause})" for clause in clauses if clause)


async def build_query_scope(call: VercelCall) -> Json:
    if not (team_id := await get_team_id(call)):
        raise UnavailableError("Vercel provides this data only for projects that a team owns.")
    # Without projectIds the endpoints return the data of the whole team.
    return {"ownerId": team_id, "projectIds": [await get_project_id(call)]}


async def query_within_retention[T](
    send_query: Callable[[datetime], Awaitable[T]], start: datetime, end: datetime
) -> T:
    """Calls `send_query(start)`, and again with a later start while the plan does not cover the range."""
    fallback_starts = [now() - retention for retention in (DAILY_RETENTION, MIN_RETENTION)]
    for candidate in [start, *(fallback for fallback in fallback_starts if start < fallback < end)]:
        try:
            return await send_query(candidate)
        except ProviderError as error:
            if error.status == 404:
                raise UnavailableError("Vercel's observability endpoint answered HTTP 404.") from error
            if not _is_retention_error(error):
                raise
    raise UnavailableError("The team's Vercel plan does not include this data.")


def _is_retention_error(error: ProviderError) -> bool:
    message = error.message.lower().replace(" ", "")
    return error.status == 402 or (error.status == 400 and ("timerange" in message or "retention" in message))


async def read_events(
    call: VercelCall, query: Json, start: datetime, end: datetime, limit: int = _MAX_EVENTS
) -> EventPage:
    """Returns the newest `limit` events of `query`, which has the fields `event`, `select` and `filter`."""
    query = {**query, "scope": await build_query_scope(call), "order": "desc"}
    return await query_within_retention(lambda start: _read_pages(call, query, start, end, limit), start, end)


async def _read_pages(call: VercelCall, query: Json, start: datetime, end: datetime, limit: int) -> EventPage:
    events: list[Json] = []
    excluded_intervals: dict[tuple[str, str], None] = {}
    body = {**query, "timeRange": {"start": iso(start), "end": iso(end)}, "limit": limit}
    for _ in range(_MAX_PAGES):
        response = await call.http.request(
            "POST",
            "/v1/observability/events",
            params={"teamId": query["scope"]["ownerId"]},
            json=body,
            read=True,
            accept=[413] if body["limit"] > _MIN_PAGE_SIZE else [],
        )
        if response.status == 413:
            body["limit"] //= 2
            continue
        events += response.data["events"]
        for interval in (response.data.get("meta") or {}).get("excludedIntervals") or []:
            excluded_intervals[interval["start"], interval["end"]] = None
        pagination = response.data.get("pagination") or {}
        if not pagination.get("hasMore"):
            return EventPage(events, start, end, False, list(excluded_intervals))
        if len(events) >= limit or not pagination.get("nextCursor"):
            break
        body["cursor"] = pagination["nextCursor"]
    covered_start = to_datetime(events[-1]["timestamp"]) if events else end
    return EventPage(events, covered_start, end, True, list(excluded_intervals))
