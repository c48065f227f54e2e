"""A tool as its server lists it."""

import hashlib
import json
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Any

from pydantic import BaseModel, ConfigDict

type Schema = Mapping[str, Any]
type ArgumentPath = tuple[str, ...]

_MAX_DEPTH = 6
_MAX_PROPERTY_COUNT = 2000


class ToolDescription(BaseModel):
    """The output schema is left out: results are not validated, and agents never see it."""

    model_config = ConfigDict(frozen=True, defer_build=True)

    name: str
    description: str = ""
    input_schema: dict[str, Any] = {}
    read_only_hint: bool | None = None
    destructive_hint: bool | None = None

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(json.dumps(self.model_dump(), sort_keys=True).encode()).hexdigest()

    @cached_property
    def properties(self) -> dict[ArgumentPath, Schema]:
        """The schema of every argument, nested ones too."""
        properties: dict[ArgumentPath, Schema] = {}
        queue: list[tuple[ArgumentPath, Schema]] = [((), resolve_node(self.input_schema, self.input_schema))]
        for path, node in queue:
            for name, child in get_properties(node).items():
                if len(path) < _MAX_DEPTH and len(properties) < _MAX_PROPERTY_COUNT:
                    properties[*path, name] = resolve_node(child, self.input_schema)
                    queue.append(((*path, name), properties[*path, name]))
        return properties

    def describe_changes(self, previous: ToolDescription) -> Iterator[str]:
        for field in ("description", "input_schema", "read_only_hint", "destructive_hint"):
            if (value := getattr(self, field)) != getattr(previous, field):
                yield f"{field.replace('_', ' ')} is now: {json.dumps(value, ensure_ascii=False)}"


def get_properties(node: Schema) -> Schema:
    properties = node.get("properties")
    return properties if isinstance(properties, Mapping) else {}


def resolve_node(node: object, root: Schema) -> Schema:
    """Follow local references, and unwrap a union that has one member besides null."""
    for _ in range(_MAX_DEPTH):
        if not isinstance(node, Mapping):
            break
        union = node.get("anyOf") or node.get("oneOf") or node.get("allOf")
        members = [item for item in union if item != {"type": "null"}] if isinstance(union, list) else []
        if isinstance(reference := node.get("$ref"), str) and reference.startswith("#/"):
            node = root
            for key in reference.split("/")[1:]:
                node = node.get(key) if isinstance(node, Mapping) else None
        elif len(members) == 1 and "properties" not in node:
            node = members[0]
        else:
            return node
    return {}


def remove_prose(node: Any) -> Any:
    """A schema without the text that is addressed to a model."""
    if isinstance(node, list):
        return list(map(remove_prose, node))
    if not isinstance(node, Mapping):
        return node
    return {
        key: remove_prose(value)
        for key, value in node.items()
        if not (key in ("description", "title", "$comment", "examples") and not isinstance(value, Mapping))
    }
