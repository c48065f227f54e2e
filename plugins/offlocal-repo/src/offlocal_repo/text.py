"""Render text for replies and split it into pages."""

import json
from collections.abc import Iterable

from offlocal.redaction import Redactor, reveal_controls

BOM = "\ufeff"
LINE_TRUNCATION_MARKER = "…[cut]"


_encode_json = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode


def split_lines(text: str) -> list[str]:
    """Split into lines as git does, without line endings or a byte order mark."""
    lines = text.removeprefix(BOM).replace("\r\n", "\n").split("\n")
    return lines if lines[-1] else lines[:-1]


def render_lines(text: str, redactor: Redactor) -> list[str]:
    """Return one redacted line per `split_lines` line. A secret may span lines, so all are masked at once."""
    masked = redactor.mask(text.removeprefix(BOM))
    # The guard drops invisible characters; as escapes they stay visible.
    return split_lines(reveal_controls(masked.replace("\r\n", "\n")))


def measure_json_bytes(item: object) -> int:
    """Return the number of bytes that `item` adds to a reply."""
    return len(_encode_json(item).encode("utf-8")) + 1


def take_page[T](items: Iterable[T], max_bytes: int, limit: int | None = None) -> tuple[list[T], bool]:
    """Return the first items that fit (at least one, so that paging advances), and whether more follow."""
    page: list[T] = []
    for item in items:
        max_bytes -= measure_json_bytes(item)
        if page and (max_bytes < 0 or len(page) == limit):
            return page, True
        page.append(item)
    return page, False


def take_lines(lines: list[str], max_bytes: int) -> tuple[str, int, bool]:
    """Return the text of the first lines that fit, their count, and whether a single line was truncated."""
    if sum(map(len, lines)) < max_bytes and measure_json_bytes(text := "\n".join([*lines, ""])) <= max_bytes:
        return text, len(lines), False
    page, _ = take_page(lines, max_bytes)
    if not page or measure_json_bytes(page[0]) <= max_bytes:
        return "\n".join([*page, ""]), len(page), False
    prefix = page[0][:max_bytes]
    while prefix and measure_json_bytes(prefix + LINE_TRUNCATION_MARKER) > max_bytes:
        prefix = prefix[: len(prefix) * 9 // 10]
    return prefix + LINE_TRUNCATION_MARKER, 1, True
