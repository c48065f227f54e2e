import json

import anyio
import httpx2
import mcp
import mcp_types as types
import pytest
from mcp.client.streamable_http import streamable_http_client

from offlocal.approvals.service import ApprovalService
from offlocal.models.audit import AuditFilter
from offlocal.projects import projects
from offlocal.teams import tokens
from tests.core.server.http.server_process import LEGACY, MODERN

ERAS = pytest.mark.parametrize("era", [MODERN, LEGACY])


@ERAS
@pytest.mark.parametrize(
    "header", ["", "Bearer", "Bearer ", "Bearer wrong", "Bearer é", "Basic {}", "Bearer {}x", "{}"]
)
def test_only_the_exact_token_authenticates(connect, token, era, header):
    response = connect(None, era).open_request("tools/list", headers={"Authorization": header.format(token)})
    assert response.status == 401
    assert response.getheader("WWW-Authenticate").startswith("Bearer")


@pytest.mark.parametrize("method", ["GET", "DELETE", "OPTIONS"])
def test_every_method_needs_the_token(connect, method):
    assert connect(None).request(method).status == 401


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "mcp.example.com"}, 200),
        ({"Host": "MCP.example.com:443"}, 200),
        ({"Host": "localhost:9000"}, 200),
        ({"Host": "other.example.com"}, 421),
        ({"Host": "localhost.example.com"}, 421),
        ({"Origin": "https://app.example.com"}, 200),
        ({"Origin": "http://app.example.com"}, 403),
        ({"Origin": "http://localhost:1"}, 403),
        ({"Origin": "null"}, 403),
    ],
)
def test_host_and_origin_are_checked_on_every_path(connect, headers, status):
    assert connect().get_status(headers) == status
    assert connect(None).request("GET", headers=headers, path="/health").status == status


def test_health_needs_no_token_and_other_paths_are_unknown(connect):
    assert json.load(connect(None).request("GET", path="/health")) == {"status": "ok"}
    assert connect().request("GET", path="/mcp/other").status == 404


def test_a_large_request_is_refused(connect):
    assert connect().request("POST", headers={"Content-Length": "262145"}).status == 413
    assert connect().request("POST", iter([b" " * 262_145])).status == 413


@ERAS
@pytest.mark.parametrize("body", [b"", b"{", b"[]", b"\xff", b"[" * 100_000], ids=range(5))
def test_a_malformed_body_is_the_clients_error(connect, server, era, body):
    assert connect().request("POST", body, {"MCP-Protocol-Version": era}).status == 400
    assert "Traceback" not in server.read_log()


@pytest.mark.parametrize("mode", ["auto", "legacy"])
def test_a_client_is_never_asked_to_approve_and_the_call_runs_once(server, api, mode):
    _, secret = tokens.create_token(api.person, f"admin-{mode}", "admin")
    sql, elicitations = f"insert into notes values ('{mode}')", []

    async def approve(_, params):
        elicitations.append(params)
        return types.ElicitResult(action="accept", content={"approve": True})

    async def collect_statuses():
        async with httpx2.AsyncClient(headers={"Authorization": f"Bearer {secret}"}, timeout=90) as http:
            transport = streamable_http_client(server.url, http_client=http)
            async with mcp.Client(transport, mode=mode, elicitation_callback=approve) as client:

                async def call(tool, **arguments):
                    result = await client.call_tool(tool, {"project": "acme-crm", **arguments})
                    return json.loads(result.content[0].text)

                first = await call("query_supabase", environment="production", sql=sql)
                ApprovalService(api.person).approve(first["approval_id"])
                later = [await call("query_supabase", environment="production", sql=sql) for _ in range(2)]
                return [reply["status"] for reply in (first, *later)]

    assert anyio.run(collect_statuses) == ["approval_required", "ok", "approval_required"]
    assert (elicitations, api.received[sql]) == ([], 1)


def test_an_admins_token_is_an_agent_over_mcp(connect, api):
    _, secret = tokens.create_token(api.person, "lead", "admin")
    reply = connect(secret).call("set_policy_rule", effect="allow", match={"capability": "delete"})
    assert reply["status"] == "approval_required"
    assert "an approver other than lead" in reply["suggested_next_step"]
    entry = api.person.store.audit.list_entries(AuditFilter(), 1)[0]
    assert (entry.requester, entry.agent) == ("lead", "plain-client")


def test_a_session_belongs_to_the_token_that_opened_it(connect, api):
    owner = connect(era=LEGACY).initialize()
    other = connect(tokens.create_token(api.person, "other")[1], LEGACY)
    assert other.get_status({"Mcp-Session-Id": owner.headers["Mcp-Session-Id"]}) == 404
    assert owner.get_status() == 200


def test_selecting_a_project_does_not_affect_other_open_sessions(connect, api):
    projects.create_project(api.person, "second")
    secret = tokens.create_token(api.person, "pair")[1]
    first, second, idle = (connect(secret, LEGACY).initialize() for _ in range(3))
    sessionless = connect(secret)

    def list_selected(client):
        return [item["slug"] for item in client.call("list_projects")["projects"] if item["selected"]]

    first.call("select_project", project="acme-crm")
    second.call("select_project", project="second")
    assert "Pass project" in sessionless.call("select_project", project="second")["warning"]
    assert [list_selected(item) for item in (first, second, idle, sessionless)] == [
        ["acme-crm"],
        ["second"],
        [],
        [],
    ]
    assert list_selected(connect(secret, LEGACY).initialize()) == ["second"]
    assert list_selected(connect(era=LEGACY).initialize()) == []


def test_revoking_refuses_the_next_request_and_ends_open_streams(connect, api):
    secret = tokens.create_token(api.person, "leaving")[1]
    legacy = connect(secret, LEGACY).initialize().request("GET", headers={"MCP-Protocol-Version": LEGACY})
    modern = connect(secret).open_request(
        "subscriptions/listen", {"notifications": {"toolsListChanged": True}}
    )
    assert (legacy.status, modern.status) == (200, 200)
    tokens.revoke_token(api.person, "leaving")
    assert connect(secret).get_status() == 401
    assert b"acknowledged" in modern.read()
    assert b"data:" not in legacy.read()


def test_no_token_is_kept_or_logged(connect, server, api, home, token):
    secret = tokens.create_token(api.person, "careless")[1]
    reply = connect(secret).call("write_project_memory", project="acme-crm", note=f"Use {token} or {secret}")
    assert reply["entry"]["note"] == "Use [REDACTED] or [REDACTED]"
    connect().get_status({"Host": token})
    assert "Invalid Host" in server.read_log()
    assert token not in server.read_log()
    assert not [path for path in home.rglob("*") if path.is_file() and secret.encode() in path.read_bytes()]
