"""Ready-made types for the arguments of an action."""

from datetime import datetime
from typing import Annotated

from pydantic import AfterValidator, BeforeValidator, Field, WithJsonSchema

from offlocal.models.enums import MAX_SQL_CHARACTERS
from offlocal.redaction import MASK
from offlocal.utils.times import parse_time
from offlocal.utils.truncation import TRUNCATION_MARKER


class SecretMarker:
    """Tells the guard to mask an argument everywhere and to offer `value_from` in its place."""


class SqlMarker:
    """Tells the guard to mask the secret literals of this argument in records and errors."""


def _reject_mask(value: str) -> str:
    if MASK in value:
        raise ValueError(f"it holds the mask {MASK}, not a real value; ask for the value or use value_from")
    if TRUNCATION_MARKER.search(value):
        raise ValueError("it ends in a truncation marker, so it is not the whole value; use value_from")
    return value


Id = Annotated[str, Field(pattern=r"^[A-Za-z0-9][A-Za-z0-9_.\-]*$", max_length=200)]
"""A provider's id or name for one thing."""

VariableName = Annotated[str, Field(pattern=r"^[A-Za-z_][A-Za-z0-9_]*$", max_length=256)]

Text = Annotated[str, Field(min_length=1, max_length=65_536)]
"""Free text that is not empty."""

Sql = Annotated[str, Field(min_length=1, max_length=MAX_SQL_CHARACTERS), SqlMarker]

Limit = Annotated[int, Field(ge=1), AfterValidator(lambda limit: min(limit, 100))]
"""A page size. More than 100 gives 100, and the reply's `next_cursor` gives the next page."""

LineLimit = Annotated[int, Field(ge=1), AfterValidator(lambda limit: min(limit, 1000))]
"""A number of log lines. More than 1,000 gives 1,000."""

Cursor = Annotated[str, Field(max_length=500, description="next_cursor of the last page")]

Since = Annotated[
    datetime,
    BeforeValidator(parse_time),
    WithJsonSchema({"type": "string", "description": "ISO time or 15m"}),
]
"""Accepts ISO time, epoch milliseconds or a duration such as `15m`, and gives a datetime."""

Secret = Annotated[str, Field(max_length=65_536), AfterValidator(_reject_mask), SecretMarker]
"""A value that must appear in no reply, error, preview or record. An action takes at most one."""
