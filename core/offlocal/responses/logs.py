"""Mask, filter, fold and truncate log lines. Errors are dropped last."""

from collections.abc import Sequence
from datetime import datetime
from itertools import chain, islice
from typing import Any, get_args

from offlocal.plugin import Level, LogLine, LogQuery, Logs
from offlocal.redaction import Redactor
from offlocal.responses.encoding import encode_json
from offlocal.responses.truncation import truncate_data, truncate_to_bytes
from offlocal.utils.times import iso, to_datetime
from offlocal.utils.truncation import truncate_text

_LEVELS: tuple[Level, ...] = get_args(Level)
_MAX_LINE_LENGTH = 2000

# Timestamp, level, message and count. A plain tuple, because few of many thousands are returned.
type _FoldedLine = tuple[Any, Level, str, int]


def format_logs(logs: Logs, redactor: Redactor, max_bytes: int) -> tuple[dict[str, Any], str | None]:
    """Return the response's data within `max_bytes`, and a notice of what is missing, if anything is."""
    since = logs.query.since
    data: dict[str, Any] = {
        "resource": truncate_data(dict(logs.resource), redactor.data, max_bytes // 2)[0],
        "time_range": {"since": iso(since) if since else None},
        "logs": [],
        "audit_written": True,
    }
    if logs.limitation:
        data["limitation"] = truncate_to_bytes(redactor.text(logs.limitation), max_bytes // 4)
    lines = _fold_lines(logs.lines, redactor, logs.query)
    remaining_bytes = max_bytes - len(encode_json(data))
    max_length = min(_MAX_LINE_LENGTH, max(remaining_bytes // 8, 40))
    newest_first = range(len(lines) - 1, -1, -1)
    error_indexes = (index for index in newest_first if lines[index][1] == "error")
    other_indexes = (index for index in newest_first if lines[index][1] != "error")
    selected: dict[int, dict[str, Any]] = {}
    for index in islice(chain(error_indexes, other_indexes), logs.query.limit):
        line = _serialize_line(lines[index], max_length)
        remaining_bytes -= len(encode_json(line)) + 1
        if remaining_bytes < 0:
            break
        selected[index] = line
    data["logs"] = [selected[index] for index in sorted(selected)]
    notices = []
    if len(selected) < len(lines):
        notices.append(
            f"logs: {len(selected)} of {len(lines)} distinct lines shown, errors and the newest first."
        )
    if any(len(lines[index][2]) > max_length for index in selected):
        notices.append(f"Lines were cut at {max_length} characters.")
    return data, " ".join(notices) or None


def parse_timestamp(timestamp: datetime | str | float | None) -> datetime | None:
    """None for a timestamp that is missing or invalid."""
    try:
        return None if timestamp is None else to_datetime(timestamp)
    except ValueError, OverflowError, OSError:
        return None


def _fold_lines(lines: Sequence[LogLine], redactor: Redactor, query: LogQuery) -> list[_FoldedLine]:
    """Each distinct masked line that matches `query`, with its count, in the order of last occurrence."""
    # Mask all lines first: a key may span several lines, and a search must not reveal a secret.
    messages = redactor.lines([line.message for line in lines])
    levels = _LEVELS[_LEVELS.index(query.level or "debug") :]
    text, since = (query.text or "").casefold(), query.since
    folded: dict[tuple[Level, str], _FoldedLine] = {}
    for (timestamp, level, _), message in zip(lines, messages, strict=True):
        if level not in levels or (text and text not in message.casefold()):
            continue
        if since and (parse_timestamp(timestamp) or since) < since:
            continue
        key = (level, message)
        folded[key] = (timestamp, level, message, folded.pop(key)[3] + 1 if key in folded else 1)
    return list(folded.values())


def _serialize_line(line: _FoldedLine, max_length: int) -> dict[str, Any]:
    timestamp, level, message, count = line
    time = parse_timestamp(timestamp)
    fields = {"timestamp": time and iso(time), "level": level, "message": truncate_text(message, max_length)}
    return {**fields, "count": count} if count > 1 else fields
