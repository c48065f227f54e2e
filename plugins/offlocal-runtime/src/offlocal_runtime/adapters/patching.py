"""Wrap a function of another library, at most once."""

from collections.abc import Callable
from functools import wraps
from typing import Any

Function = Callable[..., Any]


def wrap_attribute(owner: Any, name: str, decorate: Callable[[Function], Function]) -> None:
    original = getattr(owner, name)
    if getattr(original, "_offlocal", False):
        return
    wrapper: Any = wraps(original)(decorate(original))
    wrapper._offlocal = True
    setattr(owner, name, wrapper)
