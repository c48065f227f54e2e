import httpx
import pytest

from offlocal.plugin.sandbox import GOOD_COMMIT, NEW_COMMIT
from tests.core.change_sets.helpers import serve_sites


@pytest.fixture(autouse=True)
def healthy_sites(server, monkeypatch):
    monkeypatch.setattr("offlocal.deployments.verification._RETRY_DELAY_SECONDS", 0)
    serve_sites(server)


@pytest.fixture
def vercel(server):
    return server.parts["vercel"].state


def verify_vercel(server, **arguments):
    reply = server.call("verify_deployment", environment="production", provider="vercel", **arguments)
    return reply["deployments"][0]


def list_probes(server):
    return [request for request, _ in server.exchanges if request.url.host.endswith(".example.com")]


def add_requests(vercel, status, minutes_ago, count=30):
    for _ in range(count):
        vercel.add_request(vercel.deployments[0], status, minutes_ago=minutes_ago)


def test_a_healthy_environment_is_one_audit_entry_and_sends_no_credential(server):
    entry_count = len(server.audit())
    reply = server.call("verify_deployment", environment="production")
    assert [reply["verdict"], *(item["commit"] for item in reply["deployments"])] == [
        "healthy",
        *[GOOD_COMMIT] * 2,
    ]
    assert len(server.audit()) == entry_count + 1
    assert "Verification: healthy" in server.audit()[0].values()
    assert ["authorization" in request.headers for request in list_probes(server)] == [False] * 2


@pytest.mark.parametrize(
    ("status", "paths", "verdict"),
    [
        (204, None, "healthy"),
        (500, None, "problems_found"),
        (401, None, "inconclusive"),
        (404, None, "inconclusive"),
        (404, ["/api/health"], "problems_found"),
    ],
)
def test_the_status_decides_the_verdict(server, status, paths, verdict):
    serve_sites(server, lambda _: status)
    assert verify_vercel(server, paths=paths)["verdict"] == verdict


def test_one_failure_during_a_cold_start_is_retried(server):
    statuses = iter([503, 200])
    serve_sites(server, lambda _: next(statuses))
    assert verify_vercel(server)["verdict"] == "healthy"


@pytest.mark.parametrize("paths", [["https://other.test/"], ["//other.test"], ["/a\r\nb"], ["/"] * 11])
def test_the_caller_gives_paths_and_never_a_host(server, paths):
    reply = server.call("verify_deployment", environment="production", paths=paths)
    assert (reply["status"], server.exchanges) == ("error", [])


def test_an_unread_error_rate_is_inconclusive(server, no_retry_delays):
    server.intercept(lambda request: httpx.Response(500) if "observability" in request.url.path else None)
    assert verify_vercel(server)["verdict"] == "inconclusive"


@pytest.mark.parametrize(
    ("deployed_minutes_ago", "statuses_by_minutes_ago", "verdict"),
    [
        (12, {20: 200, 3: 500}, "problems_found"),
        (12, {20: 500, 3: 200}, "healthy"),
        # The previous deployment was failing, and served while this one was built.
        (12, {20: 500, 9: 500, 1: 200}, "healthy"),
        (12, {20: 500, 9: 500}, "inconclusive"),
        (40, {50: 500, 3: 500}, "problems_found"),
    ],
)
def test_the_error_rate_is_compared_with_that_before(
    server, vercel, deployed_minutes_ago, statuses_by_minutes_ago, verdict
):
    vercel.deploy("production", "main", NEW_COMMIT, minutes_ago=deployed_minutes_ago)
    for minutes_ago, status in statuses_by_minutes_ago.items():
        add_requests(vercel, status, minutes_ago)
    assert verify_vercel(server)["verdict"] == verdict


def test_a_rolled_back_deployments_failures_do_not_count(server, vercel):
    previous = vercel.deployments[0]
    vercel.deploy("production", "main", NEW_COMMIT, minutes_ago=40)
    add_requests(vercel, 500, 30)
    assert verify_vercel(server)["verdict"] == "problems_found"
    vercel.switch_production(previous, "rollback", minutes_ago=20)
    verification = verify_vercel(server)
    assert (verification["verdict"], verification["commit"]) == ("healthy", GOOD_COMMIT)
    assert [verification["error_rate"][period]["failed"] for period in ("before", "after")] == [30, 0]


@pytest.mark.parametrize("branch", [None, "staging"])
def test_deploy_verifies_another_branchs_preview_at_its_own_url(server, branch):
    resource = {**server.parts["vercel"].mappings["staging"], "branch": branch}
    server.map("vercel", "staging", resource)
    data = server.data("deploy", environment="staging", provider="vercel", ref=f"fix/login@{NEW_COMMIT}")
    assert [str(request.url) for request in list_probes(server)] == [f"{data['url']}/"]
    assert data["verification"]["verdict"] == "healthy"


def test_deploy_fails_if_the_site_does(server):
    serve_sites(server, lambda _: 500)
    reply = server.call("deploy", environment="staging", provider="vercel")
    assert (reply["status"], reply["executed"], "HTTP 500" in reply["error"]) == ("error", True, True)


@pytest.mark.parametrize("provider", ["vercel", "railway"])
def test_a_push_after_the_approval_of_a_bare_branch_needs_a_new_one(server, provider):
    arguments = {"environment": "production", "provider": provider, "ref": "main"}
    approval_id = server.call("deploy", **arguments)["approval_id"]
    assert server.preview(approval_id)["commit"] == NEW_COMMIT
    server.approve(approval_id)
    server.intercept(
        lambda request: (
            httpx.Response(200, json=[{"sha": "ef" * 20}]) if "github" in request.url.host else None
        )
    )
    assert server.preview(server.call("deploy", **arguments)["approval_id"])["commit"] == "ef" * 20
    assert not server.changes


def test_a_branch_whose_head_cannot_be_read_is_left_to_the_provider(server):
    server.intercept(lambda request: httpx.Response(404) if "github" in request.url.host else None)
    preview = server.data("deploy", environment="production", provider="vercel", ref="main", dry_run=True)[
        "preview"
    ]
    assert "may not be the branch's head" in str(preview["side_effects"])
