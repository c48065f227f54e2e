import pytest

from offlocal_stripe import provider


@pytest.fixture
def server(guarded):
    return guarded(provider)


@pytest.fixture
def state(server):
    """Test mode, which staging is mapped to."""
    return server.parts["stripe"].state["test"]


@pytest.fixture
def live_state(server):
    return server.parts["stripe"].state["live"]
