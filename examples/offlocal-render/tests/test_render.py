from pathlib import Path

import httpx
import pytest
from offlocal_render import provider

from offlocal.plugin.sandbox import GOOD_COMMIT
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
    staging.remove_variable()
    finding = server.call("diagnose_environment", environment="staging")["findings"][0]
    assert (finding["kind"], finding["next_call"]["tool"]) == ("missing_variable", "set_render_env_var")
    server.data("set_render_env_var", environment="staging", key="DATABASE_URL", value="db.example.com")
    assert server.data("deploy", environment="staging")["url"] == "https://acme-staging.example.com"


def test_it_joins_get_app_logs(server, staging):
    staging.add_deploy(error="Error: out of memory")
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
    production_deploy_id = server.parts["render"].state["production"].deploys[0]["id"]
    assert (
        server.call("get_app_logs", environment="staging", deployment_id=production_deploy_id)["status"]
        == "error"
    )


def test_unread_logs_make_a_diagnosis_inconclusive(server):
    server.intercept(lambda request: httpx.Response(403) if request.url.path == "/v1/logs" else None)
    assert server.call("diagnose_environment", environment="staging")["verdict"] == "inconclusive"


def test_lists_are_paged(server, staging):
    staging.variables |= {f"NAME_{number}": "hidden" for number in range(250)}
    assert server.data("list_render_env_vars", environment="staging") == {"names": sorted(staging.variables)}
    staging.add_deploy()
    first = server.data("list_render_deploys", environment="staging", limit=1)
    rest = server.data("list_render_deploys", environment="staging", cursor=first["next_cursor"])
    assert [deploy["status"] for deploy in first["deploys"] + rest["deploys"]] == ["live", "deactivated"]


def test_it_joins_the_project_context(server):
    assert "acme-staging" in str(server.call("get_project_context", environment="staging"))


@pytest.mark.parametrize("ref", [GOOD_COMMIT, f"release/1@{GOOD_COMMIT}"])
def test_deploy_builds_the_commit_that_ref_names(server, staging, ref):
    server.data("deploy", environment="staging", ref=ref)
    assert [deploy["commit"]["id"] for deploy in staging.deploys] == [GOOD_COMMIT] * 2


def test_another_branch_without_a_commit_is_refused(server):
    assert "branch@SHA" in str(server.call("deploy", environment="staging", ref="feature"))
    assert not server.changes


def test_a_rollback_makes_the_earlier_commit_serve(server, staging):
    first_id = staging.deploys[0]["id"]
    staging.add_deploy()
    rollback = server.data("rollback_render_deploy", environment="staging", deployment_id=first_id)
    releases = server.hook("render", "offlocal_list_releases", "staging", release_id=None)
    serving = [(release.id, release.commit) for release in releases if release.serving]
    assert serving == [(rollback["deployment_id"], GOOD_COMMIT)]


def test_a_rollback_to_a_failed_or_foreign_deploy_is_refused(server, staging):
    production = server.parts["render"].state["production"]
    for deploy in (staging.add_deploy(error="Error: out of memory"), production.deploys[0]):
        reply = server.call("rollback_render_deploy", environment="staging", deployment_id=deploy["id"])
        assert reply["status"] == "error"
    assert not server.changes


def test_only_verified_domains_that_serve_are_listed(server, staging):
    for name, status, redirect in [
        ("example.org", "verified", ""),
        ("www.example.org", "verified", "example.org"),
        ("*.example.org", "verified", ""),
        ("new.example.org", "unverified", ""),
    ]:
        staging.domains.append({"name": name, "verificationStatus": status, "redirectForName": redirect})
    domains = server.hook("render", "offlocal_list_domains", "staging")
    assert domains == ["example.org", "acme-staging.example.com"]
