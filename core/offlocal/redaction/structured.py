"""Redacts JSON-like data, where a key or a sibling field names each value."""

from collections.abc import Callable, Mapping
from itertools import chain
from typing import Any

from .controls import strip_controls
from .fields import find_value_name, is_metadata_field, is_non_secret_scalar, is_value_field
from .heuristics import is_ambiguous_value_secret
from .names import NameKind, classify_name
from .spans import MASK
from .values import SAMPLE_LENGTH, is_credential_like, is_variable_name

MAX_DEPTH = 64
"""A container nested deeper than this is replaced by the mask."""

_SCALAR_TYPES = frozenset((str, int, float, bool, type(None)))


class DataRedactor:
    """Copies data, passing strings through `redact_text` and masking the values of secret names."""

    def __init__(self, redact_text: Callable[[str], str], known_values: Mapping[str, object]) -> None:
        self._redact_text = redact_text
        self._known_values = known_values
        self._key_cache: dict[str, tuple[str, NameKind]] = {}
        self._ancestor_ids: set[int] = set()

    def redact_value(self, value: Any, *, inside_secret: bool = False) -> Any:
        """`inside_secret` means that `value` is in a list or an object that has a secret name."""
        if isinstance(value, str):
            is_secret = inside_secret and value and not is_variable_name(value)
            return MASK if is_secret else self._redact_text(value)
        if value is None or isinstance(value, bool):
            return value
        if isinstance(value, int | float):
            return MASK if inside_secret or self._is_known_number(value) else value
        if isinstance(value, Mapping | list | tuple | set | frozenset):
            return self._redact_container(value, inside_secret=inside_secret)
        # Other objects are serialized as text, so they are kept unless that text needs redaction.
        text = value.decode("utf-8", "replace") if isinstance(value, bytes | bytearray) else str(value)
        redacted_text = self.redact_value(text, inside_secret=inside_secret)
        return value if redacted_text == text else redacted_text

    def _is_known_number(self, value: float) -> bool:
        return bool(self._known_values) and 1e5 <= abs(value) < 1e100 and str(value) in self._known_values

    def _redact_container(self, container: Any, *, inside_secret: bool) -> Any:
        if len(self._ancestor_ids) >= MAX_DEPTH or id(container) in self._ancestor_ids:
            return MASK
        self._ancestor_ids.add(id(container))
        try:
            if isinstance(container, Mapping):
                return self._redact_mapping(container, inside_secret=inside_secret)
            if not inside_secret and type(container) is list and self._is_plain_table(container):
                return list(map(dict.copy, container))
            items = self._redact_items(list(container), inside_secret=inside_secret)
            return tuple(items) if isinstance(container, tuple) else items
        finally:
            self._ancestor_ids.remove(id(container))

    def _redact_items(self, items: list[Any], *, inside_secret: bool) -> list[Any]:
        if len(items) == 2 and _is_secret_header(*items):
            return [self.redact_value(items[0]), MASK]
        return [self.redact_value(item, inside_secret=inside_secret) for item in items]

    def _is_plain_table(self, rows: list[Any]) -> bool:
        """Return whether `rows` are flat and need no redaction, using one scan over all cells."""
        if len(rows) < 2 or set(map(type, rows)) != {dict}:
            return False
        columns = set().union(*rows)
        for column in columns:
            if type(column) is not str or is_value_field(column) or classify_name(column):
                return False
        cells = list(chain.from_iterable(map(dict.values, rows)))
        if not _SCALAR_TYPES.issuperset(map(type, cells)) or any(map(str.isdigit, self._known_values)):
            return False
        text = "\n".join([*columns, *{cell: None for cell in cells if type(cell) is str}])
        return self._redact_text(text) == text

    def _redact_key(self, key: Any) -> tuple[Any, NameKind]:
        if not isinstance(key, str):
            return self.redact_value(key), NameKind.PLAIN
        if key not in self._key_cache:
            kind = max(classify_name(key), classify_name(strip_controls(key)))
            self._key_cache[key] = self._redact_text(key), kind
        return self._key_cache[key]

    def _redact_mapping(self, mapping: Mapping[Any, Any], *, inside_secret: bool) -> dict[Any, Any]:
        result: dict[Any, Any] = {}
        value_name = find_value_name(mapping)
        for key, value in mapping.items():
            redacted_key, kind = self._redact_key(key)
            if inside_secret and isinstance(redacted_key, str) and is_credential_like(redacted_key):
                redacted_key = MASK
            if redacted_key in result:  # Keys that are equal after redaction must not lose a value.
                redacted_key = f"{redacted_key} ({len(result) + 1})"
            name = str(redacted_key)
            if value_name and key in value_name.value_keys and value_name.kind > kind:
                name, kind = value_name.name, value_name.kind
            result[redacted_key] = self._redact_field(name, kind, value, inside_secret=inside_secret)
        return result

    def _redact_field(self, name: str, kind: NameKind, value: Any, *, inside_secret: bool) -> Any:
        if kind >= NameKind.TOKEN:
            if not inside_secret and is_non_secret_scalar(name, value):
                return self.redact_value(value)
            return MASK if isinstance(value, str) and value else self.redact_value(value, inside_secret=True)
        if kind is NameKind.AMBIGUOUS and isinstance(value, str):
            redacted_text = self._redact_text(strip_controls(value))
            if redacted_text != MASK and is_ambiguous_value_secret(name, redacted_text[:SAMPLE_LENGTH]):
                return MASK
        if inside_secret:
            inside_secret = not (is_metadata_field(name) or isinstance(value, Mapping))
        return self.redact_value(value, inside_secret=inside_secret)


def _is_secret_header(name: object, value: object) -> bool:
    """Match `["authorization", "Bearer …"]`, but not a list of two names."""
    if not (isinstance(name, str) and isinstance(value, str)) or classify_name(name) < NameKind.TOKEN:
        return False
    return is_credential_like(value.rpartition(" ")[2])
