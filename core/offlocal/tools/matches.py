"""Describe search results within a byte limit, however large their descriptions and schemas are."""

from collections.abc import Iterator, Sequence
from typing import Any

from offlocal.registry.tools import ToolDefinition, ToolRegistry
from offlocal.responses import encode_json
from offlocal.tools.listing import build_input_schema, format_signature
from offlocal.utils.truncation import truncate_text

_TEXT_LENGTHS = (400, 120)
_SIGNATURE_LENGTH = 300
_PROSE_KEYWORDS = ("description", "title")

type Entry = dict[str, Any]


def describe_matches(
    registry: ToolRegistry, tools: Sequence[ToolDefinition], max_bytes: int, *, is_exact: bool
) -> list[Entry]:
    """Each tool gets its shortest form, and the remaining bytes go to the best matches first.

    With `is_exact`, the first tool was asked for by name, and the others get only what it leaves.
    """
    forms = [list(_iterate_forms(registry, tool)) for tool in tools]
    sizes = [[len(encode_json(form)) + 1 for form in tool_forms] for tool_forms in forms]
    entries: list[Entry] = []
    for index, tool_forms in enumerate(forms):
        reserved_bytes = 0 if is_exact else sum(min(tool_sizes) for tool_sizes in sizes[index + 1 :])
        limit = max(max_bytes - reserved_bytes, min(max_bytes, min(sizes[index])))
        fitting_forms = (pair for pair in zip(tool_forms, sizes[index], strict=True) if pair[1] <= limit)
        form, size = next(fitting_forms, (tool_forms[-1], sizes[index][-1]))
        if entries and size > max_bytes:
            break
        entries.append(form)
        max_bytes -= size
    return entries


def _iterate_forms(registry: ToolRegistry, tool: ToolDefinition) -> Iterator[Entry]:
    """From the whole definition down to the names of its arguments."""
    description, schema = tool.action.description, build_input_schema(registry, tool)
    entry: Entry = {"action": tool.name, "description": description, "capability": tool.action.capability}
    yield entry | {"schema": schema}
    for length in _TEXT_LENGTHS:
        entry = entry | {"description": truncate_text(description, length), "shortened": True}
        yield entry | {"schema": _shorten_prose(schema, length)}
    yield entry | {"schema": _shorten_prose(schema, 0)}
    yield entry | {"arguments": truncate_text(format_signature(registry, tool), _SIGNATURE_LENGTH)}


def _shorten_prose(node: Any, length: int) -> Any:
    if isinstance(node, list):
        return [_shorten_prose(item, length) for item in node]
    if not isinstance(node, dict):
        return node
    prose_keys = [key for key in _PROSE_KEYWORDS if isinstance(node.get(key), str)]
    return {
        key: truncate_text(value, length) if key in prose_keys else _shorten_prose(value, length)
        for key, value in node.items()
        if length or key not in prose_keys
    }
