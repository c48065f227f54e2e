"""Generate the JSON Schema of config.yaml, with which editors complete and check the file."""

import json
from typing import Any

from pydantic import AliasChoices, BaseModel
from pydantic.json_schema import GenerateJsonSchema

from offlocal.projects.config.parser import EnvironmentSection, MappingSection, ProjectSection, RootSection
from offlocal.projects.rules import RuleMatch
from offlocal.registry.factories import list_factory_entry_points
from offlocal.registry.tools import ToolRegistry

type Schema = dict[str, Any]

SCHEMA_FILE = "config.schema.json"
SCHEMA_COMMENT = f"# yaml-language-server: $schema={SCHEMA_FILE}\n"


class _Generator(GenerateJsonSchema):
    def field_title_should_be_set(self, schema: Any) -> bool:
        return False


def render_schema(registry: ToolRegistry) -> str:
    """It covers the installed providers, and the sections in which installed plugins define providers."""
    definitions: Schema = {}
    environment = _build_model_schema(EnvironmentSection, definitions)
    mapping_properties = _build_model_schema(MappingSection, definitions)["properties"]
    for name, plugin in sorted(registry.plugins.items()):
        if not plugin.is_stored:
            mapping = _build_model_schema(plugin.spec.resource, definitions)
            # A model's validator may derive one field from another, as `owner` from `repo: acme/crm`.
            mapping.pop("required", None)
            mapping["properties"] |= mapping_properties
            definitions[f"{name}_mapping"] = mapping
            reference = {"$ref": f"#/$defs/{name}_mapping"}
            environment["properties"][name] = {"anyOf": [reference, {"type": "array", "items": reference}]}
    project = _build_model_schema(ProjectSection, definitions)
    project["properties"]["environments"] = _build_dictionary_schema(environment)
    root = _build_model_schema(RootSection, definitions)
    root["properties"]["projects"] = _build_dictionary_schema(project)
    for kind, entry_point in sorted(list_factory_entry_points().items()):
        section = _build_model_schema(entry_point.load().section_model, definitions)
        root["properties"][kind] = _build_dictionary_schema(section)
        # The file itself names such providers, so any other key of an environment may be one.
        environment["additionalProperties"] = {"type": ["object", "array", "null"]}
    definitions[RuleMatch.__name__] = _build_model_schema(RuleMatch, definitions)
    header = {"$schema": _Generator.schema_dialect, "title": "offlocal config.yaml"}
    return json.dumps(header | root | {"$defs": dict(sorted(definitions.items()))}, indent=2) + "\n"


def _build_model_schema(model: type[BaseModel], definitions: Schema) -> Schema:
    """Every spelling of a field is a property. Nested models are added to `definitions`."""
    schema = model.model_json_schema(by_alias=False, schema_generator=_Generator)
    definitions |= schema.pop("$defs", {})
    schema.pop("title", None)
    schema.pop("description", None)  # A model's docstring is written for its maintainers.
    properties = schema.setdefault("properties", {})
    for name, field in model.model_fields.items():
        alias = field.validation_alias
        for spelling in alias.choices if isinstance(alias, AliasChoices) else [alias]:
            if isinstance(spelling, str) and name in properties:
                properties[spelling] = properties[name]
    return schema | {"type": ["object", "null"]}


def _build_dictionary_schema(value_schema: Schema) -> Schema:
    return {"type": ["object", "null"], "additionalProperties": value_schema}
