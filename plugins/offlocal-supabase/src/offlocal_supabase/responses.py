"""Validate the shape of Supabase's responses."""

from typing import Any

from offlocal.plugin import ProviderError


def require_list(body: Any) -> list[Any]:
    """An empty or malformed body must not be mistaken for an empty list."""
    if not isinstance(body, list):
        raise _build_shape_error("list")
    return body


def get_nested_field(body: Any, *path: str) -> Any:
    """Return the value at `path`, or raise if the response lacks it."""
    for name in path:
        if not isinstance(body, dict) or body.get(name) is None:
            raise _build_shape_error(f"field {name}")
        body = body[name]
    return body


def _build_shape_error(expected: str) -> ProviderError:
    return ProviderError(
        f"Supabase responded with something other than the {expected} that was requested.",
        "A proxy may have replaced the response: check Supabase's status and try again.",
        in_doubt=True,
    )
