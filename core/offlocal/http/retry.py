"""Retry transient failures, as long as the provider's Retry-After delay fits within the timeout."""

import time
from collections.abc import Awaitable, Callable

lazy import stamina

from offlocal.errors import ProviderError
from offlocal.plugin import Response

MAX_ATTEMPTS = 3


async def send_with_retries(
    send: Callable[[], Awaitable[Response]],
    may_retry: Callable[[ProviderError], bool],
    timeout_seconds: float,
) -> Response:
    # The first attempt usually succeeds, and setting up stamina would cost a tenth of the guard's time.
    deadline = time.monotonic() + timeout_seconds
    try:
        return await send()
    except ProviderError as error:
        first_error = error
    # stamina's default hooks would log arguments, which can hold secrets.
    stamina.instrumentation.set_on_retry_hooks([])
    retries = stamina.retry_context(
        on=lambda _: False,
        attempts=MAX_ATTEMPTS,
        timeout=max(deadline - time.monotonic(), 0.001),
        wait_initial=0.1,
        wait_jitter=0.1,
    )
    async for attempt in retries:
        with attempt:
            try:
                if attempt.num == 1:
                    raise first_error
                return await send()
            except ProviderError as error:
                if error.retry_after is None or not may_retry(error):
                    raise
                raise stamina.exceptions.TryAgain(after=error.retry_after) from error
    raise AssertionError("stamina raises the last error")
