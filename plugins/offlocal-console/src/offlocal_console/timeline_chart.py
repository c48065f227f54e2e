"""Lay out a timeline's events and error rates on one time axis. Each `x` is a percentage of the width."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from offlocal.plugin import iso, to_datetime
from offlocal_console.labels import EVENT_KINDS

_MIN_MARKER_DISTANCE = 6
_SCALE_MAXIMUMS = (0.01, 0.02, 0.05, 0.1, 0.25, 0.5, 1.0)
_OVERLAID_KINDS = ("deployment", "rollback", "error")


@dataclass
class Marker:
    """Events of one kind that are too close to draw separately, at the position of the first."""

    x: float
    event_index: int
    summary: str
    count: int = 1


@dataclass(frozen=True)
class RateBar:
    x: float
    width: float
    start: str
    request_count: int | None
    """None if the provider's counts do not cover the interval."""
    failed_count: int

    @property
    def rate(self) -> float:
        return self.failed_count / self.request_count if self.request_count else 0


@dataclass(frozen=True)
class RateSeries:
    source: str
    counted: str
    bars: Sequence[RateBar]

    @property
    def peak(self) -> RateBar:
        return max(self.bars, key=lambda bar: bar.rate)

    @property
    def scale_maximum(self) -> float:
        return next((maximum for maximum in _SCALE_MAXIMUMS if self.peak.rate <= maximum), 1.0)


class TimelineChart:
    def __init__(self, timeline: Mapping[str, Any]) -> None:
        self._since = to_datetime(timeline["since"])
        self._duration = to_datetime(timeline["until"]) - self._since
        self.axis_times = [iso(self._since + self._duration * fraction) for fraction in (0, 0.5, 1)]
        self.series = [
            self._build_series(rate) for rate in timeline.get("error_rate", ()) if any(rate["requests"])
        ]
        self.series.sort(key=lambda series: -series.peak.rate)
        markers_by_kind: dict[str, list[Marker]] = defaultdict(list)
        overlay_lines: dict[tuple[str, float], None] = {}
        for index, event in enumerate(timeline["events"]):
            x = round(100 * (to_datetime(event["time"]) - self._since) / self._duration, 1)
            markers = markers_by_kind[event["kind"]]
            if markers and x - markers[-1].x < _MIN_MARKER_DISTANCE:
                markers[-1].count += 1
            else:
                markers.append(Marker(x, index, event["summary"]))
            if event["kind"] in _OVERLAID_KINDS:
                overlay_lines[event["kind"], x] = None
        self.overlay_lines = list(overlay_lines)
        kinds = dict.fromkeys([*EVENT_KINDS, *markers_by_kind])
        self.lanes = {kind: markers_by_kind[kind] for kind in kinds if kind in markers_by_kind}

    def _build_series(self, rate: Mapping[str, Any]) -> RateSeries:
        count = len(rate["requests"])
        bars = [
            RateBar(
                100 * index / count,
                100 / count,
                iso(self._since + self._duration * index / count),
                request_count,
                failed_count or 0,
            )
            for index, (request_count, failed_count) in enumerate(
                zip(rate["requests"], rate["failed"], strict=True)
            )
        ]
        return RateSeries(rate["source"], rate["counted"], bars)
