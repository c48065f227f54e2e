"""Classify the SQL in a call's arguments."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from offlocal.plugin import Capability
from offlocal_gateway.definition import StoredTool
lazy from offlocal.sql import Classification, classify

_LABELS = ("read", "write", "destructive")
_CAPABILITIES: dict[str, Capability] = {"read": "read", "write": "write", "destructive": "destructive_sql"}


def find_sql(paths: Sequence[str], arguments: Mapping[str, Any]) -> list[str]:
    return [text for path in paths for text in _find_texts(arguments, path.split(".")) if text.strip()]


def classify_arguments(
    tool: StoredTool, arguments: Mapping[str, Any]
) -> tuple[Capability, str | None, str | None]:
    """Return the capability that the SQL needs, why, and why a person must see it whatever the rules say."""
    is_migration = "migrat" in tool.latest.name.lower()
    classifications = [
        classify(text, dialect=tool.dialect, migration=is_migration)
        for text in find_sql(tool.sql_paths, arguments)
    ]
    if not classifications:
        return "write", "The call shows no SQL to classify.", None
    worst = max(classifications, key=lambda classification: _LABELS.index(classification.label))
    approval_reason = next(filter(None, map(_get_approval_reason, classifications)), None)
    return _CAPABILITIES[worst.label], None if worst.label == "read" else f"{worst.reason}.", approval_reason


def _get_approval_reason(classification: Classification) -> str | None:
    if classification.names_vault:
        return "The SQL names the vault, which holds secrets."
    return classification.approval_reason and f"{classification.approval_reason}."


def _find_texts(value: Any, path: Sequence[str]) -> Iterator[str]:
    if isinstance(value, list):
        for item in value:
            yield from _find_texts(item, path)
    elif isinstance(value, Mapping):
        for item in [value.get(path[0])] if path else value.values():
            yield from _find_texts(item, path[1:])
    elif isinstance(value, str) and not path:
        yield value
