"""Serve one client on stdin and stdout, until it disconnects or a signal arrives."""

import asyncio
import os
import signal
import sys
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, cast

import anyio
import mcp_types as types
from mcp import MCPError
from mcp.server.context import CallNext, HandlerResult
from mcp.server.stdio import stdio_server

from offlocal.application import Application
from offlocal.auth.principal import Principal
from offlocal.context import RequestContext
from offlocal.server.build import build_server
from offlocal.server.connections import McpContext
from offlocal.server.pipes import LineReader, TextWriter, redirect_descriptor
from offlocal.server.warm_up import WarmUp

_STOP_SIGNAL_NAMES = ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK")


def serve(app: Application) -> None:
    """Raises `KeyboardInterrupt` after a shutdown that SIGINT started."""
    # From here on, plugins and their child processes can neither read nor write the protocol.
    with Path(os.devnull).open("rb") as null_device:
        input_descriptor = redirect_descriptor(0, null_device.fileno())
    if signal.SIGINT in anyio.run(_serve, app, input_descriptor, redirect_descriptor(1, 2)):
        raise KeyboardInterrupt


@contextmanager
def redirect_stdout_to_stderr() -> Iterator[None]:
    original = redirect_descriptor(1, 2)
    try:
        yield
    finally:
        sys.stdout.flush()
        os.close(redirect_descriptor(1, original))
        os.close(original)


class _RunningCalls:
    """Server middleware that tracks tool calls. The SDK's own shutdown would drop their responses."""

    def __init__(self) -> None:
        self._scopes: dict[asyncio.Task[Any], anyio.CancelScope] = {}

    async def __call__(self, ctx: McpContext, call_next: CallNext) -> HandlerResult:
        if ctx.method != "tools/call" or not (task := asyncio.current_task()):
            return await call_next(ctx)
        # The task ends only after the SDK has queued the response.
        task.add_done_callback(lambda _: self._scopes.pop(task, None))
        with anyio.CancelScope() as self._scopes[task]:
            return await call_next(ctx)
        raise MCPError(
            types.CONNECTION_CLOSED,
            "offlocal is shutting down. list_audit_log shows whether this call changed anything.",
        )

    async def cancel_and_wait(self) -> None:
        """The guard shields a write that has started, so that one finishes and is recorded."""
        for scope in self._scopes.values():
            scope.cancel()
        if self._scopes:
            await asyncio.wait(self._scopes)


async def _serve(app: Application, input_descriptor: int, output_descriptor: int) -> set[int]:
    """Returns the signals that were received."""
    context = RequestContext(app, Principal("unknown client"))
    server = build_server(app, lambda _: context, allow_elicitation=app.settings.elicitation_enabled)
    server.middleware.append(running_calls := _RunningCalls())
    server.middleware.append(warm_up := WarmUp(app))
    app.start_background_task(warm_up.run)
    reader = LineReader(input_descriptor)
    writer = TextWriter(output_descriptor, on_disconnect=reader.close)
    received_signals: set[int] = set()

    def start_shutdown(signal_number: int) -> None:
        # Clients send SIGINT and SIGTERM in quick succession, so a second signal does not abort a write.
        received_signals.add(signal_number)
        reader.close()
        writer.limit_blocking()

    async def read_messages() -> AsyncIterator[str]:
        async for line in reader:
            yield line
        await running_calls.cancel_and_wait()

    _install_signal_handlers(start_shutdown)
    try:
        async with stdio_server(cast(Any, read_messages()), cast(Any, writer)) as (incoming, outgoing):
            await server.run(incoming, outgoing, server.create_initialization_options())
    finally:
        with anyio.CancelScope(shield=True):
            await app.close()
    return received_signals


def _install_signal_handlers(handler: Callable[[int], None]) -> None:
    loop = asyncio.get_running_loop()
    for signal_number in (getattr(signal, name) for name in _STOP_SIGNAL_NAMES if hasattr(signal, name)):
        if sys.platform == "win32":
            signal.signal(signal_number, lambda number, _: loop.call_soon_threadsafe(handler, number))
        else:
            loop.add_signal_handler(signal_number, handler, signal_number)
