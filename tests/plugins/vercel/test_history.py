import pytest

from offlocal.plugin.sandbox import GOOD_COMMIT, NEW_COMMIT
from tests.plugins.vercel.helpers import (
    DEPLOY,
    OLD_PRODUCTION,
    PREVIEW,
    PRODUCTION,
    check_health,
    get_last_body,
    list_releases,
    stub_response,
)

PROMOTE, ROLLBACK = "promote_vercel_deployment", "rollback_vercel_deployment"


@pytest.fixture
def rolled_back_id(server, state):
    deployment_id = state.deploy("production", "main", NEW_COMMIT)["id"]
    server.approved(ROLLBACK, environment="production")
    return deployment_id


def get_preview(server, action, **arguments):
    return server.preview(server.call(action, environment="production", **arguments)["approval_id"])


def test_after_a_rollback_the_serving_deployment_is_current(server, rolled_back_id):
    context = server.data("get_vercel_project_context", environment="production")
    assert context["serving_deployment"] == context["latest_deployment"]
    assert (context["serving_production"], context["rolled_back"]) == (PRODUCTION, [rolled_back_id])
    assert context["last_switch"] == {"type": "rollback", "to": PRODUCTION, "status": "succeeded"}
    releases = list_releases(server, "production")
    assert [(release.id, release.serving, release.rolled_back) for release in releases] == [
        (rolled_back_id, False, True),
        (PRODUCTION, True, False),
        (OLD_PRODUCTION, False, False),
    ]
    assert server.data("get_vercel_logs", environment="production")["resource"]["deployment_id"] == PRODUCTION
    assert server.data("get_vercel_deployments", environment="production")["deployments"][0]["rolled_back"]


def test_a_rollback_counts_even_if_the_projects_target_is_stale(server, state, rolled_back_id):
    state.serving = rolled_back_id
    assert [release.id for release in list_releases(server, "production") if release.serving] == [PRODUCTION]


def test_after_a_rollback_a_deploy_rebuilds_the_serving_code_and_is_staged(server, state, rolled_back_id):
    state.deploy("production", "main", "a" * 40)
    data = server.approved(DEPLOY, environment="production")["data"]
    assert get_last_body(server)["deploymentId"] == PRODUCTION
    assert "staged, not live" in data["notes"][0]
    [release] = list_releases(server, "production", data["deployment_id"])
    assert (release.state, release.serving) == ("staged", False)
    assert PROMOTE in release.next_step


def test_a_branch_name_does_not_deploy_a_rolled_back_commit(server, rolled_back_id):
    reply = server.call(DEPLOY, environment="production", ref="main")
    assert "rolled back" in reply["error"]
    assert f"main@{NEW_COMMIT}" in reply["suggested_next_step"]


def test_the_preview_marks_a_rolled_back_commit_that_is_named(server, state, rolled_back_id):
    preview_id = state.deploy(None, "main", NEW_COMMIT)["id"]
    for action, arguments in [
        (DEPLOY, {"ref": NEW_COMMIT}),
        (DEPLOY, {"ref": f"main@{NEW_COMMIT}"}),
        (DEPLOY, {"deployment_id": rolled_back_id}),
        (PROMOTE, {"deployment_id": rolled_back_id}),
        (PROMOTE, {"deployment_id": preview_id}),
    ]:
        assert get_preview(server, action, **arguments)["rolled_back"]
    assert "rolled_back" not in get_preview(server, DEPLOY, ref=GOOD_COMMIT)


def test_a_rollback_is_remembered_after_the_restored_code_is_rebuilt(server, state, rolled_back_id):
    rebuilt_id = server.approved(DEPLOY, environment="production")["data"]["deployment_id"]
    server.approved(PROMOTE, environment="production", deployment_id=rebuilt_id)
    assert "rolled back" in server.call(DEPLOY, environment="production", ref="main")["error"]
    server.approved(ROLLBACK, environment="production")
    assert state.serving == PRODUCTION


def test_an_old_serving_deployment_is_always_listed(server, state):
    for _ in range(110):
        state.deploy("production", "main", NEW_COMMIT, readySubstate="STAGED")
    releases = list_releases(server, "production")
    assert [release.id for release in releases if release.serving] == [PRODUCTION]
    assert not any(release.serving is None or release.rolled_back for release in releases)


@pytest.mark.parametrize(
    ("fields", "expected_state", "finding_kinds"),
    [
        ({"readySubstate": "STAGED"}, "staged", ["deployment_staged"]),
        ({"readySubstate": "ROLLING"}, "pending", []),
        ({"readySubstate": None, "aliasAssigned": False}, "pending", []),
        ({"readySubstate": "STAGED", "checksConclusion": "failed"}, "failed", ["checks_failed"]),
    ],
)
def test_a_successful_build_is_not_always_live(server, state, fields, expected_state, finding_kinds):
    deployment_id = state.deploy("production", "main", NEW_COMMIT, **fields)["id"]
    [release] = list_releases(server, "production", deployment_id)
    assert (release.state, release.serving) == (expected_state, False)
    status = server.data(
        "get_vercel_deployment_status", environment="production", deployment_id=deployment_id
    )
    assert status["note"] == release.next_step
    assert [finding.kind for finding in check_health(server, "production").findings] == finding_kinds


def test_a_failed_rollback_is_a_finding_and_changes_nothing(server, state, rolled_back_id):
    state.project["lastAliasRequest"]["jobStatus"], state.serving = "failed", rolled_back_id
    assert [finding.kind for finding in check_health(server, "production").findings] == [
        "traffic_switch_failed"
    ]
    assert list_releases(server, "production")[0].serving


def test_a_prebuilt_deployment_does_not_promise_new_variables(server, state):
    for deployment in state.deployments:
        deployment["prebuilt"] = True
    for reply in [
        server.call(DEPLOY, environment="staging"),
        server.approved(PROMOTE, environment="production", deployment_id=PREVIEW),
    ]:
        [note] = reply["data"]["notes"]
        assert "variables and settings will not apply" in note
        assert "vercel build" in note


def test_a_manually_provisioned_deployment_is_rebuilt(server, state):
    state.deployments[1] |= {"prebuilt": True, "manualProvisioning": {"state": "COMPLETE"}}
    assert "prebuilt" not in str(server.data(DEPLOY, environment="staging")["notes"])


def test_a_redeployed_old_commit_is_not_the_branchs_newest(server, state):
    state.deploy(None, "main", NEW_COMMIT)["source"] = "redeploy"
    state.deploy(None, "main", GOOD_COMMIT)["source"] = "git"
    assert get_preview(server, DEPLOY, ref="main")["commit"] == NEW_COMMIT


def test_the_commit_comes_from_git_source_if_meta_has_none(server, state):
    state.deployments[1] |= {"meta": {}, "gitSource": {"type": "github", "ref": "a", "sha": NEW_COMMIT}}
    status = server.data("get_vercel_deployment_status", environment="staging", deployment_id=PREVIEW)
    assert (status["branch"], status["commit"]) == ("a", NEW_COMMIT)


def test_a_verified_domain_can_have_wrong_dns(server):
    stub_response(server, "GET", "/config", {"misconfigured": True})
    [domain] = server.data("list_vercel_domains", environment="production")["domains"]
    assert (domain["verified"], domain["dns_misconfigured"]) == (True, True)
