import asyncio
from contextlib import nullcontext
from types import SimpleNamespace

import pytest

from offlocal.server import warm_up
from offlocal.settings import Settings
from offlocal.tools import create_application
from tests.support.stack import start_stack


@pytest.fixture(autouse=True)
def short_idle_time(monkeypatch):
    monkeypatch.setattr(warm_up, "IDLE_SECONDS", 0.003)
    monkeypatch.setattr(warm_up, "IDLE_SECONDS_BEFORE_LISTING", 3600)


@pytest.fixture
def app(tmp_path):
    """A new application on a store with mappings."""
    with start_stack(tmp_path) as stack:
        return create_application(stack.context.app.settings)


def list_created_parts(app):
    return {"database", "transport"} & set(vars(app))


async def send_request(middleware, method, seconds=0):
    await middleware(SimpleNamespace(method=method, request_id=1), lambda _: asyncio.sleep(seconds))


def run_after_listing(app):
    """Returns the parts of `app` that the warm-up created."""

    async def list_tools_and_warm_up():
        await send_request(middleware := warm_up.WarmUp(app), "tools/list")
        await middleware.run()
        parts = list_created_parts(app)
        await app.close()
        return parts

    return asyncio.run(list_tools_and_warm_up())


def test_warm_up_waits_for_the_tool_list_and_for_running_calls(app):
    async def run_client():
        task = asyncio.create_task((middleware := warm_up.WarmUp(app)).run())
        await send_request(middleware, "initialize")
        await asyncio.sleep(0.05)
        assert not list_created_parts(app)
        await asyncio.gather(
            send_request(middleware, "tools/list"), send_request(middleware, "tools/call", seconds=0.1)
        )
        assert not list_created_parts(app)
        await task
        assert list_created_parts(app) == {"database", "transport"}
        await app.close()

    asyncio.run(run_client())


def test_warm_up_without_a_store_loads_and_creates_nothing(tmp_path):
    assert not run_after_listing(create_application(Settings.load(tmp_path / "home", {})))
    assert not (tmp_path / "home").exists()


def test_damaged_store_ends_the_warm_up_without_an_error(tmp_path):
    (store_path := tmp_path / warm_up.STORE_FILE).write_bytes(b"not a database" * 100)
    assert run_after_listing(create_application(Settings.load(tmp_path, {}))) == {"database"}
    assert store_path.read_bytes() == b"not a database" * 100


def test_no_warm_up_step_fails(app, monkeypatch):
    monkeypatch.setattr(warm_up, "suppress", lambda _: nullcontext())
    assert run_after_listing(app) == {"database", "transport"}
