import pytest

from offlocal_vercel import provider
from tests.plugins.vercel.helpers import assert_requests_match_contract


@pytest.fixture
def checkout(tmp_path):
    directory = tmp_path / "checkout"
    directory.mkdir()
    (directory / "index.html").write_bytes(b"<h1>Acme</h1>\n")
    return directory


@pytest.fixture
def server(guarded, checkout):
    """Every request that a test causes is also validated against the API description."""
    server = guarded(provider, checkout=checkout)
    yield server
    assert_requests_match_contract(server)


@pytest.fixture
def state(server):
    return server.parts["vercel"].state
