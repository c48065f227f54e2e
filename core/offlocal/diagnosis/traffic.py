"""Find changes in the outcomes of requests: more failures, or fewer successes. Times are epoch seconds."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from statistics import median_low
from typing import NamedTuple

from offlocal.diagnosis.errors import build_template
from offlocal.diagnosis.lines import is_scanner_request
from offlocal.diagnosis.trends import (
    INGESTION_DELAY_SECONDS,
    Cell,
    find_increase,
    list_change_points,
    sum_cells,
)
from offlocal.plugin import Traffic
from offlocal.utils.times import to_datetime

_MIN_FAILURES, _MIN_CLIENT_ERRORS = 5, 15
# The share of requests that must fail: after an increase, and with no increase observed.
_SERVER_ERROR_SHARES, _REFUSAL_SHARES = (0.02, 0.25), (0.2, 0.8)
# Refusals of a request's size or form, which ordinary clients of a working site never get.
_UNUSUAL_STATUSES = (408, 411, 413, 414, 415, 431)
REDIRECT_STATUSES = (301, 302, 303, 307, 308)
# A redirect that works is followed by a success, so redirects stay well below this share.
_REDIRECT_SHARES = (0.8, 0.8)
# A persistent failure is measured in each of these periods, so that one burst does not count.
_PERSISTENCE_PERIOD_COUNT, _PERSISTENCE_PERIOD_SECONDS = 4, 3 * 3600
_MIN_PERSISTENT_FAILURES, _MIN_PERSISTENT_SHARE = 10, 0.01
_RECENT_SECONDS = 3600
_MAX_INTERVAL_SECONDS = 900
_DAY_SECONDS = 86_400
_MIN_MISSING_SUCCESSES, _MAX_REMAINING_SHARE, _MIN_DROP_SECONDS = 10, 0.1, 600


@dataclass(frozen=True, kw_only=True)
class FailureRate:
    onset: float | None
    """None if it was already this high when the counts begin."""
    current: Cell
    baseline: Cell | None
    breakdown: Sequence[tuple[int, str | None, float]]
    """Status, detail and count of the failures, the most frequent first."""


@dataclass(frozen=True, kw_only=True)
class TrafficDrop:
    onset: float
    successes: float
    expected_successes: float
    breakdown: Sequence[tuple[int, str | None, float]]
    """The other responses since `onset`."""


@dataclass(frozen=True, kw_only=True)
class PersistentFailure:
    """Server errors of one status and route that have occurred for hours, and still do."""

    rate: FailureRate
    period_seconds: float
    counts: Sequence[tuple[float, float]]
    """The time and the number of failures of each interval."""


class _Row(NamedTuple):
    time: float
    status: int
    total: float
    detail: str | None


class TrafficAnalyzer:
    def __init__(
        self, traffic: Traffic, end: float, was_replaced: Callable[[float, float], bool] | None = None
    ) -> None:
        """`was_replaced(onset, last_time)` tells whether the release that failed then has stopped serving."""
        self._traffic, self._end, self._was_replaced = traffic, end, was_replaced
        self._start = to_datetime(traffic.start).timestamp()
        is_scanner = cache(is_scanner_request)
        rows = (
            _Row(to_datetime(timestamp).timestamp(), status, total, detail)
            for timestamp, status, total, detail in traffic.counts
            if total > 0 and not (detail and status < 500 and is_scanner(detail))
        )
        self._rows = sorted(rows, key=lambda row: row.time)
        # Single requests are counted by the minute, or more coarsely when old, to bound the work.
        self._buckets: dict[float, list[_Row]] = defaultdict(list)
        for row in self._rows:
            self._buckets[row.time // 60 if end - row.time < 3 * 3600 else row.time // 900 * 15].append(row)
        gaps = [later.time - earlier.time for earlier, later in pairwise(self._rows)]
        self._interval_seconds = min([_MAX_INTERVAL_SECONDS, *(gap for gap in gaps if gap)])

    def find_failure_rate(self) -> FailureRate | None:
        """Server errors, else the provider's own `failure_statuses`, if abnormally frequent now."""
        refusals = self._traffic.failure_statuses
        return self._find_rate(lambda status: status >= 500, _MIN_FAILURES, _SERVER_ERROR_SHARES) or (
            self._find_rate(lambda status: status in refusals, _MIN_FAILURES, _REFUSAL_SHARES)
        )

    def find_client_error_rate(self) -> FailureRate | None:
        """A surge of 4xx or redirects. Clients can cause one, so its status may need other evidence."""
        rates = (
            self._find_rate(
                lambda status: status in _UNUSUAL_STATUSES, _MIN_CLIENT_ERRORS, _SERVER_ERROR_SHARES
            ),
            self._find_rate(lambda status: 400 <= status < 500, _MIN_CLIENT_ERRORS, _REFUSAL_SHARES),
            self._find_rate(lambda status: status in REDIRECT_STATUSES, _MIN_CLIENT_ERRORS, _REDIRECT_SHARES),
        )
        return next((rate for rate in rates if rate and rate.onset), None)

    def list_persistent_failures(self) -> list[PersistentFailure]:
        """The most frequent first. Routes that differ only in ids are one."""
        period_seconds = _PERSISTENCE_PERIOD_COUNT * _PERSISTENCE_PERIOD_SECONDS
        rows = [row for row in self._rows if self._end - row.time < period_seconds]
        rows_by_route = defaultdict(list)
        for row in rows:
            if row.status >= 500:
                rows_by_route[row.status, build_template(row.detail or "")].append(row)
        request_totals, persistent_failures = self._count_by_period(rows), []
        for failures in rows_by_route.values():
            totals = self._count_by_period(failures)
            current = Cell(sum(totals), sum(request_totals))
            shares = [Cell(*counts).rate for counts in zip(totals, request_totals, strict=True)]
            if (
                current.events >= _MIN_PERSISTENT_FAILURES
                and median_low(shares) >= _MIN_PERSISTENT_SHARE
                and not self._has_recovered(failures, current)
            ):
                rate = FailureRate(
                    onset=None, current=current, baseline=None, breakdown=_break_down(failures)
                )
                counts = [(row.time, row.total) for row in failures]
                persistent_failures.append(
                    PersistentFailure(rate=rate, period_seconds=period_seconds, counts=counts)
                )
        return sorted(persistent_failures, key=lambda failure: -failure.rate.current.events)

    def list_server_errors(self, start: float) -> list[tuple[int, str | None, float]]:
        return _break_down([row for row in self._rows if row.status >= 500 and row.time >= start])

    def list_new_responses(self, onset: float) -> list[tuple[int, str | None, float]]:
        """Redirects and failures that have occurred since `onset`, and never before."""
        rows = [row for row in self._rows if row.status >= 300]
        earlier = {(row.status, row.detail) for row in rows if row.time < onset}
        return _break_down([row for row in rows if (row.status, row.detail) not in earlier])

    def find_drop(self) -> TrafficDrop | None:
        """Successes have almost stopped, for longer than in any earlier gap."""
        successes = [row for row in self._rows if row.status < 300 or row.status == 304]
        end = self._end - INGESTION_DELAY_SECONDS
        total = sum(row.total for row in successes)
        if len(successes) < _MIN_MISSING_SUCCESSES:
            return None
        best_missing, best, remaining = 0.0, None, 0.0
        for index in range(len(successes) - 1, len(successes) // 10, -1):
            onset = successes[index].time + self._interval_seconds
            expected = (total - remaining) * (end - onset) / max(onset - self._start, 1)
            missing = expected - remaining / _MAX_REMAINING_SHARE
            if missing > best_missing:
                best_missing, best = missing, (index, onset, remaining, expected)
            remaining += successes[index].total
        if best is None:
            return None
        index, onset, remaining, expected = best
        if onset - _DAY_SECONDS >= self._start:
            day_before = (row for row in successes if onset <= row.time + _DAY_SECONDS < end)
            expected = min(expected, sum(row.total for row in day_before))
        max_gap_seconds = max(
            later.time - earlier.time for earlier, later in pairwise(successes[: index + 1])
        )
        if (
            expected < max(_MIN_MISSING_SUCCESSES, remaining / _MAX_REMAINING_SHARE)
            or self._end - onset < max(_MIN_DROP_SECONDS, 2 * max_gap_seconds)
            or onset - self._start < self._end - onset
        ):
            return None
        others = [row for row in self._rows if row.time >= onset and row.status >= 300]
        return TrafficDrop(
            onset=onset, successes=remaining, expected_successes=expected, breakdown=_break_down(others)
        )

    def _find_rate(
        self, is_failure: Callable[[int], bool], min_failures: int, min_shares: tuple[float, float]
    ) -> FailureRate | None:
        failures = [row for row in self._rows if is_failure(row.status)]
        if sum(row.total for row in failures) < min_failures:
            return None
        buckets = list(self._buckets.values())
        cells = [
            Cell(sum(row.total for row in rows if is_failure(row.status)), sum(row.total for row in rows))
            for rows in buckets
        ]
        onset_index = find_increase(cells)
        index = onset_index or next(
            (index for index, rows in enumerate(buckets) if rows[-1].time >= self._end - _RECENT_SECONDS),
            len(buckets),
        )
        if onset_index is None:
            # Only the present rate counts, not a burst that ended within the last hour.
            index = max([index, *list_change_points(cells)])
        current = sum_cells(cells[index:])
        if current.events < min_failures or current.rate < min_shares[0 if onset_index else 1]:
            return None
        failures = [row for row in failures if row.time >= buckets[index][0].time]
        if self._has_recovered(failures, current):
            return None
        return FailureRate(
            onset=failures[0].time if onset_index else None,
            current=current,
            baseline=sum_cells(cells[:index]) if onset_index else None,
            breakdown=_break_down(failures),
        )

    def _count_by_period(self, rows: Sequence[_Row]) -> list[float]:
        totals = [0.0] * _PERSISTENCE_PERIOD_COUNT
        for row in rows:
            totals[int(max(self._end - row.time, 0) // _PERSISTENCE_PERIOD_SECONDS)] += row.total
        return totals

    def _has_recovered(self, failures: Sequence[_Row], current: Cell) -> bool:
        """Whether requests have succeeded since the last failure, for long enough to expect several more."""
        last_time = failures[-1].time
        later_requests = sum(row.total for row in self._rows if row.time > last_time)
        rate = current.events / max(current.exposure - later_requests, current.events)
        mean_gap = (last_time - failures[0].time) / current.events
        silence = self._end - last_time - self._interval_seconds
        if self._was_replaced and self._was_replaced(failures[0].time, last_time):
            # A replaced release explains the recovery, and a later request shows that the counts are current.
            min_silence = max(0 if later_requests else INGESTION_DELAY_SECONDS, 3 * mean_gap)
            return later_requests * rate >= 3 or silence > min_silence
        return later_requests * rate >= 3 and silence > max(INGESTION_DELAY_SECONDS, 6 * mean_gap)


def _break_down(rows: Sequence[_Row]) -> list[tuple[int, str | None, float]]:
    totals: Counter[tuple[int, str | None]] = Counter()
    for row in rows:
        totals[row.status, row.detail] += row.total  # type: ignore[assignment]
    return [(status, detail, total) for (status, detail), total in totals.most_common()]
