"""Approvals that are given before a release starts stay valid while its earlier steps run."""

import pytest

from offlocal.plugin.sandbox import GOOD_COMMIT, NEW_COMMIT
from tests.plugins.vercel.helpers import DEPLOY, PREVIEW, PRODUCTION, get_values

UNBUILT_COMMIT = "c0ffee12" * 5


def test_variables_a_deployment_and_its_rollback_are_approved_in_advance(server, state):
    steps = [
        ("set_vercel_env_var", {"key": "PRICE_ID", "value": "price_123456"}),
        ("set_vercel_env_var", {"key": "DATABASE_URL", "value": "postgres://db.example.com/next"}),
        (DEPLOY, {"ref": f"main@{UNBUILT_COMMIT}"}),
        ("rollback_vercel_deployment", {"deployment_id": PRODUCTION}),
    ]
    for action, arguments in steps:
        server.approve(server.call(action, environment="production", **arguments)["approval_id"])
    *_, deployed, restored = [
        server.data(action, environment="production", **arguments) for action, arguments in steps
    ]
    assert (deployed["commit"], restored["replaces"]) == (UNBUILT_COMMIT, deployed["deployment_id"])
    assert restored["deployment_id"] == state.serving == PRODUCTION
    assert get_values(state, "PRICE_ID") == {"production": "price_123456"}


def test_a_rollback_to_the_serving_deployment_sends_nothing(server):
    reply = server.approved("rollback_vercel_deployment", environment="production", deployment_id=PRODUCTION)
    assert (reply["data"]["deployment_id"], server.changes) == (PRODUCTION, [])


@pytest.mark.parametrize("arguments", [{"deployment_id": PREVIEW}, {}])
def test_a_preview_is_rolled_back_by_rebuilding_the_earlier_commit(server, state, arguments):
    server.data(DEPLOY, environment="staging", ref=f"staging@{NEW_COMMIT}")
    restored = server.data("rollback_vercel_deployment", environment="staging", **arguments)
    assert (restored["commit"], restored["target"]) == (GOOD_COMMIT, "preview")
    assert (restored["deployment_id"], state.serving) == (state.deployments[0]["id"], PRODUCTION)


def test_a_second_preview_rollback_does_not_return_to_the_replaced_commit(server):
    server.data(DEPLOY, environment="staging", ref=f"staging@{NEW_COMMIT}")
    server.data("rollback_vercel_deployment", environment="staging")
    assert "from before" in server.call("rollback_vercel_deployment", environment="staging")["error"]
