"""A deployment's build log and live runtime log, which Vercel returns as JSON streams."""

import json
import re
from collections.abc import Iterator

from offlocal.plugin import Level, LogLine, ProviderError, level_of, present
from offlocal_vercel.deployment import Deployment
from offlocal_vercel.resource import Json, VercelCall
from offlocal_vercel.targets import get_project_id

_MAX_LIVE_LINES = 10_000
_LEVEL_PREFIX = re.compile(
    r"(?i)(?:\x1b\[[0-9;]*m|\W){0,20}(?:npm |type |build )?(warn|warning|err|error|fatal)(?![\w./-])"
)


async def read_build_lines(call: VercelCall, deployment: Deployment) -> list[LogLine]:
    # Read the whole log: the guard filters only after redaction, and keeps errors when it truncates.
    response = await call.http.request(
        "GET", "/v3/deployments/{}/events", deployment.id, params={"limit": -1}
    )
    lines = [line for event in _parse_rows(response.content) if (line := _parse_build_event(event))]
    if deployment.error and not any(deployment.error in line.message for line in lines):
        lines.append(
            LogLine(lines[-1].timestamp if lines else deployment.created_at, "error", deployment.error)
        )
    return lines


def _parse_build_event(event: Json) -> LogLine | None:
    fields = (event.get("payload") or {}) | present(event)
    if not (text := fields.get("text")):  # A keep-alive or a state change.
        return None
    return LogLine(fields.get("created") or fields.get("date"), _get_build_level(fields, text), text.rstrip())


def _get_build_level(event: Json, text: str) -> Level:
    """Build tools write warnings to stderr and errors to stdout, so the line's prefix takes precedence."""
    if event.get("level"):
        return level_of(event["level"])
    if match := _LEVEL_PREFIX.match(text):
        return level_of(match[1])
    return "error" if event.get("type") in ("stderr", "fatal", "error") else "info"


async def read_live_lines(
    call: VercelCall, deployment: Deployment, seconds: int
) -> tuple[list[LogLine], bool]:
    """Returns the lines that arrive within `seconds`, and whether a line limit ended the stream."""
    path = "/v1/projects/{}/deployments/{}/runtime-logs"
    stream = await call.http.stream(path, await get_project_id(call), deployment.id, seconds=seconds)
    lines: list[LogLine] = []
    for row in _parse_rows(stream.content):
        is_notice = row.get("source") == "delimiter" and row.get("level") == "error" and not row.get("rowId")
        if is_notice or len(lines) == _MAX_LIVE_LINES:
            return lines, True
        parts = (row.get(name) for name in ("requestMethod", "requestPath", "responseStatusCode", "message"))
        if message := " ".join(str(part) for part in parts if part and part != -1):
            lines.append(LogLine(row.get("timestampInMs"), level_of(row.get("level")), message))
    return lines, False


def _parse_rows(stream: bytes) -> Iterator[Json]:
    """Yields the objects of a JSON array or of JSON lines. Other values are keep-alives."""
    is_array = stream.lstrip().startswith(b"[")
    for text in [stream] if is_array else filter(bytes.strip, stream.splitlines()):
        try:
            parsed = json.loads(text.decode(errors="replace"))
        except ValueError, RecursionError:
            raise ProviderError("Vercel's log response is not valid JSON.", "Try again.") from None
        yield from (row for row in (parsed if is_array else [parsed]) if isinstance(row, dict))
