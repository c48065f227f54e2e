"""The actions of a release, and approvals that stay valid while its earlier steps run."""

import pytest

from offlocal.plugin.sandbox import GOOD_COMMIT, NEW_COMMIT
from offlocal_railway.sandbox.state import PRODUCTION, SLOW_COMMIT
from tests.plugins.railway.helpers import build_error_body, get_newest_deployment, stub_response

DEPLOY, ROLLBACK = "create_railway_deployment", "rollback_railway_deployment"


@pytest.mark.parametrize("ref", [f"main@{NEW_COMMIT}", "main"])
def test_variables_a_deployment_and_its_rollback_are_approved_in_advance(server, state, ref):
    previous_id = get_newest_deployment(state, PRODUCTION)["id"]
    steps = [
        ("set_railway_env_var", {"key": "PRICE_ID", "value": "price_123456"}),
        ("set_railway_env_var", {"key": "QUEUE_NAME", "value": "invoice-jobs"}),
        (DEPLOY, {"ref": ref}),
        (ROLLBACK, {"deployment_id": previous_id}),
    ]
    for action, arguments in steps:
        server.approve(server.call(action, environment="production", **arguments)["approval_id"])
    *_, deployed, restored = [
        server.data(action, environment="production", **arguments) for action, arguments in steps
    ]
    assert (deployed["commit"], restored["commit"]) == (NEW_COMMIT, GOOD_COMMIT)
    assert restored["deployment_id"] == get_newest_deployment(state, PRODUCTION)["id"] != previous_id


def test_a_rollback_to_the_serving_deployment_sends_nothing(server, state):
    serving_id = get_newest_deployment(state)["id"]
    assert (
        server.data(ROLLBACK, environment="staging", deployment_id=serving_id)["deployment_id"] == serving_id
    )
    assert not server.changes


def test_a_failed_lookup_after_a_rollback_is_not_a_failed_rollback(server):
    server.intercept(
        lambda _: (
            stub_response(server, "Deployments", json=build_error_body("Timed out"))
            if server.changes
            else None
        )
    )
    assert "does not list" in server.data(ROLLBACK, environment="staging")["note"]


def test_a_push_ends_the_approval_to_deploy_the_newest_commit(server, state):
    action = "deploy_railway_latest_commit"
    server.approve(server.call(action, environment="production")["approval_id"])
    state.deploy(PRODUCTION, get_newest_deployment(state)["serviceId"], SLOW_COMMIT)
    assert (server.call(action, environment="production")["status"], server.changes) == (
        "approval_required",
        [],
    )


def test_only_an_unfinished_deployment_of_the_mapping_is_cancelled(server, state):
    action = "cancel_railway_deployment"
    serving_id = get_newest_deployment(state)["id"]
    building_id = server.data(DEPLOY, environment="staging", ref=SLOW_COMMIT)["deployment_id"]
    assert "already SUCCESS" in server.call(action, environment="staging", deployment_id=serving_id)["error"]
    assert server.approved(action, environment="production", deployment_id=building_id)["status"] == "blocked"
    server.data(action, environment="staging", deployment_id=building_id)
    assert get_newest_deployment(state)["status"] == "REMOVED"
