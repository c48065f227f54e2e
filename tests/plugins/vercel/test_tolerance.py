import json

import httpx
import pytest

from offlocal.plugin.sandbox import GOOD_COMMIT
from offlocal_vercel.sandbox.state import NAME, PROJECT_ID
from tests.plugins.vercel.helpers import (
    BY_ID,
    BY_NAME,
    OLD_PRODUCTION,
    PREVIEW,
    PRODUCTION,
    QA,
    check_health,
    get_last_body,
    get_values,
    stub_response,
)
from tests.plugins.vercel.minimal_responses import stub_minimal_responses


def get_paths(server):
    return [request.url.path for request, _ in server.exchanges]


@pytest.mark.parametrize("branch", [0, 1, 2])
def test_minimal_valid_responses_are_sufficient(server, branch):
    field_values = {
        "id": PROJECT_ID,
        "uid": PROJECT_ID,
        "projectId": PROJECT_ID,
        "failed": [],
        "readyState": "BUILDING",
    }
    stub_minimal_responses(server, "vercel", branch, **field_values)
    for action, arguments in {
        "get_vercel_project_context": {},
        "get_vercel_deployments": {},
        "get_vercel_deployment_status": {"deployment_id": "dpl_a"},
        "get_vercel_logs": {},
        "get_vercel_runtime_logs": {},
        "list_vercel_domains": {},
        "list_vercel_env_vars": {},
        "set_vercel_env_var": {"key": "A", "value": "some value"},
        "create_vercel_deployment": {},
        "upload_vercel_deployment": {},
        "cancel_vercel_deployment": {"deployment_id": "dpl_a"},
    }.items():
        server.data(action, environment="staging", **arguments)
    assert check_health(server).unread == ["deployments: No deployment has finished yet."]
    assert server.hook("vercel", "offlocal_discover_resources", None) == []  # The project list is nullable.


def test_previews_are_found_without_an_undocumented_filter(server, state):
    previews = [state.deploy(target, "a", GOOD_COMMIT)["id"] for target in [None, "production"] * 3][::2]
    first = server.data("list_vercel_deployments", environment="staging", limit=2)
    second = server.data("list_vercel_deployments", environment="staging", cursor=first["next_cursor"])
    pages = [[item["deployment_id"] for item in page["deployments"]] for page in (first, second)]
    assert pages == [[previews[2], previews[1]], [previews[0], PREVIEW]]
    assert not [request for request, _ in server.exchanges if "target" in request.url.params]


def test_a_custom_environment_is_found_behind_many_previews(server, state):
    state.custom_environments.append(QA)
    deployment_id = state.deploy(None, "a", GOOD_COMMIT, customEnvironment=QA)["id"]
    for _ in range(600):
        state.deploy(None, "b", GOOD_COMMIT)
    server.map("vercel", "qa", {**BY_ID, "target": "qa"})
    assert server.data("get_vercel_logs", environment="qa")["resource"]["deployment_id"] == deployment_id


def test_a_list_that_was_not_read_to_its_end_is_not_taken_for_empty(server):
    page = {"deployments": [{"uid": "dpl_a", "target": "production"}], "pagination": {"next": 1.7e12}}
    stub_response(server, "GET", "/v7/deployments", page)
    assert "further back" in str(server.call("get_vercel_logs", environment="staging"))
    assert server.data("get_vercel_deployments", environment="staging")["next_cursor"] == "1700000000000"


def test_a_deployment_that_names_no_project_counts_if_the_project_lists_it(server):
    stub_response(server, "GET", f"/{PREVIEW}", {"id": PREVIEW, "readyState": "READY"})
    stub_response(server, "GET", f"/{PRODUCTION}", {"id": PRODUCTION, "readyState": "READY"})
    stub_response(server, "GET", "/dpl_other", {"id": "dpl_other", "readyState": "READY"})
    replies = [
        server.call("get_vercel_deployment_status", environment="staging", deployment_id=item)["status"]
        for item in (PREVIEW, PRODUCTION, "dpl_other")
    ]
    assert replies == ["ok", "blocked", "blocked"]


def test_a_rollback_works_where_the_project_does_not_name_the_serving_deployment(server, state):
    state.deploy("production", "main", GOOD_COMMIT)
    server.intercept(
        lambda request: httpx.Response(200, json=state.project) if request.url.path.endswith("web") else None
    )
    for expected in (PRODUCTION, OLD_PRODUCTION):
        server.approved("rollback_vercel_deployment", environment="production")
        assert state.serving == expected
        state.project["lastAliasRequest"]["requestedAt"] = state.deployments[0]["createdAt"] + 1


@pytest.mark.parametrize(
    ("action", "path", "row"),
    [
        ("get_vercel_logs", "/events", {"created": 1, "type": "stdout", "text": "Heard"}),
        ("get_vercel_runtime_logs", "/runtime-logs", {"rowId": "1", "message": "Heard"}),
    ],
)
def test_logs_may_be_json_lines_with_nulls_among_them(server, state, action, path, row):
    state.runtime_events.clear()
    stream = f"null\n{json.dumps(row)}\n".encode()
    stub_response(server, "GET", path, stream, headers={"Content-Type": "application/stream+json"})
    assert [line["message"] for line in server.data(action, environment="staging")["logs"]] == ["Heard"]


