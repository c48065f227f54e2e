"""Classify one log line by its text, whichever tool wrote it."""

import json
import re
from enum import IntEnum
from typing import Any

from offlocal.diagnosis import patterns
from offlocal.plugin import Level, level_of

MAX_SCANNED_LENGTH = 600


class Specificity(IntEnum):
    """How much a line says about the cause of a failure."""

    NONE = 0
    GENERIC = 1
    """Only that something failed, such as an exit code or `Build failed`."""
    IMPLIED = 2
    """A problem in ordinary words, such as `lock file is out of date`."""
    EXPLICIT = 3
    """An error label or an exception type, with a message."""


_LETTERS = re.compile(r"[^\W\d_]{2}")
_WORD = re.compile(r"[a-z][a-z']+")
_QUOTED_COMMAND = re.compile(r'"[^"]*"|`[^`]*`|\'[^\']*\'|\([^()]*\)|\S*[/#@]\S*')
_ERROR_CODE = re.compile(r"\b[A-Z]{1,4}\d{3,}\b")
_MIN_SPECIFIC_WORDS = 4
_JSON_TEXT_FIELDS = ("msg", "message", "event", "error", "err", "exception", "exc_info", "reason", "cause")


def strip_prefix(line: str) -> str:
    """Remove a build system's prefix, and keep the indentation after it."""
    match = patterns.LINE_PREFIX.match(line)
    return (line[match.end() :] if match else line).rstrip().replace("##[error]", "Error: ", 1)


def is_stack_frame(line: str) -> bool:
    """Whether `line` is only the structure of a trace: a frame, a source excerpt, a brace or a rule."""
    line = line[:MAX_SCANNED_LENGTH]
    return not _LETTERS.search(line) or bool(patterns.STACK_FRAME.match(line))


def is_advisory(line: str) -> bool:
    """Whether `line` announces something that still works, such as a deprecation."""
    return bool(patterns.ADVISORY_LOWER.search(line[:MAX_SCANNED_LENGTH].lower()))


def is_warning(line: str) -> bool:
    return bool(patterns.WARNING_LABEL_LOWER.search(line[:60].lower())) and not patterns.ERROR_LABEL.search(
        line[:20]
    )


def is_success(line: str) -> bool:
    return bool(patterns.SUCCESS_LOWER.search(line[:MAX_SCANNED_LENGTH].lower()))


def is_scanner_request(line: str) -> bool:
    return bool(patterns.SCANNER_PATH_LOWER.search(line[:MAX_SCANNED_LENGTH].lower()))


def find_http_status(line: str) -> int | None:
    """The response's status, if `line` is from an access log."""
    match = patterns.ACCESS_LOG.search(line)
    return int(match[match.lastindex or 0]) if match else None


def rate_specificity(line: str) -> Specificity:
    line = line[:MAX_SCANNED_LENGTH].strip()
    lowercase = line.lower()
    has_label = bool(patterns.ERROR_LABEL.search(line))
    reports_failure = has_label or (
        _has_failure_words(lowercase) and _has_failure_words(patterns.NEUTRAL_TEXT_LOWER.sub(" ", lowercase))
    )
    if not reports_failure and "exit" not in lowercase:
        return Specificity.NONE
    if patterns.GENERIC_PHRASE_LOWER.search(lowercase):
        # An exit code is specific only if a message comes with it.
        remainder = _QUOTED_COMMAND.sub(" ", patterns.GENERIC_PHRASE_LOWER.sub(" ", lowercase))
        if len(set(_WORD.findall(remainder)) - patterns.GENERIC_WORDS) < _MIN_SPECIFIC_WORDS:
            return Specificity.GENERIC
    if not reports_failure:
        return Specificity.NONE
    words = _WORD.findall(lowercase)
    is_vague = patterns.GENERIC_WORDS.issuperset(words) and not _ERROR_CODE.search(line)
    if is_vague or patterns.BOILERPLATE_LOWER.search(lowercase):
        return Specificity.GENERIC
    return Specificity.EXPLICIT if has_label else Specificity.IMPLIED


def find_declared_level(line: str) -> Level | None:
    """The level that the text itself states. Some providers give `error` to all of stderr."""
    match = patterns.DECLARED_LEVEL.search(line, 0, 80)
    return level_of(match[match.lastindex or 0]) if match else None


def unpack_json_line(line: str) -> tuple[Level | None, str]:
    """The level and the message of a structured log line. Any other line is returned as it is."""
    try:
        fields = json.loads(line) if line.startswith('{"') else None
    except ValueError, RecursionError:
        fields = None
    if not fields or not (texts := _list_json_texts(fields)):
        return None, line
    level = fields.get("level", fields.get("severity", fields.get("levelname")))
    if isinstance(level, int):  # The scale of pino and Bunyan.
        level = "error" if level >= 50 else "warn" if level >= 40 else "info"
    details = [
        f"{name}={value}"
        for name, value in fields.items()
        if isinstance(value, str | int)
        and name not in (*_JSON_TEXT_FIELDS, "level", "time", "timestamp", "ts", "pid", "hostname", "stack")
    ]
    text = " ".join([": ".join(dict.fromkeys(texts)), *details])
    return level_of(level) if isinstance(level, str) else None, text


def _list_json_texts(fields: dict[str, Any], depth: int = 0) -> list[str]:
    texts = []
    for name in (*(("type", "code") if depth else ()), *_JSON_TEXT_FIELDS):
        value = fields.get(name)
        if isinstance(value, dict) and depth < 3:
            texts += _list_json_texts(value, depth + 1)
        elif isinstance(value, str) and (value := value.strip()):
            texts.append(value.splitlines()[-1 if value.startswith("Traceback") else 0])
    return texts


def _has_failure_words(lowercase: str) -> bool:
    return not patterns.FAILURE_WORDS.isdisjoint(_WORD.findall(lowercase)) or bool(
        patterns.FAILURE_PHRASE_LOWER.search(lowercase)
    )
