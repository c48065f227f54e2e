from dataclasses import replace

import httpx
import pytest

from offlocal.deployments import deploy
from tests.support.stack import PROVIDERS


@pytest.fixture(autouse=True)
def shorten_poll_interval(monkeypatch):
    for provider in PROVIDERS:
        monkeypatch.setattr(provider.spec, "poll_seconds", 0.001)


def respond_as_building(request):
    if request.method == "GET" and request.url.path.endswith("/dpl_4"):
        building = {
            "id": "dpl_4",
            "readyState": "BUILDING",
            "projectId": "prj_acmeweb",
            "target": None,
            "url": "x.example.com",
        }
        return httpx.Response(200, json=building)
    return None


@pytest.mark.parametrize("provider", ["vercel", "railway"])
def test_it_waits_for_the_url(server, provider):
    data = server.data("deploy", environment="staging", provider=provider)
    assert data["state"] == "ready"
    assert data["url"].startswith("https://")
    assert len(server.changes) == 1


def test_a_failure_gives_its_log_lines_and_leaves_a_note(server):
    server.parts["vercel"].faults["missing_variable"].plant()
    reply = server.call("deploy", environment="staging", provider="vercel")
    assert (reply["status"], reply["executed"]) == ("error", True)
    assert any("DATABASE_URL" in line["message"] for line in reply["data"]["logs"])
    (note,) = server.call("read_project_memory", environment="staging")["memory"]
    assert (note["author"], "DATABASE_URL" in note["note"]) == ("offlocal", True)


def test_a_slow_deployment_reports_progress_and_returns_before_the_client_timeout(server, monkeypatch):
    told = []

    async def progress(seconds, _, message):
        told.append(message)
        if len(told) == 3:
            monkeypatch.setattr(deploy.time, "monotonic", lambda now=deploy.time.monotonic: now() + 60)

    server.agent = replace(server.agent, report_progress=progress)
    server.intercept(respond_as_building)
    reply = server.call("deploy", environment="staging", provider="vercel")
    assert (reply["status"], reply["data"]["state"], told) == ("ok", "pending", ["dpl_4: BUILDING"] * 3)
    assert "do not deploy again" in reply["suggested_next_step"]


def test_production_waits_for_a_person_and_then_runs_once(server):
    assert server.call("deploy", environment="production", provider="vercel")["status"] == "approval_required"
    assert not server.changes
    assert server.approved("deploy", environment="production", provider="vercel")["data"]["state"] == "ready"
    assert len(server.changes) == 1


def test_it_never_guesses_between_providers(server):
    reply = server.call("deploy", environment="staging")
    assert "vercel, railway" in reply["suggested_next_step"]
    assert not server.changes


def test_a_rule_on_the_tool_or_on_its_action_binds_it(guarded):
    for tool in ("deploy", "create_vercel_deployment"):
        server = guarded(*PROVIDERS)
        server.rule("block", tool=tool)
        assert server.call("deploy", environment="staging", provider="vercel")["status"] == "blocked"
