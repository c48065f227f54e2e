"""Keep a result's columns and numbers intact on their way into JSON."""

import json
from collections.abc import Iterable
from decimal import Decimal
from typing import Any

# JavaScript clients round larger integers.
MAX_SAFE_INTEGER = 2**53 - 1
_MIN_UNSAFE_DIGITS = 16
_DIGITS_TO_ZERO = bytes.maketrans(b"123456789", b"0" * 9)


def deduplicate_column_names(names: Iterable[str]) -> list[str]:
    """Prefix each repeated name with its position: `id`, `2.id`. A name's end is what marks a secret."""
    unique_names: dict[str, None] = {}
    for position, name in enumerate(names, 1):
        while name in unique_names:
            name = f"{position}.{name}"
        unique_names[name] = None
    return list(unique_names)


def preserve_number(number: int | Decimal) -> int | float | str:
    """`number` as a JSON number if every client reads that exactly, and as a string otherwise."""
    if isinstance(number, int):
        return number if abs(number) <= MAX_SAFE_INTEGER else str(number)
    approximation = float(number)
    return approximation if number.is_finite() and Decimal(repr(approximation)) == number else str(number)


def parse_exact_json(text: str | bytes) -> Any:
    """Parse JSON without rounding a number or dropping a repeated key."""
    # A hook for every integer would take a third of the time, so it is set only if one can be too long.
    encoded_text = text.encode("utf-8", "replace") if isinstance(text, str) else text
    has_long_number = b"0" * _MIN_UNSAFE_DIGITS in encoded_text.translate(_DIGITS_TO_ZERO)
    return json.loads(
        text,
        parse_float=lambda digits: preserve_number(Decimal(digits)),
        parse_int=_parse_integer if has_long_number else None,
        parse_constant=str,
        object_pairs_hook=_build_object,
    )


def _parse_integer(digits: str) -> int | float | str:
    if len(digits) < _MIN_UNSAFE_DIGITS:
        return int(digits)
    return preserve_number(int(digits)) if len(digits) < 20 else digits


def _build_object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(result := dict(pairs)) == len(pairs):
        return result
    names, values = zip(*pairs, strict=True)
    return dict(zip(deduplicate_column_names(names), values, strict=True))
