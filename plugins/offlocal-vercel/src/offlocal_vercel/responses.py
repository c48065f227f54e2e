"""Timestamps and pagination cursors in Vercel's responses."""

from typing import Annotated

from pydantic import Field

from offlocal.plugin import Cursor, iso
from offlocal_vercel.resource import Json

NumericCursor = Annotated[Cursor, Field(pattern=r"^[0-9]{1,16}$")]


def format_timestamp(milliseconds: float | None) -> str | None:
    return iso(milliseconds) if milliseconds else None


def format_cursor(position: str | float | None) -> str | None:
    return position if position is None or isinstance(position, str) else str(int(position))


def get_next_cursor(page: Json) -> str | None:
    return format_cursor((page.get("pagination") or {}).get("next"))
