"""Select a reply's fields, and paginate a list that the provider returns in one response."""

import json
import re
from collections.abc import Mapping
from typing import Any

from offlocal.errors import OfflocalError, quoted


def present(fields: Mapping[str, Any] | None = None, /, **more: Any) -> dict[str, Any]:
    """Return `fields` and `more`, without those that are None or an empty list."""
    return {name: value for name, value in {**(fields or {}), **more}.items() if value not in (None, [])}


def pick(record: Mapping[str, Any], /, *names: str, **more: Any) -> dict[str, Any]:
    """Return the fields `names` of `record`, and `more`, without those that are None or an empty list."""
    return present({name: record.get(name) for name in names}, **more)


def offset_of(cursor: str | None) -> int:
    """Parse a cursor that holds an offset into a list. None gives 0."""
    if cursor and not re.fullmatch(r"[0-9]{1,9}", cursor):
        raise OfflocalError(
            f"{quoted(cursor)} is not a cursor of this list.",
            "Pass the last reply's next_cursor, or leave it out to start again.",
        )
    return int(cursor or 0)


def json_bytes(value: Any) -> int:
    """Return the size of `value` as JSON, to compare with `call.max_bytes`."""
    return len(json.dumps(value, ensure_ascii=False, separators=(",", ":")).encode(errors="replace"))
