import httpx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from offlocal.plugin.sandbox import GOOD_COMMIT, NEW_COMMIT
from offlocal_vercel.git import split_ref
from offlocal_vercel.sandbox.state import NAME, PROJECT_ID, SLOW_BRANCH
from tests.plugins.vercel.helpers import (
    BY_ID,
    DEPLOY,
    OLD_PRODUCTION,
    PREVIEW,
    PRODUCTION,
    QA,
    get_last_body,
    stub_response,
    unmap_production,
)


def test_a_preview_leaves_the_target_out_and_a_name_cannot_move_it(server):
    data = server.data(DEPLOY, environment="staging", name="other-project")
    assert get_last_body(server) == {"name": NAME, "project": PROJECT_ID, "deploymentId": PREVIEW}
    assert server.changes[-1].url.params["forceNew"] == "1"
    assert data["target"] == "preview"
    assert "name was ignored" in str(data["notes"])


def test_production_waits_for_approval(server):
    assert (server.call(DEPLOY, environment="production")["status"], server.changes) == (
        "approval_required",
        [],
    )
    server.approved(DEPLOY, environment="production")
    assert (get_last_body(server)["target"], get_last_body(server)["deploymentId"]) == (
        "production",
        PRODUCTION,
    )


def test_a_custom_environment_named_staging_is_not_the_staging_target(server, state):
    state.custom_environments.append({**QA, "slug": "staging"})
    server.map("vercel", "staging", {**BY_ID, "target": "staging"})
    assert server.data(DEPLOY, environment="staging", ref="feature")["target"] == "staging"
    assert get_last_body(server)["customEnvironmentSlugOrId"] == "env_qa"
    assert "target" not in get_last_body(server)


@pytest.mark.parametrize("ref", ["main", "refs/heads/main", "heads/main", "HEAD", f"main@{NEW_COMMIT}"])
def test_the_production_branch_is_live_from_staging(server, ref):
    unmap_production(server)
    reply = server.call(DEPLOY, environment="staging", ref=ref)
    assert (reply["status"], server.changes) == ("approval_required", [])


@pytest.mark.parametrize(
    ("tool", "arguments"), [(DEPLOY, {"ref": "feature"}), ("upload_vercel_deployment", {})]
)
def test_a_first_deployment_is_live(server, state, tool, arguments):
    unmap_production(server)
    state.deployments, state.serving = [], None
    assert server.call(tool, environment="staging", **arguments)["status"] == "approval_required"
    assert not server.changes
    server.approved(tool, environment="staging", **arguments)
    assert [item["target"] for item in state.deployments] == ["production"]


def test_a_preview_that_becomes_production_is_cancelled(server, state):
    def respond_with_production(request):
        if request.method == "POST":
            return httpx.Response(200, json=state.deploy("production", SLOW_BRANCH, NEW_COMMIT))
        return None

    server.intercept(respond_with_production)
    reply = server.call(DEPLOY, environment="staging", ref="feature")
    assert reply["status"] == "error"
    assert "It was cancelled" in reply["error"]
    assert state.deployments[0]["readyState"] == "CANCELED"


def test_an_approval_is_for_the_commit_behind_the_branch(server, state):
    first = server.call(DEPLOY, environment="production", ref="main")
    server.approve(first["approval_id"])
    state.deploy(None, "main", NEW_COMMIT)
    assert server.call(DEPLOY, environment="production", ref="main")["status"] == "approval_required"
    server.approved(DEPLOY, environment="production", ref="main")
    assert get_last_body(server)["gitSource"]["sha"] == NEW_COMMIT


def test_a_commit_that_a_caller_or_a_fork_put_on_the_branch_is_not_its_head(server, state):
    state.custom_environments.append(QA)
    server.map("vercel", "qa", {**BY_ID, "target": "qa"})
    server.data(DEPLOY, environment="qa", ref=f"main@{NEW_COMMIT}")
    state.deploy(None, "main", NEW_COMMIT)["meta"] |= {"githubOrg": "acme", "githubCommitOrg": "outsider"}
    state.deploy(None, "main", NEW_COMMIT)["readyState"] = "BLOCKED"
    server.approved(DEPLOY, environment="production", ref="main")
    assert get_last_body(server)["gitSource"]["sha"] == GOOD_COMMIT


def test_what_vercel_blocked_is_not_rebuilt_by_default(server, state):
    state.deploy(None, "staging", NEW_COMMIT)["readyState"] = "BLOCKED"
    server.data(DEPLOY, environment="staging")
    assert get_last_body(server)["deploymentId"] == PREVIEW


