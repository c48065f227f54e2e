"""Filtering of log rows and aggregation of metrics, as Railway's documentation describes them."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Iterable

from offlocal.plugin import iso, now, to_datetime
from offlocal_railway.declaration import Json
from offlocal_railway.sandbox.executor import ResolverError

_MAX_LIMIT = 5000
_TERM = re.compile(r"@(level|service|httpStatus):([\w-]+)(?:\.\.(\d+))?")


def filter_rows(
    rows: Iterable[Json],
    limit: int,
    start_date: str | None = None,
    end_date: str | None = None,
    filter: str = "",
) -> list[Json]:
    """Returns the newest matching rows, oldest first. `filter` may be an AND of ORs of attribute terms."""
    if limit > _MAX_LIMIT:
        raise ResolverError("Invalid limit")
    start, end = iso(start_date or 0), iso(end_date) if end_date else "9999"
    matches = [row for row in rows if start <= row["timestamp"] <= end]
    for clause in filter.split(" AND ") if filter else []:
        predicates = [_parse_term(term) for term in clause.strip("()").split(" OR ")]
        matches = [row for row in matches if any(predicate(row) for predicate in predicates)]
    # Like Railway, one row more than `limit`.
    return sorted(matches, key=lambda row: row["timestamp"])[-limit - 1 :]


def _parse_term(term: str) -> Callable[[Json], bool]:
    if not (match := _TERM.fullmatch(term)):
        raise ResolverError(f"Invalid filter term: {term}")
    attribute, value, upper_bound = match.groups()
    if attribute == "httpStatus":
        return lambda row: int(value) <= row["httpStatus"] <= int(upper_bound or value)
    return lambda row: (row["severity"] if attribute == "level" else row["tags"]["serviceId"]) == value


def count_requests(rows: Iterable[Json], start_date: str, end_date: str, step_seconds: int) -> list[Json]:
    start, end = iso(start_date), iso(end_date)
    counts = Counter(
        (row["httpStatus"], _to_seconds(row["timestamp"]) // step_seconds * step_seconds)
        for row in rows
        if start <= row["timestamp"] < end
    )
    samples: dict[int, list[Json]] = {}
    for (status, seconds), total in sorted(counts.items()):
        samples.setdefault(status, []).append({"ts": seconds, "value": total})
    return [{"statusCode": status, "samples": points} for status, points in samples.items()]


def sample_series(points: list[tuple[float, float]], start_date: str, step_seconds: int) -> list[Json]:
    """`points` are pairs of epoch seconds and value: linear between them, and constant outside them."""

    def interpolate(seconds: float) -> float:
        index = bisect_right(points, seconds, key=lambda point: point[0])
        if index in (0, len(points)):
            return points[max(index - 1, 0)][1]
        (start, first), (end, last) = points[index - 1 : index + 1]
        return first + (last - first) * (seconds - start) / (end - start)

    first_step = -(-_to_seconds(start_date) // step_seconds) * step_seconds
    steps = range(first_step, int(now().timestamp()) + 1, step_seconds)
    return [{"ts": seconds, "value": interpolate(seconds)} for seconds in steps]


def _to_seconds(timestamp: str) -> int:
    return int(to_datetime(timestamp).timestamp())
