"""Truncate text, and recognise text that was truncated."""

import re

TRUNCATION_MARKER = re.compile(r"\[(\d{1,12}) more characters\]")
"""What replaces the end of truncated text. Writing it back would lose the real text."""

_TRAILING_MARKER = re.compile(rf"… {TRUNCATION_MARKER.pattern}\Z")
_MAX_MARKER_LENGTH = 40


def truncate_text(text: str, max_length: int) -> str:
    """Keep the first `max_length` characters. The marker counts what an earlier truncation removed too."""
    if len(text) <= max_length:
        return text
    marker = _TRAILING_MARKER.search(text, max(len(text) - _MAX_MARKER_LENGTH, 0))
    full_length = marker.start() + int(marker[1]) if marker else len(text)
    kept_length = min(max_length, marker.start()) if marker else max_length
    return f"{text[:kept_length]}… [{full_length - kept_length} more characters]"
