"""Real server processes are killed or race each other. The sandboxes count what really happened."""

import json
import subprocess
import sys
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

import httpx
import pytest

import offlocal_stripe
import offlocal_supabase
import offlocal_vercel
from offlocal.approvals.service import ApprovalService
from offlocal.cli.demo.fake_providers import FakeProviders
from offlocal.cli.demo.server import serve_fake_providers
from offlocal.testing import GuardedServer
from tests.core.change_sets.helpers import (
    TOOL,
    build_change_set,
    build_deploy_step,
    build_step,
    list_step_states,
)
from tests.core.http.servers import respond_with_status, run_server
from tests.faults.clients import INITIALIZE_PARAMS, send_message, send_tool_call
from tests.support.stack import get_minimal_environ

PROVIDERS = [module.provider for module in (offlocal_stripe, offlocal_supabase, offlocal_vercel)]
# Only the second step has an idempotency key.
CHANGE_SET = build_change_set(
    build_step(
        "query_supabase", sql="INSERT INTO customers (name, email, plan) VALUES ('Crash', 'a@b.test', 'pro')"
    ),
    build_step("create_stripe_product", name="Crash"),
    build_deploy_step("vercel"),
    on_failure="rollback",
)


@dataclass
class Replicas:
    server: GuardedServer
    """A replica in this process, which shares the store and the sandboxes with the child processes."""
    environ: dict

    @contextmanager
    def start_process(self, crash_point=""):
        with subprocess.Popen(
            [sys.executable, "-P", Path(__file__).with_name("crashing_server.py")],
            env=self.environ | {"CRASH_POINT": crash_point},
            cwd=self.server.app.settings.checkout,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            encoding="utf-8",
        ) as process:
            try:
                send_message(process, "initialize", INITIALIZE_PARAMS, id=0)
                process.stdout.readline()
                send_message(process, "notifications/initialized", {})
                yield process
            finally:
                process.kill()

    def crash(self, crash_point):
        """Returns what get_change_set says once the dead runner's lease has expired."""
        with self.start_process(crash_point) as process:
            send_tool_call(process, 1, TOOL, **CHANGE_SET)
            assert process.stdout.readline() == ""
        with self.server.person.transaction() as context:
            (change_set,) = context.store.change_sets.list_recent(None, 2)
            context.store.change_sets.update(change_set, lease_expires_at=change_set.created_at)
        return self.server.call("get_change_set", id=change_set.id)

    def count_effects(self):
        states = {name: part.state for name, part in self.server.parts.items()}
        rows = states["supabase"]["production"].run_sql(
            "SELECT 1 FROM customers WHERE name = 'Crash'", [], True
        )
        products = [item for item in states["stripe"]["live"].objects["products"] if item["name"] == "Crash"]
        return [len(rows), len(products), len(states["vercel"].deployments) - 3]


@pytest.fixture
def replicas(guarded, store_location):
    server = guarded(*PROVIDERS, environ=store_location.environ)
    server.intercept(lambda request: httpx.Response(200) if request.url.host == "crm.example.com" else None)
    fake_providers = FakeProviders(server.app.registry.plugins.values())
    fake_providers.parts = server.parts
    server.approve(server.call(TOOL, **CHANGE_SET)["approval_id"])
    with serve_fake_providers(fake_providers) as variables:
        home = {"OFFLOCAL_HOME": str(server.app.settings.home)}
        yield Replicas(server, get_minimal_environ() | variables | store_location.environ | home)


@pytest.mark.parametrize(
    ("crash_point", "expected_states"),
    [
        ("boundary:1", "pending pending pending"),
        ("boundary:2", "succeeded pending pending"),
        ("before_send:2", "succeeded unknown pending"),
        ("after_send:2", "succeeded unknown pending"),
        ("boundary:3", "succeeded succeeded pending"),
        ("verifying:1", "succeeded succeeded verifying"),
        ("boundary:4", "succeeded succeeded succeeded"),
    ],
)
def test_the_same_call_resumes_without_a_new_approval(replicas, crash_point, expected_states):
    report = replicas.crash(crash_point)
    assert list_step_states(report) == expected_states.split()
    assert "It was interrupted" in report["suggested_next_step"]
    reply = replicas.server.call(TOOL, **CHANGE_SET)
    assert (reply["change_set"]["id"], reply["change_set"]["state"]) == (
        report["change_set"]["id"],
        "succeeded",
    )
    assert replicas.count_effects() == [1, 1, 1]


@pytest.mark.parametrize("number", [1, 3])
@pytest.mark.parametrize("was_sent", [False, True])
def test_an_unknown_step_without_an_idempotency_key_waits_for_a_person(replicas, number, was_sent):
    server, expected_effects = replicas.server, [1] * (number - 1) + [was_sent] + [0] * (3 - number)
    assert (
        list_step_states(replicas.crash(f"{'after' if was_sent else 'before'}_send:{number}"))[number - 1]
        == "unknown"
    )
    reply = server.call(TOOL, **CHANGE_SET)
    assert f"Step {number} was interrupted and may have run" in reply["reason"]
    assert replicas.count_effects() == expected_effects
    (ApprovalService(server.person).deny if was_sent else server.approve)(reply["approval_id"])
    state = list_step_states(server.call(TOOL, **CHANGE_SET))[number - 1]
    assert (state, replicas.count_effects()) == (
        ("unknown", expected_effects) if was_sent else ("succeeded", [1, 1, 1])
    )


def test_a_rollback_that_was_sent_before_the_crash_is_not_sent_again(replicas):
    state = replicas.server.parts["vercel"].state
    previous_id = state.serving
    with run_server(respond_with_status(500)) as site:
        replicas.environ["OFFLOCAL_PROBE_URL"] = f"http://{site.address}"
        replicas.crash("after_send:4")
    reply = replicas.server.call(TOOL, **CHANGE_SET)
    assert (reply["change_set"]["state"], state.serving, replicas.server.changes) == (
        "rolled_back",
        previous_id,
        [],
    )


def test_after_an_hour_the_remaining_steps_need_a_new_approval(replicas, advance_clock):
    replicas.crash("boundary:2")
    advance_clock(minutes=61)
    reply = replicas.server.call(TOOL, **CHANGE_SET)
    assert (reply["status"], replicas.count_effects()) == ("approval_required", [1, 0, 0])


@pytest.mark.parametrize("crash_point", [None, "boundary:2"])
def test_two_replicas_that_start_or_resume_it_run_each_step_once(replicas, crash_point):
    if crash_point:
        replicas.crash(crash_point)
    with ExitStack() as stack:
        processes = [stack.enter_context(replicas.start_process()) for _ in range(2)]
        for process in processes:
            send_tool_call(process, 1, TOOL, **CHANGE_SET)
        results = [json.loads(process.stdout.readline())["result"] for process in processes]
    states = sorted(json.loads(result["content"][0]["text"])["change_set"]["state"] for result in results)
    # A call that arrives after the end is a new request.
    assert states in (["succeeded", "succeeded"], ["pending_approval", "succeeded"])
    assert replicas.count_effects() == [1, 1, 1]
