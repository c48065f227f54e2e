from contextlib import closing
from functools import partial

import pytest

from offlocal_supabase import provider
from tests.plugins.supabase.postgres_runner import PostgresRunner


@pytest.fixture
def checkout(tmp_path):
    (directory := tmp_path / "checkout").mkdir()
    return directory


@pytest.fixture
def server(guarded, checkout):
    """Calls go to staging unless they say otherwise."""
    server = guarded(provider, checkout=checkout)
    server.call = partial(server.call, environment="staging")
    return server


@pytest.fixture
def staging(server):
    return server.parts["supabase"].state["staging"]


@pytest.fixture
def production(server):
    return server.parts["supabase"].state["production"]


@pytest.fixture
def database(postgres, staging, production):
    """One PostgreSQL database behind both environments."""
    with closing(PostgresRunner(postgres)) as runner:
        staging.run_sql = production.run_sql = runner
        yield runner
