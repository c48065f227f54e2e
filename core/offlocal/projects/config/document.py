"""Parse YAML into plain data, keeping each value's line number.

Every scalar is a string, so `no`, `1e3` and `007` are valid names.
"""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import yaml

from offlocal.errors import OfflocalError, quoted

type Location = tuple[int | str, ...]

_TAG_PREFIX = "tag:yaml.org,2002:"
_MAX_VALUES = 20_000
_MAX_CHARACTERS = 2_000_000
_MAX_DEPTH = 20
_LIMIT_MESSAGE = (
    f"The file is too large or too deep. With its aliases expanded, it may hold {_MAX_VALUES:,} values "
    f"of {_MAX_CHARACTERS:,} characters in all, {_MAX_DEPTH} levels deep."
)
# Text copied from a web page has no-break spaces, which YAML does not treat as white space.
_LAYOUT_SPACES = re.compile("(?:^|(?<=[-:,]))[ \u00a0]+", re.MULTILINE)
_JSON_SCALAR = re.compile(r"true|false|-?(?:0|[1-9][0-9]{0,17})(?:\.[0-9]+)?", re.IGNORECASE)


def normalize_spaces(text: str) -> str:
    return _LAYOUT_SPACES.sub(lambda match: " " * len(match[0]), text)


class _Loader(yaml.SafeLoader):
    """Enforces the limits while parsing, because PyYAML is slow on deep nesting."""

    _node_count = _depth = 0

    def compose_node(self, parent: yaml.Node | None, index: Any) -> yaml.Node:
        self._node_count += 1
        if self._depth > _MAX_DEPTH or self._node_count > 2 * _MAX_VALUES:  # Keys are nodes too.
            raise yaml.MarkedYAMLError(
                problem=_LIMIT_MESSAGE, problem_mark=parent.start_mark if parent else None
            )
        self._depth += 1
        node = super().compose_node(parent, index)
        self._depth -= 1
        return node


class Document:
    def __init__(
        self,
        text: str,
        source: str,
        *,
        has_typed_scalars: bool = False,
        next_step: str | None = "Nothing was applied.",
    ) -> None:
        """With `has_typed_scalars`, an unquoted JSON number or boolean is not a string."""
        self._source, self._has_typed_scalars, self._next_step = source, has_typed_scalars, next_step
        self._line_indexes: dict[Location, int] = {}
        self._value_count = self._character_count = 0
        root = self._parse_nodes(normalize_spaces(text))
        self.data = None if root is None else self._convert_node(root, (), 0)

    def get_line_number(self, location: Sequence[int | str]) -> int:
        """Of the value at `location`, else of the nearest value that contains it."""
        prefixes = (tuple(location[:length]) for length in range(len(location), 0, -1))
        return (
            next((self._line_indexes[prefix] for prefix in prefixes if prefix in self._line_indexes), 0) + 1
        )

    def build_error(self, location: Sequence[int | str], text: str) -> OfflocalError:
        return self._build_line_error(self.get_line_number(location) - 1, text)

    @contextmanager
    def locate_errors(self, location: Location) -> Iterator[None]:
        """Prefix an `OfflocalError` from the block with the line number of `location`."""
        try:
            yield
        except OfflocalError as error:
            if type(error) is not OfflocalError:
                raise
            raise self.build_error(location, str(error)) from None

    def _build_line_error(self, line: int, text: str) -> OfflocalError:
        return OfflocalError(f"{self._source}, line {line + 1}: {text}", self._next_step)

    def _parse_nodes(self, text: str) -> yaml.Node | None:
        try:
            root: yaml.Node | None = yaml.compose(text, _Loader)
        except yaml.MarkedYAMLError as error:
            mark = error.problem_mark or error.context_mark
            assert mark
            raise self._build_line_error(
                mark.line, _describe_syntax_error(error, text[mark.index : mark.index + 1])
            ) from None
        except yaml.reader.ReaderError as error:
            line = text.count("\n", 0, error.position)
            raise self._build_line_error(line, "The line has a control character. Remove it.") from None
        except ValueError, OverflowError:
            raise self._build_line_error(0, "The file has an escape that is not a valid character.") from None
        return root

    def _convert_node(self, node: yaml.Node, location: Location, depth: int) -> Any:
        self._value_count += 1
        line = node.start_mark.line
        if depth > _MAX_DEPTH or self._value_count > _MAX_VALUES or self._character_count > _MAX_CHARACTERS:
            raise self._build_line_error(line, _LIMIT_MESSAGE)
        if not node.tag.startswith(_TAG_PREFIX) or "/" in node.tag:
            raise self._build_line_error(
                line, "Tags (words that start with !) are not read. Put the text in quotes."
            )
        if isinstance(node, yaml.MappingNode):
            return self._convert_mapping(node, location, depth + 1)
        if isinstance(node, yaml.SequenceNode):
            self._line_indexes |= {
                (*location, index): item.start_mark.line for index, item in enumerate(node.value)
            }
            return [
                self._convert_node(item, (*location, index), depth + 1)
                for index, item in enumerate(node.value)
            ]
        is_plain = isinstance(node, yaml.ScalarNode) and node.style is None
        if self._has_typed_scalars and is_plain and _JSON_SCALAR.fullmatch(node.value):
            return json.loads(node.value.lower())
        return None if node.tag == f"{_TAG_PREFIX}null" else self._convert_scalar(node)

    def _convert_scalar(self, node: yaml.Node) -> str:
        self._character_count += len(node.value)
        try:  # An emoji may be written as two escapes, as in JSON.
            return str(node.value).encode("utf-16", "surrogatepass").decode("utf-16")
        except UnicodeError:
            raise self._build_line_error(
                node.start_mark.line, "The line has an escape that is not a valid character."
            ) from None

    def _convert_mapping(self, node: yaml.MappingNode, location: Location, depth: int) -> dict[str, Any]:
        merged_values: dict[str, Any] = {}
        own_values: dict[str, Any] = {}
        for key, value in sorted(node.value, key=lambda pair: pair[0].tag != f"{_TAG_PREFIX}merge"):
            line = key.start_mark.line
            if key.tag == f"{_TAG_PREFIX}merge":
                for source in value.value if isinstance(value, yaml.SequenceNode) else [value]:
                    if not isinstance(source, yaml.MappingNode):
                        raise self._build_line_error(line, "`<<` takes keys and values.")
                    merged_values = self._convert_node(source, location, depth) | merged_values
                continue
            if not isinstance(key, yaml.ScalarNode):
                raise self._build_line_error(line, "A key must be a plain word.")
            name = self._convert_scalar(key)
            if name in own_values:
                first_line = self._line_indexes[*location, name] + 1
                raise self._build_line_error(
                    line, f"The key {quoted(name)} is on line {first_line} already. Keep one."
                )
            self._line_indexes[*location, name] = line
            own_values[name] = self._convert_node(value, (*location, name), depth)
        return merged_values | own_values


def _describe_syntax_error(error: yaml.MarkedYAMLError, character: str) -> str:
    if error.problem == _LIMIT_MESSAGE:
        return _LIMIT_MESSAGE
    if character == "`":
        return "YAML does not allow ` here. Remove the code fence, or put the text in quotes."
    if character == "\t":
        return "YAML does not allow a tab here. Use spaces."
    if "alias" in (error.context or ""):
        return "YAML reads a leading * as an alias. Put the word in quotes, as in '*.delete'."
    start = f" that starts on line {error.context_mark.line + 1}" if error.context_mark else ""
    context = f" ({error.context}{start})" if error.context else ""
    return f"This is not valid YAML: {error.problem}{context}."
