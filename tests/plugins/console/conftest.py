import shutil
import socket
import subprocess

import pytest

from offlocal.testing.server import GuardedServer
from offlocal_vercel import provider as vercel
from tests.plugins.console.harness import ConsoleHarness


@pytest.fixture
def start_console(tmp_path_factory, tmp_path):
    """`start_console(provider, ...)` takes the arguments of `guarded`."""
    harnesses = []

    def create_harness(*providers, **options):
        server = GuardedServer(*providers, directory=tmp_path_factory.mktemp("offlocal"), **options)
        harnesses.append(ConsoleHarness(server, tmp_path / "preferences.json"))
        return harnesses[-1]

    yield create_harness
    for harness in harnesses:
        harness.close()


@pytest.fixture
def harness(start_console):
    return start_console(vercel)


@pytest.fixture
def client(harness):
    return harness.sign_in()


@pytest.fixture
def port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return str(listener.getsockname()[1])


@pytest.fixture
def checkout(tmp_path):
    if not shutil.which("git"):
        pytest.skip("git is not installed")
    subprocess.run(["git", "init", "-q", tmp_path / "my repo"], check=True)
    return (tmp_path / "my repo").resolve()
