import subprocess
import sys

import pytest

from offlocal.testing import Conformance
from offlocal_railway import provider
from offlocal_railway.sandbox.state import PROJECT_TOKENS, STAGING
from tests.plugins.railway.helpers import check_health
from tests.support.contracts import load_contract


class TestConformance(Conformance):
    provider = provider


def assert_valid_exchanges(server):
    assert server.exchanges
    for request, response in server.exchanges:
        load_contract("railway").assert_valid_request(request)
        load_contract("railway").assert_valid_response(request, response)


def test_the_tour_and_the_other_documents_match_the_schema(server):
    deployed = server.tour(provider)["create_railway_deployment"]["deployment_id"]
    server.data("create_railway_deployment", environment="staging", deployment_id=deployed)
    server.hook("railway", "offlocal_discover_resources", "staging")
    check_health(server)
    assert_valid_exchanges(server)


@pytest.mark.parametrize("fault", ["crash_loop", "build_failed"])
def test_responses_with_a_fault_and_a_project_token_match_the_schema(start_server, fault):
    server = start_server(environ={"RAILWAY_TOKEN": PROJECT_TOKENS[STAGING]})
    server.parts["railway"].faults[fault].plant()
    assert check_health(server).findings
    assert_valid_exchanges(server)


def test_importing_the_plugin_loads_no_heavy_library():
    code = "import sys, offlocal_railway; print({'gql', 'graphql', 'httpx', 'starlette'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], encoding="utf-8").strip() == "set()"
