"""Validate one section of config.yaml, naming the line of any error."""

from collections.abc import Iterable
from typing import Any

from pydantic import BaseModel, ConfigDict, ValidationError, model_validator

from offlocal.errors import quoted
from offlocal.projects.config.document import Document, Location
from offlocal.utils.validation import list_field_errors, parse_model


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", defer_build=True, str_strip_whitespace=True)

    @model_validator(mode="before")
    @classmethod
    def _drop_null_fields(cls, data: Any) -> Any:
        return drop_null_fields(cls, data)


def drop_null_fields(model: type[BaseModel], data: Any) -> Any:
    if not isinstance(data, dict):
        return {} if data is None else data
    return {key: value for key, value in data.items() if value is not None or key not in model.model_fields}


def validate_section[M: BaseModel](
    document: Document, model: type[M], data: object, location: Location, extra_keys: Iterable[str] = ()
) -> M:
    """`extra_keys` are valid at `location` but are not fields of `model`. They appear in suggestions."""
    try:
        return parse_model(model, data)
    except ValidationError as error:
        field_error = list_field_errors(model, error, "key", extra_keys)[0]
        text = field_error.text
        if location and not field_error.location:
            text = text.replace("'input'", quoted(location[-1]))
        raise document.build_error((*location, *field_error.location), text) from None
