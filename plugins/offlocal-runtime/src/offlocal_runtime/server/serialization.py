"""Convert the app's objects to JSON-compatible data."""

import dataclasses
import inspect
import math
from collections.abc import Iterator, Mapping
from itertools import islice
from typing import Any

from offlocal.redaction import is_secret_name

MAX_DEPTH = 12
MAX_ITEMS = 2000


def read_settings(source: Any) -> Any:
    """Read a mapping, a settings object, class or module, or a function that returns one."""
    if inspect.isroutine(source) or hasattr(source, "cache_info"):
        source = source()
    if isinstance(source, Mapping | list | tuple | set) or _get_fields(source) is not None:
        return to_json_data(source)
    names = [name for name in dir(source) if not name.startswith("_")]
    # Django and Flask take only upper-case names for settings; reading others can have effects.
    values = {name: getattr(source, name, None) for name in [*filter(str.isupper, names)] or names}
    return to_json_data(
        {name: item for name, item in values.items() if not (callable(item) or inspect.ismodule(item))}
    )


def to_json_data(value: Any, depth: int = 0) -> Any:
    if isinstance(value, float) and not math.isfinite(value):
        return str(value)
    if value is None or isinstance(value, bool | int | float):
        return value
    if isinstance(value, bytes | bytearray | memoryview):
        return f"({len(value)} bytes)"
    if depth >= MAX_DEPTH:
        return "(nested too deeply)"
    if (fields := _get_fields(value)) is not None:
        value = fields
    if isinstance(value, Mapping):
        return {
            str(key): to_json_data(item, depth + 1) for key, item in islice(list(value.items()), MAX_ITEMS)
        }
    if isinstance(value, list | tuple | set | frozenset):
        return [to_json_data(item, depth + 1) for item in islice(value, MAX_ITEMS)]
    return str(value).encode("utf-8", "replace").decode()


def find_secret_values(data: Any) -> Iterator[str]:
    """Yield the values under secret names, so that they are redacted wherever else they occur."""
    if isinstance(data, Mapping):
        for name, value in data.items():
            if isinstance(value, str) and is_secret_name(name):
                yield value
            yield from find_secret_values(value)
    elif isinstance(data, list):
        for item in data:
            yield from find_secret_values(item)


def _get_fields(value: Any) -> dict[str, Any] | None:
    if isinstance(value, type):
        return None
    if dataclasses.is_dataclass(value):
        return {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    if hasattr(type(value), "model_dump"):
        return dict(value)
    return value._asdict() if isinstance(value, tuple) and hasattr(value, "_asdict") else None