@pytest.mark.parametrize("production", [PROJECT_ID, "prj_other"])
def test_logs_do_not_request_the_project(server, state, production):
    state.deploy(None, "a", GOOD_COMMIT)
    server.map("vercel", "production", {**BY_ID, "projectId": production}, kind="production")
    assert server.data("get_vercel_logs", environment="staging")["resource"]["project"] == "acme-web"
    assert set(get_paths(server)) == {
        "/v7/deployments",
        "/v3/deployments/dpl_4/events",
        "/v1/observability/events",
    }


def test_names_that_select_nothing_may_be_any_text(server):
    server.map("vercel", "staging", {**BY_ID, "projectName": "Acme CRM (web)"})
    assert (
        server.data("create_vercel_deployment", environment="staging", name="My app")["target"] == "preview"
    )


def test_a_record_without_an_id_is_listed_but_not_changed(server, state):
    del state.variables[2]["id"]
    assert len(server.data("list_vercel_env_vars", environment="staging")["variables"]) == 2
    reply = server.call("set_vercel_env_var", environment="staging", key="DATABASE_URL", value="some value")
    assert "without an id" in reply["error"]
    assert not server.changes


def stub_routes(server, routes):
    """Stubs these operations. All others get HTTP 404."""

    def handler(request):
        body = routes.get(f"{request.method} {request.url.path}")
        return httpx.Response(404 if body is None else 200, json=body)

    server.intercept(handler)


@pytest.mark.parametrize("environment", ["staging", "production"])
@pytest.mark.parametrize("mapping", [BY_ID, BY_NAME])
def test_the_main_tools_need_only_the_fields_and_operations_that_matter(server, environment, mapping):
    server.map("vercel", environment, mapping)
    routes = {
        "GET /v7/deployments": {"deployments": [{"uid": "dpl_a", "state": "ERROR"}]},
        "GET /v13/deployments/dpl_a": {"id": "dpl_a", "readyState": "ERROR"},
        "GET /v3/deployments/dpl_a/events": [{"type": "stderr", "payload": {"text": "Broke"}}, {}],
        "POST /v13/deployments": {"id": "dpl_b"},
        f"POST /v10/projects/{mapping['projectId']}/env": {},
    }
    stub_routes(server, routes)
    routing = {"environment": environment}
    assert server.data("get_vercel_deployment_status", deployment_id="dpl_a", **routing)["status"] == "ERROR"
    assert [line["message"] for line in server.data("get_vercel_logs", **routing)["logs"]] == ["Broke"]
    assert server.approved("create_vercel_deployment", **routing)["data"]["deployment_id"] == "dpl_b"
    assert get_last_body(server).get("target") == (environment if environment == "production" else None)
    assert server.approved("set_vercel_env_var", key="A", value="some value", **routing)["status"] == "ok"
    assert "upsert" not in server.changes[-1].url.params


@pytest.mark.parametrize("tool", ["get_vercel_logs", "create_vercel_deployment", "upload_vercel_deployment"])
def test_an_unknown_name_is_an_error_rather_than_an_empty_project(server, tool):
    server.map("vercel", "staging", {**BY_ID, "projectId": "misspelt"})
    reply = server.call(tool, environment="staging")
    assert ("404" in reply["error"], server.changes) == (True, [])


def test_a_production_deployment_that_names_no_target_is_not_taken_for_a_preview(server):
    stub_response(server, "GET", f"/{PRODUCTION}", {"id": PRODUCTION, "projectId": PROJECT_ID})
    replies = [
        server.call("get_vercel_deployment_logs", environment=item, deployment_id=PRODUCTION)["status"]
        for item in ("staging", "production")
    ]
    assert replies == ["blocked", "ok"]


@pytest.mark.parametrize(
    ("fields", "status"),
    [({"name": NAME}, "ok"), ({"name": "other"}, "blocked"), ({"name": NAME, "projectId": "x"}, "blocked")],
)
def test_an_unlisted_deployment_goes_by_its_name_only_if_it_has_no_project_id(server, fields, status):
    stub_response(server, "GET", "/dpl_old", {"id": "dpl_old", "target": None, **fields})
    reply = server.call("get_vercel_deployment_status", environment="staging", deployment_id="dpl_old")
    assert reply["status"] == status


def test_a_context_names_the_deployments_that_it_could_not_read(server):
    stub_routes(server, {f"GET /v9/projects/{NAME}": {"framework": "nextjs"}})
    server.map("vercel", "staging", BY_NAME)
    context = server.data("get_vercel_project_context", environment="staging")
    assert (context["framework"], "Could not read deployments" in context["limitation"]) == ("nextjs", True)


def test_a_record_that_was_deleted_meanwhile_is_created_again(server, state):
    server.intercept(lambda request: state.variables.__delitem__(2) if request.method == "PATCH" else None)
    server.data("set_vercel_env_var", environment="staging", key="DATABASE_URL", value="some value")
    assert get_values(state, "DATABASE_URL")["preview"] == "some value"


def test_runtime_logs_may_be_an_array(server):
    stub_response(server, "GET", "/runtime-logs", [{"message": "Heard"}])
    assert server.data("get_vercel_runtime_logs", environment="staging")["logs"][0]["message"] == "Heard"
