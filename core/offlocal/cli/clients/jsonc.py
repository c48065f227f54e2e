"""Edit JSON with comments in place: every character outside the edit is preserved."""

import json
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from pygments.lexer import Lexer
from pygments.lexers.data import JsonLexer
from pygments.token import Comment, Punctuation, Whitespace, is_token_subtype

_SEPARATORS = re.compile(r"[\s:,]*")
_DECODER = json.JSONDecoder()
_LEXER: Lexer = JsonLexer()


@dataclass(frozen=True)
class _Member:
    key: str | int
    start: int
    value_start: int
    end: int


class JsonText:
    def __init__(self, text: str) -> None:
        self._load(text)
        if not self._strict_json.strip():
            self._load(f"{text.rstrip()}\n{{}}\n".lstrip())
        self.get_data()

    def get_data(self) -> Any:
        return json.loads(self._strict_json)

    def get_text(self) -> str:
        return self._text

    def set(self, path: Sequence[str], value: object) -> None:
        """The parent must exist."""
        container = self._find_value_offset(path[:-1])
        if member := self._find_member(container, path[-1]):
            self._replace_range(
                member.value_start, member.end, self._serialize(value, self._get_line_indent(member.start))
            )
        else:
            self._insert_member(container, f"{json.dumps(path[-1])}: ", value)

    def append(self, path: Sequence[str], value: object) -> None:
        self._insert_member(self._find_value_offset(path), "", value)

    def remove(self, path: Sequence[str | int]) -> None:
        container = self._find_value_offset(path[:-1])
        members, close_offset = self._list_members(container)
        member = self._find_member(container, path[-1])
        assert member
        index = members.index(member)
        next_offset = members[index + 1].start if member != members[-1] else close_offset
        comma = self._find_comma(member.end, next_offset)
        if comma is None and index:
            comma = self._find_comma(members[index - 1].end, member.start)
        start, end = member.start, member.end
        if not self._text[end:].partition("\n")[0].strip(" \t,"):
            start = len(self._text[:start].rstrip())  # Also remove the line that it occupied.
        text = self._text
        for begin, stop in sorted([(start, end), *([(comma, comma + 1)] if comma else [])], reverse=True):
            text = text[:begin] + text[stop:]
        self._load(text)
        members, close_offset = self._list_members(container)
        if not self._text[container + 1 : close_offset].strip():
            self._replace_range(container + 1, close_offset, "")

    def _load(self, text: str) -> None:
        """Store `text`, and two copies with the same offsets in which removed characters are spaces."""
        self._text = self._uncommented = self._strict_json = text
        with suppress(ValueError):
            json.loads(text)
            return  # The lexer is slow, and ~/.claude.json can have megabytes.
        characters = list(text)
        trailing_commas = []
        previous, comma = "", None
        for offset, kind, token in _LEXER.get_tokens_unprocessed(text):
            if is_token_subtype(kind, Comment):
                characters[offset : offset + len(token)] = re.sub(r"[^\n]", " ", token)
            elif kind is Punctuation:
                for position, character in enumerate(token, offset):
                    if character in "]}" and comma is not None:
                        trailing_commas.append(comma)
                    comma = position if character == "," and previous not in ("[", "{", ",") else None
                    previous = character
            elif kind is not Whitespace:
                previous, comma = "", None
        self._uncommented = "".join(characters)
        for position in trailing_commas:
            characters[position] = " "
        self._strict_json = "".join(characters)

    def _list_members(self, container: int) -> tuple[list[_Member], int]:
        """The members of an object or array, and the offset of its closing bracket."""
        members: list[_Member] = []
        position = self._skip_separators(container + 1)
        while self._strict_json[position] not in "]}":
            key: str | int = len(members)
            value = position
            if self._strict_json[container] == "{":
                key, value = _DECODER.raw_decode(self._strict_json, position)
                value = self._skip_separators(value)
            members.append(_Member(key, position, value, _DECODER.raw_decode(self._strict_json, value)[1]))
            position = self._skip_separators(members[-1].end)
        return members, position

    def _find_member(self, container: int, key: str | int) -> _Member | None:
        # With duplicate keys, JSON parsers use the final one.
        return next((member for member in self._list_members(container)[0][::-1] if member.key == key), None)

    def _find_value_offset(self, path: Sequence[str | int]) -> int:
        position = self._skip_separators(0)
        for key in path:
            member = self._find_member(position, key)
            assert member
            position = member.value_start
        return position

    def _insert_member(self, container: int, prefix: str, value: object) -> None:
        members, close_offset = self._list_members(container)
        outer_indent = self._get_line_indent(container)
        on_own_line = members and "\n" in self._text[container : members[-1].start]
        indent = (
            self._get_line_indent(members[-1].start)
            if on_own_line
            else outer_indent + self._get_indent_unit()
        )
        content_end = len(self._text[:close_offset].rstrip())
        tail = (
            self._text[content_end:close_offset]
            if "\n" in self._text[content_end:close_offset]
            else f"\n{outer_indent}"
        )
        has_trailing_comma = bool(members) and self._find_comma(members[-1].end, close_offset) is not None
        head = self._text[:content_end]
        if members and not has_trailing_comma:
            head = f"{head[: members[-1].end]},{head[members[-1].end :]}"
        new_text = f"\n{indent}{prefix}{self._serialize(value, indent)}{',' * has_trailing_comma}"
        self._load(head + new_text + tail + self._text[close_offset:])

    def _serialize(self, value: object, indent: str) -> str:
        return json.dumps(value, indent=self._get_indent_unit(), ensure_ascii=False).replace(
            "\n", f"\n{indent}"
        )

    def _get_indent_unit(self) -> str:
        match = re.search(r'\n([ \t]+)"', self._text)
        return match[1] if match else "  "

    def _get_line_indent(self, offset: int) -> str:
        line = self._text[self._text.rfind("\n", 0, offset) + 1 : offset]
        return line[: len(line) - len(line.lstrip())]

    def _find_comma(self, start: int, end: int) -> int | None:
        offset = self._uncommented.find(",", start, end)
        return offset if offset >= 0 else None

    def _skip_separators(self, position: int) -> int:
        match = _SEPARATORS.match(self._strict_json, position)
        assert match
        return match.end()

    def _replace_range(self, start: int, end: int, new_text: str) -> None:
        self._load(self._text[:start] + new_text + self._text[end:])
