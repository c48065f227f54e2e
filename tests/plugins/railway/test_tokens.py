import pytest

from offlocal_railway.sandbox.state import (
    ACCOUNT_TOKEN,
    API,
    PRODUCTION,
    PROJECT_TOKENS,
    STAGING,
    WORKSPACE_TOKEN,
)
from tests.plugins.railway.helpers import build_resource, get_operation_names

STAGING_TOKEN = PROJECT_TOKENS[STAGING]


@pytest.mark.parametrize(
    ("variable", "token", "header"),
    [
        ("RAILWAY_TOKEN", ACCOUNT_TOKEN, "authorization"),
        ("RAILWAY_TOKEN", WORKSPACE_TOKEN, "authorization"),
        ("RAILWAY_API_TOKEN", ACCOUNT_TOKEN, "authorization"),
        ("RAILWAY_TOKEN", STAGING_TOKEN, "project-access-token"),
    ],
)
def test_each_kind_of_token_deploys_with_one_mutation(start_server, variable, token, header):
    server = start_server(environ={"RAILWAY_TOKEN": "", variable: token})
    server.data("create_railway_deployment", environment="staging")
    [change] = server.changes
    assert {"authorization", "project-access-token"} & set(change.headers) == {header}
    assert get_operation_names(server).count("Scope") == (header == "project-access-token")


def test_a_project_token_is_recognised_once(start_server):
    server = start_server(environ={"RAILWAY_TOKEN": STAGING_TOKEN})
    server.data("get_railway_deployments", environment="staging")
    server.exchanges.clear()
    server.data("get_railway_deployments", environment="staging")
    assert set(get_operation_names(server)) == {"Project", "Deployments"}
    assert not any(response.json().get("errors") for _, response in server.exchanges)


def test_a_project_token_is_recognised_on_a_public_project(start_server):
    server = start_server(environ={"RAILWAY_TOKEN": PROJECT_TOKENS[PRODUCTION]})
    server.parts["railway"].state.public = True
    server.map("railway", "staging", build_resource(), kind="staging")
    assert "project token" in server.call("get_railway_project_context", environment="staging")["error"]


@pytest.mark.parametrize("mapping", [build_resource(STAGING, API), build_resource(service=API)])
def test_productions_project_token_does_not_serve_staging(start_server, mapping):
    server = start_server(
        environ={"RAILWAY_TOKEN": PROJECT_TOKENS[PRODUCTION], "RAILWAY_API_TOKEN": ACCOUNT_TOKEN}
    )
    server.map("railway", "staging", mapping, kind="staging")
    reply = server.call("create_railway_deployment", environment="staging")
    assert reply["status"] == "error"
    assert f"project token for environment {PRODUCTION}" in reply["error"]
    assert not server.changes
    assert not any(ACCOUNT_TOKEN in str(request.headers.raw) for request, _ in server.exchanges)


@pytest.mark.parametrize(("token", "cause"), [("", "no credential"), ("revoked-token", "Not Authorized")])
def test_a_missing_or_revoked_token_names_the_variable(start_server, token, cause):
    reply = start_server(environ={"RAILWAY_TOKEN": token}).call(
        "get_railway_deployments", environment="staging"
    )
    assert reply["status"] == "error"
    assert cause in reply["error"]
    assert "RAILWAY_TOKEN" in str(reply)


def test_an_account_uses_its_own_token(start_server):
    server = start_server(environ={"RAILWAY_TOKEN__CLIENT_A": WORKSPACE_TOKEN})
    server.map("railway", "staging", build_resource(STAGING, API), kind="staging", account="client-a")
    server.exchanges.clear()
    server.data("get_railway_deployments", environment="staging")
    assert {request.headers["authorization"] for request, _ in server.exchanges} == {
        f"Bearer {WORKSPACE_TOKEN}"
    }
