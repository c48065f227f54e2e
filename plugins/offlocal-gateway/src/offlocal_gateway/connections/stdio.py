"""The stdio transport. Unlike the SDK's, it bounds a child's output, keeps its stderr and reports its end."""

import math
import os
import shutil
import signal
import sys
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from typing import Any

import anyio
import anyio.lowlevel
import mcp_types as types
from anyio.abc import ObjectReceiveStream, ObjectSendStream, Process
from anyio.streams.buffered import BufferedByteReceiveStream
from mcp.client.stdio import get_default_environment
from mcp.shared.message import SessionMessage
lazy import psutil

from offlocal.plugin import ProviderError
from offlocal_gateway.connections.failures import MAX_MESSAGE_BYTES
from offlocal_gateway.launch import Launch

_MAX_STDERR_BYTES = 64 * 1024
_MAX_UNSOLICITED_LINES = 20_000
_STDERR_INTERVAL_SECONDS = 0.01
_EXIT_TIMEOUT_SECONDS = 1
_IGNORED_METHODS = ("notifications/message", "notifications/progress")


class StdioTransport:
    def __init__(self, launch: Launch, directory: Path, on_end: Callable[[], None]) -> None:
        self._launch, self._directory, self._on_end = launch, directory, on_end
        self._stderr = b""
        self._failure: str | None = None

    def begin_request(self) -> None:
        """Nothing is tracked for each request."""

    def describe_failure(self) -> str | None:
        stderr = self._stderr.decode(errors="replace").strip()
        return self._failure and self._failure + (f". Its stderr ends with: {stderr}" if stderr else "")

    def was_refused(self) -> bool | None:
        return None

    @asynccontextmanager
    async def open(self) -> AsyncIterator[Any]:
        process = await self._start_process()
        incoming_sender, incoming = anyio.create_memory_object_stream[SessionMessage](0)
        # Unbounded, so that no timeout or cancellation waits for a child that has stopped reading.
        outgoing, outgoing_receiver = anyio.create_memory_object_stream[SessionMessage](math.inf)
        try:
            async with incoming, outgoing, anyio.create_task_group() as group:
                group.start_soon(self._read_stdout, process, incoming_sender)
                group.start_soon(self._read_stderr, process)
                group.start_soon(_write_stdin, process, outgoing_receiver)
                try:
                    yield incoming, outgoing
                finally:
                    group.cancel_scope.cancel()
        finally:
            with anyio.CancelScope(shield=True):
                await _stop_process(process)

    async def _start_process(self) -> Process:
        launch, environ = self._launch, get_default_environment() | self._launch.env
        command = launch.command or ""
        is_path = Path(command).name != command
        program = shutil.which(self._directory / command if is_path else command, path=environ.get("PATH"))
        if program is None:
            raise ProviderError(
                f"The program '{command}' was not found.",
                "Install it, or give its full path. Each of its arguments must be a word of its own.",
            )
        try:
            return await anyio.open_process(
                [program, *launch.args], cwd=self._directory, env=environ, start_new_session=True
            )
        except OSError as error:
            raise ProviderError(f"The program '{command}' cannot be started: {error.strerror}.") from None

    async def _read_stdout(self, process: Process, messages: ObjectSendStream[SessionMessage]) -> None:
        assert process.stdout
        async with messages:
            try:
                await _forward_messages(BufferedByteReceiveStream(process.stdout), messages)
                self._failure = "it flooded its output, and was stopped"
            except anyio.DelimiterNotFound:
                self._failure = f"it sent a message over {MAX_MESSAGE_BYTES} bytes, and was stopped"
            except anyio.IncompleteRead:
                self._failure = "its process closed its output"
                self._on_end()
                with anyio.move_on_after(_EXIT_TIMEOUT_SECONDS):
                    self._failure = f"its process exited with status {await process.wait()}"
                    await anyio.sleep(2 * _STDERR_INTERVAL_SECONDS)
            except anyio.BrokenResourceError, anyio.ClosedResourceError:
                pass
            self._on_end()

    async def _read_stderr(self, process: Process) -> None:
        assert process.stderr
        async for chunk in process.stderr:
            self._stderr += chunk
            if len(self._stderr) > _MAX_STDERR_BYTES:
                # A partial line is dropped, because a part of a secret would not be recognised.
                self._stderr = self._stderr[-_MAX_STDERR_BYTES // 2 :].partition(b"\n")[2]
            await anyio.sleep(_STDERR_INTERVAL_SECONDS)  # A flood then slows the child, not this process.


async def _forward_messages(
    stdout: BufferedByteReceiveStream, messages: ObjectSendStream[SessionMessage]
) -> None:
    """Returns when too much output has come without a response among it."""
    line_count = byte_count = 0
    while line_count < _MAX_UNSOLICITED_LINES and byte_count < 4 * MAX_MESSAGE_BYTES:
        line = await stdout.receive_until(b"\n", MAX_MESSAGE_BYTES)
        line_count, byte_count = line_count + 1, byte_count + len(line)
        message = _parse_message(line)
        if message is None or getattr(message, "method", None) in _IGNORED_METHODS:
            await anyio.lowlevel.checkpoint()
            continue
        if isinstance(message, types.JSONRPCResponse | types.JSONRPCError):
            line_count = byte_count = 0
        await messages.send(SessionMessage(message))


def _parse_message(line: bytes) -> types.JSONRPCMessage | None:
    """Many servers also print banners and logs to stdout."""
    try:
        return types.jsonrpc_message_adapter.validate_json(line.decode(errors="replace"), by_name=False)
    except ValueError:
        return None


async def _write_stdin(process: Process, messages: ObjectReceiveStream[SessionMessage]) -> None:
    assert process.stdin
    with suppress(anyio.BrokenResourceError, anyio.ClosedResourceError, OSError):
        async for item in messages:
            await process.stdin.send(
                item.message.model_dump_json(by_alias=True, exclude_unset=True).encode() + b"\n"
            )


async def _stop_process(process: Process) -> None:
    """Close stdin, wait briefly, then kill the child with its descendants."""
    assert process.stdin
    descendants: list[psutil.Process] = []
    if sys.platform == "win32":
        with suppress(psutil.Error):
            descendants = psutil.Process(process.pid).children(recursive=True)
    with anyio.move_on_after(_EXIT_TIMEOUT_SECONDS), suppress(OSError, anyio.BrokenResourceError):
        await process.stdin.aclose()
        await process.wait()
    for child in descendants:
        with suppress(psutil.Error):
            child.kill()
    with suppress(OSError):
        process.kill()
    if sys.platform != "win32":
        with suppress(OSError):
            os.killpg(process.pid, signal.SIGKILL)
    with anyio.move_on_after(_EXIT_TIMEOUT_SECONDS), suppress(OSError):
        await process.aclose()
