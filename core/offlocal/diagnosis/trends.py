"""Decide whether something occurs more often than it did, and since when. Times are epoch seconds."""

import math
from collections.abc import Iterable, Sequence
from enum import StrEnum
from itertools import accumulate, pairwise
from typing import NamedTuple

# Ordinary load varies over a day, so a smaller change is no surge however significant it is.
MIN_SURGE_RATIO = 4
# Log-likelihood ratios. A change point is chosen from many candidates, so it needs more evidence.
MIN_CHANGE_EVIDENCE, _MIN_RECOVERY_EVIDENCE, _MIN_NEW_EVIDENCE = 9, 6, 4
_MIN_STEADY_SECONDS = 3 * 3600
_MIN_EXPOSURE_SECONDS = 1
_MAX_CELLS, _MAX_CHANGE_POINTS = 200, 12
# Providers deliver logs and metrics with a delay.
INGESTION_DELAY_SECONDS = 180
_MAX_MISSED_OCCURRENCES = 6


class Trend(StrEnum):
    NEW = "new"
    SURGING = "surging"
    STEADY = "steady"
    UNKNOWN = "unknown"
    """Too little was observed before it to compare with."""


class Cell(NamedTuple):
    """`events` in some `exposure`, which is seconds or requests."""

    events: float
    exposure: float

    @property
    def rate(self) -> float:
        return self.events / self.exposure if self.exposure else 0


class Coverage:
    """The union of the intervals that were observed completely."""

    def __init__(self, intervals: Iterable[tuple[float, float]]) -> None:
        self._intervals: list[tuple[float, float]] = []
        for start, end in sorted(intervals):
            if self._intervals and start <= self._intervals[-1][1]:
                start, previous_end = self._intervals.pop()
                end = max(end, previous_end)
            self._intervals.append((start, end))

    def measure_until(self, time: float) -> float:
        """The observed seconds before `time`."""
        return sum(min(end, time) - start for start, end in self._intervals if start < time)


class TrendEstimate(NamedTuple):
    trend: Trend
    onset_index: int
    """The first occurrence at the raised rate."""
    is_onset_observed: bool
    is_ongoing: bool


def estimate_trend(times: Sequence[float], coverage: Coverage, end: float) -> TrendEstimate:
    """Compare the recent rate of the sorted `times` with their earlier rate, within `coverage`."""
    step = len(times) // _MAX_CELLS + 1
    indexes = range(0, len(times), step)
    boundaries = [coverage.measure_until(time) for time in (*times[::step], max(end, times[-1]))]
    cells = [Cell(0, boundaries[0])] + [
        Cell(min(step, len(times) - index), max(stop - start, _MIN_EXPOSURE_SECONDS))
        for index, (start, stop) in zip(indexes, pairwise(boundaries), strict=True)
    ]
    onset_cell = find_increase(cells) if len(times) > 2 else None
    onset_index = max((onset_cell or 0) - 1, 0) * step
    has_long_history = times[-1] - times[0] >= _MIN_STEADY_SECONDS
    if onset_index:
        trend = Trend.SURGING
    elif onset_cell or (not has_long_history and _is_absent_before(cells)):
        trend = Trend.NEW
    else:
        trend = Trend.STEADY if has_long_history else Trend.UNKNOWN
    onset, recent_times = times[onset_index], times[onset_index:]
    span = recent_times[-1] - onset
    mean_gap = span / max(len(recent_times) - 1, 1)
    lead_seconds = max(3 * mean_gap, 60)
    observed_lead = coverage.measure_until(onset) - coverage.measure_until(onset - lead_seconds)
    # Bursts, such as those of a scheduled job, have gaps far above their mean.
    max_gap = max((later - earlier for earlier, later in pairwise(recent_times[-_MAX_CELLS:])), default=0)
    max_silence = max(_MAX_MISSED_OCCURRENCES * mean_gap, 1.5 * max_gap)
    is_ongoing = end - times[-1] <= max(min(max_silence, span), INGESTION_DELAY_SECONDS)
    return TrendEstimate(trend, onset_index, observed_lead >= 0.9 * lead_seconds, is_ongoing)


def find_increase(cells: Sequence[Cell]) -> int | None:
    """The index from which the rate has been well above its earlier level, if it still is."""
    starts = list_change_points(cells)
    onset = None
    for start, stop in reversed(list(pairwise([*starts, len(cells)]))):
        segment, earlier = sum_cells(cells[start:stop]), sum_cells(cells[:start])
        # An earlier burst must not raise the baseline, so the longest earlier segment counts too.
        segments = (sum_cells(cells[left:right]) for left, right in pairwise([0, *starts]) if right <= start)
        usual = max(segments, key=lambda cell: cell.exposure, default=earlier)
        if not segment.events or segment.rate < MIN_SURGE_RATIO * min(earlier.rate, usual.rate):
            break
        onset = start
    return onset


def list_change_points(cells: Sequence[Cell]) -> list[int]:
    """Binary segmentation of a Poisson process: the ascending indexes at which its rate changes."""
    events = [0, *accumulate(cell.events for cell in cells)]
    exposures = [0, *accumulate(cell.exposure for cell in cells)]
    change_points: list[int] = []
    pending = [(0, len(cells))]
    while pending and len(change_points) < _MAX_CHANGE_POINTS:
        start, stop = pending.pop()
        best_margin, best_index = 0.0, None
        for index in range(start + 1, stop):
            before = Cell(events[index] - events[start], exposures[index] - exposures[start])
            after = Cell(events[stop] - events[index], exposures[stop] - exposures[index])
            threshold = MIN_CHANGE_EVIDENCE if after.rate > before.rate else _MIN_RECOVERY_EVIDENCE
            if (margin := compute_rate_evidence(before, after) - threshold) > best_margin:
                best_margin, best_index = margin, index
        if best_index is not None:
            change_points.append(best_index)
            pending += [(start, best_index), (best_index, stop)]
    return sorted(change_points)


def sum_cells(cells: Sequence[Cell]) -> Cell:
    return Cell(sum(cell.events for cell in cells), sum(cell.exposure for cell in cells))


def compute_rate_evidence(first: Cell, second: Cell) -> float:
    """The log-likelihood ratio of two Poisson rates against one common rate."""
    if first.exposure <= 0 or second.exposure <= 0:
        return 0
    common_rate = (first.events + second.events) / (first.exposure + second.exposure)
    return sum(cell.events * math.log(cell.rate / common_rate) for cell in (first, second) if cell.events > 0)


def _is_absent_before(cells: Sequence[Cell]) -> bool:
    return compute_rate_evidence(cells[0], sum_cells(cells[1:])) >= _MIN_NEW_EVIDENCE
