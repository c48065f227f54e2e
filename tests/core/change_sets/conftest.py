import pytest

from tests.core.change_sets.helpers import serve_sites
from tests.support.stack import PROVIDERS


@pytest.fixture
def stack_server(guarded, monkeypatch, no_retry_delays):
    """The five providers, with sites that answer 200."""
    monkeypatch.setattr("offlocal.deployments.verification._RETRY_DELAY_SECONDS", 0)
    monkeypatch.setattr("offlocal.change_sets.rollback._TIMEOUT_SECONDS", 5)
    for provider in PROVIDERS:
        monkeypatch.setattr(provider.spec, "poll_seconds", 0.001)
    server = guarded(*PROVIDERS)
    serve_sites(server)
    return server
