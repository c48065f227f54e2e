import subprocess
import sys

import pytest

from offlocal.plugin import now
from offlocal.testing import Conformance
from offlocal_supabase import provider
from tests.plugins.supabase.helpers import stub_response
from tests.support.contracts import load_contract


class TestConformance(Conformance):
    provider = provider

    @pytest.fixture(autouse=True)
    def raise_log_rate_limit(self, monkeypatch):
        """The checks repeat every read, logs included, around each action."""
        monkeypatch.setattr("offlocal_supabase.rate_limit.MAX_LOG_REQUESTS", 1000)
        monkeypatch.setattr("offlocal_supabase.sandbox.api.LOG_REQUESTS_PER_MINUTE", 1000)


def assert_valid_exchanges(server):
    assert server.exchanges
    for request, response in server.exchanges:
        load_contract("supabase").assert_valid_request(request)
        load_contract("supabase").assert_valid_response(request, response)


def test_the_tour_conforms_to_the_api_description(server):
    server.tour(provider)
    assert_valid_exchanges(server)


@pytest.mark.parametrize("fault", ["paused_database", "unapplied_migration", "unhealthy_service"])
def test_a_broken_project_conforms_to_the_api_description(server, fault):
    server.parts["supabase"].faults[fault].plant()
    server.hook("supabase", "offlocal_check_health", "staging", since=now())
    assert_valid_exchanges(server)


def test_reading_recorded_sql_by_version_conforms_to_the_api_description(server):
    stub_response(server, "/database/query", 403, json={"message": "Forbidden"})
    server.hook("supabase", "offlocal_export_state", "staging")
    assert_valid_exchanges(server)


def test_the_tour_reaches_only_the_mapped_project_and_its_branch(server, staging):
    branch_ref = server.tour(provider)["create_supabase_branch"]["project_ref"]
    paths = {request.url.path for request, _ in server.exchanges} - {"/v1/projects"}
    assert {path.split("/")[3] for path in paths} == {staging.ref, branch_ref}


def test_each_scene_returns_its_expected_status(server):
    for scene in server.parts["supabase"].scenes:
        assert server.call(scene.step.action, **scene.step.resolve({}))["status"] == scene.expect


def test_importing_the_plugin_loads_no_large_library():
    module_names = "{'httpx', 'sqlglot', 'sqlalchemy', 'sqlite3', 'starlette', 'offlocal.sql'}"
    code = f"import sys, offlocal_supabase; print(sorted({module_names} & set(sys.modules)))"
    assert subprocess.check_output([sys.executable, "-c", code], encoding="utf-8").strip() == "[]"
