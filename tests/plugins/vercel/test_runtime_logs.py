import json
from datetime import timedelta

import httpx
import pytest

from offlocal.plugin.sandbox import GOOD_COMMIT
from offlocal_vercel.sandbox.state import PROJECT_ID, TEAM
from tests.plugins.vercel.helpers import BY_ID, check_health, stub_response

PATH = "/v1/observability/events"


def read_logs(server, **arguments):
    data = server.data("get_vercel_logs", environment="staging", **arguments)
    return "\n".join(line["message"] for line in data["logs"]), data.get("limitation", "")


def get_queries(server):
    return [json.loads(request.content) for request, _ in server.exchanges if request.url.path == PATH]


def test_only_the_environments_own_runtime_logs_are_returned(server, state):
    server.map("vercel", "staging", {**BY_ID, "branch": "staging"})
    state.add_runtime_log(state.deployments[0], "error", "In production")
    state.add_runtime_log(state.deployments[1], "fatal", "In staging")
    state.add_runtime_log(state.deploy(None, "feature", GOOD_COMMIT), "error", "In feature")
    text, limitation = read_logs(server)
    assert "Build completed" in text
    assert [name for name in ("production", "staging", "feature") if f"In {name}" in text] == ["staging"]
    assert "last 30 minutes" in limitation
    assert get_queries(server)[0]["scope"] == {"ownerId": TEAM, "projectIds": [PROJECT_ID]}
    assert [line.message for line in check_health(server).logs[0].lines] == ["GET /api/contacts In staging"]
    assert "In staging" in str(server.call("get_app_logs", environment="staging", level="error"))


def test_a_range_beyond_the_plans_retention_is_narrowed(server, state):
    state.log_retention = timedelta(days=1)
    state.add_runtime_log(state.deployments[1], "error", "Hours ago", minutes_ago=300)
    text, limitation = read_logs(server, since="7d")
    assert "Hours ago" in text
    assert "plan does not cover" in limitation


@pytest.mark.parametrize(
    ("status", "message", "expected"),
    [
        (402, "Upgrade", "plan does not include"),
        (400, "Outside of the retention", "plan does not include"),
        (403, "No log permission", "No log permission"),
        (400, "Invalid filter", "Invalid filter"),
    ],
)
def test_a_failure_is_a_limitation_beside_the_build_log(server, status, message, expected):
    stub_response(server, "POST", PATH, {"error": {"message": message}}, status)
    text, limitation = read_logs(server)
    assert "Build completed" in text
    assert expected in limitation
    assert expected in str(check_health(server).unread)


def test_a_personal_project_is_a_limitation_without_a_request(server, state):
    server.map("vercel", "staging", {"projectId": PROJECT_ID})
    stub_response(server, "GET", f"/{PROJECT_ID}", {**state.project, "accountId": "user_1"})
    stub_response(server, "GET", "/deployments", {"deployments": [state.deployments[1]]})
    stub_response(server, "GET", "/events", [])
    assert "projects that a team owns" in read_logs(server)[1]
    assert not get_queries(server)


def test_an_oversized_page_is_halved_and_truncation_is_reported(server, state):
    def reject_large_pages(request):
        is_too_large = request.url.path == PATH and json.loads(request.content)["limit"] > 500
        return httpx.Response(413, json={"error": {"code": "result_too_large"}}) if is_too_large else None

    for _ in range(1100):
        state.add_runtime_log(state.deployments[1], "info", "Repeated")
    server.intercept(reject_large_pages)
    assert "newest 1000" in read_logs(server)[1]
    pages = [(query["limit"], query.get("cursor")) for query in get_queries(server)]
    assert pages == [(1000, None), (500, None), (500, "500")]


def test_excluded_intervals_are_reported_and_foreign_events_dropped(server):
    event = {"timestamp": "2027-01-01T00:00:00Z", "deploymentId": "dpl_other", "message": "Foreign"}
    body = {"events": [event], "meta": {"excludedIntervals": [{"start": "10:00", "end": "11:00"}]}}
    stub_response(server, "POST", PATH, body)
    text, limitation = read_logs(server)
    assert "Foreign" not in text
    assert "from 10:00 to 11:00" in limitation
