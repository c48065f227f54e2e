import subprocess
import sys

import pytest

from offlocal.testing import Conformance
from offlocal_vercel import provider
from tests.plugins.vercel.helpers import QA, get_described_exchanges, stub_response
from tests.support.contracts import load_contract


class TestConformance(Conformance):
    provider = provider


def test_the_sandbox_responses_match_the_api_description(server, state):
    server.tour(provider)
    state.custom_environments.append(QA)
    state.add_variable("ONLY_QA", "on", [], customEnvironmentIds=["env_qa"])
    state.remove_database_url()
    server.data("get_vercel_logs", environment="staging")
    server.data("get_vercel_project_context", environment="production")
    server.approved("set_vercel_env_var", environment="staging", key="NEXT_PUBLIC_APP_NAME", value="Acme QA")
    server.hook("vercel", "offlocal_discover_resources", None)
    assert len(server.exchanges) > 30
    for request, response in get_described_exchanges(server):
        load_contract("vercel").assert_valid_response(request, response)


def test_listed_tools_take_the_documented_arguments():
    listed = {item.name: list(item.arguments.model_fields) for item in provider.spec.actions if item.listed}
    assert listed == {
        "get_vercel_project_context": [],
        "get_vercel_deployments": ["limit"],
        "get_vercel_deployment_status": ["deployment_id"],
        "get_vercel_deployment_logs": ["deployment_id", "limit"],
        "get_vercel_logs": ["deployment_id", "since", "limit"],
        "set_vercel_env_var": ["key", "value", "target", "branch"],
        "create_vercel_deployment": ["name", "deployment_id", "ref"],
    }


def test_importing_the_plugin_loads_nothing_heavy():
    code = "import sys, offlocal_vercel; print(*{'httpx', 'starlette', 'pathspec'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code]).strip() == b""


@pytest.mark.parametrize(
    ("name", "status"),
    [("forbidden", 403), ("bad_request", 400), ("not_found", 404), ("method_unknown", 405)],
)
def test_vercels_documented_errors_reach_the_agent(server, name, status):
    body = next(
        item["body"] for item in load_contract("vercel").get_examples("ANY *") if item["name"] == name
    )
    stub_response(server, "GET", "/v7/deployments", body, status)
    reply = server.call("get_vercel_deployments", environment="staging")
    assert reply["status"] == "error"
    assert body["error"]["message"] in reply["error"]


def test_a_limit_that_resets_in_days_is_not_waited_for(server):
    body = {"error": {"code": "rate_limited", "message": "Too many", "limit": {"reset": 2**33}}}
    stub_response(server, "GET", "/v7/deployments", body, 429)
    reply = server.call("get_vercel_deployments", environment="staging")
    assert "Try again in" in str(reply)
    assert sum(request.url.path == "/v7/deployments" for request, _ in server.exchanges) == 1


@pytest.mark.parametrize(
    ("body", "status", "expected_text"),
    [
        ({"err": {"code": "x", "message": "Older form"}}, 400, "Older form"),
        ({"error": {"message": "Expired"}}, 401, "VERCEL_TOKEN"),
        ({"error": {"code": "not_found"}}, 404, "VERCEL_TEAM_ID"),
        (b"<html>Sign in</html>", 200, "JSON"),
        (b"<html>Blocked</html>", 403, "JSON"),
    ],
)
def test_a_failure_names_its_cause(server, body, status, expected_text):
    stub_response(server, "GET", "/v7/deployments", body, status)
    reply = server.call("get_vercel_deployments", environment="staging")
    assert reply["status"] == "error"
    assert expected_text in str(reply)


def test_a_missing_token_is_named_and_nothing_is_sent(guarded):
    server = guarded(provider, environ={"VERCEL_TOKEN": ""})
    assert "VERCEL_TOKEN" in str(server.call("get_vercel_deployments", environment="staging"))
    assert not server.exchanges


def test_a_deployment_whose_response_is_a_server_error_is_sent_once(server):
    stub_response(server, "POST", "/v13/deployments", {"error": {"code": "internal_server_error"}}, 500)
    reply = server.call("create_vercel_deployment", environment="staging")
    assert (reply["status"], len(server.changes)) == ("unknown", 1)
    assert "get_vercel_deployments" in str(reply)
