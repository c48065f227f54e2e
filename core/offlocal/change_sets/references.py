"""References to an earlier step's result, written as `${steps.N.PATH}`."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from offlocal.errors import OfflocalError
from offlocal.plugin import TRUNCATION_MARKER
from offlocal.redaction import MASK
from offlocal.responses import encode_json

_REFERENCE_PATTERN = re.compile(r"\$\{steps\.(\d{1,3})\.([\w-]{1,100}(?:\.[\w-]{1,100}){0,9})\}")
# GitHub Actions writes `${{ steps.x }}`, which this does not match.
_REFERENCE_START_PATTERN = re.compile(r"\$\{steps\.\d")
_MAX_VALUE_LENGTH = 2000


@dataclass(frozen=True)
class Reference:
    step_index: int
    """From 0, although its text counts from 1."""
    path: str

    def __str__(self) -> str:
        return f"${{steps.{self.step_index + 1}.{self.path}}}"


def find_references(arguments: Mapping[str, Any], step_index: int) -> dict[str, Reference]:
    """By argument name. Raises for one that is not a whole value or not of an earlier step."""
    references = {}
    for name, value in arguments.items():
        if isinstance(value, str) and (match := _REFERENCE_PATTERN.fullmatch(value)):
            if not 1 <= int(match[1]) <= step_index:
                raise OfflocalError(
                    f"'{name}' refers to step {match[1]}, which is not an earlier step.",
                    "Steps are numbered from 1.",
                )
            references[name] = Reference(int(match[1]) - 1, match[2])
        elif _REFERENCE_START_PATTERN.search(encode_json(value).decode()):
            raise OfflocalError(
                f"'{name}' holds a reference inside other text or a nested value.",
                "A reference must be an argument's whole value, as in ${steps.1.id}.",
            )
    return references


def extract_output(masked_data: Any, path: str) -> str | int | float | bool | None:
    """None unless the field is a scalar that is whole. A masked value is never passed on."""
    value = masked_data
    for key in path.split("."):
        if isinstance(value, list) and key.isdecimal() and int(key) < len(value):
            value = value[int(key)]
        else:
            value = value.get(key) if isinstance(value, dict) else None
    if isinstance(value, str):
        return (
            None
            if MASK in value or TRUNCATION_MARKER.search(value) or len(value) > _MAX_VALUE_LENGTH
            else value
        )
    return value if isinstance(value, int | float) else None
