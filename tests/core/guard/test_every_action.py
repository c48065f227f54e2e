"""Promises 1, 2, 3 and 5, for each action of each installed provider. Promise 4 is in tests/faults."""

import httpx
import pytest

from offlocal.projects.rules import remove_rule
from tests.support.calls import get_status, iterate_tour_steps, load_remote_providers

PROVIDERS = load_remote_providers()


@pytest.fixture(params=PROVIDERS)
def provider_name(request):
    return request.param


def test_without_permission_or_a_target_nothing_is_sent(guarded, provider_name):
    server = guarded(PROVIDERS[provider_name])
    resource = server.parts[provider_name].mappings["staging"]
    server.call("add_environment", name="dev")
    for tool, arguments in iterate_tour_steps(server, provider_name):
        server.exchanges.clear()
        assert get_status(server, tool, **arguments | {"environment": "dev"}) == "error"
        server.map(provider_name, "qa", resource, account="nobody")
        server.approved(tool, **arguments | {"environment": "qa"})
        rule = server.rule("block", priority=1000, provider=provider_name)
        assert get_status(server, "perform_action", action=tool, arguments=arguments) == "blocked"
        remove_rule(server.person, rule.id)
        assert not server.exchanges, tool


def test_no_change_goes_through_an_unconfirmed_mapping(guarded, provider_name):
    server = guarded(PROVIDERS[provider_name])
    server.rule("allow")
    server.rule("allow", live=True)
    server.map(provider_name, "qa", server.parts[provider_name].mappings["staging"], by_agent=True)
    for tool, arguments in iterate_tour_steps(server, provider_name):
        server.changes.clear()
        server.call(tool, **arguments | {"environment": "qa"})
        assert not server.changes, tool


def test_a_lost_response_is_audited_and_leads_to_no_second_write(guarded, provider_name, no_retry_delays):
    server = guarded(PROVIDERS[provider_name])
    drop_flags, intents = [], []

    def drop_response(request):
        if drop_flags and request.extensions["offlocal.change"]:
            intents.append(server.audit()[0]["result"])
            raise httpx.ReadError("lost")

    server.intercept(drop_response)
    for tool, arguments in iterate_tour_steps(server, provider_name):
        server.changes.clear()
        drop_flags.append(True)
        response = server.approved(tool, **arguments)
        entry = server.audit()[0]
        assert (entry["tool"], entry["result"]) == (tool, "unknown" if server.changes else "success")
        if server.changes:
            assert response["status"] == "unknown", tool
            server.call(tool, **arguments)
            keys = {request.headers.get("idempotency-key") for request in server.changes}
            assert len(server.changes) == 1 or (len(keys) == 1 and None not in keys), tool
        drop_flags.clear()
    assert set(intents) == {"unknown"}
