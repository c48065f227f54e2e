"""Decode a tool's arguments as models and clients really send them."""

import json
from collections.abc import Mapping
from typing import Any

from pydantic.alias_generators import to_snake

from offlocal.errors import OfflocalError, quoted, suggest
from offlocal.registry.tools import ToolDefinition
from offlocal.responses import encode_json

MAX_ARGUMENT_BYTES = 2 * 1024 * 1024
# Each invalid value costs a validation error of a few kilobytes, so a byte limit alone is not enough.
MAX_ARGUMENT_VALUES = 10_000
MAX_ARGUMENT_DEPTH = 64

# Gemini CLI adds this scheduling flag to every call.
_CLIENT_ARGUMENTS = frozenset(["wait_for_previous"])


def decode_arguments(tool: ToolDefinition, arguments: Mapping[str, Any]) -> dict[str, Any]:
    """Return the arguments under their declared names, with a container that came as JSON text parsed.

    None is left out, and so is an empty string for an optional parameter.
    """
    _check_size(arguments)
    parameters = tool.parameters
    valid_names = [*parameters.names, *tool.core_arguments]
    decoded: dict[str, Any] = {}
    for spelling, value in arguments.items():
        name = spelling if spelling in valid_names else to_snake(spelling[:100])
        if name not in valid_names:
            if name in _CLIENT_ARGUMENTS:
                continue
            raise OfflocalError(
                f"{tool.name} has no argument {quoted(spelling)}.", suggest(name, valid_names)
            )
        if value == "" and name not in parameters.required_names:
            continue
        if isinstance(value, str) and name in parameters.container_types:
            value = _parse_container(value, parameters.container_types[name])
        if value is not None and decoded.setdefault(name, value) != value:
            raise OfflocalError(
                f"The argument '{name}' was given twice, with different values.", "Give it once."
            )
    return decoded


def _parse_container(text: str, container_type: type) -> Any:
    try:
        value = json.loads(text)
    except ValueError, RecursionError:
        value = text
    if value is None or isinstance(value, container_type):
        _check_size({"value": value})
        return value
    return [text] if container_type is list else text


def _check_size(arguments: Mapping[str, Any]) -> None:
    _check_nesting(list(arguments.values()))
    try:
        size = len(encode_json(arguments))
    except ValueError:
        raise OfflocalError(
            "The arguments hold text that is not valid Unicode.", "Send them again."
        ) from None
    if size > MAX_ARGUMENT_BYTES:
        raise OfflocalError(f"The arguments exceed {MAX_ARGUMENT_BYTES} bytes.", "Send less in one call.")


def _check_nesting(values: list[Any]) -> None:
    value_count = 0
    for _ in range(MAX_ARGUMENT_DEPTH):
        if (value_count := value_count + len(values)) > MAX_ARGUMENT_VALUES:
            raise OfflocalError(
                f"The arguments exceed {MAX_ARGUMENT_VALUES} values.", "Send less in one call."
            )
        values = [
            *(value.values() if isinstance(value, dict) else value)
            for value in values
            if isinstance(value, dict | list)
        ]
        if not values:
            return
    raise OfflocalError(f"The arguments exceed {MAX_ARGUMENT_DEPTH} levels of nesting.", "Flatten them.")
