"""Compare a deployment's error rate with the rate before it."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any, Literal

from offlocal.plugin import Call, Release, Traffic
from offlocal.registry.plugins import Hook, LoadedPlugin
from offlocal.responses.logs import parse_timestamp
from offlocal.responses.views import present
from offlocal.utils.times import now

type Verdict = Literal["healthy", "problems_found", "inconclusive"]

_RATE_WINDOW = timedelta(hours=1)
# A deployment's time is the start of its build, and the previous one serves until it is live.
_HANDOVER_PERIOD = timedelta(minutes=15)
_MAX_TRAFFIC_AGE = timedelta(hours=48)
_MIN_FAILURE_COUNT = 5
_MIN_RATE, _ALWAYS_ABNORMAL_RATE, _SURGE_FACTOR = 0.05, 0.5, 3
_MIN_RECENT_REQUEST_COUNT = 20
_SWITCH_EVENT_KINDS = ("rollback", "promotion")


@dataclass(frozen=True)
class RateCheck:
    verdict: Verdict
    reason: str | None
    rates: dict[str, Any]


async def check_error_rate(
    plugin: LoadedPlugin, call: Call[Any], release: Release, releases: Sequence[Release]
) -> RateCheck:
    """Compare the hour before the serving `release` took over with the last hour since then."""
    end = now()
    started_at = await _find_start_time(plugin, call, release, releases)
    if started_at and end - started_at > _MAX_TRAFFIC_AGE - _RATE_WINDOW:
        started_at = None
    traffic = await plugin.read_traffic(call, (started_at or end) - _RATE_WINDOW)
    window = max(filter(None, [started_at, end - _RATE_WINDOW])), end + _RATE_WINDOW
    before = count_failures(traffic, started_at - _RATE_WINDOW, started_at) if started_at else None
    after = count_failures(traffic, *window)
    rates, rate_before = present(before=before, after=after), before["rate"] if before else None
    # It must be both high and clearly above the baseline, so that steady noise causes no rollback.
    threshold = min(max(_MIN_RATE, _SURGE_FACTOR * (rate_before or 0)), _ALWAYS_ABNORMAL_RATE)
    if after["failed"] < _MIN_FAILURE_COUNT or after["rate"] < threshold:
        return RateCheck("healthy", None, rates)
    baseline = "" if rate_before is None else f", against {rate_before:.1%} before it"
    reason = f"{after['rate']:.1%} of {after['requests']} requests since the deployment failed{baseline}."
    if started_at and _was_already_failing(traffic, started_at, after["rate"]):
        if _compute_recent_rate(traffic, *window) < _MIN_RATE:
            return RateCheck("healthy", None, rates)
        if end - started_at < _HANDOVER_PERIOD:
            return RateCheck("inconclusive", f"{reason} They may be the previous deployment's.", rates)
    return RateCheck("problems_found", reason, rates)


def count_failures(traffic: Traffic, start: datetime, end: datetime) -> dict[str, Any]:
    counts = [
        count
        for count in traffic.counts
        if (time := parse_timestamp(count.timestamp)) and start <= time < end
    ]
    total = sum(count.total for count in counts)
    failed = sum(
        count.total for count in counts if count.status >= 500 or count.status in traffic.failure_statuses
    )
    return {
        "requests": round(total),
        "failed": round(failed),
        "rate": round(failed / total, 4) if total else None,
    }


async def _find_start_time(
    plugin: LoadedPlugin, call: Call[Any], release: Release, releases: Sequence[Release]
) -> datetime | None:
    """When `release` took over. After a rollback, that can be long after it was created."""
    times = [parse_timestamp(release.created_at)]
    if Hook.LIST_EVENTS in plugin.hooks and any(other.rolled_back for other in releases):
        events = await plugin.list_events(call, now() - _MAX_TRAFFIC_AGE)
        times += [parse_timestamp(event.timestamp) for event in events if event.kind in _SWITCH_EVENT_KINDS]
    return max(filter(None, times), default=None)


def _was_already_failing(traffic: Traffic, started_at: datetime, rate_after: float) -> bool:
    counts = count_failures(traffic, started_at - _HANDOVER_PERIOD, started_at)
    return bool(counts["failed"] >= _MIN_FAILURE_COUNT and counts["rate"] * _SURGE_FACTOR > rate_after)


def _compute_recent_rate(traffic: Traffic, start: datetime, end: datetime) -> float:
    """The rate of the fewest whole minutes before `end` that hold enough requests."""
    recent_start = now()
    while True:
        recent_start = max(start, recent_start - timedelta(minutes=1))
        counts = count_failures(traffic, recent_start, end)
        if counts["requests"] >= _MIN_RECENT_REQUEST_COUNT or recent_start == start:
            return float(counts["rate"])
