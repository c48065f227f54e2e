"""A test that takes `store_location` or `admin` runs on SQLite and on PostgreSQL."""

from datetime import UTC, datetime, timedelta
from secrets import token_hex

import pytest
import stamina

from tests.support import box_provider, probe_provider
from tests.support.stores import StoreLocation


@pytest.fixture
def no_retry_delays():
    with stamina.set_testing(True, attempts=100, cap=True):
        yield


@pytest.fixture
def build_server(guarded, no_retry_delays):
    def build_server(*other_providers, **environ):
        tokens = {"BOX_TOKEN": box_provider.TOKEN, "BOX_TOKEN__CLIENT_A": box_provider.CLIENT_TOKEN}
        server = guarded(box_provider.provider, *other_providers, environ=tokens | environ)
        return box_provider.configure_server(server)

    return build_server


@pytest.fixture
def server(build_server):
    return build_server()


@pytest.fixture
def build_probe_server(guarded, no_retry_delays):
    """The probe provider runs `handler`, and is mapped in staging and in production."""

    def build_probe_server(handler=None, options=None, **environ):
        handler = handler or probe_provider.build_plan_handler()
        provider = probe_provider.build_provider(handler, **(options or {}))
        server = guarded(provider, environ={"PROBE_TOKEN": probe_provider.TOKEN} | environ)
        server.intercept(box_provider.BoxApi())
        for name in ("staging", "production"):
            server.map("probe", name, {"id": name})
        return server

    return build_probe_server


@pytest.fixture
def advance_clock(monkeypatch):
    """`advance_clock(minutes=5)` advances offlocal's clock and then freezes it."""

    class FrozenDatetime(datetime):
        frozen_at = None

        @classmethod
        def now(cls, tz=None):
            return cls.frozen_at or datetime.now(tz)

    def advance_clock(**duration):
        FrozenDatetime.frozen_at = FrozenDatetime.now(UTC) + timedelta(**duration)

    monkeypatch.setattr("offlocal.utils.times.datetime", FrozenDatetime)
    return advance_clock


@pytest.fixture(params=["sqlite", "postgres"])
def store_location(request):
    return request.getfixturevalue(f"{request.param}_location")


@pytest.fixture
def sqlite_location(tmp_path):
    with StoreLocation(tmp_path / "home") as location:
        yield location


@pytest.fixture(scope="session")
def shared_database_url(postgres):
    return postgres.create_database()


@pytest.fixture
def postgres_location(tmp_path, shared_database_url):
    """Each test gets a schema, which is much quicker to create than a database."""
    schema_name = f"test_{token_hex(8)}"
    url = f"{shared_database_url}?options=-csearch_path%3D{schema_name}"
    with StoreLocation(tmp_path / "home", url) as location:
        location.execute_sql(f"create schema {schema_name}")
        yield location


@pytest.fixture
def admin(store_location):
    return store_location.connect()
