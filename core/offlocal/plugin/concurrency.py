"""Await several things at once. With asyncio's own gather, an anyio deadline can escape as a crash."""

from collections.abc import Awaitable
from typing import Any, overload

import anyio


async def each_outcome[T](*reads: Awaitable[T]) -> tuple[T | Exception, ...]:
    """Await `reads` concurrently, and return the result or the exception of each."""

    async def capture_outcome(read: Awaitable[T]) -> T | Exception:
        try:
            return await read
        except Exception as error:
            return error

    return await anyio.gather(*map(capture_outcome, reads))


@overload
async def together[T, U](a: Awaitable[T], b: Awaitable[U], /) -> tuple[T, U]: ...
@overload
async def together[T, U, V](a: Awaitable[T], b: Awaitable[U], c: Awaitable[V], /) -> tuple[T, U, V]: ...
@overload
async def together[T](*reads: Awaitable[T]) -> tuple[T, ...]: ...
async def together(*reads: Awaitable[Any]) -> tuple[Any, ...]:
    """Await `reads` concurrently and return their results. All finish before a failure is raised."""
    results = await each_outcome(*reads)
    for result in results:
        if isinstance(result, Exception):
            raise result
    return results
