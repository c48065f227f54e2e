"""Turn pydantic's errors into messages that name the cause and never repeat the value."""

from collections.abc import Iterable, Iterator
from copy import deepcopy
from dataclasses import dataclass
from typing import Any, TypeAliasType, get_args

from pydantic import AliasChoices, BaseModel, ValidationError
from pydantic_core import ErrorDetails

from offlocal.errors import OfflocalError, quoted, suggest
from offlocal.utils.choices import find_choice

_CHOICE_ERROR_TYPES = ("literal_error", "enum")
_MAX_REPORTED_ERRORS = 5


@dataclass(frozen=True)
class FieldError:
    location: tuple[int | str, ...]
    text: str


def validate_model[M: BaseModel](model: type[M], value: object, *, subject: str, noun: str) -> M:
    """`subject` starts the error message, and `noun` is its word for a field."""
    try:
        return parse_model(model, value)
    except ValidationError as error:
        field_errors = list_field_errors(model, error, noun)[:_MAX_REPORTED_ERRORS]
        message = " ".join(field_error.text for field_error in field_errors)
        raise OfflocalError(f"{subject}: {message}", f"Correct the {noun}s and try again.") from None


def parse_model[M: BaseModel](model: type[M], value: object) -> M:
    """Like `model_validate`, but an enumerated value may have another spelling, such as `Staging`."""
    try:
        return model.model_validate(value)
    except ValidationError as error:
        # Correcting only what was rejected costs valid input nothing, and works for any plugin's model.
        corrected = deepcopy(value)
        for details in error.errors():
            is_choice = details["type"] in _CHOICE_ERROR_TYPES and isinstance(details["input"], str)
            if is_choice and (choice := find_choice(details["input"], _list_choices(details))):
                _replace_value(corrected, details["loc"], details["input"], choice)
        if corrected == value:
            raise
    return model.model_validate(corrected)


def list_field_errors(
    model: type[BaseModel], error: ValidationError, noun: str, extra_names: Iterable[str] = ()
) -> list[FieldError]:
    """Unknown keys come first, because they often explain the missing ones."""
    errors = sorted(error.errors(), key=lambda details: details["type"] != "extra_forbidden")
    return [
        FieldError(details["loc"], _describe_error(model, details, noun, extra_names)) for details in errors
    ]


def walk_annotation(annotation: Any) -> Iterator[Any]:
    """Yield an annotation and everything nested in it, looking through `type` aliases."""
    pending, visited = [annotation], set()
    while pending:
        # An alias may be recursive.
        if id(part := pending.pop(0)) not in visited:
            visited.add(id(part))
            yield part
            pending += [part.__value__] if isinstance(part, TypeAliasType) else get_args(part)


def _describe_error(
    model: type[BaseModel], details: ErrorDetails, noun: str, extra_names: Iterable[str]
) -> str:
    location = details["loc"]
    name = quoted(next((part for part in reversed(location) if isinstance(part, str)), "input"))
    match details["type"]:
        case "extra_forbidden":
            valid_names = [*_list_field_names(_find_nested_model(model, location[:-1])), *extra_names]
            return f"Unknown {noun} {name}. {suggest(location[-1], valid_names)}"
        case "missing":
            return f"The {noun} {name} is required."
        case "literal_error" | "enum":
            return f"{name} has an unknown value. {suggest(details['input'], _list_choices(details))}"
        case "string_pattern_mismatch":
            return f"{name} has an invalid format. It must match {details['ctx']['pattern']}."
        case "model_type" | "dict_type":
            return f"{name} must hold keys and values."
    return f"{name}: {details['msg'].removeprefix('Value error, ').rstrip('.')}."


def _list_choices(details: ErrorDetails) -> list[str]:
    return str(details["ctx"]["expected"]).replace(" or ", ", ").replace("'", "").split(", ")


def _replace_value(data: Any, location: tuple[int | str, ...], old: str, new: str) -> None:
    for key in location:
        # The location of an error in a union also names the member's type, which is not a key of the data.
        if (isinstance(data, dict) and key in data) or (isinstance(data, list) and key in range(len(data))):
            container: Any = data
            if (data := container[key]) == old:
                container[key] = new


def _list_field_names(model: type[BaseModel]) -> Iterator[str]:
    for name, field in model.model_fields.items():
        yield name
        if isinstance(field.validation_alias, AliasChoices):
            yield from map(str, field.validation_alias.choices)


def _find_nested_model(model: type[BaseModel], location: tuple[int | str, ...]) -> type[BaseModel]:
    for key in location:
        if (field := model.model_fields.get(str(key))) is not None:
            parts = walk_annotation(field.annotation)
            model = next(
                (part for part in parts if isinstance(part, type) and issubclass(part, BaseModel)), model
            )
    return model
