"""How a response is read."""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class ReadOptions:
    timeout_seconds: float
    is_stream: bool = False
    """Reaching the timeout or the size limit truncates the response and is no error."""
    tail_bytes: int | None = None
    """Keep only this many bytes from the end of the body."""
    is_write: bool = False
