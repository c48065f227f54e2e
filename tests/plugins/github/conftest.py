import pytest

from offlocal_github import provider


@pytest.fixture
def server(guarded):
    return guarded(provider)


@pytest.fixture
def state(server):
    return server.parts["github"].state
