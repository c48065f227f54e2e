"""A tool's parameters, whether they come from a function's signature or from a JSON Schema."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping
from copy import deepcopy
from dataclasses import replace
from functools import cached_property
from types import NoneType, UnionType
from typing import Annotated, Any, TypeAliasType, Union, get_args, get_origin, override

from pydantic import BaseModel, ValidationError
lazy import jsonschema
lazy import referencing

from offlocal.errors import OfflocalError, quoted
from offlocal.plugin import Action
from offlocal.plugin.arguments import SecretMarker, SqlMarker
from offlocal.registry.json_schema import build_flat_schema
from offlocal.utils.validation import list_field_errors, validate_model, walk_annotation


class Parameters(ABC):
    names: Collection[str]
    required_names: Collection[str]
    container_types: Mapping[str, type]
    """`dict` or `list`, for each parameter that takes one."""
    secret_name: str | None = None
    sql_names: Collection[str] = ()

    @abstractmethod
    def validate(self, arguments: Mapping[str, Any]) -> BaseModel: ...

    @abstractmethod
    def validate_partially(self, arguments: Mapping[str, Any], unknown_names: Collection[str]) -> None:
        """Validate every argument but those in `unknown_names`, whose values are not known yet."""

    @abstractmethod
    def build_schema(self) -> dict[str, Any]: ...


class ModelParameters(Parameters):
    def __init__(self, action: Action) -> None:
        self._action, fields = action, action.arguments.model_fields
        self.names = list(fields)
        self.required_names = [name for name, field in fields.items() if field.is_required()]
        types = {name: _find_container_type(field.annotation) for name, field in fields.items()}
        self.container_types = {
            name: container_type for name, container_type in types.items() if container_type
        }
        self.secret_name = next(iter(self._find_marked_fields(SecretMarker)), None)
        self.sql_names = self._find_marked_fields(SqlMarker)

    @override
    def validate(self, arguments: Mapping[str, Any]) -> BaseModel:
        return validate_model(self._action.arguments, arguments, subject=self._action.name, noun="argument")

    @override
    def validate_partially(self, arguments: Mapping[str, Any], unknown_names: Collection[str]) -> None:
        try:
            self._action.arguments.model_validate(arguments)
        except ValidationError as error:
            for field_error in list_field_errors(self._action.arguments, error, "argument"):
                if not any(name in unknown_names for name in field_error.location[:1]):
                    raise OfflocalError(
                        f"{self._action.name}: {field_error.text}", "Correct the arguments and try again."
                    ) from None

    @override
    def build_schema(self) -> dict[str, Any]:
        return build_flat_schema(self._action.arguments)

    def _find_marked_fields(self, marker: type) -> list[str]:
        return [
            name
            for name, field in self._action.arguments.model_fields.items()
            if any(part is marker for part in (*field.metadata, *walk_annotation(field.annotation)))
        ]


class SchemaParameters(Parameters):
    def __init__(self, action: Action) -> None:
        self._action, self._schema = action, dict(action.input_schema or {})
        properties = self._schema.get("properties", {})
        self.names = list(properties)
        self.required_names = self._schema.get("required", [])
        self.container_types = {
            name: container_type
            for name, schema in properties.items()
            for json_type, container_type in (("object", dict), ("array", list))
            if isinstance(schema, Mapping) and schema.get("type") == json_type
        }

    @override
    def validate(self, arguments: Mapping[str, Any]) -> BaseModel:
        if error := jsonschema.exceptions.best_match(self._validator.iter_errors(dict(arguments))):
            # The library's other messages quote the value, which may be a secret.
            cause = error.message
            if error.validator != "required":
                name = quoted(".".join(map(str, error.absolute_path)) or "arguments")
                cause = f"{name} must satisfy {error.validator}: {error.validator_value}"
            raise OfflocalError(f"{self._action.name}: {cause}.", "Correct the arguments and try again.")
        return self._action.arguments.model_validate(arguments)

    @override
    def validate_partially(self, arguments: Mapping[str, Any], unknown_names: Collection[str]) -> None:
        properties = {**self._schema.get("properties", {}), **dict.fromkeys(unknown_names, True)}
        SchemaParameters(
            replace(self._action, input_schema={**self._schema, "properties": properties})
        ).validate(arguments)

    @override
    def build_schema(self) -> dict[str, Any]:
        return {"properties": {}} | deepcopy(self._schema)

    @cached_property
    def _validator(self) -> Any:
        # The empty registry keeps a remote `$ref` from being fetched.
        return jsonschema.validators.validator_for(self._schema)(
            self._schema, registry=referencing.Registry()
        )


def _find_container_type(annotation: Any) -> type | None:
    if isinstance(annotation, TypeAliasType):
        return _find_container_type(annotation.__value__)
    origin = get_origin(annotation)
    if origin in (Annotated, Union, UnionType):
        return _find_container_type(next(member for member in get_args(annotation) if member is not NoneType))
    base = origin or annotation
    if isinstance(base, type) and issubclass(base, Mapping | BaseModel):
        return dict
    return list if isinstance(base, type) and issubclass(base, list | tuple | set) else None
