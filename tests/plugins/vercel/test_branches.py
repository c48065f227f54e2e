import asyncio
from types import SimpleNamespace

import pytest

from offlocal.plugin import Environment, now
from offlocal.plugin.sandbox import GOOD_COMMIT, NEW_COMMIT
from offlocal_github import provider as github
from offlocal_vercel import provider
from offlocal_vercel.resource import VercelProject
from offlocal_vercel.scope import get_read_scope
from tests.plugins.vercel.helpers import (
    BY_ID,
    DEPLOY,
    PREVIEW,
    QA,
    check_health,
    get_last_body,
    list_releases,
)

DEPENDABOT = "dependabot/npm/next"


def map_branch(server, branch):
    server.map("vercel", "staging", {**BY_ID, "branch": branch})


@pytest.fixture
def failed_id(state):
    """Staging's build failed, and a newer preview of another branch succeeded."""
    state.break_build()
    state.deploy(None, DEPENDABOT, GOOD_COMMIT)
    return state.deployments[1]["id"]


def test_reads_diagnosis_and_deploys_use_the_github_mappings_branch(guarded):
    server = guarded(provider, github)
    server.map("github", "staging", {"owner": "acme", "repo": "crm", "branch": "staging"})
    state = server.parts["vercel"].state
    state.break_build()
    failed_id = state.deployments[0]["id"]
    state.deploy(None, DEPENDABOT, GOOD_COMMIT)
    assert [finding.kind for finding in check_health(server).findings] == ["build_failed"]
    assert server.data("get_vercel_logs", environment="staging")["resource"]["deployment_id"] == failed_id
    releases = [(release.id, release.branch, release.serving) for release in list_releases(server)]
    assert releases == [(failed_id, "staging", False), (PREVIEW, "staging", True)]
    server.data(DEPLOY, environment="staging")
    assert get_last_body(server)["deploymentId"] == failed_id


@pytest.mark.parametrize(
    ("argument", "requested", "mapped", "expected"),
    [("a", "b", "c", "a"), (None, "b", "c", "b"), (None, None, "c", "c"), (None, None, None, "d")],
)
def test_branch_precedence(argument, requested, mapped, expected):
    resource = VercelProject(projectId="prj_a", target="preview", branch=mapped)
    call = SimpleNamespace(branch=requested, resource=resource, environment=Environment("qa", "staging", "d"))
    assert asyncio.run(get_read_scope(call, argument)).branch == expected


def test_without_a_branch_reads_name_the_branch_that_they_show(server, failed_id):
    context = server.data("get_vercel_project_context", environment="staging")
    logs = server.data("get_vercel_logs", environment="staging")
    assert context["branch"] == logs["resource"]["branch"] == DEPENDABOT
    for limitation in (context["limitation"], logs["limitation"], check_health(server).limitations[0]):
        assert f"{DEPENDABOT}, staging" in limitation
    assert {release.branch for release in list_releases(server)} == {DEPENDABOT}


def test_without_a_branch_a_deploy_asks_for_ref(server, failed_id):
    reply = server.call(DEPLOY, environment="staging")
    assert (reply["status"], server.changes) == ("error", [])
    assert f"{DEPENDABOT}, staging" in reply["error"]
    assert "ref" in reply["suggested_next_step"]


def test_a_branch_that_was_never_deployed_shows_no_other_branch(server):
    map_branch(server, "develop")
    assert server.data("get_vercel_deployments", environment="staging")["deployments"] == []
    assert list_releases(server) == []
    context = server.data("get_vercel_project_context", environment="staging")
    assert "serving_deployment" not in context
    logs = server.data("get_vercel_logs", environment="staging")
    for message in (context["limitation"], logs["limitation"], check_health(server).unread[0]):
        assert "no deployment of the branch develop" in message
    server.data(DEPLOY, environment="staging")
    assert get_last_body(server)["gitSource"]["ref"] == "develop"


def test_a_forks_branch_of_the_same_name_is_excluded(server, state):
    map_branch(server, "staging")
    state.deploy(None, "staging", NEW_COMMIT)["meta"] |= {"githubOrg": "acme", "githubCommitOrg": "outsider"}
    assert [release.id for release in list_releases(server)] == [PREVIEW]


def test_the_serving_preview_is_listed_behind_many_failures(server, state):
    for _ in range(110):
        state.break_build()
    assert [release.id for release in list_releases(server) if release.serving] == [PREVIEW]


@pytest.mark.parametrize("ref", [GOOD_COMMIT, GOOD_COMMIT[:7], f"staging@{GOOD_COMMIT[:10].upper()}"])
def test_a_commit_is_deployed_under_the_environments_branch(server, ref):
    map_branch(server, "staging")
    server.data(DEPLOY, environment="staging", ref=ref)
    source = get_last_body(server)["gitSource"]
    assert (source["ref"], source["sha"]) == ("staging", GOOD_COMMIT)


def test_an_unknown_abbreviated_commit_is_an_error(server):
    assert "40 characters" in server.call(DEPLOY, environment="staging", ref="abcdef1")["suggested_next_step"]


def test_ref_overrides_the_branch_and_its_deployment_can_be_followed(server):
    map_branch(server, "staging")
    deployment_id = server.data(DEPLOY, environment="staging", ref="feature")["deployment_id"]
    [release] = list_releases(server, release_id=deployment_id)
    assert (release.branch, release.state) == ("feature", "ready")
    assert [release.id for release in list_releases(server)] == [PREVIEW]


def test_an_upload_belongs_to_the_environments_branch(server):
    map_branch(server, "staging")
    deployment_id = server.data("upload_vercel_deployment", environment="staging")["deployment_id"]
    assert list_releases(server)[0].id == deployment_id


def test_a_custom_environment_serves_its_newest_deployment_of_any_branch(server, state):
    state.custom_environments.append(QA)
    state.add_variable("DATABASE_URL", "postgres://db/qa", [], customEnvironmentIds=["env_qa"])
    server.map("vercel", "qa", {**BY_ID, "target": "qa", "branch": "qa"})
    state.deploy(None, "qa", GOOD_COMMIT, customEnvironment=QA)
    newest = state.deploy(None, "hotfix", GOOD_COMMIT, customEnvironment=QA)
    assert [release.id for release in list_releases(server, "qa") if release.serving] == [newest["id"]]
    assert not server.hook("vercel", "offlocal_check_health", "qa", since=now()).findings


def test_another_branchs_domain_and_variable_are_excluded(server, state):
    map_branch(server, "develop")
    state.add_variable("MINE", "1", ["preview"], gitBranch="develop")
    state.add_variable("THEIRS", "1", ["preview"], gitBranch="staging")
    names = set(server.hook("vercel", "offlocal_list_names", "staging", inventory="variables"))
    assert names & {"MINE", "THEIRS"} == {"MINE"}
    assert server.data("list_vercel_domains", environment="staging")["domains"] == []
