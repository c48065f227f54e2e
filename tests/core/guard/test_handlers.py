"""What a handler is given, and what becomes of its plan."""

import asyncio
import gc
from dataclasses import replace
from decimal import Decimal
from unittest.mock import Mock

import anyio
import pytest

from offlocal.approvals.service import ApprovalService
from offlocal.errors import OfflocalError, ProviderError, StoreError
from offlocal.guard.pipeline import execute_call, execute_read
from offlocal.guard.request import CallRequest
from offlocal.http.client import ReadNotPermitted
from offlocal.plugin import Auth, Environment, Plan
from offlocal.store.repositories.audit import AuditRepository
from offlocal.targets.resolver import Resolver
from offlocal.targets.target import build_account_target
from offlocal.tools import call_tool
from tests.support import box_provider, probe_provider
from tests.support.calls import DEV, PRODUCTION, STAGING, assert_approval_required, get_status
from tests.support.probe_provider import build_plan_handler, build_value_handler


def capture_call(build_probe_server, options=None, **environ):
    calls = []
    server = build_probe_server(build_value_handler(calls.append), options, **environ)
    server.data("look", **STAGING)
    return server, calls


def test_a_handler_receives_its_environment_and_resource(build_probe_server):
    server, calls = capture_call(build_probe_server, PROBE_TEAM="team")
    server.map("probe", "dev", {"id": "dev"}, by_agent=True)
    server.data("look", **DEV)
    first, second = calls
    assert (first.environment, first.resource.id) == (Environment("staging", "staging"), "staging")
    assert [(peer.environment.kind, peer.resource.id) for peer in first.peers()] == [("production",) * 2]
    assert (first.mapped_by_person, second.mapped_by_person) == (True, False)
    assert (first.setting("PROBE_TEAM"), "PROBE_TOKEN" in first.environ) == ("team", False)


def test_a_handler_gets_only_the_credentials_that_its_plugin_declares(build_probe_server):
    server, calls = capture_call(build_probe_server, PROBE_LIVE_TOKEN="live-one", OTHER_TOKEN="other-one")
    assert (calls[0].credential(), calls[0].credential("PROBE_LIVE_TOKEN")) == (
        probe_provider.TOKEN,
        "live-one",
    )
    for read in (calls[0].credential, calls[0].setting):
        with pytest.raises(OfflocalError, match="does not declare OTHER_TOKEN"):
            read("OTHER_TOKEN")
    server.map("probe", "staging", {"id": "a", "variable": "PROBE_LIVE_TOKEN"})
    server.data("look", **STAGING)
    assert calls[1].credential() == "live-one"


def test_a_handler_knows_whether_the_server_holds_a_credential(build_probe_server, guarded):
    assert capture_call(build_probe_server, PROBE_TOKEN="")[1][0].holds_credentials
    tokenless = probe_provider.build_provider(
        build_value_handler(lambda call: {"held": call.holds_credentials}), credentials=[]
    )
    for token in ("", box_provider.TOKEN):
        server = guarded(tokenless, box_provider.provider, environ={"BOX_TOKEN": token})
        server.map("probe", "staging", {"id": "a"})
        assert server.data("look", **STAGING) == {"held": bool(token)}


def test_a_request_goes_to_the_set_address_with_the_plugins_own_authorization(build_probe_server):
    server = build_probe_server(
        box_provider.describe_box, {"credentials": []}, OFFLOCAL_PROBE_API_URL="https://other.test"
    )
    server.data("look", **STAGING)
    server.app.registry.get_plugin("probe").spec.authorize = build_value_handler(
        lambda _: Auth({"Authorization": "Own"})
    )
    server.data("look", **STAGING)
    sent = [(request.url.host, request.headers.get("authorization")) for request, _ in server.exchanges]
    assert sent == [("other.test", None), ("other.test", "Own")]


def test_a_client_that_outlives_its_call_sends_nothing(build_probe_server):
    server, calls = capture_call(build_probe_server)
    with pytest.raises(ReadNotPermitted):
        server.run(box_provider.describe_box(calls[0]))
    assert not server.exchanges


def test_abandoned_lookups_are_cancelled_without_logging(build_probe_server, caplog):
    abandoned_tasks = []

    async def raise_error(_):
        raise ValueError(probe_provider.TOKEN)

    async def handler(call):
        call.memo.update(
            failed=asyncio.ensure_future(raise_error(call)),
            running=asyncio.Future(),
            cancelled=asyncio.Future(),
        )
        call.memo["cancelled"].cancel()
        abandoned_tasks.append(call.memo["running"])
        await asyncio.sleep(0)

    build_probe_server(handler).data("look", **STAGING)
    gc.collect()
    assert (abandoned_tasks[0].cancelled(), caplog.text) == (True, "")


