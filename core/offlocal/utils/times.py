"""Parse and format times and durations as agents, people and providers write them."""

import re
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from functools import lru_cache
from itertools import count

_DURATION = re.compile(r"(\d{1,6}) ?([smhdw])")
_SECONDS_BY_UNIT = {"s": 1, "m": 60, "h": 3600, "d": 86_400, "w": 604_800}
_TIME_FORMATS = "an ISO time, epoch milliseconds or a duration such as 15m, 2h or 7d"
# As milliseconds this is 1973; as seconds it is the year 5138.
_MIN_EPOCH_MILLISECONDS = 10**11


def now() -> datetime:
    return datetime.now(UTC)


def create_timestamp() -> str:
    """The current time, unique within the process so that records sort in creation order."""
    value = now()
    value += timedelta(microseconds=next(_get_tick_counter(value)))
    return value.isoformat(timespec="microseconds").replace("+00:00", "Z")


@lru_cache(maxsize=1)
def _get_tick_counter(value: datetime) -> Iterator[int]:
    """On Windows the clock returns the same value for up to 16 ms."""
    return count()


def iso(value: datetime | str | float) -> str:
    """Format a datetime, ISO text or epoch milliseconds as UTC, in a form that sorts as text."""
    return to_datetime(value).isoformat(timespec="milliseconds").replace("+00:00", "Z")


def to_datetime(value: datetime | str | float) -> datetime:
    """Parse ISO text or epoch milliseconds. A time without a zone is UTC."""
    if isinstance(value, int | float):
        return datetime.fromtimestamp(value / 1000, UTC)
    parsed = datetime.fromisoformat(value) if isinstance(value, str) else value
    return parsed.astimezone(UTC) if parsed.tzinfo else parsed.replace(tzinfo=UTC)


def parse_duration(text: str) -> timedelta:
    if not (match := _DURATION.fullmatch(text.strip().lower())):
        raise ValueError("expected a duration such as 30m, 1h or 2d")
    return timedelta(seconds=int(match[1]) * _SECONDS_BY_UNIT[match[2]])


def parse_time(value: object, *, future: bool = False) -> datetime:
    """Parse a caller's time. A duration counts back from now, or forward with `future`."""
    text = str(value).strip()
    try:
        if _DURATION.fullmatch(text.lower()):
            return now() + parse_duration(text) * (1 if future else -1)
        if not text.isdecimal():
            return to_datetime(text)
        if int(text) >= _MIN_EPOCH_MILLISECONDS:
            return to_datetime(int(text))
    except ValueError, OverflowError, OSError:
        pass
    raise ValueError(f"expected {_TIME_FORMATS}")
