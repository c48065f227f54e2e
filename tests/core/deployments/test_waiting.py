"""What changes while `deploy` waits for its deployment."""

from unittest.mock import Mock

import pytest

from offlocal.errors import StoreError
from offlocal_vercel import provider
from tests.support.calls import STAGING


@pytest.fixture
def server(guarded, monkeypatch):
    monkeypatch.setattr(provider.spec, "poll_seconds", 0.001)
    server = guarded(provider)
    server.parts["vercel"].state.required_variable = "MISSING_URL"  # Every build fails.
    return server


def call_on_first_poll(server, callback):
    callbacks = [callback]

    def intercept(request):
        if request.method == "GET" and server.changes and callbacks:
            callbacks.pop()()

    server.intercept(intercept)


def test_a_read_block_added_during_the_wait_withholds_the_build_log(server):
    call_on_first_poll(server, lambda: server.rule("block", capability="read"))
    reply = server.call("deploy", **STAGING)
    assert (reply["data"]["state"], reply["data"]["logs"]) == ("failed", [])


def test_a_mapping_changed_during_the_wait_is_a_warning(server):
    call_on_first_poll(server, lambda: server.map("vercel", "staging", {"projectId": "prj_other"}))
    reply = server.call("deploy", **STAGING)
    assert (reply["executed"], "mapping changed" in reply["warning"]) == (True, True)


@pytest.mark.parametrize(
    "function", ["offlocal.environments.deployment.write_note", "offlocal.audit.read_batch.AuditRecorder"]
)
def test_a_store_failure_during_the_wait_does_not_hide_the_deployment(server, monkeypatch, function):
    call_on_first_poll(server, lambda: monkeypatch.setattr(function, Mock(side_effect=StoreError("Full."))))
    reply = server.call("deploy", **STAGING)
    assert (reply["executed"], "deployment_id" in reply["data"]) == (True, True)
