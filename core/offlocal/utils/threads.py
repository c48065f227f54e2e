"""Keep CPU-bound work on large input from stalling the event loop."""

import sys
from collections.abc import Callable
from typing import Any

lazy import anyio
lazy import anyio.to_thread

# Smaller input takes a few milliseconds at most, and usually less than a thread switch.
_LARGE_INPUT_CHARACTERS = 16_000
_CHARACTERS_PER_ITEM = 16
_CONTAINER_TYPES = (dict, list, tuple)
_SWITCH_INTERVAL_SECONDS = 0.0001


def shorten_switch_interval() -> None:
    """Beside a busy thread, the event loop waits this long after each system call. The default is 5 ms."""
    sys.setswitchinterval(_SWITCH_INTERVAL_SECONDS)


async def run_cpu_bound[T](function: Callable[[], T], input_data: object) -> T:
    """Call `function`, in a thread if the text or JSON-like `input_data` is large. It always finishes."""
    if not is_large(input_data):
        return function()
    with anyio.CancelScope(shield=True):
        result = await anyio.to_thread.run_sync(function)
    return result  # noqa: RET504


def is_large(data: object) -> bool:
    """Estimate the size of JSON-like data, in time that does not grow with it."""
    remaining, stack = _LARGE_INPUT_CHARACTERS, list[Any]([data])
    while stack and remaining >= 0:
        item = stack.pop()
        if type(item) is str or type(item) is bytes:
            remaining -= len(item)
        elif isinstance(item, _CONTAINER_TYPES):
            remaining -= len(item) * _CHARACTERS_PER_ITEM
            if remaining >= 0:
                stack += item.values() if isinstance(item, dict) else item
    return remaining < 0
