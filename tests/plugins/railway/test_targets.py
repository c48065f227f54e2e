import pytest

from offlocal_railway.declaration import RailwayResource
from offlocal_railway.sandbox.state import API, PRODUCTION, PROJECT_ID, STAGING, WORKER
from tests.plugins.railway.helpers import (
    build_resource,
    get_newest_deployment,
    get_operation_names,
    get_sent_variables,
)

OTHER = "a1b2c3d4-0000-4000-8000-000000000009"
ACTIONS_WITH_DEPLOYMENT_ID = [
    "get_railway_logs",
    "get_railway_build_logs",
    "get_railway_http_logs",
    "create_railway_deployment",
    "restart_railway_deployment",
    "rollback_railway_deployment",
]


def set_variable(server, environment, **extra_fields):
    return server.call(
        "set_railway_env_var", environment=environment, key="A", value="some-value", **extra_fields
    )


def test_the_config_spelling_is_read():
    block = {"project_id": PROJECT_ID, "environment_id": STAGING, "service_id": API}
    assert RailwayResource.model_validate(block).fields() == build_resource(STAGING, API)


def test_without_ids_it_is_the_environment_of_the_same_name_and_the_only_service(server, state):
    del state.services[WORKER]
    state.environments[STAGING] = "Staging"
    server.map("railway", "staging", build_resource(), kind="staging")
    server.data("create_railway_deployment", environment="staging")
    [variables] = get_sent_variables(server, "Deploy")
    assert (variables["environmentId"], variables["serviceId"]) == (STAGING, API)


@pytest.mark.parametrize(
    ("environment", "mapping", "choices"),
    [
        ("qa", build_resource(service=API), [STAGING, PRODUCTION]),
        ("staging", build_resource(OTHER, API), [STAGING, PRODUCTION]),
        ("staging", build_resource(), [API, WORKER]),
        ("staging", build_resource(STAGING, OTHER), [API, WORKER]),
    ],
)
def test_a_mapping_that_matches_nothing_lists_the_choices(server, environment, mapping, choices):
    server.map("railway", environment, mapping, kind="staging")
    reply = server.call("create_railway_deployment", environment=environment)
    assert reply["status"] == "error"
    assert all(choice in str(reply) for choice in choices)
    assert not server.changes


def test_context_lists_the_services_when_none_is_mapped(server):
    server.map("railway", "staging", build_resource(), kind="staging")
    data = server.data("get_railway_project_context", environment="staging")
    assert [item["name"] for item in data["services"]] == ["api", "worker"]
    assert "serviceId" in data["limitation"]


@pytest.mark.parametrize("action", ACTIONS_WITH_DEPLOYMENT_ID)
@pytest.mark.parametrize("owner", [(PRODUCTION, API), (STAGING, WORKER)])
def test_a_deployment_of_another_environment_or_service_is_rejected(server, state, action, owner):
    reply = server.call(
        action, environment="staging", deployment_id=get_newest_deployment(state, *owner)["id"]
    )
    assert reply["status"] == "blocked"
    assert set(get_operation_names(server)) <= {"Project", "Deployment", "Deployments"}


def test_an_id_with_a_query_in_it_sends_nothing(server):
    server.exchanges.clear()
    assert (
        server.call("get_railway_logs", environment="staging", deployment_id="x?teamId=y")["status"]
        == "error"
    )
    assert not server.exchanges


@pytest.mark.parametrize("service", [WORKER, "worker", OTHER])
def test_service_id_cannot_leave_a_mapped_service(server, service):
    assert set_variable(server, "staging", service_id=service)["status"] == "blocked"
    assert not server.changes


@pytest.mark.parametrize("service", [WORKER, "worker"])
def test_service_id_chooses_where_the_mapping_names_none(server, state, service):
    server.map("railway", "staging", build_resource(STAGING), kind="staging")
    assert set_variable(server, "staging", service_id=service)["status"] == "ok"
    assert state.variables[STAGING, WORKER]["A"] == "some-value"
    assert "A" not in state.variables[STAGING, API]


def test_a_service_that_is_absent_from_the_environment_is_not_changed(server, state):
    del state.variables[STAGING, WORKER]
    server.map("railway", "staging", build_resource(STAGING), kind="staging")
    assert set_variable(server, "staging", service_id=WORKER)["status"] == "error"
    assert not server.changes


def test_service_id_carries_the_policy_of_the_service_that_it_names(server):
    server.map("railway", "dev", build_resource(PRODUCTION), kind="development")
    assert set_variable(server, "dev", service_id="api")["status"] == "approval_required"
    server.rule("block", environment="production", capability="read")
    assert server.call("list_railway_env_vars", environment="dev", service_id="api")["status"] == "blocked"


@pytest.mark.parametrize(
    "staging_resource",
    [build_resource(), build_resource(STAGING), build_resource(service=API), build_resource(STAGING, API)],
)
@pytest.mark.parametrize("production_resource", [build_resource(STAGING), build_resource(STAGING, API)])
def test_mappings_with_and_without_ids_share_one_policy(server, state, staging_resource, production_resource):
    del state.services[WORKER]
    server.map("railway", "production", production_resource, kind="production")
    server.map("railway", "staging", staging_resource, kind="staging")
    server.rule("block", environment="production", capability="read")
    assert server.call("get_railway_deployments", environment="staging")["status"] == "blocked"


@pytest.mark.parametrize("services", [{API: "api"}, {API: "api", WORKER: "worker"}])
def test_production_mapped_without_ids_still_guards_its_services(server, state, services):
    state.services = services
    server.map("railway", "production", build_resource(), kind="production")
    server.map("railway", "dev", build_resource(PRODUCTION, API), kind="development")
    assert server.call("create_railway_deployment", environment="dev")["status"] == "approval_required"


def test_a_person_may_map_a_spare_service_of_railways_production_environment(server):
    server.map("railway", "dev", build_resource(PRODUCTION, WORKER), kind="development")
    assert server.call("create_railway_deployment", environment="dev")["status"] == "ok"


def test_an_agents_mapping_of_production_stays_live_after_it_is_confirmed(server):
    server.map("railway", "dev", build_resource(PRODUCTION, WORKER), kind="development", by_agent=True)
    assert server.approved("create_railway_deployment", environment="dev")["status"] == "ok"
    assert server.call("create_railway_deployment", environment="dev")["status"] == "approval_required"


@pytest.mark.parametrize(
    ("name", "oldest", "ephemeral", "status"),
    [
        ("prod-eu", False, False, "approval_required"),
        ("main", True, False, "approval_required"),
        ("demo", False, False, "ok"),
        ("qa", True, False, "ok"),
        ("products-pr-7", False, True, "ok"),
    ],
)
def test_reaching_production_by_name_is_live(server, state, name, oldest, ephemeral, status):
    pairs = [(PRODUCTION, "production"), (STAGING, name)]
    state.environments = dict(reversed(pairs) if oldest else pairs)
    state.ephemeral = {STAGING} if ephemeral else set()
    server.map("railway", name, build_resource(service=API), kind="development")
    assert server.call("create_railway_deployment", environment=name)["status"] == status


def test_an_environment_that_production_maps_is_live_whatever_its_name(server):
    server.map("railway", "production", build_resource(STAGING, WORKER), kind="production")
    server.map("railway", "staging", build_resource(service=API), kind="staging")
    assert server.call("create_railway_deployment", environment="staging")["status"] == "approval_required"
