"""Truncate text to the reply size. Redact first: a partial secret is not recognised."""

from offlocal.plugin import json_bytes

from .api import GitHubCall

_ENVELOPE_BYTES = 1200


def get_byte_budget(call: GitHubCall) -> int:
    return max(call.max_bytes - _ENVELOPE_BYTES, call.max_bytes // 3)


def truncate_to_bytes(redacted_text: str, byte_budget: int) -> str:
    """Return a prefix within `byte_budget` that ends at a line break, unless the first line is too long."""
    prefix = redacted_text[:byte_budget]
    while len(prefix) > 1 and json_bytes(prefix) > byte_budget:
        prefix = prefix[: len(prefix) * 9 // 10]
    return prefix if prefix == redacted_text else prefix[: prefix.rfind("\n") + 1] or prefix


def get_first_line(call: GitHubCall, text: str) -> str:
    return call.redactor.text(text).partition("\n")[0].strip()[:200]
