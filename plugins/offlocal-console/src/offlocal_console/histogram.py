"""Group hourly counts of audit entries into the bars of a chart."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from math import ceil

from offlocal.plugin import iso, now, to_datetime

_HOUR = timedelta(hours=1)
_MIN_BAR_COUNT, _MAX_BAR_COUNT = 24, 60


@dataclass
class Bar:
    start: str
    counts: Counter[str] = field(default_factory=Counter)


class Histogram:
    def __init__(self, counts: Mapping[tuple[datetime, str], int], since: str | None) -> None:
        times = [now(), *(hour for hour, _ in counts), *([to_datetime(since)] if since else [])]
        first_hour, last_hour = (
            time.replace(minute=0, second=0, microsecond=0) for time in (min(times), max(times))
        )
        hour_count = max((last_hour - first_hour) // _HOUR + 1, _MIN_BAR_COUNT)
        min_hours = ceil(hour_count / _MAX_BAR_COUNT)
        self.hours_per_bar = next(
            (hours for hours in (1, 3, 6, 12) if hours >= min_hours), 24 * ceil(min_hours / 24)
        )
        bar_count, bar_duration = ceil(hour_count / self.hours_per_bar), self.hours_per_bar * _HOUR
        start = last_hour + _HOUR - bar_count * bar_duration
        self.bars = [Bar(iso(start + index * bar_duration)) for index in range(bar_count)]
        self.totals: Counter[str] = Counter()
        for (hour, result), count in counts.items():
            self.bars[(hour - start) // bar_duration].counts[result] += count
            self.totals[result] += count
        self.max_count = max(bar.counts.total() for bar in self.bars)
