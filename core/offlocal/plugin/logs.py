"""Logs in the shape that all providers share."""

from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from datetime import datetime
from typing import Any, Literal, NamedTuple

Level = Literal["debug", "info", "warn", "error"]

_LEVELS: dict[str, Level] = {
    **dict.fromkeys(["trace", "debug", "verbose"], "debug"),
    **dict.fromkeys(["warn", "warning"], "warn"),
    **dict.fromkeys(["err", "error", "fatal", "panic", "critical", "crit", "alert", "emerg"], "error"),
}


def level_of(word: str | None) -> Level:
    """Convert a provider's level name. An unknown one is `info`."""
    return _LEVELS.get((word or "").lower(), "info")


class LogLine(NamedTuple):
    """One line of a log."""

    timestamp: datetime | str | float | None
    """A datetime, ISO text or epoch milliseconds. Only the lines that are shown are converted."""
    level: Level
    message: str


@dataclass(frozen=True, kw_only=True)
class LogQuery:
    """The lines that the caller requested. A provider may return more, since the guard filters them."""

    deployment_id: str | None = None
    since: datetime | None = None
    limit: int = 100
    level: Level | None = None
    """The minimum level."""
    text: str | None = None
    """Matched by the guard after masking. Do not pass it to the provider, or it could probe for secrets."""


@dataclass(frozen=True)
class Logs:
    """Lines, oldest first. The guard filters, folds, masks and truncates them."""

    query: LogQuery
    lines: Sequence[LogLine]
    _: KW_ONLY
    resource: Mapping[str, Any] = field(default_factory=dict)
    """Where they came from, such as a deployment's id, URL and status."""
    limitation: str | None = None
    """What the provider could not return, such as lines older than its retention period."""
