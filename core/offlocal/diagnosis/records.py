"""Join the rows of a runtime log into records, so that a stack trace counts once."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from offlocal.diagnosis.lines import MAX_SCANNED_LENGTH, is_stack_frame, unpack_json_line
from offlocal.diagnosis.patterns import REQUEST_PREFIX
from offlocal.plugin import Level

_MAX_TRACE_GAP_SECONDS = 2
_MAX_RECORD_LINES = 200
_TRACEBACK = "Traceback (most recent call last)"
_CONTINUATION = re.compile(
    r"\s|Caused by|DETAIL:|HINT:|\[SQL: |\[parameters: |\[signal |\(Background on|LINE \d|[}\])]"
)
_CHAINED = ("During handling of", "The above exception")


@dataclass(slots=True)
class LogRecord:
    time: float
    level: Level
    lines: list[str] = field(default_factory=list)
    request: str = ""
    """The method and path that preceded the first line, with a trailing space."""
    declared_level: Level | None = None
    """The level that the app wrote in the line. `level` is the provider's."""


def join_records(rows: Sequence[tuple[float, Level, str]]) -> Iterator[LogRecord]:
    """`rows` are epoch seconds, level and masked message, oldest first."""
    record: LogRecord | None = None
    is_in_traceback = False
    for time, level, message in rows:
        prefix = REQUEST_PREFIX.match(message)
        declared_level, message = unpack_json_line(message[prefix.end() :] if prefix else message)
        lines = [line[:MAX_SCANNED_LENGTH] for line in message.splitlines() if line.strip()]
        if not lines:
            continue
        head = lines[0]
        is_adjacent = record is not None and abs(time - record.time) <= _MAX_TRACE_GAP_SECONDS
        is_fragment = (
            len(lines) == 1 and not prefix and (bool(_CONTINUATION.match(head)) or is_stack_frame(head))
        )
        starts_traceback = head.startswith(_TRACEBACK)
        if record and is_adjacent and (is_in_traceback or is_fragment) and (level == record.level):
            # A second traceback belongs to the same record only if Python chained them.
            if starts_traceback and len(record.lines) > 1 and not record.lines[-1].startswith(_CHAINED):
                yield record
                record = LogRecord(time, level)
            record.lines += lines
            del record.lines[_MAX_RECORD_LINES // 2 : -_MAX_RECORD_LINES // 2]
        elif is_fragment and not starts_traceback and is_stack_frame(head):
            # A page began inside a trace, or the runtime prints a frame before the message.
            is_in_traceback = False
            continue
        else:
            if record:
                yield record
            request = f"{prefix[0].strip()} " if prefix else ""
            record = LogRecord(time, level, lines, request, declared_level)
        is_in_traceback = len(lines) == 1 and (starts_traceback or (is_in_traceback and is_fragment))
    if record:
        yield record
