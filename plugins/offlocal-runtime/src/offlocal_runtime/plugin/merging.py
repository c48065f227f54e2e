"""Normalise the logs and errors of several processes and merge each into one list."""

import json
from datetime import datetime
from typing import Any

from offlocal.plugin import LogLine, LogQuery, Logs, iso, level_of, to_datetime
from offlocal_runtime.capture.formats import parse_level_number
from offlocal_runtime.capture.recorder import MAX_GROUPS, MAX_LINES, build_group_key
from offlocal_runtime.plugin.apps import Replies, query_all_processes, to_dict
from offlocal_runtime.plugin.client import call_tool
from offlocal_runtime.plugin.discovery import DiscoveryResult

_TIME_KEYS = ("timestamp", "time", "ts", "last_seen", "lastSeen")


async def collect_logs(discovery: DiscoveryResult, query: LogQuery, until: datetime | None = None) -> Logs:
    """The guard filters by level and text, so all lines of the period are fetched."""
    since = query.since and iso(query.since)
    replies = await query_all_processes(
        discovery, lambda process: call_tool(process, "get_logs", since=since, limit=MAX_LINES)
    )
    lines: list[tuple[datetime | None, LogLine]] = []
    for process, response in replies.responses:
        prefix = f"[{process.name}] " if replies.has_multiple_apps else ""
        for entry in _extract_entries(response, "logs"):
            if _is_in_range(timestamp := _get_timestamp(entry), query.since, until):
                lines.append(
                    (timestamp, LogLine(timestamp, level_of(_get_level(entry)), prefix + _get_message(entry)))
                )
    lines.sort(key=lambda line: line[0].timestamp() if line[0] else 0)
    limitations = [
        str(limitation)
        for _, response in replies.responses
        if (limitation := to_dict(response).get("limitation"))
    ]
    return Logs(
        query,
        [line for _, line in lines],
        resource={"apps": sorted({process.name for process, _ in replies.responses})},
        limitation=" ".join([*replies.failures, *limitations[:1]]) or None,
    )


async def collect_errors(discovery: DiscoveryResult, since: datetime | None) -> dict[str, Any]:
    """Return the error groups, most recent first, including those in crash reports."""
    replies, start = Replies([], []), since and iso(since)
    if discovery.running or not discovery.ended:
        replies = await query_all_processes(
            discovery, lambda process: call_tool(process, "get_errors", since=start, limit=MAX_GROUPS)
        )
    sources: list[tuple[str, Any, dict[str, bool]]]
    sources = [(process.name, response, {}) for process, response in replies.responses]
    sources += [(entry["name"], entry, {"process_ended": True}) for entry in discovery.ended]
    has_multiple_apps = len({name for name, _, _ in sources}) > 1
    groups: dict[tuple[str, str], dict[str, Any]] = {}
    for name, response, extra_fields in sources:
        for entry in _extract_entries(response, "errors"):
            if _is_in_range(timestamp := _get_timestamp(entry), since, None):
                error = {
                    **({"app": name} if has_multiple_apps else {}),
                    **_normalize_error(entry, timestamp),
                    **extra_fields,
                }
                key = name, build_group_key(error["message"], error.get("where"))
                groups[key] = _merge_errors(groups[key], error) if key in groups else error
    return replies.add_limitation({"errors": sorted(groups.values(), key=_get_last_seen, reverse=True)})


def _normalize_error(entry: dict[str, Any], timestamp: datetime | None) -> dict[str, Any]:
    error = {
        "message": str(entry["message"]) if "message" in entry else _get_message(entry),
        "count": entry["count"] if isinstance(entry.get("count"), int) else 1,
        "where": entry.get("where") and str(entry["where"]),
        "first_seen": (first := _get_timestamp({"time": entry.get("first_seen")}) or timestamp)
        and iso(first),
        "last_seen": timestamp and iso(timestamp),
        "stack": entry.get("stack"),
    }
    return {key: value for key, value in error.items() if value is not None}


def _merge_errors(error: dict[str, Any], other_error: dict[str, Any]) -> dict[str, Any]:
    merged = {**max(error, other_error, key=_get_last_seen), "count": error["count"] + other_error["count"]}
    if "first_seen" in error and "first_seen" in other_error:
        merged["first_seen"] = min(error["first_seen"], other_error["first_seen"])
    return merged


def _get_last_seen(error: dict[str, Any]) -> str:
    return str(error.get("last_seen", ""))


def _extract_entries(response: Any, key: str) -> list[dict[str, Any]]:
    """Accept a list, an object that contains a list, or lines of text."""
    if isinstance(response, dict):
        lists = (value for value in (response.get(key), *response.values()) if isinstance(value, list))
        response = next(lists, [response])
    items = response if isinstance(response, list) else str(response).splitlines()
    return [item if isinstance(item, dict) else {"message": str(item)} for item in items]


def _is_in_range(timestamp: datetime | None, since: datetime | None, until: datetime | None) -> bool:
    return timestamp is None or (since or timestamp) <= timestamp <= (until or timestamp)


def _get_timestamp(entry: dict[str, Any]) -> datetime | None:
    value = next((entry[key] for key in _TIME_KEYS if key in entry), None)
    try:
        return to_datetime(value) if isinstance(value, str | int | float) else None
    except ValueError, OverflowError, OSError:
        return None


def _get_level(entry: dict[str, Any]) -> str:
    level = entry.get("level")
    return parse_level_number(level, error_number=50) if isinstance(level, int) else str(level)


def _get_message(entry: dict[str, Any]) -> str:
    extra_fields = {key: value for key, value in entry.items() if key not in (*_TIME_KEYS, "level")}
    message = str(extra_fields.pop("message", None) or extra_fields.pop("msg", ""))
    return f"{message} {json.dumps(extra_fields, ensure_ascii=False)}".lstrip() if extra_fields else message
