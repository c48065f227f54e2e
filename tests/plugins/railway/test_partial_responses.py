import json

import graphql
import httpx
import pytest

from offlocal.plugin import iso, now
from offlocal_railway.sandbox.state import API, PRODUCTION, PROJECT_ID, PROJECT_TOKENS, STAGING, WORKER
from tests.plugins.railway.helpers import (
    build_error_body,
    build_resource,
    check_health,
    get_newest_deployment,
    get_operation_names,
    get_sent_variables,
    stub_response,
)
from tests.support.contracts import load_contract

FIELD_VALUES = {
    **dict.fromkeys(["id", "environmentId"], STAGING),
    "projectId": PROJECT_ID,
    "Project.id": PROJECT_ID,
    "Service.id": API,
    "Deployment.status": "SUCCESS",
    "DeploymentDeploymentInstance.status": "RUNNING",
    **dict.fromkeys(["isPublic", "isEphemeral", "hasNextPage"], False),
    **dict.fromkeys(["createdAt", "timestamp"], iso(now())),
}


def resolve_minimal_value(_parent, info, /, **_arguments):
    """Null wherever the schema allows it."""
    if not graphql.is_non_null_type(info.return_type):
        return None
    kind = graphql.get_named_type(info.return_type)
    value = {"String": "text", "Int": 1, "Float": 0.0, "Boolean": True}.get(kind.name, {})
    value = next(iter(kind.values)) if graphql.is_enum_type(kind) else value
    value = FIELD_VALUES.get(
        f"{info.parent_type.name}.{info.field_name}", FIELD_VALUES.get(info.field_name, value)
    )
    return [value] if graphql.is_list_type(info.return_type.of_type) else value


def test_actions_work_on_minimal_valid_responses(server):
    schema = load_contract("railway").schema

    def handler(request):
        body = json.loads(request.content)
        document, variables = graphql.parse(body["query"]), body.get("variables")
        result = graphql.execute_sync(
            schema, document, variable_values=variables, field_resolver=resolve_minimal_value
        )
        return httpx.Response(200, json=result.formatted)

    server.intercept(handler)
    for action, arguments in {
        "get_railway_project_context": {},
        "list_railway_services": {},
        "list_railway_domains": {},
        "list_railway_env_vars": {},
        "get_railway_logs": {},
        "get_railway_build_logs": {"deployment_id": STAGING},
        "get_railway_http_logs": {},
        "get_railway_usage": {},
        "get_railway_request_counts": {},
        "get_railway_deployment_steps": {},
        "set_railway_env_var": {"key": "A", "value": "some value"},
        "create_railway_deployment": {},
        "restart_railway_deployment": {},
        "rollback_railway_deployment": {"deployment_id": STAGING},
    }.items():
        server.data(action, environment="staging", **arguments)
    assert len(server.data("get_railway_deployments", environment="staging")["deployments"]) == 1
    health = check_health(server)
    # The first certificate status of the schema is ISSUE_FAILED.
    assert [finding.kind for finding in health.findings] == ["certificate_invalid"]
    assert health.unread == []
    assert server.hook("railway", "offlocal_discover_resources", "staging")


def test_a_deployment_that_names_no_service_must_be_in_the_services_list(server, state):
    other = get_newest_deployment(state, service=WORKER)
    stub_response(server, "Deployment", json={"data": {"deployment": other | {"serviceId": None}}})
    reply = server.call("restart_railway_deployment", environment="staging", deployment_id=other["id"])
    assert (reply["status"], server.changes) == ("blocked", [])


@pytest.mark.parametrize("status", [400, 401, 500])
def test_a_project_token_is_recognised_whatever_the_status_of_the_error(start_server, status):
    server = start_server(environ={"RAILWAY_TOKEN": PROJECT_TOKENS[STAGING]})
    error_response = {"status_code": status, "json": build_error_body("Not Authorized")}
    server.intercept(
        lambda request: httpx.Response(**error_response) if "authorization" in request.headers else None
    )
    assert server.data("get_railway_deployments", environment="staging")["deployments"]


def test_a_job_sends_only_the_requests_that_it_needs(server):
    server.data("set_railway_env_var", environment="staging", key="A", value="some value")
    server.hook("railway", "offlocal_discover_resources", "staging")
    assert get_operation_names(server) == ["Project", "SetVariable", "Workspaces", "Projects"]


def build_connection(*nodes):
    return {"edges": [{"node": node} for node in nodes]}


