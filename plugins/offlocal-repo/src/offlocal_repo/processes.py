"""Run a program with a timeout, and kill all of its processes afterwards."""

import os
import signal
import subprocess
import sys
import threading
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import IO

import anyio
import psutil
from anyio.to_thread import run_sync

from offlocal.plugin import OfflocalError

_POLL_SECONDS = 0.05
_POLLS_PER_SCAN = 10


async def run_process(
    command: list[str],
    working_directory: Path,
    environ: Mapping[str, str],
    timeout_seconds: float,
    read_output: Callable[[IO[bytes]], None],
) -> int | None:
    """Return the exit code, or None on timeout. `read_output` gets stdout and stderr merged, in a thread."""
    process = await run_sync(_start_process, command, working_directory, environ)
    reader = threading.Thread(target=read_output, args=[process.stdout], daemon=True)
    reader.start()
    # Collected while they run: a detached process cannot be traced to this run after its parent exits.
    processes = {psutil.Process(process.pid)}
    try:
        with anyio.move_on_after(timeout_seconds):
            poll_count = 0
            while process.poll() is None:
                await anyio.sleep(_POLL_SECONDS)
                if (poll_count := poll_count + 1) % _POLLS_PER_SCAN == 0:
                    processes = await run_sync(_collect_descendants, processes)
        return process.poll()
    finally:
        with anyio.CancelScope(shield=True):
            await run_sync(_kill_processes, process, processes, reader)


def _start_process(
    command: list[str], working_directory: Path, environ: Mapping[str, str]
) -> subprocess.Popen[bytes]:
    try:
        return subprocess.Popen(
            command,
            cwd=working_directory,
            env=environ,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            start_new_session=True,
        )
    except OSError as error:
        raise OfflocalError(f"{command[0]} could not be started: {error.strerror}.") from None


def _collect_descendants(roots: set[psutil.Process]) -> set[psutil.Process]:
    processes: set[psutil.Process] = set()
    for process in sorted(roots, key=lambda root: root.pid):
        with suppress(psutil.Error):
            if process not in processes and process.is_running():
                processes |= {process, *process.children(recursive=True)}
    return processes


def _kill_processes(
    process: subprocess.Popen[bytes], processes: set[psutil.Process], reader: threading.Thread
) -> None:
    processes = _collect_descendants(processes)
    if sys.platform != "win32":
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)
    for descendant in processes:
        with suppress(psutil.Error):
            descendant.kill()
    process.wait()
    reader.join(2)  # A daemon that was not killed may hold the pipe open.
