"""Errors that callers handle. This module imports no part of the MCP client."""

from collections.abc import Awaitable, Callable

from offlocal.plugin import ProviderError


class SessionExpired(ProviderError):
    """The server no longer knows this session, so it did not run the request."""


async def retry_expired_session[T](send: Callable[[], Awaitable[T]]) -> T:
    """`send` must get its connection from the pool, which replaces an expired one."""
    try:
        return await send()
    except SessionExpired:
        return await send()