def test_a_framework_prompt_does_not_stop_a_deployment(server, state):
    state.project["framework"] = None
    assert server.data("upload_vercel_deployment", environment="staging")["status"] == "QUEUED"


@pytest.mark.parametrize("link_type", ["github-custom-host", "v0", "vercel"])
def test_a_link_without_a_git_source_form_redeploys_the_branch(server, state, link_type):
    state.project["link"]["type"] = link_type
    server.data(DEPLOY, environment="staging", ref="staging")
    body = get_last_body(server)
    assert (body["deploymentId"], body["withLatestCommit"]) == (PREVIEW, True)
    assert link_type in server.call(DEPLOY, environment="staging", ref="never-built")["error"]


@pytest.mark.parametrize(
    ("link", "source"),
    [
        ({"type": "github", "org": "a", "repo": "b", "repoId": 7}, {"type": "github", "repoId": 7}),
        ({"type": "github", "org": "a", "repo": "b"}, {"type": "github", "org": "a", "repo": "b"}),
        ({"type": "cursor-origin", "repoId": "7"}, {"type": "cursor-origin", "repoId": "7"}),
        ({"type": "entire", "repoId": "7"}, {"type": "entire", "repoId": "7"}),
        ({"type": "gitlab", "projectId": "7"}, {"type": "gitlab", "projectId": "7"}),
        ({"type": "bitbucket", "uuid": "u"}, {"type": "bitbucket", "repoUuid": "u"}),
    ],
)
def test_a_ref_comes_from_the_linked_repository(server, state, link, source):
    state.project["link"] = link
    server.data(DEPLOY, environment="staging", ref=f"fix/a@{GOOD_COMMIT}")
    assert get_last_body(server)["gitSource"] == {**source, "ref": "fix/a", "sha": GOOD_COMMIT}


@pytest.mark.parametrize(
    ("arguments", "expected_text"),
    [
        ({"ref": "a", "deployment_id": PREVIEW}, "only one"),
        ({"ref": "a"}, "upload_vercel_deployment"),
    ],
)
def test_a_deployment_without_a_usable_source_says_what_to_do(server, state, arguments, expected_text):
    del state.project["link"]
    assert expected_text in str(server.call(DEPLOY, environment="staging", **arguments))
    assert not server.changes


@settings(derandomize=True, max_examples=50)
@given(st.from_regex(r"[g-z][g-z/@._-]{0,20}", fullmatch=True), st.binary(min_size=20, max_size=20))
def test_a_ref_splits_into_its_branch_and_commit(branch, commit):
    assert split_ref(branch) == split_ref(f"refs/heads/{branch}") == (branch, None)
    assert split_ref(f"{branch}@{commit.hex().upper()}") == (branch, commit.hex())


def test_only_an_unfinished_deployment_is_cancelled(server):
    building = server.data(DEPLOY, environment="staging", ref=SLOW_BRANCH)["deployment_id"]
    assert (
        server.data("cancel_vercel_deployment", environment="staging", deployment_id=building)["status"]
        == "CANCELED"
    )
    reply = server.call("cancel_vercel_deployment", environment="staging", deployment_id=PREVIEW)
    assert "already READY" in reply["error"]


def test_each_rollback_goes_one_served_deployment_further_back(server, state):
    state.deploy("production", "main", NEW_COMMIT, readySubstate="STAGED")
    state.deploy("production", "main", NEW_COMMIT)
    for expected in (PRODUCTION, OLD_PRODUCTION):
        server.approved("rollback_vercel_deployment", environment="production")
        assert (state.serving, get_last_body(server)) == (expected, {})
    assert server.call("rollback_vercel_deployment", environment="production")["status"] == "error"
    logs = server.data("get_vercel_runtime_logs", environment="production")
    assert logs["resource"]["deployment_id"] == OLD_PRODUCTION


def test_a_rollback_names_its_side_effects(server):
    reply = server.call("rollback_vercel_deployment", environment="production")
    server.approve(reply["approval_id"])
    notes = str(server.data("rollback_vercel_deployment", environment="production")["notes"])
    assert "database" in notes
    assert "New pushes" in notes


def test_promoting_a_preview_rebuilds_it_for_production(server):
    server.approved("promote_vercel_deployment", environment="production", deployment_id=PREVIEW)
    assert (get_last_body(server)["target"], get_last_body(server)["deploymentId"]) == ("production", PREVIEW)


def test_a_queued_promotion_says_so(server):
    stub_response(server, "POST", f"/promote/{OLD_PRODUCTION}", b"", 202)
    reply = server.approved(
        "promote_vercel_deployment", environment="production", deployment_id=OLD_PRODUCTION
    )
    assert "queued" in str(reply)
