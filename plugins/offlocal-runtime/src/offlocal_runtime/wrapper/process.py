"""Run the app with its streams, signals and exit code passed through unchanged."""

import codecs
import os
import shutil
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from types import FrameType
lazy import termios
lazy import tty

import click

from offlocal_runtime.app_state import AppState
from offlocal_runtime.capture.output import OutputParser

_FORWARDED_SIGNALS = ("SIGINT", "SIGQUIT", "SIGTERM", "SIGHUP", "SIGUSR1", "SIGUSR2", "SIGBREAK")
_KEYBOARD_SIGNALS = ("SIGINT", "SIGQUIT", "SIGBREAK")
DRAIN_TIMEOUT_SECONDS = 0.5
MAX_DRAIN_BYTES = 2 << 20


class StreamRelay(threading.Thread):
    """Copies one of the child's streams to this process's, byte for byte, and records it."""

    def __init__(self, target_fd: int, output: OutputParser) -> None:
        super().__init__(daemon=True)
        self._target_fd, self._output = target_fd, output
        self._is_blocked_on_read = False
        self._copied_bytes = 0
        if sys.platform != "win32" and os.isatty(target_fd):
            # On a pipe, programs disable colours and buffer their output.
            self._source_fd, self.child_fd = os.openpty()
            tty.setraw(self.child_fd)
            self.resize_terminal()
        else:
            self._source_fd, self.child_fd = os.pipe()

    def resize_terminal(self) -> None:
        if sys.platform != "win32":
            with suppress(termios.error):
                termios.tcsetwinsize(self._source_fd, termios.tcgetwinsize(self._target_fd))

    def run(self) -> None:
        decoder = codecs.getincrementaldecoder("utf-8")("replace")
        with suppress(OSError):  # Raised at a terminal's EOF, and when the target's reader exits.
            while chunk := self._read_chunk():
                self._output.feed(decoder.decode(chunk))
                while chunk:
                    chunk = chunk[os.write(self._target_fd, chunk) :]
        os.close(self._source_fd)

    def drain(self) -> None:
        """Copy the child's remaining output, without waiting for a grandchild that keeps the stream open."""
        byte_limit = self._copied_bytes + MAX_DRAIN_BYTES
        deadline = time.monotonic() + DRAIN_TIMEOUT_SECONDS
        while self.is_alive():
            self.join(0.05)
            if self._copied_bytes > byte_limit or (self._is_blocked_on_read and time.monotonic() > deadline):
                break
        self._output.close()

    def _read_chunk(self) -> bytes:
        self._is_blocked_on_read = True
        chunk = os.read(self._source_fd, 65_536)
        self._is_blocked_on_read = False
        self._copied_bytes += len(chunk)
        return chunk


def run_process(command: Sequence[str], state: AppState) -> int:
    """Run `command` and return its exit code as a shell would report it."""
    relays = [StreamRelay(target_fd, OutputParser(state.recorder)) for target_fd in (1, 2)]
    try:
        child = subprocess.Popen(
            [shutil.which(command[0]) or command[0], *command[1:]],  # On Windows, npm is npm.cmd.
            stdout=relays[0].child_fd,
            stderr=relays[1].child_fd,
            env={"PYTHONUNBUFFERED": "1", **os.environ},
        )
    except OSError as error:
        click.echo(
            f"Error: cannot run {command[0]!r}: {error.strerror}. Check the command after --.", err=True
        )
        return 127 if isinstance(error, FileNotFoundError) else 126
    state.extra_info["pid"] = child.pid
    _forward_signals(child, relays)
    for relay in relays:
        os.close(relay.child_fd)
        relay.start()
    # Not `wait`: a signal delivered to a relay's thread would not wake this one to forward it.
    while (exit_code := child.poll()) is None:
        time.sleep(0.05)
    for relay in relays:
        relay.drain()
    return exit_code if exit_code >= 0 else 128 - exit_code


def _forward_signals(child: subprocess.Popen[bytes], relays: list[StreamRelay]) -> None:
    def forward_signal(signal_number: int, _frame: FrameType | None) -> None:
        if child.returncode is not None:
            raise SystemExit(128 + signal_number)
        # The terminal signals the child too, and many programs treat a second Ctrl-C as a forced exit.
        if not (signal.Signals(signal_number).name in _KEYBOARD_SIGNALS and _is_foreground_process()):
            child.send_signal(signal_number)

    def resize_terminal(signal_number: int, _frame: FrameType | None) -> None:
        for relay in relays:
            relay.resize_terminal()
        child.send_signal(signal_number)

    for name, handler in {
        **dict.fromkeys(_FORWARDED_SIGNALS, forward_signal),
        "SIGWINCH": resize_terminal,
    }.items():
        if hasattr(signal, name):
            signal.signal(getattr(signal, name), handler)


def _is_foreground_process() -> bool:
    if sys.platform == "win32":
        return True
    for descriptor in (0, 1, 2):
        with suppress(OSError):
            return os.tcgetpgrp(descriptor) == os.getpgrp()
    return False
