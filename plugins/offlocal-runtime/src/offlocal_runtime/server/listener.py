"""Listen on a loopback port, and import the MCP server only when the first client connects."""

import atexit
import os
import selectors
import signal
import socket
import threading
import time
from contextlib import suppress
from contextvars import ContextVar
from typing import Any

from offlocal_runtime.app_state import AppState
from offlocal_runtime.capture.output import is_captured
from offlocal_runtime.registration import Registration
lazy from offlocal_runtime.server import protocol
lazy from offlocal_runtime.server.handlers import RequestHandlers

CRASH_WINDOW_SECONDS = 3

is_server_thread: ContextVar[bool] = ContextVar("offlocal_runtime_serving", default=False)
"""True in the MCP server's thread and in the tasks and threads that it starts."""


class Listener:
    def __init__(self, state: AppState) -> None:
        self.state = state
        self._registration = Registration()
        self._socket: socket.socket | None = None
        self._token = ""
        self._import_lock = threading.Lock()
        atexit.register(self.stop)
        if hasattr(os, "register_at_fork"):
            os.register_at_fork(before=self._wait_for_import, after_in_child=self._reset_after_fork)

    def start(self) -> None:
        """Start listening if necessary, and write the discovery files from the current state."""
        if self._socket is None:
            self._socket = socket.create_server(("127.0.0.1", 0))
            self._token = os.urandom(32).hex()
            threading.Thread(
                target=self._run_server_thread, args=[self._socket], name="offlocal-runtime", daemon=True
            ).start()
        entry: dict[str, Any] = {
            "pid": os.getpid(),
            "url": f"http://127.0.0.1:{self._socket.getsockname()[1]}/mcp",
            "token": self._token,
            "name": self.state.name,
            "started": self.state.started,
        }
        if database := self.state.database:
            entry.update(dialect=database.dialect, database=database.label)
        self._registration.register(entry)

    def stop(self) -> None:
        """Remove the discovery files, but leave a crash report if an error has just occurred."""
        if self._socket is None:
            return
        self._socket = crash_report = None
        with suppress(Exception):
            errors = self.state.recorder.get_errors()
            if errors and time.time() - errors[0]["last_seen"] < CRASH_WINDOW_SECONDS:
                errors = RequestHandlers(self.state, self._token).get_errors(limit=5)["errors"]
                crash_report = {"pid": os.getpid(), "name": self.state.name, "errors": errors}
        with suppress(OSError):
            self._registration.unregister(crash_report)

    def _run_server_thread(self, server_socket: socket.socket) -> None:
        is_server_thread.set(True)
        is_captured.set(True)
        if hasattr(signal, "pthread_sigmask"):  # A signal delivered here would not wake the app's thread.
            signal.pthread_sigmask(signal.SIG_BLOCK, signal.valid_signals())
        try:
            with selectors.DefaultSelector() as selector:
                selector.register(server_socket, selectors.EVENT_READ)
                selector.select()
            with self._import_lock:
                run_server = protocol.run_server  # Resolves the lazy import.
            run_server(self.state, server_socket, self._token)
        except (Exception, SystemExit) as error:
            server_socket.close()
            with suppress(OSError):
                os.write(2, f"offlocal-runtime: its server stopped: {error!r}\n".encode())

    def _wait_for_import(self) -> None:
        """A child forked in the middle of an import would deadlock on that module's lock."""
        if self._import_lock.acquire(timeout=5):
            self._import_lock.release()

    def _reset_after_fork(self) -> None:
        """Threads do not survive a fork. The child starts listening when it first records something."""
        if self._socket is not None:
            self._socket.close()
        self._socket = None
        self._import_lock = threading.Lock()
        self.state.reset()
        self.state.recorder.on_activity = self._start_on_activity

    def _start_on_activity(self) -> None:
        with self.state.recorder.lock, suppress(Exception):
            if self.state.recorder.on_activity:
                self.state.recorder.on_activity = None
                self.start()
