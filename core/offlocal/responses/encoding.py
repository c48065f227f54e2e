"""Compact JSON."""

from typing import Any

from pydantic_core import to_json


def encode_json(value: Any) -> bytes:
    return to_json(value, inf_nan_mode="strings", fallback=str)
