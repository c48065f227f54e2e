"""Return a long list one page at a time."""

from collections.abc import Callable, Sequence
from typing import Any

from offlocal.context import RequestContext
from offlocal.responses import encode_json

_ENVELOPE_BYTES = 400


def build_page[T](
    context: RequestContext, key: str, records: Sequence[T], serialize: Callable[[T], object], cursor: int
) -> dict[str, Any]:
    """As many records from the index `cursor` on as fit in a response, and `next_cursor` if more remain."""
    remaining_bytes, page = context.app.settings.max_result_bytes - _ENVELOPE_BYTES, list[object]()
    for index in range(max(cursor, 0), len(records)):
        fields = serialize(records[index])
        if (remaining_bytes := remaining_bytes - len(encode_json(fields)) - 1) < 0 and page:
            return {key: page, "next_cursor": index}
        page.append(fields)
    return {key: page}