DEPLOYMENT = {
    "id": "d1",
    "status": "FAILED",
    "createdAt": "2026-08-21T10:00:00Z",
    "projectId": PROJECT_ID,
    "environmentId": STAGING,
    "serviceId": API,
    "meta": {"commitHash": "abc1234"},
}
ESSENTIAL_FIELDS = {
    "project": {
        "id": PROJECT_ID,
        "name": "acme",
        "environments": build_connection({"id": STAGING, "name": "staging"}),
        "services": build_connection({"id": API, "name": "api"}),
    },
    "deployments": build_connection(DEPLOYMENT),
    "deployment": DEPLOYMENT,
    "buildLogs": [{"timestamp": "2026-08-21T10:00:01Z", "message": "Built"}],
    "deploymentLogs": [{"timestamp": "2026-08-21T10:00:02Z", "message": "Crashed"}],
    "serviceInstanceDeployV2": "d2",
    "deploymentRedeploy": {"id": "d3", "status": "QUEUED"},
    "variableUpsert": True,
}


def stub_graphql(server, root, *, executing):
    """With `executing`, execute the document on `root`. Otherwise return its first field unchanged."""

    def handler(request):
        body = json.loads(request.content)
        document = graphql.parse(body["query"])
        if executing:
            result = graphql.execute_sync(schema, document, root, variable_values=body.get("variables"))
            return httpx.Response(200, json=result.formatted)
        field = document.definitions[0].selection_set.selections[0].name.value
        return httpx.Response(200, json={"data": {field: root[field]} if field in root else {}})

    schema = executing and load_contract("railway").schema
    server.intercept(handler)


@pytest.mark.parametrize("executing", [True, False])
@pytest.mark.parametrize("missing_field", [None, "project", "deployment", "buildLogs"])
def test_the_main_tools_need_only_essential_fields(server, executing, missing_field):
    stub_graphql(
        server,
        {name: value for name, value in ESSENTIAL_FIELDS.items() if name != missing_field},
        executing=executing,
    )
    routing = {"environment": "staging"}
    assert [item["id"] for item in server.data("get_railway_deployments", **routing)["deployments"]] == ["d1"]
    logs = server.data("get_railway_logs", deployment_id="d1", **routing)
    assert [line["message"] for line in logs["logs"]] == ["Built", "Crashed"][missing_field == "buildLogs" :]
    assert ("Could not read the build log" in str(logs)) == (missing_field == "buildLogs")
    assert server.data("create_railway_deployment", **routing)["commit"] == "abc1234"
    assert server.data("create_railway_deployment", deployment_id="d1", **routing)["deployment_id"] == "d3"
    server.data("set_railway_env_var", key="A", value="some value", **routing)
    assert len(server.changes) == 3
    context = server.call("get_railway_project_context", **routing)
    assert context["status"] == ("error" if missing_field == "project" else "ok")


def test_a_list_of_bare_ids_is_read_and_decides_what_belongs(server):
    root = {"project": {"name": "acme"}, "deployments": build_connection({"id": "d1"}), "deployment": {}}
    stub_graphql(server, root | {"deploymentLogs": [{"message": "Up"}]}, executing=False)
    assert server.data("get_railway_logs", environment="staging")["logs"][0]["message"] == "Up"
    assert server.call("get_railway_logs", environment="staging", deployment_id="d9")["status"] == "blocked"


def test_without_the_deployments_a_context_and_a_deploy_report_it(server):
    stub_response(server, "Deployments", json=build_error_body("Unknown operation"))
    assert "Could not read" in server.data("get_railway_project_context", environment="staging")["limitation"]
    server.data("create_railway_deployment", environment="staging")
    assert get_sent_variables(server, "Deploy") == [{"environmentId": STAGING, "serviceId": API}]


@pytest.mark.parametrize(
    ("mapping", "message"),
    [
        (build_resource(service=API), "Unknown operation"),
        (build_resource(PRODUCTION, WORKER), "Unknown operation"),
        (build_resource("spare", API), "Project not found"),
        (build_resource("spare", API), "Problem processing request"),
    ],
)
def test_an_unreadable_project_fails_a_call_with_an_ambiguous_target(server, mapping, message):
    server.map("railway", "dev", mapping, kind="development")
    stub_response(server, "Project", json=build_error_body(message))
    reply = server.call("set_railway_env_var", environment="dev", key="A", value="some value")
    assert (reply["status"], server.changes) == ("error", [])


def test_an_agents_environment_of_unknown_name_counts_as_production(server):
    server.map("railway", "dev", build_resource("a0-b1", API), kind="development", by_agent=True)
    stub_graphql(server, {"serviceInstanceDeployV2": "d2"}, executing=False)
    assert server.approved("create_railway_deployment", environment="dev")["status"] == "ok"
    assert server.call("create_railway_deployment", environment="dev")["status"] == "approval_required"
