import re
import shlex

import pytest

from offlocal.teams import tokens
from tests.plugins.gateway.conftest import FakeServer, build_tool


@pytest.fixture
def server(tmp_path):
    return FakeServer(tmp_path / "my server")


def request_review(client, server, **fields):
    return client.post(
        "/upstreams/review", data={"name": "fake", "command": shlex.join(server.command)} | fields
    )


def accept_review(client, response):
    proposal_id = re.search(r'name="proposal" value="([^"]+)"', response.text)[1]
    return client.post("/upstreams", data={"proposal": proposal_id})


def test_an_upstream_is_added_mapped_called_and_removed(harness, client, server):
    review = request_review(client, server)
    assert re.search(r"delete_item +delete", review.text)
    assert "fake_create_item" not in client.get("/upstreams").text
    accept_review(client, review).raise_for_status()
    assert "fake_create_item" in client.get("/upstreams").text
    path = f"{harness.get_environment_path('production')}/map/fake"
    assert path in client.get("/projects").text
    client.post(path, data={"resource.arguments": '{"project_id": "abc"}'}).raise_for_status()
    reply = harness.call_tool("perform_action", action="fake_create_item", environment="production")
    assert reply["status"] == "approval_required" and "fake_create_item" in client.get("/approvals").text
    assert "fake_create_item" in client.get("/audit?provider=fake").text
    client.post("/upstreams/fake/remove").raise_for_status()
    assert "fake_create_item" not in client.get("/upstreams").text
    assert harness.list_mappings("production", "fake") == []


def test_only_the_tools_that_were_reviewed_are_accepted(client, server):
    first_review = request_review(client, server)
    second_review = request_review(client, server, name="other")
    assert "out of date" in accept_review(client, first_review).text
    server.set_tools(build_tool("late_tool"))
    accept_review(client, second_review).raise_for_status()
    assert "late_tool" not in client.get("/upstreams").text


def test_an_upstream_whose_credential_is_missing_is_added_without_tools(client, server):
    review = request_review(client, server, env="FAKE_API_KEY")
    assert "FAKE_API_KEY" in review.text and not (server.directory / "started").exists()
    accept_review(client, review).raise_for_status()
    assert "offlocal upstream accept fake" in client.get("/upstreams").text


@pytest.mark.parametrize(
    ("fields", "expected_message"),
    [
        ({"name": "vercel"}, "is taken"),
        ({"name": "my server"}, "cannot be the name"),
        ({"command": ""}, "either a command or a URL"),
        ({"command": "python 'server.py"}, "not closed"),
        ({"command": "no-such-program"}, "no-such-program"),
        ({"env": "API_KEY=a-long-plain-secret"}, "looks like a secret"),
        ({"bearer": "FAKE_TOKEN"}, "headers apply to a URL"),
    ],
)
def test_invalid_settings_are_explained_and_start_nothing(client, server, fields, expected_message):
    response = request_review(client, server, **fields)
    assert response.status_code == 400 and expected_message in response.text
    assert not (server.directory / "started").exists()


def test_a_teams_console_runs_no_command(harness, server):
    harness.console.installation.is_team = True
    admin, approver = (
        harness.sign_in(tokens.create_token(harness.person, role, role)[1]) for role in ("admin", "approver")
    )
    assert request_review(admin, server).status_code == 404 and not (server.directory / "started").exists()
    assert approver.post("/upstreams/fake/remove").status_code == 403
    assert "offlocal upstream add" in approver.get("/upstreams").text


def test_new_tools_are_accepted_and_corrected(harness, client, server):
    accept_review(client, request_review(client, server)).raise_for_status()
    server.set_tools(build_tool("late_tool", description="<script>"))
    client.post("/upstreams/fake/refresh").raise_for_status()
    page = client.get("/upstreams").text
    assert "Not accepted" in page and "&lt;script&gt;" in page
    pending_digest, first_digest = re.findall(r'name="digest" value="(\w+)"', page)[:2]
    assert client.post("/upstreams/fake/accept", data={"digest": "stale"}).status_code == 400
    client.post("/upstreams/fake/accept", data={"digest": pending_digest}).raise_for_status()
    assert "Not accepted" not in client.get("/upstreams").text
    correction = {"tool": "get-Item", "capability": "delete", "digest": first_digest}
    client.post("/upstreams/fake/tool", data=correction).raise_for_status()
    assert harness.call_tool("find_actions", query="fake_get-Item")["actions"][0]["capability"] == "delete"
