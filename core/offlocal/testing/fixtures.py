"""The pytest plugin. It loads in every pytest run of the environment, so it imports nothing until used."""

from collections.abc import Callable, Iterator
from typing import Any

import pytest

# pytest reads every global of a plugin, which would trigger a lazy import here.
from offlocal import testing


@pytest.fixture
def guarded(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Callable[..., testing.GuardedServer]]:
    """`guarded(provider, ...)` builds a `GuardedServer` that is closed after the test."""
    servers: list[testing.GuardedServer] = []

    def create_server(*providers: object, **options: Any) -> testing.GuardedServer:
        servers.append(
            testing.GuardedServer(*providers, directory=tmp_path_factory.mktemp("offlocal"), **options)
        )
        return servers[-1]

    yield create_server
    for server in servers:
        server.close()
