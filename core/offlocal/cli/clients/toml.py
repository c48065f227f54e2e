"""Edit TOML in place, with the methods of `JsonText`.

tomlkit counts a comment above a table as the end of the table before it, and would displace or delete it.
So whole tables are added and removed as text, wherever that gives the same data.
"""

import re
import tomllib
from collections.abc import Sequence
from typing import Any

import tomlkit

_BEFORE_HEADER = re.compile(r"^(?=[ \t]*\[)", re.MULTILINE)


class TomlText:
    def __init__(self, text: str) -> None:
        self._text, self._data = text, tomllib.loads(text)

    def get_data(self) -> Any:
        return self._data

    def get_text(self) -> str:
        return self._text

    def set(self, path: Sequence[str], value: object) -> None:
        document = tomlkit.parse(self._text)
        _get_node(document, path[:-1])[path[-1]] = value
        nested_value: Any = value
        for key in reversed(path):
            nested_value = {key: nested_value}
        separator = "\n" if self._text.endswith("\n") else "\n\n" * bool(self._text)
        self._accept_edit(document, self._text + separator + tomlkit.dumps(nested_value))

    def append(self, path: Sequence[str], value: object) -> None:
        document = tomlkit.parse(self._text)
        _get_node(document, path).append(value)
        self._accept_edit(document)

    def remove(self, path: Sequence[str | int]) -> None:
        document = tomlkit.parse(self._text)
        del _get_node(document, path[:-1])[path[-1]]
        remaining_text = ""
        for table in _BEFORE_HEADER.split(self._text):
            if _is_header_under(table.partition("\n")[0], path):
                # Also remove the blank line above the table.
                remaining_text = (
                    remaining_text[:-1] if remaining_text.endswith("\n\n") else remaining_text
                ) + _get_trailing_comments(table)
            else:
                remaining_text += table
        self._accept_edit(document, remaining_text)

    def _accept_edit(self, document: tomlkit.TOMLDocument, *candidate_texts: str) -> None:
        for text in (*candidate_texts, document.as_string()):
            data = _parse_or_none(text)
            if data is not None and _drop_empty_tables(data) == _drop_empty_tables(document.unwrap()):
                self._text, self._data = text, data
                return
        raise ValueError("the edit would change other settings")


def _get_node(node: Any, path: Sequence[str | int]) -> Any:
    for key in path:
        node = node[key]
    return node


def _parse_or_none(text: str) -> dict[str, Any] | None:
    try:
        return tomllib.loads(text)
    except ValueError:
        return None


def _drop_empty_tables(data: dict[str, Any]) -> dict[str, Any]:
    """An implicit parent table disappears when its only subtable is removed."""
    return {key: value for key, value in data.items() if value != {}}


def _is_header_under(header: str, path: Sequence[str | int]) -> bool:
    try:
        return isinstance(_get_node(_parse_or_none(header), path), dict)
    except LookupError, TypeError:
        return False


def _get_trailing_comments(table: str) -> str:
    lines = table.splitlines(keepends=True)
    last_value_index = max(index for index, line in enumerate(lines) if line.strip()[:1] not in ("", "#"))
    return "".join(lines[last_value_index + 1 :])
