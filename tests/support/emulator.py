"""Vercel Labs' stateful emulator of Vercel, GitHub and Stripe, confined to loopback."""

import json
import socket
import subprocess
import time
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from pathlib import Path

import pytest

from tests.support.node import LOOPBACK_PRELOAD, build_node_command

SERVICES = ("vercel", "github", "stripe")
START_TIMEOUT_SECONDS = 60


@dataclass(frozen=True)
class Emulator:
    """Its state lasts for the whole test run, so each test makes resources under names of its own."""

    addresses: dict[str, tuple[str, int]]
    token: str = "test_token_admin"

    def url(self, service: str) -> str:
        host, port = self.addresses[service]
        return f"http://{host}:{port}"


@pytest.fixture(scope="session")
def emulator(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Emulator]:
    node, script = build_node_command("emulate")
    # An empty directory, because the emulator loads any seed file in its working directory.
    working_directory = tmp_path_factory.mktemp("emulator")
    log_path = working_directory / "output.log"
    options = ["--service", ",".join(SERVICES), "--port", str(_find_free_port_range())]
    command = [node, "--require", str(LOOPBACK_PRELOAD), script, *options]
    with (
        log_path.open("wb") as output,
        subprocess.Popen(
            command, cwd=working_directory, stdin=subprocess.DEVNULL, stdout=output, stderr=output
        ) as process,
    ):
        try:
            yield Emulator(dict(zip(SERVICES, _wait_for_addresses(process, log_path), strict=True)))
        finally:
            process.kill()


def _find_free_port_range() -> int:
    """Return the first port of a free range: the services use consecutive ports."""
    for _ in range(100):
        with suppress(OSError, OverflowError), ExitStack() as sockets:
            first_port = sockets.enter_context(socket.create_server(("127.0.0.1", 0))).getsockname()[1]
            for port in range(first_port + 1, first_port + len(SERVICES)):
                sockets.enter_context(socket.create_server(("127.0.0.1", port)))
            return first_port
    pytest.fail(f"found no {len(SERVICES)} free ports in a row")


def _wait_for_addresses(process: subprocess.Popen, log_path: Path) -> list[tuple[str, int]]:
    deadline = time.monotonic() + START_TIMEOUT_SECONDS
    while process.poll() is None and time.monotonic() < deadline:
        complete_lines = log_path.read_bytes().split(b"\n")[:-1]
        bound = [json.loads(line.split(b" ", 1)[1]) for line in complete_lines if line.startswith(b"bound ")]
        if len(bound) == len(SERVICES):
            return sorted((binding["address"], binding["port"]) for binding in bound)
        time.sleep(0.05)
    pytest.fail(f"the emulator did not start:\n{log_path.read_text(encoding='utf-8')}")
