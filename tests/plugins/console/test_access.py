import re
from datetime import timedelta

import pytest

from offlocal.approvals.service import ApprovalService
from offlocal.projects import projects
from offlocal.server.http.options import load_or_create_token
from offlocal.teams import tokens
from offlocal.utils.home import get_console_url_file
from offlocal_console import sessions
from offlocal_console.web import MAX_FORM_BYTES, build_web_app
from offlocal_vercel import provider as vercel
from tests.support.audit import append_entry, build_entry


def list_paths(harness, method):
    routes = (
        route for route in build_web_app(harness.console).routes if method in getattr(route, "methods", ())
    )
    return [re.sub(r"{\w+}", "x", route.path) for route in routes if route.path not in ("/", "/sign-in")]


def request_deploy(harness, context=None):
    return harness.call_tool(
        "create_vercel_deployment", context, project="acme-crm", environment="production"
    )


def test_every_route_needs_a_sign_in(harness):
    client = harness.create_client()
    for method in ("GET", "POST"):
        assert {client.request(method, path).status_code for path in list_paths(harness, method)} == {401}


def test_no_cookie_is_set_and_only_the_key_header_authenticates(harness, client):
    request_deploy(harness)
    key = client.headers["x-console-key"]
    assert all(key not in client.get(path).text for path in list_paths(harness, "GET"))
    assert not client.cookies
    del client.headers["x-console-key"]
    for headers in ({"cookie": f"x-console-key={key}"}, {"x-console-key": "é".encode()}):
        for method in ("GET", "POST"):
            assert {
                client.request(method, path, headers=headers).status_code
                for path in list_paths(harness, method)
            } == {401}


def test_a_download_ticket_opens_one_export_once(harness, client):
    anonymous_client = harness.create_client()
    url = client.post("/audit/export.json").json()["download"]
    assert [anonymous_client.get(url).status_code for _ in range(2)] == [200, 401]
    url = client.post("/audit/export.json").json()["download"]
    assert anonymous_client.get(url.replace("/audit/export.json", "/approvals")).status_code == 401


def test_a_link_works_once_and_expires(harness, monkeypatch):
    code = harness.console.sessions.create_sign_in_code()
    harness.sign_in(code)
    monkeypatch.setattr(sessions, "SIGN_IN_CODE_TTL", timedelta(0))
    for secret in (
        code,
        harness.console.sessions.create_sign_in_code(),
        "",
        load_or_create_token(harness.app.settings.home),
    ):
        response = harness.create_client().post("/sign-in", data={"secret": secret})
        assert (response.status_code, dict(response.cookies)) == (400, {})


def test_a_local_console_takes_no_token(harness):
    _, secret = tokens.create_token(harness.person, "admin", "admin")
    assert harness.create_client().post("/sign-in", data={"secret": secret}).status_code == 400


def test_host_and_origin_are_checked(harness, client):
    approve = f"/approvals/{request_deploy(harness)['approval_id']}/approve"
    assert client.get("/approvals", headers={"host": "other.example.com"}).status_code == 421
    for origin in ("https://other.example.com", "http://127.0.0.1:3000", "null"):
        assert client.post(approve, headers={"origin": origin}).status_code == 403
        assert client.get("/approvals", headers={"origin": origin}).status_code == 403
    del client.headers["origin"]
    assert client.post(approve).status_code == 403
    assert len(ApprovalService(harness.person).list_open()) == 1


def test_every_response_carries_the_content_policy(client):
    for path in ("/approvals", "/static/console.js", "/nothing", "/audit/export.csv"):
        policy = client.get(path).headers["content-security-policy"]
        assert (
            "default-src 'none'" in policy and "frame-ancestors 'none'" in policy and "unsafe" not in policy
        )


def test_a_large_form_is_refused(client):
    assert client.post("/projects", data={"name": "x" * MAX_FORM_BYTES}).status_code == 413


def test_signing_out_ends_the_sign_in(client):
    client.post("/sign-out")
    assert client.get("/approvals").status_code == 401


def test_a_refusal_links_to_its_request_while_the_console_runs(harness):
    refusal = request_deploy(harness)
    assert f"open {harness.url}/approvals/{refusal['approval_id']} or" in refusal["suggested_next_step"]
    file = get_console_url_file(harness.app.settings.home)
    assert file.read_text(encoding="utf-8") == harness.url
    harness.close()
    assert not file.exists()


