import os
import signal
import subprocess
from contextlib import suppress

import pytest

from offlocal_runtime.app_state import AppState
from offlocal_runtime.plugin import provider
from offlocal_runtime.server.listener import Listener
from tests.support.mariadb import mariadb  # noqa: F401


@pytest.fixture
def checkout(tmp_path):
    directory = tmp_path / "acme"
    directory.mkdir()
    subprocess.run(["git", "init", "-q"], cwd=directory, check=True)
    return directory


@pytest.fixture
def server(guarded, checkout):
    return guarded(provider, sandbox=False, checkout=checkout)


@pytest.fixture
def listener(checkout, monkeypatch):
    """The app's server in this process, with none of the hooks. Call `start` once its state is set up."""
    monkeypatch.chdir(checkout)
    listener = Listener(AppState())
    listener.state.name = "api"
    yield listener
    listener.stop()


@pytest.fixture
def start_process(checkout):
    """Start a program in the checkout. It and its children end with the test."""
    processes = []

    def start_process(*command, env=None, **options):
        options = {"cwd": checkout, "start_new_session": True, **options}
        processes.append(
            subprocess.Popen(list(map(str, command)), env={**os.environ, **(env or {})}, **options)
        )
        return processes[-1]

    yield start_process
    for process in processes:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL) if os.name == "posix" else process.kill()
        process.__exit__(None, None, None)
