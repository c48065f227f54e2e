import pytest

from offlocal_railway import api, provider
from tests.support.contracts import CONTRACTS, load_contract


@pytest.fixture
def start_server(guarded, monkeypatch):
    """Starts servers, and afterwards checks all that they sent against Railway's schema."""
    monkeypatch.setattr(api, "_scopes_by_token_hash", {})
    servers = []

    def start_server(**options):
        servers.append(guarded(provider, **options))
        return servers[-1]

    yield start_server
    if CONTRACTS.is_dir():
        for request, _ in (exchange for server in servers for exchange in server.exchanges):
            load_contract("railway").assert_valid_request(request)


@pytest.fixture
def server(start_server):
    return start_server()


@pytest.fixture
def state(server):
    return server.parts["railway"].state
