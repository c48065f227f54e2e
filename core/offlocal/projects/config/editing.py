"""Append items to a list in a YAML text. Every other character stays, and with it comments and layout."""

import re
from collections.abc import Sequence
from textwrap import indent
from typing import Any

import yaml

_INDENT = 2


def append_items(text: str, keys: Sequence[str], items: list[Any]) -> str:
    """Append `items` to the list at the path `keys`, which is created if needed.

    The caller must parse the result to check it: a list that is an alias cannot be extended in place.
    """
    if "\r" in text and "\n" not in text:
        return append_items(text.replace("\r", "\n"), keys, items).replace("\n", "\r")
    newline = "\r\n" if "\r\n" in text else "\n"
    node: yaml.Node | None = yaml.compose(text, yaml.SafeLoader)
    parent: yaml.MappingNode | None = None
    key_node: yaml.Node | None = None
    missing_keys = list(keys)
    while missing_keys and isinstance(node, yaml.MappingNode):
        pair = next((pair for pair in node.value if pair[0].value == missing_keys[0]), None)
        if pair is None:
            break
        parent, (key_node, node) = node, pair
        del missing_keys[0]
    value: Any = items
    for key in reversed(missing_keys):
        value = {key: value}
    if node is None:
        return _insert_lines(text, len(text), _dump_block(value, 0), newline)
    if isinstance(node, yaml.CollectionNode) and node.value and not node.flow_style:
        return _insert_lines(
            text, _find_block_end(text, node), _dump_block(value, _get_column(text, node)), newline
        )
    if isinstance(node, yaml.CollectionNode) and node.value:
        last_node = node.value[-1][1] if isinstance(node, yaml.MappingNode) else node.value[-1]
        index = last_node.end_mark.index
        return f"{text[:index]}, {_dump_flow(value)[1:-1]}{text[index:]}"
    # The value is empty: nothing, `null`, `[]` or `{}`.
    before, after = text[: node.start_mark.index].rstrip(" "), text[node.end_mark.index :]
    if parent is None or key_node is None or parent.flow_style:
        return f"{before} {_dump_flow(value)}{after}"
    line_end = len(before) + len(after.partition("\n")[0]) + 1
    return _insert_lines(
        before + after, line_end, _dump_block(value, key_node.start_mark.column + _INDENT), newline
    )


def _get_column(text: str, node: yaml.CollectionNode) -> int:
    """The indentation of its entries. The node itself may start earlier, at an anchor."""
    if isinstance(node, yaml.MappingNode):
        return int(node.value[0][0].start_mark.column)
    dash = re.compile(r"^( *)-\s", re.MULTILINE).search(text, text.rfind("\n", 0, node.start_mark.index) + 1)
    return len(dash[1]) if dash else 0


def _find_block_end(text: str, node: yaml.Node) -> int:
    """The index after its last line. Blank lines and comments after that belong to what follows."""
    lines = text[: node.end_mark.index].splitlines(keepends=True)
    while lines[-1].lstrip()[:1] in ("", "#"):
        lines.pop()
    index = sum(map(len, lines))
    return index if lines[-1].endswith("\n") else index + len(text[index:].partition("\n")[0]) + 1


def _insert_lines(text: str, index: int, lines: str, newline: str) -> str:
    before = text[:index]
    separator = newline if before and not before.endswith("\n") else ""
    return before + separator + lines.replace("\n", newline) + text[index:]


class _Dumper(yaml.SafeDumper):
    def increase_indent(self, flow: bool = False, indentless: bool = False) -> None:
        super().increase_indent(flow, indentless=False)


def _dump_block(value: Any, column: int) -> str:
    text = yaml.dump(
        value, Dumper=_Dumper, default_flow_style=None, sort_keys=False, allow_unicode=True, width=10**6
    )
    return indent(text, " " * column)


def _dump_flow(value: Any) -> str:
    return yaml.safe_dump(
        value, default_flow_style=True, sort_keys=False, allow_unicode=True, width=10**6
    ).strip()
