from pathlib import Path

import httpx
import pytest
from offlocal_render import provider

from offlocal.testing import Cassettes, Conformance


class TestConformance(Conformance):
    provider = provider


class TestCassettes(Cassettes):
    provider = provider
    folder = Path(__file__).parents[1] / "cassettes" / "render"


@pytest.fixture
def server(guarded):
    return guarded(provider)


@pytest.fixture
def staging(server):
    return server.parts["render"].state["staging"]


def test_diagnose_fix_and_deploy(server, staging):
    staging.lose_variable()
    finding = server.call("diagnose_environment", environment="staging")["findings"][0]
    assert (finding["kind"], finding["next_call"]["tool"]) == ("missing_variable", "set_render_env_var")
    server.data("set_render_env_var", environment="staging", key="DATABASE_URL", value="db.example.com")
    assert server.data("deploy", environment="staging")["url"] == "https://acme-staging.example.com"


def test_it_joins_get_app_logs(server, staging):
    staging.deploy(error="Error: out of memory")
    (part,) = server.call("get_app_logs", environment="staging")["providers"]
    assert [line["message"] for line in part["data"]["logs"]] == ["Listening", "Error: out of memory"]
    assert "last hour" in part["data"]["limitation"]


def test_a_findings_next_call_gives_the_failed_deploys_log(server):
    server.parts["render"].faults["build_failed"].plant()
    call = server.call("diagnose_environment", environment="staging")["findings"][0]["next_call"]
    (part,) = server.call(call["tool"], **call["arguments"])["providers"]
    assert [line["level"] for line in part["data"]["logs"]] == ["error"]


def test_a_failed_deploy_returns_its_log(server, staging):
    staging.variables.clear()
    reply = server.call("deploy", environment="staging")
    assert reply["status"] == "error"
    assert reply["data"]["logs"][-1]["message"] == "Error: DATABASE_URL is not set"


def test_a_deploy_that_is_accepted_without_an_id_is_no_failure(server):
    server.intercept(lambda request: httpx.Response(202) if request.method == "POST" else None)
    reply = server.call("deploy", environment="staging")
    assert (reply["status"], reply["data"]) == ("ok", {"status": "queued"})
    assert "could not be followed" in reply["warning"]


def test_production_waits_for_a_person(server):
    assert server.call("deploy", environment="production")["status"] == "approval_required"
    assert not server.changes


def test_a_production_deploy_is_not_found_from_staging(server):
    theirs = server.parts["render"].state["production"].deploys[0]["id"]
    assert server.call("get_app_logs", environment="staging", deployment_id=theirs)["status"] == "error"


def test_unread_logs_make_a_diagnosis_inconclusive(server):
    server.intercept(lambda request: httpx.Response(403) if request.url.path == "/v1/logs" else None)
    assert server.call("diagnose_environment", environment="staging")["verdict"] == "inconclusive"


def test_lists_are_paged(server, staging):
    staging.variables |= {f"NAME_{number}": "hidden" for number in range(250)}
    assert server.data("list_render_env_vars", environment="staging") == {"names": sorted(staging.variables)}
    staging.deploy()
    first = server.data("list_render_deploys", environment="staging", limit=1)
    rest = server.data("list_render_deploys", environment="staging", cursor=first["next_cursor"])
    assert [one["status"] for one in first["deploys"] + rest["deploys"]] == ["live", "deactivated"]


def test_it_joins_the_project_context(server):
    assert "acme-staging" in str(server.call("get_project_context", environment="staging"))
