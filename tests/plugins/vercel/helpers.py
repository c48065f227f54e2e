import json
from datetime import timedelta

import httpx

from offlocal.plugin import now
from offlocal_vercel.sandbox.state import NAME, PROJECT_ID, TEAM
from tests.support.contracts import CONTRACTS, load_contract

BY_ID = {"projectId": PROJECT_ID, "teamId": TEAM}
BY_NAME = {"projectId": NAME, "teamId": TEAM}
OLD_PRODUCTION, PREVIEW, PRODUCTION = "dpl_1", "dpl_2", "dpl_3"
DEPLOY = "create_vercel_deployment"
QA = {"id": "env_qa", "slug": "qa", "type": "preview", "createdAt": 0, "updatedAt": 0}


def stub_response(server, method, path_end, body, status=200, **options):
    """Replaces the sandbox's response to one operation."""
    content = {"content": body} if isinstance(body, bytes) else {"json": body}

    def handler(request):
        if request.method == method and request.url.path.endswith(path_end):
            return httpx.Response(status, **content, **options)
        return None

    server.intercept(handler)


def get_last_body(server):
    return json.loads(server.changes[-1].content)


def unmap_production(server):
    server.map("vercel", "production", {"projectId": "prj_other", "teamId": TEAM}, kind="production")


def get_values(state, key):
    """The variable's value in each target."""
    return {
        target: record["value"]
        for record in state.variables
        if record["key"] == key and not record.get("gitBranch")
        for target in [*record["target"], *record.get("customEnvironmentIds", [])]
    }


def assert_requests_match_contract(server):
    if CONTRACTS.is_dir():
        for request, _ in get_described_exchanges(server):
            load_contract("vercel").assert_valid_request(request)


def get_described_exchanges(server):
    """The API description refers to the log endpoint, but has no entry for it."""
    return [pair for pair in server.exchanges if not pair[0].url.path.endswith("/v1/observability/events")]


def check_health(server, environment="staging"):
    return server.hook("vercel", "offlocal_check_health", environment, since=now() - timedelta(hours=1))


def list_releases(server, environment="staging", release_id=None):
    return server.hook("vercel", "offlocal_list_releases", environment, release_id=release_id)
