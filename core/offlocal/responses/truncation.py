"""Mask data and truncate it to a size. Text is always masked before it is truncated."""

from bisect import bisect_right
from collections.abc import Callable
from typing import Any

from offlocal.responses.encoding import encode_json
from offlocal.utils.truncation import truncate_text

TRUNCATION_NOTICE_BYTES = 200
_SHORT_LIST_LENGTH = 64
_MAX_CELL_LENGTH = 1000
_MIN_TEXT_LENGTH = 80


def truncate_data(
    data: dict[str, Any], mask: Callable[[Any], Any], max_bytes: int
) -> tuple[dict[str, Any], str | None]:
    """Return the masked data within `max_bytes`, and a notice of what is missing, if anything is."""
    truncator = Truncator(max_bytes)
    result: dict[str, Any] = mask(truncator.drop_excess_items(data, ""))
    if len(encode_json(result)) > max_bytes:
        result = truncator.truncate_cells(result, "", in_list=False)
    while (excess_bytes := len(encode_json(result)) - max_bytes) > 0 and result:
        result = truncator.shrink_value(result, "", excess_bytes)
    if truncator.truncated_lists:
        result.pop("next_cursor", None)  # It would skip the items that were removed.
    return result, truncator.build_notice()


def truncate_to_bytes(text: str, max_bytes: int) -> str:
    """Return text that takes at most `max_bytes` in JSON, or only the marker if even that takes more."""
    if len(text) <= max_bytes and len(encode_json(text)) <= max_bytes:
        return text
    lengths = range(min(max_bytes, len(text)))
    index = bisect_right(lengths, max_bytes, key=lambda length: len(encode_json(truncate_text(text, length))))
    return truncate_text(text, max(index - 1, 0))


class Truncator:
    """Truncates parts of a value, and remembers which."""

    def __init__(self, max_bytes: int) -> None:
        self._max_bytes = max_bytes
        self.truncated_lists: dict[str, tuple[int, int]] = {}
        """For each field name, the number of items that remain and the original number."""
        self._truncated_texts: dict[str, None] = {}

    def build_notice(self) -> str | None:
        parts = [f"{name}: {count} of {total} shown" for name, (count, total) in self.truncated_lists.items()]
        parts += [f"{name}: long text cut" for name in self._truncated_texts]
        return truncate_to_bytes("; ".join(parts[:4]), 150) + "." if parts else None

    def drop_excess_items(self, value: Any, name: str) -> Any:
        """Drop whole list items that cannot fit in any case, so that they need no masking."""
        if isinstance(value, dict):
            return {key: self.drop_excess_items(child, key) for key, child in value.items()}
        if isinstance(value, list) and len(value) > _SHORT_LIST_LENGTH:
            remaining_bytes = self._max_bytes
            for count, item in enumerate(value, start=1):
                remaining_bytes -= min(_measure_unmasked(item), _MAX_CELL_LENGTH) + 1
                if remaining_bytes < 0:
                    return self._take_first(value, count, name)
        elif isinstance(value, list) and _measure_unmasked(value) > self._max_bytes:
            return [self.drop_excess_items(item, name) for item in value]
        return value

    def truncate_cells(self, value: Any, name: str, *, in_list: bool) -> Any:
        """One long value should not displace all other rows."""
        if isinstance(value, dict):
            return {key: self.truncate_cells(child, key, in_list=in_list) for key, child in value.items()}
        if isinstance(value, list):
            return [self.truncate_cells(item, name, in_list=in_list or len(value) > 1) for item in value]
        if in_list and isinstance(value, str) and len(value) > _MAX_CELL_LENGTH:
            self._truncated_texts[str(name)[:40]] = None
            return truncate_text(value, _MAX_CELL_LENGTH)
        return value

    def shrink_value(self, value: Any, name: str, excess_bytes: int) -> Any:
        """Shrink the largest part by about `excess_bytes`, and by at least one byte."""
        if isinstance(value, str):
            self._truncated_texts[str(name)[:40]] = None
            return truncate_to_bytes(value, max(len(encode_json(value)) - excess_bytes, _MIN_TEXT_LENGTH))
        is_dict = isinstance(value, dict)
        keys = list(value) if is_dict else list(range(len(value)))
        sizes = [len(encode_json(value[key])) + len(encode_json(key)) * is_dict + 1 for key in keys]
        largest_key = keys[sizes.index(max(sizes))]
        is_dominant = max(sizes) * 2 > sum(sizes) or (is_dict and len(keys) < _SHORT_LIST_LENGTH)
        if is_dominant and _can_shrink(value[largest_key]):
            child_name = str(largest_key) if is_dict else name
            value[largest_key] = self.shrink_value(value[largest_key], child_name, excess_bytes)
            return value
        count = len(keys)
        while count and excess_bytes > 0:
            count -= 1
            excess_bytes -= sizes[count]
        return self._take_first(value, max(count, 1) if len(keys) > 1 else 0, name)

    def _take_first(self, value: Any, count: int, name: str) -> Any:
        if count < len(value):
            name = str(name)[:40] or "fields"
            self.truncated_lists[name] = (count, max(len(value), self.truncated_lists.get(name, (0, 0))[1]))
        return dict(list(value.items())[:count]) if isinstance(value, dict) else value[:count]


def _measure_unmasked(value: Any) -> int:
    try:
        return len(encode_json(value))
    except ValueError:  # A lone surrogate, which masking removes.
        return len(repr(value))


def _can_shrink(value: Any) -> bool:
    if isinstance(value, str):
        return len(value) > _MIN_TEXT_LENGTH
    return isinstance(value, dict | list) and bool(value)
