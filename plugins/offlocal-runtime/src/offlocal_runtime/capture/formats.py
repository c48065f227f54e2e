"""Parse the level, message and stack trace from one line of output."""

import json
import re
from typing import Any

_LEVELS = {
    **dict.fromkeys(("trace", "debug", "verbose", "silly"), "debug"),
    **dict.fromkeys(("warn", "warning"), "warn"),
    **dict.fromkeys(("err", "error", "exception", "fatal", "critical", "panic"), "error"),
}
_LEVEL_NAMES = "trace|debug|info|warn|warning|error|fatal|critical|panic"
# A level word counts where loggers put it, not in a sentence such as "0 errors" or a path such as /error.
_LEVEL_PATTERN = (
    rf"(?<![\w/=-])({_LEVEL_NAMES.upper()}|ERR)(?![\w/=-])"
    rf"|(?i:(?:^(?:npm )?|\[|\blevel=)({_LEVEL_NAMES})\b(?![/-]))|(?i:\s({_LEVEL_NAMES}):)"
)
_ERROR_TITLE = r"(?:Uncaught |\W{1,4})?[\w.$]*(?:Error|Exception)(?: \[\w+\])?(?::|$)"
_METADATA_KEYS = ("level", "levelname", "severity", "time", "timestamp", "pid", "hostname")


def parse_level_name(name: str) -> str:
    return _LEVELS.get(name.lower(), "info")


def parse_level_number(number: float, *, error_number: int = 40) -> str:
    """`error_number` is the numeric error level: 40 in Python, 50 in pino and bunyan."""
    if number < error_number - 10:
        return "info" if number >= error_number - 20 else "debug"
    return "error" if number >= error_number else "warn"


def is_error_title(line: str) -> bool:
    return bool(re.match(_ERROR_TITLE, line[:200]))


def detect_level(line: str) -> str:
    if is_error_title(line):
        return "error"
    if match := re.search(_LEVEL_PATTERN, line[:100]):
        return parse_level_name(match[1] or match[2] or match[3])
    return "warn" if "Warning: " in line[:300] else "info"


def parse_json_record(line: str) -> tuple[str, str, str | None] | None:
    """Return the level, message and stack of a JSON line from pino, bunyan, winston or structlog."""
    if not line.startswith("{"):
        return None
    try:
        fields = json.loads(line)
        return (
            _parse_fields(fields)
            if any(key in fields for key in ("level", "levelname", "severity"))
            else None
        )
    except ValueError, RecursionError:
        return None


def _parse_fields(fields: dict[str, Any]) -> tuple[str, str, str | None]:
    raw_level = next(fields[key] for key in _METADATA_KEYS if key in fields)
    level = (
        parse_level_number(raw_level, error_number=50)
        if isinstance(raw_level, int | float)
        else parse_level_name(str(raw_level))
    )
    message = str(next((fields.pop(key) for key in ("msg", "message", "event") if key in fields), ""))
    stack = _pop_stack(fields)
    if stack:
        stack_lines = stack.strip().splitlines()
        title = stack_lines[-1] if stack.startswith("Traceback") else stack_lines[0]
        message = message.partition("\n")[0]
        message = title if message in title else f"{title} ({message})"
    extra_fields = {key: value for key, value in fields.items() if key not in _METADATA_KEYS}
    if extra_fields:
        message = f"{message} {json.dumps(extra_fields, ensure_ascii=False)}".lstrip()
    return level, message, stack


def _pop_stack(fields: dict[str, Any]) -> str | None:
    for key in ("stack", "exception", "exc_info", "err", "error"):
        value = fields.get(key)
        stack = value.get("stack") if isinstance(value, dict) else value if key[:2] != "er" else None
        if isinstance(stack, str) and stack.strip():
            del fields[key]
            return stack
    return None
