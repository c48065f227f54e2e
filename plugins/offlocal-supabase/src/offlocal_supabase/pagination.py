"""Supabase paginates none of its lists, so a cursor is an offset into the whole list."""

from collections.abc import Sequence
from typing import Any

from offlocal.plugin import offset_of


def paginate(field_name: str, items: Sequence[Any], limit: int, cursor: str | None) -> dict[str, Any]:
    start = offset_of(cursor)
    end = start + limit
    next_page = {"next_cursor": str(end)} if end < len(items) else {}
    return {field_name: items[start:end], "total": len(items), **next_page}
