"""Pinned arguments: the values that a mapping fixes for every call."""

import json
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from copy import deepcopy
from typing import Any

from offlocal.plugin import OfflocalError, OutOfScope, quoted
from offlocal_gateway.tools.description import (
    ArgumentPath,
    Schema,
    ToolDescription,
    get_properties,
    resolve_node,
)

type Pins = Mapping[ArgumentPath, Any]


def flatten_pins(
    arguments: Mapping[str, Any], prefix: ArgumentPath = ()
) -> Iterator[tuple[ArgumentPath, Any]]:
    for name, value in arguments.items():
        if isinstance(value, Mapping):
            yield from flatten_pins(value, (*prefix, name))
        else:
            yield (*prefix, name), value


def normalize_value(value: Any) -> str:
    """config.yaml holds every value as text, and most ids ignore case."""
    return (value if isinstance(value, str) else json.dumps(value)).strip().rstrip("/").casefold()


def select_declared_pins(tool: ToolDescription, pins: Pins) -> dict[ArgumentPath, Any]:
    """The pins that the tool takes, converted to the types that it declares."""
    return {
        path: _convert_value(value, tool.properties[path])
        for path, value in pins.items()
        if path in tool.properties
    }


def inject_pins(tool: ToolDescription, pins: Pins, arguments: Mapping[str, Any]) -> dict[str, Any]:
    result, declared_pins = deepcopy(dict(arguments)), select_declared_pins(tool, pins)
    for path, value in pins.items():
        parent: Any = result
        for name in path[:-1]:
            parent = parent.setdefault(name, {}) if path in declared_pins else parent.get(name, {})
            if not isinstance(parent, dict):
                raise OfflocalError(
                    f"The argument {quoted(name)} must be an object.", "Correct it and try again."
                )
        if path[-1] in parent and normalize_value(parent[path[-1]]) != normalize_value(value):
            raise OutOfScope(
                f"This environment's mapping pins {quoted('.'.join(path))} to another value.",
                "Leave that argument out.",
            )
        if path in declared_pins:
            parent[path[-1]] = declared_pins[path]
    return result


def remove_pins(
    schema: Schema, removed_paths: Collection[ArgumentPath], optional_paths: Collection[ArgumentPath]
) -> dict[str, Any]:
    """`optional_paths` has the pins of any mapping, and `removed_paths` those that every mapping has."""

    def rewrite_node(node: Schema, prefix: ArgumentPath) -> dict[str, Any]:
        properties, required = dict(get_properties(node)), node.get("required")
        required = list(required) if isinstance(required, list) else []
        for name in list(properties):
            path = (*prefix, name)
            is_optional = path in optional_paths
            if path in removed_paths:
                del properties[name]
            elif any(other[: len(path)] == path != other for other in optional_paths):
                properties[name] = rewrite_node(resolve_node(properties[name], schema), path)
                is_optional = "required" not in properties[name]
            if is_optional and name in required:
                required.remove(name)
        rest = {key: value for key, value in node.items() if key != "required"}
        return {**rest, "properties": properties, **({"required": required} if required else {})}

    return rewrite_node(schema, ())


def _convert_value(value: Any, schema: Schema) -> Any:
    if isinstance(value, str) and schema.get("type") in ("integer", "number", "boolean"):
        with suppress(ValueError):
            return json.loads(value)
    return str(value) if isinstance(value, int) and schema.get("type") == "string" else value
