"""A release with the core's own tools: plan it, apply it, verify it and roll it back."""

import httpx
import pytest
from offlocal_render import provider

from offlocal.plugin.sandbox import GOOD_COMMIT, NEW_COMMIT


@pytest.mark.parametrize(
    ("probe_status", "expected_state", "expected_commit"),
    [(200, "succeeded", NEW_COMMIT), (500, "rolled_back", GOOD_COMMIT)],
)
def test_a_release_is_verified_and_rolled_back_if_it_fails(
    guarded, probe_status, expected_state, expected_commit
):
    server = guarded(provider)
    services = server.parts["render"].state

    def get_production_commit():
        return services["production"].deploys[0]["commit"]["id"]

    def answer_probe(request):
        if request.url.host != "acme-production.example.com":
            return None
        return httpx.Response(probe_status if get_production_commit() == NEW_COMMIT else 200)

    server.intercept(answer_probe)
    services["staging"].add_deploy(NEW_COMMIT)
    change_set = server.call("plan_release", source="staging", target="production")["change_set"]
    reply = server.approved("apply_change_set", **change_set)
    assert (reply["change_set"]["state"], get_production_commit()) == (expected_state, expected_commit), reply
    assert "could not be verified" not in str(reply)
