import pytest

from offlocal.plugin import Environment
from offlocal_vercel import provider
from offlocal_vercel.resource import VercelProject
from offlocal_vercel.sandbox.state import NAME, PROJECT_ID, TEAM
from tests.plugins.vercel.helpers import (
    BY_ID,
    BY_NAME,
    OLD_PRODUCTION,
    PREVIEW,
    PRODUCTION,
    QA,
    get_last_body,
    stub_response,
    unmap_production,
)

ACTIONS_WITH_DEPLOYMENT_ID = [
    "get_vercel_deployment_status",
    "get_vercel_deployment_logs",
    "get_vercel_logs",
    "get_vercel_runtime_logs",
    "create_vercel_deployment",
    "cancel_vercel_deployment",
    "promote_vercel_deployment",
    "rollback_vercel_deployment",
]


def list_deployment_ids(server, environment):
    data = server.data("get_vercel_deployments", environment=environment)
    return data["target"], [item["deployment_id"] for item in data["deployments"]]


def test_the_config_spelling_gives_the_same_resource():
    resource = VercelProject.model_validate({"project": "Acme-Web", "team_id": TEAM, "target": "Production"})
    assert resource.fields() == {"projectId": "Acme-Web", "teamId": TEAM, "target": "production"}
    assert resource.canonical_keys(Environment("qa", "staging")) == {"acme-web:production"}


def test_a_misleading_name_does_not_hide_the_id():
    assert VercelProject(projectId="prj_live", projectName="toy").label() == "prj_live (toy)"


def test_a_name_and_an_id_identify_one_resource(server, state):
    state.custom_environments.append(QA)
    server.map("vercel", "qa", {**BY_NAME, "target": "env_qa"})
    keys = server.hook("vercel", "offlocal_identify_resource", "qa")
    assert set(keys) == {
        f"{project}:{target}" for project in (NAME, PROJECT_ID) for target in ("qa", "env_qa")
    }


@pytest.mark.parametrize("staging", [BY_ID, BY_NAME])
@pytest.mark.parametrize("production", [BY_ID, BY_NAME])
def test_each_environment_reads_its_own_target(server, staging, production):
    server.map("vercel", "staging", staging)
    server.map("vercel", "production", production, kind="production")
    assert list_deployment_ids(server, "staging") == ("preview", [PREVIEW])
    assert list_deployment_ids(server, "production") == ("production", [PRODUCTION, OLD_PRODUCTION])


def test_without_a_production_mapping_reads_see_any_target_but_changes_do_not(server):
    unmap_production(server)
    assert list_deployment_ids(server, "staging") == ("any", [PRODUCTION, PREVIEW, OLD_PRODUCTION])
    assert server.data("get_vercel_logs", environment="staging")["resource"]["target"] == "production"
    reply = server.call("create_vercel_deployment", environment="staging", deployment_id=PRODUCTION)
    assert (reply["status"], server.changes) == ("blocked", [])
    server.data("create_vercel_deployment", environment="staging")
    assert get_last_body(server)["deploymentId"] == PREVIEW


def test_a_list_is_filtered_even_if_vercel_ignores_the_filter(server):
    items = [
        {"uid": "dpl_a", "projectId": PROJECT_ID, "target": "production"},
        {"uid": "dpl_b", "projectId": "prj_other"},
        {"uid": "dpl_c", "projectId": PROJECT_ID, "customEnvironment": {"id": "env_qa"}},
        {"uid": "dpl_d", "projectId": PROJECT_ID, "target": "staging", "url": None, "state": "NEWER"},
    ]
    stub_response(server, "GET", "/v7/deployments", {"deployments": items})
    assert list_deployment_ids(server, "staging") == ("preview", ["dpl_d"])


def test_deployments_page(server):
    first = server.data("get_vercel_deployments", environment="production", limit=1)
    second = server.data(first["next_action"], environment="production", cursor=first["next_cursor"])
    assert [item["deployment_id"] for item in second["deployments"]] == [OLD_PRODUCTION]
    assert "next_cursor" not in second