def test_an_action_can_be_disabled_or_refused_to_a_limited_token(build_probe_server):
    assert build_probe_server(OFF="It is off.").call("look_around", **STAGING)["error"] == "It is off."
    server = build_probe_server(build_value_handler(lambda _: {}))
    assert get_status(server, "look_around", **STAGING) == "ok"
    server.agent = server.agent.replace_principal(projects=frozenset({"acme-crm"}))
    assert (get_status(server, "look_around", **STAGING), get_status(server, "look", **STAGING)) == (
        "error",
        "ok",
    )


def test_a_change_needs_a_plan(build_probe_server):
    assert "no Plan" in build_probe_server(build_value_handler(lambda _: {})).call("act", **STAGING)["error"]


def test_a_plan_that_only_reads_is_a_read(build_probe_server):
    server = build_probe_server(build_plan_handler())
    assert "outside an allowed change" in server.call("query", **PRODUCTION)["error"]
    server = build_probe_server(
        build_value_handler(lambda _: Plan("Count", lambda: asyncio.sleep(0, 3))), PROBE_TOKEN=""
    )
    assert server.data("query", **PRODUCTION) == {"result": 3}


def test_an_approved_plan_may_read_what_it_could_not_look_up(build_probe_server):
    async def handler(call):
        return Plan("Count", lambda: call.once(box_provider.describe_box), content=Decimal(1))

    server = build_probe_server(handler)
    server.rule("approval_required", capability="read")
    assert server.approved("query", **STAGING)["status"] == "ok"


def test_a_change_that_may_not_read_still_runs(build_probe_server):
    async def handler(call):
        await asyncio.gather(call.once(box_provider.describe_box), return_exceptions=True)
        return Plan("Act", lambda: call.once(box_provider.describe_box))

    server = build_probe_server(handler)
    server.rule("block", capability="read")
    assert server.data("act", **STAGING)["id"] == "staging"


def test_a_lookup_where_reading_is_blocked_is_blocked(server):
    server.rule("block", capability="read")
    assert (get_status(server, "ship_box", **STAGING), server.exchanges) == ("blocked", [])


def build_lookup_handler(**options):
    async def handler(call):
        await call.once(box_provider.describe_box)
        return Plan("Act", lambda: call.once(box_provider.describe_box), **options)

    return handler


def test_what_a_change_looked_up_is_not_read_again(build_probe_server):
    server = build_probe_server(build_lookup_handler())
    server.data("act", **STAGING)
    assert len(server.exchanges) == 1


@pytest.mark.parametrize(
    ("options", "request_count"), [({}, 1), ({"content": "c1"}, 2), ({"needs": ["write"]}, 2)]
)
def test_a_read_approval_covers_a_plain_read_and_nothing_more(build_probe_server, options, request_count):
    server = build_probe_server(build_lookup_handler(**options))
    server.rule("approval_required", capability="read")
    for _ in range(request_count):
        server.approve(assert_approval_required(server, "query", **STAGING))
    assert get_status(server, "query", **STAGING) == "ok"
    assert not ApprovalService(server.person).list_open("approved")


def test_a_plan_may_name_its_own_capability_and_says_why_it_is_blocked(build_probe_server):
    server = build_probe_server(build_plan_handler(needs=["read", "write"], because="It updates rows."))
    dry_run = server.data("perform_action", **STAGING, action="query", dry_run=True)
    assert (dry_run["decided_by"], dry_run["preview"]["because"]) == (
        "default:change",
        "It updates rows.",
    )
    rule = server.rule("block", capability="write")
    assert server.call("query", **STAGING)["reason"] == (
        f"Rule {rule.id} blocks write in acme-crm/staging. It updates rows."
    )


def test_a_change_without_a_credential_leaves_no_intent(build_probe_server):
    server = build_probe_server(PROBE_TOKEN="")
    before = server.audit()[0]["id"]
    assert (get_status(server, "act", **STAGING), server.audit()[0]["id"]) == ("error", before + 1)


def test_an_authorization_that_reads_waits_until_the_change_is_allowed(build_probe_server):
    async def authorize(call):
        await call.http.get("/boxes/me", auth=Auth({"Authorization": "Own"}))
        return Auth()

    server = build_probe_server(options={"authorize": authorize})
    server.rule("block", capability="read")
    assert get_status(server, "act", **STAGING) == "ok"


def test_an_estimate_is_read_only_when_someone_will_see_it(build_probe_server):
    estimate_calls = []

    async def estimate():
        estimate_calls.append(True)
        return {"rows": 7}

    server = build_probe_server(build_plan_handler(preview={"table": "t"}, estimate=estimate))
    server.data("act", **STAGING)
    request = assert_approval_required(server, "act", **PRODUCTION)
    assert assert_approval_required(server, "act", **PRODUCTION) == request
    assert (server.preview(request)["table"], server.preview(request)["rows"], len(estimate_calls)) == (
        "t",
        7,
        1,
    )
    dry_run = {**PRODUCTION, "action": "act", "dry_run": True}
    assert server.data("perform_action", **dry_run)["preview"]["rows"] == 7
    server.rule("block", capability="write")
    response = server.call("perform_action", **dry_run)
    assert (response["status"], response["policy_decision"]) == ("ok", "block")
    assert len(estimate_calls) == 2


