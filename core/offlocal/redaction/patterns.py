"""Lazy regex compilation and fast character translation."""

import re
from collections.abc import Callable
from functools import cache


def compile_lazily(source: str, flags: int = 0) -> Callable[[], re.Pattern[str]]:
    """Return a function that compiles `source` on its first call. `\\w` and `\\s` are ASCII."""
    return cache(lambda: re.compile(source, flags | re.ASCII))


def translate_ascii(text: str, translation_table: bytes) -> str:
    """Map each character through `translation_table`, keeping offsets. Non-ASCII becomes `?`."""
    return text.encode("ascii", "replace").translate(translation_table).decode("ascii")


def build_translation_table(classify: Callable[[str], str]) -> bytes:
    """Build a table for `translate_ascii`."""
    return "".join(classify(chr(code)) for code in range(128)).encode("ascii") * 2
