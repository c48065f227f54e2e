"""Flat, small JSON schemas that every client accepts."""

from typing import Any

from pydantic import BaseModel

type Schema = dict[str, Any]

# Bounds and patterns are left out: they are checked on each call, and their errors say what is wrong.
_COPIED_KEYWORDS = ("type", "enum", "description")
_MAX_DEPTH = 4


def build_flat_schema(model: type[BaseModel]) -> Schema:
    schema = model.model_json_schema()
    return {"properties": {}} | _flatten_schema(schema, schema.get("$defs", {}), depth=0)


def _flatten_schema(node: Schema, definitions: Schema, depth: int) -> Schema:
    node = _resolve_node(node, definitions)
    schema = {keyword: node[keyword] for keyword in _COPIED_KEYWORDS if keyword in node}
    if "const" in node:
        schema["enum"] = [node["const"]]
    if node.get("default") is True:
        schema["default"] = True
    if "items" in node and depth <= _MAX_DEPTH:
        schema["items"] = _flatten_schema(node["items"], definitions, depth + 1)
    if node.get("properties") and depth < _MAX_DEPTH:
        schema["properties"] = {
            name: _flatten_schema(child, definitions, depth + 1) for name, child in node["properties"].items()
        }
    if "required" in node:
        schema["required"] = node["required"]
    return schema


def _resolve_node(node: Schema, definitions: Schema) -> Schema:
    """Inline references, and reduce a union to its first member that is not null."""
    node = dict(node)
    while "anyOf" in node or "$ref" in node:
        if members := node.pop("anyOf", None):
            node = next(member for member in members if member.get("type") != "null") | node
        else:
            node = definitions[node.pop("$ref").rpartition("/")[2]] | node
    return node