class TestTeam:
    @pytest.fixture
    def team(self, start_console, postgres):
        url = "https://console.example.com"
        return start_console(
            vercel, environ={"OFFLOCAL_DATABASE_URL": postgres.create_database(), "OFFLOCAL_CONSOLE_URL": url}
        )

    @staticmethod
    def create_token(team, name, role, *project_slugs):
        return tokens.create_token(team.person, name, role, project_slugs)[1]

    def test_only_a_persons_token_signs_in_and_only_until_it_is_revoked(self, team):
        for secret in (
            self.create_token(team, "bot", "agent"),
            team.console.sessions.create_sign_in_code(),
            "",
        ):
            assert team.create_client().post("/sign-in", data={"secret": secret}).status_code == 400
        secret = self.create_token(team, "admin", "admin")
        proxy_headers = {"host": "console.example.com", "origin": "https://console.example.com"}
        response = team.create_client().post("/sign-in", data={"secret": secret}, headers=proxy_headers)
        assert response.status_code == 200 and secret not in response.text
        client = team.sign_in(secret)
        assert client.get("/approvals").status_code == 200
        assert client.post("/projects", data={"name": "Shop"}).status_code == 200
        for path in ("/server", "/chatgpt", "/logs", "/logs/server"):
            assert client.get(path).status_code == 404
        assert {
            client.post(path).status_code
            for path in list_paths(team, "POST")
            if re.match("/server|/chatgpt", path)
        } == {404}
        tokens.revoke_token(team.person, "admin")
        assert client.get("/approvals").status_code == 401

    def test_an_approver_decides_others_requests_and_reads(self, team):
        client = team.sign_in(self.create_token(team, "reviewer", "approver"))
        own_id = request_deploy(team, team.server.agent.replace_principal(requester="reviewer"))[
            "approval_id"
        ]
        other_id = request_deploy(team, team.server.agent.replace_principal(requester="bot"))["approval_id"]
        assert "own request" in client.post(f"/approvals/{own_id}/approve").text
        assert client.post(f"/approvals/{other_id}/approve").status_code == 200
        assert team.server.audit()[0]["approvedBy"] == "reviewer"
        for path in ("/approvals", "/projects", "/policy", "/audit", "/audit/timeline", "/about"):
            assert client.get(path).status_code == 200
        changes = [path for path in list_paths(team, "POST") if re.match("/projects|/rules", path)]
        changes = [path for path in changes if not path.endswith("/timeline/markdown")]
        assert {client.post(path).status_code for path in changes} == {403}
        assert client.post(f"{team.get_environment_path('staging')}/timeline/markdown").status_code == 200

    def test_a_limited_token_is_not_shown_other_callers_errors(self, team):
        projects.create_project(team.person, "Shop")
        for requester, error_message in (
            ("bot", "Also mapped to acme-crm"),
            ("reviewer", "Your own mistake"),
        ):
            caller = team.server.agent.replace_principal(requester=requester)
            append_entry(
                team.app.database,
                build_entry(caller, "tool", "Tried", "error", project="shop", error=error_message),
            )
        client = team.sign_in(self.create_token(team, "reviewer", "approver", "shop"))
        for path in ("/audit", "/audit/export.json", "/audit/export.csv"):
            page = client.get(path).text
            assert "acme-crm" not in page
            assert path == "/audit" or "Your own mistake" in page
        match_counts = [
            len(client.get("/audit/export.json", params={"q": q}).json()) for q in ("acme-crm", "mistake")
        ]
        assert match_counts == [0, 1]

    def test_a_limited_token_sees_nothing_of_other_projects(self, team):
        approval = request_deploy(team)["approval_id"]
        projects.create_project(team.person, "Shop")
        team.server.rule("block", project="acme-crm")
        client = team.sign_in(self.create_token(team, "shop-admin", "admin", "shop"))
        pages = [
            "/approvals",
            "/projects",
            "/policy",
            "/audit",
            "/audit/export.json",
            f"/approvals/{approval}",
        ]
        for path in (*pages, "/audit/export.csv?project=acme-crm"):
            assert "acme-crm" not in client.get(path).text.lower()
        assert client.get("/approvals/pending").json() == []
        assert client.get("/projects/acme-crm/live").status_code == 400
        assert client.post(f"/approvals/{approval}/approve").status_code == 400
        assert client.post("/audit/verify").status_code == 400