@pytest.mark.parametrize("tool", ACTIONS_WITH_DEPLOYMENT_ID)
def test_a_production_id_in_a_staging_call_is_blocked(server, tool):
    reply = server.call(tool, environment="staging", deployment_id=PRODUCTION)
    assert (reply["status"], server.changes) == ("blocked", [])
    assert "example.com" not in str(reply)


@pytest.mark.parametrize("tool", ACTIONS_WITH_DEPLOYMENT_ID)
def test_another_projects_id_is_blocked(server, state, tool):
    state.deployments[-1]["projectId"] = "prj_other"
    reply = server.call(tool, environment="production", deployment_id=OLD_PRODUCTION)
    assert (reply["status"], server.changes) == ("blocked", [])


@pytest.mark.parametrize("deployment_id", ["x?teamId=y", "../../v2/user", ".."])
def test_an_id_cannot_carry_a_path_or_query(server, deployment_id):
    reply = server.call("get_vercel_deployment_status", environment="staging", deployment_id=deployment_id)
    assert reply["status"] in ("error", "blocked")
    assert not [request for request, _ in server.exchanges if "deployments" in request.url.path]


def test_a_person_may_map_production_to_a_development_environment(server):
    unmap_production(server)
    server.map("vercel", "demo", {**BY_ID, "target": "production"}, kind="development")
    assert server.data("create_vercel_deployment", environment="demo")["target"] == "production"


def test_an_agents_mapping_of_production_stays_live_after_it_is_confirmed(server):
    unmap_production(server)
    server.map("vercel", "demo", {**BY_ID, "target": "production"}, kind="development", by_agent=True)
    server.approved("create_vercel_deployment", environment="demo")
    assert server.call("create_vercel_deployment", environment="demo")["status"] == "approval_required"


def test_production_under_another_spelling_keeps_its_policy(server):
    server.map("vercel", "demo", {**BY_NAME, "target": "production"}, kind="development")
    reply = server.call("create_vercel_deployment", environment="demo")
    assert (reply["status"], server.changes) == ("approval_required", [])


def test_an_unknown_custom_environment_lists_the_nearest(server, state):
    state.custom_environments.append(QA)
    server.map("vercel", "qa", {**BY_ID, "target": "qaa"})
    assert "Did you mean 'qa'" in str(server.call("create_vercel_deployment", environment="qa", ref="x"))
    assert not server.changes


def test_the_team_comes_from_the_mapping_or_else_the_accounts_own_setting(guarded):
    token = provider.offlocal_build_sandbox().credentials["VERCEL_TOKEN"]
    server = guarded(provider, environ={"VERCEL_TEAM_ID": TEAM, "VERCEL_TOKEN__CLIENT_A": token})
    server.map("vercel", "staging", {"projectId": NAME})
    server.data("create_vercel_deployment", environment="staging")
    assert {request.url.params["teamId"] for request, _ in server.exchanges} == {TEAM}
    server.map("vercel", "qa", {"projectId": "prj_client"}, account="client-a")
    server.exchanges.clear()
    assert server.call("get_vercel_deployments", environment="qa")["status"] == "error"
    assert {request.url.params.get("teamId") for request, _ in server.exchanges} == {None}


def test_the_projects_secrets_are_not_returned(server, state):
    state.project["protectionBypass"] = {"open sesame": {}}
    state.project["link"]["deployHooks"] = [{"url": "https://example.com/hook"}]
    context = server.data("get_vercel_project_context", environment="production")
    assert (context["repository"], context["serving_production"]) == ("acme/crm", PRODUCTION)
    assert not [word for word in ("sesame", "/hook", "postgres") if word in str(context)]
    assert PRODUCTION not in str(server.data("get_vercel_project_context", environment="staging"))


@pytest.mark.parametrize(
    ("environment", "name"), [("staging", "staging.example.com"), ("production", "crm.example.com")]
)
def test_domains_are_those_of_the_target(server, environment, name):
    domains = server.data("list_vercel_domains", environment=environment)["domains"]
    assert [item["name"] for item in domains] == [name]
