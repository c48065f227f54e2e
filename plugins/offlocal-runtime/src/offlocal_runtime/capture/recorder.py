"""The newest log lines, and errors grouped by where they come from."""

import re
import threading
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from typing import Any
lazy import traceback

from offlocal_runtime.capture.stacks import find_error_location

MAX_LINES = 5000
MAX_GROUPS = 100
MAX_TEXT_LENGTH = 8000
_RECORDED_ATTRIBUTE = "_offlocal_seen"


class Recorder:
    def __init__(self) -> None:
        self.flush_callbacks: list[Callable[[], None]] = []
        """Each callback records the output that its parser has buffered."""
        self.on_activity: Callable[[], None] | None = None
        """Called when the next line or request is recorded."""
        self._lines: deque[tuple[float, str, str]] = deque(maxlen=MAX_LINES)
        self.append_line = self._lines.append
        """Fast path for the (timestamp, level, text) of a short line below the error level."""
        self.clear()

    def clear(self) -> None:
        self._lines.clear()
        self._groups: dict[str, dict[str, Any]] = {}
        self.lock = threading.RLock()  # A signal handler may log in the middle of a record.

    def record_line(
        self, level: str, message: str, stack: str | None = None, timestamp: float | None = None
    ) -> None:
        timestamp = timestamp or time.time()
        if len(message) > MAX_TEXT_LENGTH:
            message = truncate_text(message)
        self._lines.append((timestamp, level, message))
        if stack or level == "error":
            self._add_to_group(timestamp, message, stack and _truncate_stack(stack))
        if self.on_activity:
            self.on_activity()

    def record_event(self, level: str, message: str, error: object) -> None:
        """Record a logger's event, with or without an exception."""
        if isinstance(error, BaseException):
            self.record_exception(error, message.strip(), level)
        else:
            self.record_line(level, message)

    def record_exception(self, error: BaseException, context: str, level: str = "error") -> None:
        """Record an exception once, however many layers report it as it propagates."""
        innermost_frames = [frame for frame, _ in traceback.walk_tb(error.__traceback__)][-1:]
        raise_identity = [id(frame) for frame in innermost_frames], id(error.__context__)
        if getattr(error, _RECORDED_ATTRIBUTE, None) == raise_identity:
            self._lines.append((time.time(), level, truncate_text(context)))
            return
        with suppress(AttributeError):
            setattr(error, _RECORDED_ATTRIBUTE, raise_identity)
        summary = "".join(traceback.format_exception_only(error)).strip()
        stack = "".join(traceback.format_exception(error)).rstrip()
        self.record_line(level, f"{summary} ({context})" if context else summary, stack)

    def get_lines(self) -> list[tuple[float, str, str]]:
        self._flush_parsers()
        return sorted(self._lines.copy(), key=lambda line: line[0])

    def get_errors(self) -> list[dict[str, Any]]:
        """Return the error groups, most recent first."""
        self._flush_parsers()
        with self.lock:
            return [dict(group) for group in reversed(self._groups.values())]

    def _flush_parsers(self) -> None:
        for flush in self.flush_callbacks:
            flush()

    def _add_to_group(self, timestamp: float, message: str, stack: str | None) -> None:
        location = find_error_location(stack) if stack else None
        key = build_group_key(message, location)
        with self.lock:
            group = self._groups.pop(key, None) or {"count": 0, "first_seen": timestamp}
            group.update(
                count=group["count"] + 1, last_seen=timestamp, message=message, where=location, stack=stack
            )
            self._groups[key] = group
            if len(self._groups) > MAX_GROUPS:
                del self._groups[next(iter(self._groups))]


def build_group_key(message: str, location: str | None) -> str:
    """Group by error type and `location`, or else by the message without its ids and numbers."""
    normalized = re.sub(r"\b[0-9a-f-]*\d[0-9a-f-]*\b|\d+", "0", message[:300])
    return f"{location} {normalized.partition(':')[0].partition(' (')[0]}" if location else normalized


def truncate_text(text: str, limit: int = MAX_TEXT_LENGTH) -> str:
    """Truncate at a word boundary, because the redactor would not recognise part of a secret."""
    if len(text) <= limit:
        return text
    end = max(text.rfind(separator, 0, limit) for separator in (" ", "\n", ',"'))
    return f"{text[: max(end, 0)]} [cut]"


def _truncate_stack(stack: str) -> str:
    """Python puts the cause last and Node first, so remove the middle of a long stack."""
    if len(stack) <= 2 * MAX_TEXT_LENGTH:
        return stack
    tail = stack[-MAX_TEXT_LENGTH:]
    frame = re.search(r'\n(?=[ |]+(?:File "|at ))', tail)
    return truncate_text(stack) + (tail[frame.start() :] if frame else "")
