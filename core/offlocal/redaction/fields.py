"""Classifies the fields of a row or an object: name/value pairs, metadata, counts and flags."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any, NamedTuple

from .controls import strip_controls
from .names import MAX_NAME_LENGTH, NameKind, build_word_set, classify_name, split_words
from .patterns import compile_lazily

MAX_SMALL_NUMBER = 999

_NAME_FIELD_WORDS = build_word_set(
    "name key k variable var header setting option param parameter property attribute field config"
)
_VALUE_FIELD_WORDS = build_word_set("value values val v")
# The last word of a key that describes a secret and does not contain it.
_METADATA_WORDS = build_word_set("""
    name names id ids type kind at date time created updated expires expiry expiration in count total
    description comment label title status state scope scopes target targets environment environments provider
    version user username login email owner by host port database region url uri path domain source key
    visibility enabled length prefix last branch method algorithm ttl age site service project ref
""")
_COUNT_WORDS = build_word_set("count cnt num total missing null empty blank with without")
_NUMERIC_SECRET_WORDS = build_word_set("cvv cvc pin otp totp code codes passcode")
_ASSET_QUALIFIERS = build_word_set("base quote from to source target buy sell fee payment reward native")

_ticker_symbol = compile_lazily(r"[A-Z]{2,5}")


class ValueName(NamedTuple):
    """The secret name that one field of a row gives to the row's value fields."""

    name: str
    kind: NameKind
    value_keys: list[str]


def is_value_field(key: str) -> bool:
    """Match `value`, `setting_value`, `value_json`, and the `setting` column of `pg_settings`."""
    return _is_value_field_cached(key[-MAX_NAME_LENGTH:])


@lru_cache(maxsize=4096)
def _is_value_field_cached(key: str) -> bool:
    words = split_words(key)
    if not words or not _VALUE_FIELD_WORDS.intersection((words[0], words[-1])):
        return words == ["setting"]
    return words[-1] not in _METADATA_WORDS


def find_value_name(row: Mapping[Any, Any]) -> ValueName | None:
    """Return the most secret name in a row such as `{"setting_key": "smtp_password", "setting_value": …}`."""
    value_keys = [key for key in row if isinstance(key, str) and is_value_field(key)]
    if not value_keys:
        return None
    candidates = []
    for key, cell in row.items():
        if not (isinstance(key, str) and isinstance(cell, str)):
            continue
        if _NAME_FIELD_WORDS.intersection(split_words(key[-MAX_NAME_LENGTH:])[-1:]):
            name = strip_controls(cell[-MAX_NAME_LENGTH:])
            other_keys = value_keys if key != "setting" else [other for other in value_keys if other != key]
            if other_keys and (kind := classify_name(name)):
                candidates.append(ValueName(name, kind, other_keys))
    return max(candidates, key=lambda candidate: candidate.kind, default=None)


def is_metadata_field(key: str) -> bool:
    return not key.isupper() and bool(_METADATA_WORDS.intersection(split_words(key[-MAX_NAME_LENGTH:])[-1:]))


def is_non_secret_scalar(name: str, value: object) -> bool:
    """Return whether `value`, under the secret name `name`, is a count, a flag or an asset's symbol."""
    words = split_words(name[-MAX_NAME_LENGTH:])
    is_count = not _COUNT_WORDS.isdisjoint(words)
    if isinstance(value, int | float):
        return is_count or (abs(value) <= MAX_SMALL_NUMBER and _NUMERIC_SECRET_WORDS.isdisjoint(words))
    if not isinstance(value, str):
        return False
    if value in ("true", "false") or (is_count and value.isdecimal() and len(value) < 10):
        return True
    is_asset = words[-1:] == ["token"] and _ASSET_QUALIFIERS.issuperset(words[:-1])
    return is_asset and _ticker_symbol().fullmatch(value) is not None
