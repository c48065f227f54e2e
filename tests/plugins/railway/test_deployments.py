import pytest

from offlocal.plugin import iso, now
from offlocal.plugin.sandbox import GOOD_COMMIT, NEW_COMMIT
from offlocal_railway.sandbox.state import API, PRODUCTION, PROJECT_ID, STAGING
from tests.plugins.railway.helpers import get_newest_deployment, get_sent_variables


def list_releases(server, release_id=None):
    return server.hook("railway", "offlocal_list_releases", "staging", release_id=release_id)


def test_the_list_is_confined_sorted_and_paged(server, state):
    latest, older = (item["id"] for item in state.list_deployments(STAGING, API))
    first = server.data("get_railway_deployments", environment="staging", limit=1)
    second = server.data(first["next_action"], environment="staging", cursor=first["next_cursor"])
    assert [item["id"] for item in first["deployments"] + second["deployments"]] == [latest, older]
    assert "next_cursor" not in second
    ids = {"projectId": PROJECT_ID, "environmentId": STAGING, "serviceId": API}
    assert all(ids.items() <= variables.items() for variables in get_sent_variables(server, "Deployments"))
    state.deployments.reverse()
    assert [item.id for item in list_releases(server)] == [latest, older]


def test_the_newest_deployment_need_not_be_the_running_one(server, state):
    serving = get_newest_deployment(state)["id"]
    state.push_commit("FAILED")
    data = server.data("get_railway_project_context", environment="staging")
    assert data["latest_deployment"]["status"] == "FAILED"
    assert data["running_deployment"]["id"] == serving
    assert data["url"] == "https://api-staging.up.railway.app"
    assert server.data("restart_railway_deployment", environment="staging")["restarted"] == serving


@pytest.mark.parametrize(
    ("statuses", "expected"),
    [
        ("INITIALIZING QUEUED WAITING BUILDING DEPLOYING NEEDS_APPROVAL", "pending"),
        ("SUCCESS SLEEPING", "ready"),
        ("FAILED CRASHED", "failed"),
        ("SKIPPED REMOVING REMOVED", "gone"),
    ],
)
def test_every_status_has_a_common_state(server, state, statuses, expected):
    for status in statuses.split():
        get_newest_deployment(state)["status"] = status
        [release] = list_releases(server, get_newest_deployment(state)["id"])
        assert (release.state, release.status, release.commit) == (expected, status, GOOD_COMMIT)


@pytest.mark.parametrize("meta", [None, "text", {"commitHash": 7, "serviceManifest": {"a": "unlisted"}}])
def test_untyped_meta_is_neither_needed_nor_returned(server, state, meta):
    get_newest_deployment(state).update(meta=meta, staticUrl=None)
    data = server.data("get_railway_deployments", environment="staging")
    assert set(data["deployments"][0]) == {"id", "status", "created_at", "can_roll_back"}
    server.data("create_railway_deployment", environment="staging")
    assert "commitSha" not in get_sent_variables(server, "Deploy")[0]


def test_an_approval_covers_only_the_previewed_commit(server, state):
    approval = server.call("create_railway_deployment", environment="production")
    server.approve(approval["approval_id"])
    state.deploy(PRODUCTION, API, NEW_COMMIT)
    assert server.call("create_railway_deployment", environment="production")["status"] == "approval_required"
    assert not server.changes


def test_without_a_commit_an_approval_ends_with_the_next_deployment(server, state):
    get_newest_deployment(state, PRODUCTION)["meta"] = None
    server.approve(server.call("create_railway_deployment", environment="production")["approval_id"])
    state.deploy(PRODUCTION, API, NEW_COMMIT)["meta"] = None
    assert server.call("create_railway_deployment", environment="production")["status"] == "approval_required"


@pytest.mark.parametrize("status", ["NEEDS_APPROVAL", "WAITING", "SKIPPED"])
def test_a_commit_that_railway_held_back_is_not_the_current_one(server, state, status):
    state.push_commit(status)
    data = server.data("create_railway_deployment", environment="staging")
    assert (data["deployment_id"], data["commit"]) == (get_newest_deployment(state)["id"], GOOD_COMMIT)
    assert get_sent_variables(server, "Deploy")[0]["commitSha"] == GOOD_COMMIT


def test_railways_own_approval_is_not_bypassed(server, state):
    state.push_commit("NEEDS_APPROVAL")
    for reply in (
        server.call(
            "create_railway_deployment",
            environment="staging",
            deployment_id=get_newest_deployment(state)["id"],
        ),
        server.call("deploy_railway_commit", environment="staging", commit_sha=NEW_COMMIT[:8]),
    ):
        assert "waits for approval in Railway" in reply["error"]
    assert not server.changes


def test_a_named_commit_is_deployed_and_an_unknown_one_is_an_error(server, state):
    server.data("deploy_railway_commit", environment="staging", commit_sha=NEW_COMMIT)
    assert get_newest_deployment(state)["meta"]["commitHash"] == NEW_COMMIT
    reply = server.call("deploy_railway_commit", environment="staging", commit_sha="abcdef0")
    assert reply["status"] == "error"
    assert "Commit not found" in reply["error"]


def test_rollback_returns_to_the_deployment_before_the_crash(server, state):
    healthy_id = get_newest_deployment(state)["id"]
    state.push_commit("CRASHED")
    assert server.data("rollback_railway_deployment", environment="staging")["rolled_back_to"] == healthy_id
    assert (get_newest_deployment(state)["status"], get_newest_deployment(state)["meta"]["commitHash"]) == (
        "SUCCESS",
        GOOD_COMMIT,
    )


def test_rollback_is_also_a_change_of_variables(server):
    server.rule("block", capability="env_change")
    assert server.call("rollback_railway_deployment", environment="staging")["status"] == "blocked"


@pytest.mark.parametrize(
    ("action", "named", "cause"),
    [
        ("rollback_railway_deployment", True, "Images are kept"),
        ("rollback_railway_deployment", False, "Images are kept"),
        ("create_railway_deployment", True, "cannot redeploy"),
        ("restart_railway_deployment", True, "nothing to restart"),
    ],
)
def test_an_unsupported_operation_is_not_sent(server, state, action, named, cause):
    old = state.list_deployments(STAGING, API)[1]
    old.update(canRollback=False, canRedeploy=False)
    reply = server.call(action, environment="staging", deployment_id=old["id"] if named else None)
    assert cause in reply["error"]
    assert not server.changes


def test_services_are_paged_with_their_status(server, state):
    state.push_commit("CRASHED")
    first = server.data("list_railway_services", environment="staging", limit=1)
    second = server.data("list_railway_services", environment="staging", cursor=first["next_cursor"])
    statuses = [(item["name"], item["status"]) for item in first["services"] + second["services"]]
    assert statuses == [("api", "CRASHED"), ("worker", "SUCCESS")]


def test_domains_come_with_their_certificate(server):
    domains = server.data("list_railway_domains", environment="production")["domains"]
    assert domains[1].pop("certificate_expires_at") > iso(now())
    assert domains == [
        {"domain": "api-production.up.railway.app"},
        {"domain": "api.example.com", "port": 8080, "verified": True, "certificate_status": "VALID"},
    ]
