"""Derive the fields of a mapping form from a provider's resource model."""

import json
from dataclasses import dataclass
from typing import Any

from offlocal.plugin import OfflocalError, ProviderSpec
from offlocal.services import ResourceMapping


@dataclass(frozen=True)
class ResourceField:
    name: str
    is_required: bool
    is_text: bool
    """A field of any other type is entered as JSON."""
    choices: list[str]
    description: str | None

    def format_value(self, mapping: ResourceMapping | None) -> str:
        value = mapping.resource.get(self.name) if mapping else None
        return "" if value is None else str(value) if self.is_text else json.dumps(value)

    def parse_value(self, text: str) -> Any:
        try:
            return text if self.is_text else json.loads(text)
        except ValueError, RecursionError:
            raise OfflocalError(f"{self.name} is not JSON.", 'Write it as in 3, true or ["a"].') from None


def list_resource_fields(provider: ProviderSpec) -> list[ResourceField]:
    schema = provider.resource.model_json_schema()

    def build_field(name: str, field_schema: dict[str, Any]) -> ResourceField:
        type_schema = field_schema.get("anyOf", [field_schema])[0]
        type_schema = schema.get("$defs", {}).get(type_schema.get("$ref", "").rpartition("/")[2], type_schema)
        is_text = type_schema.get("type") == "string"
        return ResourceField(
            name,
            is_required=name in schema.get("required", ()),
            is_text=is_text,
            choices=type_schema.get("enum", []) if is_text else [],
            description=field_schema.get("description"),
        )

    return [build_field(name, field_schema) for name, field_schema in schema["properties"].items()]
