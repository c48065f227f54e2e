import pytest

from offlocal.plugin.sandbox import GOOD_COMMIT, NEW_COMMIT
from offlocal_railway.sandbox.state import API, STAGING
from tests.plugins.railway.helpers import get_newest_deployment, get_sent_variables


def list_releases(server, release_id=None):
    return server.hook("railway", "offlocal_list_releases", "staging", release_id=release_id)


def deploy(server, **arguments):
    return server.call("create_railway_deployment", environment="staging", **arguments)


def get_preview(server, **arguments):
    server.rule("approval_required", capability="deploy")
    return str(server.preview(deploy(server, **arguments)["approval_id"]))


@pytest.fixture(params=["new deployment", "reactivated deployment"])
def rolled_back_id(request, server, state):
    """Deploy NEW_COMMIT and roll it back. The schema allows either representation of a rollback."""
    previous = get_newest_deployment(state)
    state.push_commit("SUCCESS")
    replaced = get_newest_deployment(state)
    if request.param == "new deployment":
        server.data("rollback_railway_deployment", environment="staging")
    else:
        previous["status"], replaced["status"] = "SUCCESS", "REMOVED"
    return replaced["id"]


def test_releases_show_what_is_serving_after_a_rollback(server, rolled_back_id):
    releases = list_releases(server)
    assert [(release.commit, release.branch) for release in releases if release.serving] == [
        (GOOD_COMMIT, "main")
    ]
    assert [release.id for release in releases if release.rolled_back] == [rolled_back_id]
    assert [list_releases(server, release.id)[0] for release in releases] == releases


def test_a_default_deploy_keeps_the_rollback(server, rolled_back_id):
    assert [deploy(server)["data"]["commit"] for _ in range(2)] == [GOOD_COMMIT] * 2


def test_a_failed_rebuild_of_a_rolled_back_commit_is_not_the_current_commit(server, state, rolled_back_id):
    state.push_commit("FAILED")
    assert deploy(server)["data"]["commit"] == GOOD_COMMIT


def test_a_second_rollback_does_not_return_to_the_rolled_back_commit(server, rolled_back_id):
    assert server.data("rollback_railway_deployment", environment="staging")["commit"] == GOOD_COMMIT


def test_the_preview_of_a_named_rolled_back_commit_has_a_warning(server, rolled_back_id):
    assert "was rolled back" in get_preview(server, ref=NEW_COMMIT[:7])
    assert "was rolled back" in get_preview(server, deployment_id=rolled_back_id)
    assert "was rolled back" not in get_preview(server, ref=GOOD_COMMIT)


def test_a_rolled_back_commit_is_current_again_once_it_is_deployed_by_name(server, rolled_back_id):
    deploy(server, ref=NEW_COMMIT)
    assert deploy(server)["data"]["commit"] == NEW_COMMIT


def test_without_commits_a_deploy_after_a_rollback_redeploys_the_running_deployment(server, state):
    replaced, running = state.list_deployments(STAGING, API)
    replaced.update(status="REMOVED", meta=None)
    running.update(status="SUCCESS", meta={"commitHash": "unknown"})
    assert deploy(server)["status"] == "ok"
    assert get_sent_variables(server, "Redeploy") == [{"id": running["id"]}]


def test_the_serving_release_is_listed_when_it_is_older_than_the_first_page(server, state):
    serving_id = get_newest_deployment(state)["id"]
    for _ in range(25):
        state.push_commit("FAILED")
    assert [release.id for release in list_releases(server) if release.serving] == [serving_id]


def test_no_release_is_serving_after_a_crash(server, state):
    state.push_commit("CRASHED")
    assert {release.serving for release in list_releases(server)} == {False}


@pytest.mark.parametrize("ref", [NEW_COMMIT, NEW_COMMIT.upper(), f"main@{NEW_COMMIT}"])
def test_ref_deploys_a_commit(server, ref):
    assert deploy(server, ref=ref)["data"]["commit"] == NEW_COMMIT


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [({"ref": "v1.2"}, "must be a commit SHA"), ({"ref": NEW_COMMIT, "deployment_id": "d1"}, "both given")],
)
def test_a_ref_that_railway_cannot_deploy_is_rejected(server, arguments, cause):
    assert cause in deploy(server, **arguments)["error"]
    assert not server.changes
