"""A deadline or a client's cancellation ends one call, and never the server."""

import asyncio
import contextlib

import anyio
import pytest

from offlocal.guard import authorization
from offlocal.guard.pipeline import execute_call
from offlocal.guard.request import CallRequest
from offlocal.plugin import Plan, together
from offlocal.targets.resolver import Resolver
from offlocal.tools import call_tool
from tests.support.calls import PRODUCTION, STAGING
from tests.support.probe_provider import build_plan_handler, build_value_handler


async def wait_forever(_):
    await asyncio.Future()


async def share_lookup(call):
    await together(call.once(wait_forever), call.once(wait_forever), asyncio.sleep(0))


async def await_cancelled_future(_=None):
    future = asyncio.Future()
    future.cancel()
    await future


async def replace_cancellation(call):
    with contextlib.suppress(asyncio.CancelledError):
        await wait_forever(call)
    raise asyncio.CancelledError


@pytest.mark.parametrize("handler", [share_lookup, replace_cancellation])
def test_a_deadline_gives_an_error_result(build_probe_server, handler):
    server = build_probe_server(handler)
    target = Resolver(server.agent).resolve_target(
        server.app.registry.plugins["probe"], None, "staging", None
    )
    result = server.run(
        execute_call(server.agent, target, CallRequest(tool="look", handler=handler, timeout_seconds=0.01))
    )
    assert result.status == "error"
    assert "did not answer within 0.01 seconds" in result.message


@pytest.mark.parametrize("handler", [share_lookup, replace_cancellation])
def test_a_cancellation_stays_within_the_clients_request(build_probe_server, handler):
    async def run_call():
        with anyio.move_on_after(0.01) as request:
            await call_tool(server.agent, "look", STAGING)
        return request.cancelled_caught

    server = build_probe_server(handler)
    assert server.run(run_call())
    assert server.audit()[0]["result"] == "error"


def test_a_cancelled_waiter_does_not_cancel_a_shared_lookup(build_probe_server):
    async def read_slowly(_):
        await asyncio.sleep(0.01)
        return {"n": 1}

    async def handler(call):
        with anyio.move_on_after(0):
            await call.once(read_slowly)
        return await call.once(read_slowly)

    assert build_probe_server(handler).data("look", **STAGING) == {"n": 1}


def test_a_plugins_own_cancelled_task_fails_only_its_call(build_probe_server):
    assert build_probe_server(await_cancelled_future).call("look", **STAGING)["status"] == "error"
    assert (
        build_probe_server(build_value_handler(lambda _: Plan("Act", await_cancelled_future))).call(
            "act", **STAGING
        )["status"]
        == "unknown"
    )


def test_a_write_that_is_cancelled_before_its_intent_is_not_sent_and_keeps_its_approval(build_probe_server):
    scopes = []

    async def cancel_and_plan(call):
        if scopes:
            scopes.pop().cancel()
        return await build_plan_handler()(call)

    async def run_call():
        with anyio.CancelScope() as scope:
            scopes.append(scope)
            await call_tool(server.agent, "act", PRODUCTION)

    server = build_probe_server(cancel_and_plan)
    server.approve(server.call("act", **PRODUCTION)["approval_id"])
    server.run(run_call())
    assert (server.changes, server.audit()[0]["result"]) == ([], "error")
    assert server.call("act", **PRODUCTION)["status"] == "ok"


def test_a_write_that_is_cancelled_after_its_intent_is_sent_and_recorded(build_probe_server, monkeypatch):
    record_intent = authorization.record_intent

    async def run_call():
        with anyio.CancelScope() as scope:

            def cancel_and_record(*arguments):
                anyio.from_thread.run_sync(scope.cancel)
                return record_intent(*arguments)

            monkeypatch.setattr(authorization, "record_intent", cancel_and_record)
            await call_tool(server.agent, "act", STAGING)

    server = build_probe_server(build_plan_handler())
    server.run(run_call())
    assert (len(server.changes), server.audit()[0]["result"]) == (1, "success")
