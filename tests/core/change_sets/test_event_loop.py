"""A change set that waits for the store holds up no other call."""

import asyncio
import sqlite3
import traceback
from contextlib import closing
from datetime import timedelta

import pytest

from offlocal.change_sets import service as change_set_service
from offlocal.change_sets.runner import ChangeSetRunner
from offlocal.services import Workspace
from offlocal.store.database import Database
from offlocal.tools import call_tool
from offlocal_gateway.service import UpstreamService
from tests.core.change_sets.helpers import (
    TOOL,
    build_change_set,
    build_deploy_step,
    build_step,
    list_sent_texts,
    serve_sites,
)
from tests.faults.upstreams import WRITE_ACTION, add_upstream
from tests.plugins.gateway.conftest import build_tool

CHANGE_SET = build_change_set(
    build_step("write_box", text="first"), build_step("write_box", text="second"), environment="staging"
)


@pytest.fixture
def record_blocking_calls(monkeypatch):
    """The returned function starts to collect the stack of each store access on the event loop."""

    def start_recording(server):
        stacks, connect = set(), Database._connect

        def record_and_connect(database, run_query):
            if asyncio._get_running_loop():
                frames = [frame for frame in traceback.extract_stack() if "offlocal" in frame.filename]
                stacks.add(" > ".join(frame.name for frame in frames[-12:]))
            return connect(database, run_query)

        monkeypatch.setattr(Database, "_connect", record_and_connect)
        # Only a local store may be used on the event loop, for operations that cannot wait.
        monkeypatch.setattr(server.app.database.backend, "is_remote", True)
        return stacks

    return start_recording


@pytest.fixture
def second_step_barrier(monkeypatch):
    """The runner sets the first event before its second step, then waits for the second event."""
    reached, resumed, advance_step = asyncio.Event(), asyncio.Event(), ChangeSetRunner._advance_step

    async def wait_and_advance_step(runner, step):
        if step.index == 1:
            reached.set()
            await resumed.wait()
        return await advance_step(runner, step)

    monkeypatch.setattr(ChangeSetRunner, "_advance_step", wait_and_advance_step)
    return reached, resumed


def test_other_calls_are_answered_while_sqlite_is_locked(server, second_step_barrier):
    reached, resumed = second_step_barrier

    async def call_while_locked():
        waiting_call = asyncio.create_task(call_tool(server.agent, TOOL, CHANGE_SET))
        await reached.wait()
        with closing(sqlite3.connect(server.app.database.backend.name, isolation_level=None)) as connection:
            connection.execute("BEGIN IMMEDIATE")
            resumed.set()
            for _ in range(20):
                assert (await call_tool(server.agent, "list_projects", {}))["status"] == "ok"
            assert (waiting_call.done(), list_sent_texts(server)) == (False, ["first"])
        return await waiting_call

    assert server.run(call_while_locked())["change_set"]["state"] == "succeeded"
    assert list_sent_texts(server) == ["first", "second"]


def test_a_cancelled_runner_releases_its_lease_once_sqlite_is_unlocked(server, second_step_barrier):
    reached, _ = second_step_barrier

    async def close_while_locked():
        waiting_call = asyncio.create_task(call_tool(server.agent, TOOL, CHANGE_SET))
        await reached.wait()
        waiting_call.cancel()
        await asyncio.wait([waiting_call])
        with closing(sqlite3.connect(server.app.database.backend.name, isolation_level=None)) as connection:
            connection.execute("BEGIN IMMEDIATE")
            shutdown = asyncio.create_task(server.app.close())
            for _ in range(20):
                assert (await call_tool(server.agent, "list_projects", {}))["status"] == "ok"
            assert not shutdown.done()
        await shutdown

    server.run(close_while_locked())
    (change_set,) = server.app.database.change_sets.list_recent(None, 2)
    assert (change_set.owner, change_set.is_interrupted, list_sent_texts(server)) == (None, True, ["first"])


@pytest.mark.parametrize(("site_status", "expected_state"), [(200, "succeeded"), (500, "rolled_back")])
def test_a_release_never_uses_the_store_on_the_event_loop(
    stack_server, record_blocking_calls, site_status, expected_state
):
    server, stacks = stack_server, record_blocking_calls(stack_server)
    serve_sites(server, lambda request: site_status if request.url.host == "crm.example.com" else 200)
    steps = [build_step("create_stripe_product", name="Pro"), *map(build_deploy_step, ("railway", "vercel"))]
    change_set = build_change_set(*steps, on_failure="rollback")
    assert server.call("plan_release", source="staging", target="production")["status"] == "ok"
    assert server.call(TOOL, **change_set, dry_run=True)["status"] == "ok"
    change_set_id = server.approved(TOOL, **change_set)["change_set"]["id"]
    assert server.call("get_change_set", id=change_set_id)["change_set"]["state"] == expected_state
    assert not stacks, "\n".join(stacks)


def test_a_provider_refresh_never_uses_the_store_on_the_event_loop(server, tmp_path, record_blocking_calls):
    upstream, service = add_upstream(server, tmp_path), UpstreamService(Workspace(server.person))
    stacks = record_blocking_calls(server)
    upstream.set_tools(build_tool("first_new_tool"))
    assert "first_new_tool" in server.run(service.refresh_tools("fake")).tools
    upstream.set_tools(build_tool("second_new_tool"))
    server.run(server.app.close())  # The next call lists the tools on a new connection.
    reply = server.approved(TOOL, **build_change_set(build_step(WRITE_ACTION)))
    assert reply["status"] == "ok", reply["error"]
    assert "second_new_tool" in service.get_upstream("fake").tools
    assert server.call("fake_missing_tool")["status"] == "error"
    assert not stacks, "\n".join(stacks)


def test_a_pause_never_uses_the_store_on_the_event_loop(server, second_step_barrier, record_blocking_calls):
    (reached, resumed), stacks = second_step_barrier, record_blocking_calls(server)

    async def add_rule_before_second_step():
        waiting_call = asyncio.create_task(call_tool(server.agent, TOOL, CHANGE_SET))
        await reached.wait()
        await asyncio.to_thread(server.rule, "approval_required", capability="write")
        resumed.set()
        return await waiting_call

    server.approve(server.run(add_rule_before_second_step())["approval_id"])
    assert (server.call(TOOL, **CHANGE_SET)["status"], list_sent_texts(server)) == ("ok", ["first", "second"])
    assert not stacks, "\n".join(stacks)


def test_a_failed_build_never_uses_the_store_on_the_event_loop(stack_server, record_blocking_calls):
    stacks = record_blocking_calls(stack_server)
    stack_server.parts["vercel"].state.required_variable = "MISSING_URL"
    reply = stack_server.approved(TOOL, **build_change_set(build_deploy_step("vercel")))
    assert "MISSING_URL" in reply["error"]
    assert not stacks, "\n".join(stacks)


def test_a_call_waits_for_its_live_runner_after_a_late_lease_renewal(
    server, second_step_barrier, monkeypatch
):
    reached, resumed = second_step_barrier
    monkeypatch.setattr("offlocal.change_sets.lease.LEASE_DURATION", timedelta(0))
    wait_for_update = change_set_service._wait_for_update

    async def resume_and_wait(*arguments):
        if reached.is_set():
            resumed.set()
        return await wait_for_update(*arguments)

    monkeypatch.setattr(change_set_service, "_wait_for_update", resume_and_wait)
    assert server.call(TOOL, **CHANGE_SET)["change_set"]["state"] == "succeeded"
    assert list_sent_texts(server) == ["first", "second"]
