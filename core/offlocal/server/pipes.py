"""The protocol's side of stdin and stdout, as cancellable text streams for the SDK's `stdio_server`."""

import asyncio
import os
import stat
import sys
import threading
from collections.abc import AsyncIterator, Callable
from concurrent.futures import Future

import anyio
from mcp.os.win32.utilities import rebind_std_handle_to_fd

_CHUNK_BYTES = 65_536
_DRAIN_TIMEOUT_SECONDS = 1.0


def redirect_descriptor(descriptor: int, destination: int) -> int:
    """Point `descriptor` at `destination`, for child processes too. Returns a duplicate of the original."""
    original = os.dup(descriptor)
    os.dup2(destination, descriptor)
    if sys.platform == "win32":
        rebind_std_handle_to_fd(descriptor)
    return original


class LineReader:
    def __init__(self, descriptor: int) -> None:
        self._descriptor, self._is_pollable = descriptor, _is_pollable(descriptor)
        self._read_scope = anyio.CancelScope()
        self._is_closed = False

    def close(self) -> None:
        """End the iteration, even during a read."""
        self._is_closed = True
        self._read_scope.cancel()

    async def __aiter__(self) -> AsyncIterator[str]:
        partial_line = bytearray()
        while chunk := await self._read_chunk():
            *line_endings, remainder = chunk.split(b"\n")
            for line_ending in line_endings:
                partial_line += line_ending
                yield partial_line.decode(errors="replace")
                partial_line.clear()
            partial_line += remainder
        if partial_line and not self._is_closed:
            yield partial_line.decode(errors="replace")

    async def _read_chunk(self) -> bytes:
        if self._is_closed:
            return b""
        self._read_scope = anyio.CancelScope()
        with self._read_scope:
            try:
                if not self._is_pollable:
                    return await _run_in_daemon_thread(lambda: os.read(self._descriptor, _CHUNK_BYTES))
                await anyio.wait_readable(self._descriptor)
                return os.read(self._descriptor, _CHUNK_BYTES)
            except ConnectionError:
                pass
        return b""


class TextWriter:
    """Discards its output once the client has disconnected, so that running writes can still finish."""

    def __init__(self, descriptor: int, on_disconnect: Callable[[], None]) -> None:
        self._descriptor, self._on_disconnect = descriptor, on_disconnect
        # With `2>&1`, non-blocking mode would apply to stderr too.
        self._is_pollable = _is_pollable(descriptor) and not os.path.sameopenfile(descriptor, 2)
        self._write_scope = anyio.CancelScope()
        self._timeout_seconds = float("inf")
        self._is_disconnected = False

    def limit_blocking(self) -> None:
        """From now on, treat a client that does not read as disconnected."""
        self._timeout_seconds = _DRAIN_TIMEOUT_SECONDS
        self._write_scope.deadline = anyio.current_time() + _DRAIN_TIMEOUT_SECONDS

    async def write(self, text: str) -> None:
        remaining = memoryview(text.encode())
        while remaining and not self._is_disconnected:
            try:
                remaining = remaining[await self._write_chunk(remaining[:_CHUNK_BYTES]) :]
            except OSError:
                self._is_disconnected = True
                self._on_disconnect()

    async def flush(self) -> None:
        """`write` does not buffer."""

    async def _write_chunk(self, chunk: memoryview) -> int:
        if self._is_pollable and (byte_count := self._write_without_blocking(chunk)):
            return byte_count
        with anyio.fail_after(self._timeout_seconds) as self._write_scope:
            if not self._is_pollable:
                return await _run_in_daemon_thread(lambda: os.write(self._descriptor, chunk))
            await anyio.wait_writable(self._descriptor)
            return 0

    def _write_without_blocking(self, chunk: memoryview) -> int:
        # The mode is shared with every process that holds this pipe, so it is restored at once.
        os.set_blocking(self._descriptor, False)
        try:
            return os.write(self._descriptor, chunk)
        except BlockingIOError:
            return 0
        finally:
            os.set_blocking(self._descriptor, True)


def _is_pollable(descriptor: int) -> bool:
    """Whether the event loop can wait for it. Files, terminals and Windows pipes need a thread."""
    mode = os.fstat(descriptor).st_mode
    return os.name == "posix" and (stat.S_ISFIFO(mode) or stat.S_ISSOCK(mode))


def _run_in_daemon_thread[T](function: Callable[[], T]) -> asyncio.Future[T]:
    """A pool's worker that is blocked on a descriptor would keep the process from exiting."""
    future = Future[T]()
    future.set_running_or_notify_cancel()

    def resolve_future() -> None:
        try:
            future.set_result(function())
        except OSError as error:
            future.set_exception(error)

    threading.Thread(target=resolve_future, daemon=True).start()
    return asyncio.wrap_future(future)
