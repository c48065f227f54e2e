"""A child process of the console, and the last lines of its output."""

import asyncio
from collections import deque
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from subprocess import DEVNULL, PIPE, STDOUT

import psutil

from offlocal.plugin import OfflocalError, iso, now
from offlocal.services import Installation

_MAX_LOG_LINES = 500
_MAX_LINE_BYTES = 16_384
_STOP_TIMEOUT_SECONDS = 10


@dataclass(frozen=True)
class ProcessStatus:
    is_running: bool
    exit_code: int | None
    """Set if the process, or one that it depends on, exited without being stopped."""


class ChildProcess:
    def __init__(self, installation: Installation, *, shared_log_owner: ChildProcess | None = None) -> None:
        self._installation = installation
        self._lines: deque[str] = (
            shared_log_owner._lines if shared_log_owner else deque(maxlen=_MAX_LOG_LINES)
        )
        self._last_run_lines: deque[str] = deque(maxlen=_MAX_LOG_LINES)
        self._process: asyncio.subprocess.Process | None = None
        self._reader_task: asyncio.Task[None] | None = None
        self._lock = asyncio.Lock()
        self._is_stop_requested = False

    @property
    def is_running(self) -> bool:
        return self._process is not None and self._process.returncode is None

    @property
    def exit_code(self) -> int | None:
        """The exit code, if it exited without a call to `stop`."""
        return None if self._process is None or self._is_stop_requested else self._process.returncode

    def get_status(self) -> ProcessStatus:
        return ProcessStatus(self.is_running, self.exit_code)

    def read_log(self) -> list[str]:
        return self._installation.redact_lines(self._lines)

    def read_last_output(self) -> list[str]:
        """The output since the last start."""
        return self._installation.redact_lines(self._last_run_lines)

    async def start(self, command: Sequence[str], environ: Mapping[str, str]) -> None:
        async with self._lock:
            if self.is_running:
                raise OfflocalError("It is running already.")
            try:
                self._process = await asyncio.create_subprocess_exec(
                    *command,
                    env=environ,
                    cwd=self._installation.checkout,
                    stdin=DEVNULL,
                    stdout=PIPE,
                    stderr=STDOUT,
                    limit=_MAX_LINE_BYTES,
                )
            except (OSError, ValueError) as error:
                raise OfflocalError(f"{command[0]} could not be started: {error}.") from None
            self._is_stop_requested, self._last_run_lines = False, deque(maxlen=_MAX_LOG_LINES)
            self._lines.append(f"--- {iso(now())[:19]}Z {Path(command[0]).name} started")
            self._reader_task = asyncio.create_task(self._read_output(self._process))

    async def wait(self, timeout_seconds: float, *, until_output: str | None = None) -> bool:
        """Wait until it ends or prints `until_output`. Return False on timeout."""
        assert self._reader_task is not None
        with suppress(TimeoutError):
            async with asyncio.timeout(timeout_seconds):
                while not (
                    self._reader_task.done()
                    or (until_output and any(until_output in line for line in self._last_run_lines))
                ):
                    await asyncio.wait([self._reader_task], timeout=0.05)
                return True
        return False

    async def stop(self) -> None:
        """Terminate the process and all of its descendants."""
        async with self._lock:
            if self._process is None or not self.is_running:
                return
            self._is_stop_requested, process_tree = True, []
            with suppress(psutil.Error, ProcessLookupError):
                parent = psutil.Process(self._process.pid)
                process_tree = [parent, *parent.children(recursive=True)]
                self._process.terminate()
            with suppress(TimeoutError):
                async with asyncio.timeout(_STOP_TIMEOUT_SECONDS):
                    while self.is_running:  # noqa: ASYNC110 - wait() also waits for inherited pipes.
                        await asyncio.sleep(0.02)
            for process in process_tree:
                with suppress(psutil.Error):
                    process.kill()
            await self.wait(2)

    def build_error(self, message: str) -> OfflocalError:
        return OfflocalError(message, "\n".join(self.read_last_output()[-8:]))

    async def _read_output(self, process: asyncio.subprocess.Process) -> None:
        assert process.stdout is not None
        is_too_long = False
        while not process.stdout.at_eof():
            try:
                line = await process.stdout.readuntil()
            except asyncio.IncompleteReadError as end:
                line = end.partial
            except asyncio.LimitOverrunError as overrun:
                # The whole line is omitted, because a truncated secret would not be masked.
                await process.stdout.readexactly(overrun.consumed)
                is_too_long = True
                continue
            if line:
                text = "(a very long line)" if is_too_long else line.decode(errors="replace").rstrip()
                self._lines.append(text)
                self._last_run_lines.append(text)
            is_too_long = False
        await process.wait()