@pytest.mark.parametrize(
    "estimate", [lambda: 1 / 0, lambda: asyncio.sleep(1, {"rows": 7})], ids=["fails", "slow"]
)
def test_a_failed_estimate_does_not_prevent_the_approval_request(build_probe_server, monkeypatch, estimate):
    monkeypatch.setattr("offlocal.guard.authorization._ESTIMATE_TIMEOUT_SECONDS", 0.001)
    server = build_probe_server(build_plan_handler(estimate=estimate))
    assert "rows" not in server.preview(assert_approval_required(server, "act", **PRODUCTION))


def read_through_hook(server, **options):
    plugin = server.app.registry.get_plugin("probe")
    target = Resolver(server.agent).resolve_target(plugin, None, "staging", None)
    return server.run(execute_read(server.agent, target, "survey", plugin.describe_resource, **options))


def test_a_hook_has_a_timeout_and_requests_no_approval(build_probe_server):
    server = build_probe_server(lambda call: asyncio.sleep(1))
    assert "within 0.001 seconds" in read_through_hook(server, timeout_seconds=0.001).describe_failure()
    server.rule("approval_required", capability="read")
    result = read_through_hook(server)
    assert (result.status, result.effect, result.next_step) == ("approval_required",) * 2 + (None,)
    assert "requires approval" in result.describe_failure()
    assert replace(result, message="Cause.", next_step="Remedy.").describe_failure() == "Cause. Remedy."
    assert not ApprovalService(server.person).list_open()


def test_a_hook_gets_its_arguments(server):
    assert server.hook("box", "offlocal_read_logs", "staging", query="asked").query == "asked"


def test_a_whole_account_has_no_resource_to_identify(server):
    calls = []
    server.rule("block", environment="production", capability="read")
    plugin = server.app.registry.get_plugin("box")
    target = build_account_target(server.agent.load_catalog(), server.app.registry, plugin, "client-a")
    request = CallRequest(tool="discover", handler=build_value_handler(calls.append))
    assert server.run(execute_call(server.agent, target, request)).status == "ok"
    assert (calls[0].resource, calls[0].credential(), server.exchanges) == (
        None,
        box_provider.CLIENT_TOKEN,
        [],
    )


def cancel_call(server, tool, started):
    async def run_call():
        task = asyncio.ensure_future(call_tool(server.agent, tool, STAGING))
        await started.wait()
        task.cancel()
        await asyncio.wait([task])
        return task.cancelled()

    return server.run(run_call())


@pytest.fixture
def build_hanging_server(build_probe_server):
    """Builds a server whose calls never return, and an event that is set when one starts."""
    started = asyncio.Event()

    async def wait_forever():
        started.set()
        await asyncio.Future()

    return lambda tool: (
        build_probe_server(
            (lambda _: wait_forever())
            if tool == "look"
            else build_value_handler(lambda _: Plan("Act", wait_forever))
        ),
        started,
    )


@pytest.mark.parametrize(("tool", "result"), [("look", "error"), ("act", "unknown")])
def test_a_call_that_is_cancelled_is_audited(build_hanging_server, tool, result):
    server, started = build_hanging_server(tool)
    assert cancel_call(server, tool, started)
    entry = server.audit()[0]
    assert (entry["tool"], entry["result"], entry["policyDecision"]) == (tool, result, "allow")


def test_a_failing_store_does_not_swallow_a_cancellation(build_hanging_server, monkeypatch):
    server, started = build_hanging_server("look")
    monkeypatch.setattr(AuditRepository, "append", Mock(side_effect=StoreError("Full.")))
    assert cancel_call(server, "look", started)


def test_a_client_that_cancels_lets_a_change_finish(build_probe_server):
    async def run_call():
        with anyio.CancelScope() as scope:
            scopes.append(scope)
            await call_tool(server.agent, "act", STAGING)

    async def perform():
        scopes[0].cancel()
        await asyncio.sleep(0.001)

    scopes, server = [], build_probe_server(build_value_handler(lambda _: Plan("Act", perform)))
    server.run(run_call())
    assert server.audit()[0]["result"] == "success"


@pytest.mark.parametrize(
    ("sends", "error", "expected"),
    [
        (True, KeyError("x"), ("unknown", None)),
        (True, ProviderError("Lost.", in_doubt=True), ("unknown", None)),
        (True, ProviderError("Refused.", "Pay up."), ("error", True)),
        (True, OfflocalError("Odd.", "Pay up."), ("error", True)),
        (False, KeyError("x"), ("error", False)),
    ],
)
def test_a_failure_says_whether_anything_was_changed(build_probe_server, sends, error, expected):
    async def handler(call):
        async def perform():
            if sends:
                await box_provider.build_change_plan(call, "", {}).perform()
            raise error

        return Plan("Act", perform)

    response = build_probe_server(handler).call("act", **STAGING)
    assert (response["status"], response["executed"], response["policy_decision"]) == (*expected, "allow")
    assert (response["suggested_next_step"] == "Pay up.") == (response["executed"] is True)
    assert response["error"]
