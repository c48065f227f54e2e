"""Tools, resources and prompts, in both eras."""

import json

import anyio
import mcp_types as types
import pytest
from mcp import MCPError

from offlocal.server import subscriptions
from tests.support.stack import PROVIDERS, parse_reply


def test_only_errors_and_unknowns_are_marked_as_errors(run_client):
    async def script(client):
        calls = [
            ("list_projects", None),
            ("create_vercel_deployment", {"environment": "production"}),
            ("query_supabase", {"environment": "staging", "sql": "TRUNCATE t"}),
            ("get_vercel_logs", {"environment": "nowhere"}),
            ("no_such_tool", {}),
        ]
        results = [await client.call_tool(*call) for call in calls]
        return [(parse_reply(result)["status"], result.is_error) for result in results]

    expected = [
        ("ok", False),
        ("approval_required", False),
        ("blocked", False),
        ("error", True),
        ("error", True),
    ]
    assert run_client(script) == expected


def test_the_audit_log_names_the_client(server, run_client):
    name = types.Implementation(name="Editor\x1b[31m\nagent", version="1")
    run_client(
        lambda client: client.call_tool("get_vercel_logs", {"environment": "staging"}), client_info=name
    )
    assert server.audit()[0]["agent"] == "Editor agent"


def test_resources_are_read_through_the_guard(server, run_client):
    server.call("write_project_memory", note="Seed data resets nightly.")
    server.rule("block", provider="stripe")

    async def script(client):
        uris = [str(item.uri) for item in (await client.list_resources()).resources]
        assert uris == ["offlocal://acme-crm/context", "offlocal://acme-crm/memory"]
        for unknown in ("offlocal://other/context", "file:///etc/passwd"):
            with pytest.raises(MCPError) as raised:
                await client.read_resource(unknown)
            assert raised.value.code == types.INVALID_PARAMS
        reads = [await client.read_resource(uri) for uri in (uris[1], "offlocal://acme-crm/staging/context")]
        return [json.loads(item.contents[0].text) for item in reads]

    memory, context = run_client(script)
    assert memory["memory"][0]["note"] == "Seed data resets nightly."
    assert [item["name"] for item in context["context"]["environments"]] == ["staging"]
    assert "api.stripe.com" not in {request.url.host for request, _ in server.exchanges}


def test_prompts_take_their_argument_as_text(run_client):
    async def script(client):
        assert [item.name for item in (await client.list_prompts()).prompts] == ["set_up", "debug", "ship"]
        with pytest.raises(MCPError, match="environment"):
            await client.get_prompt("debug")
        return (await client.get_prompt("debug", {"environment": "{qa}"})).messages[0].content.text

    assert 'environment "{qa}" is broken' in run_client(script)


def test_a_client_is_notified_of_a_changed_resource_and_tool_list(guarded, run_client, era, monkeypatch):
    monkeypatch.setattr(subscriptions, "POLL_INTERVAL_SECONDS", 0.01)
    server, uri, notification_types = (
        guarded(*PROVIDERS, environ={"GITHUB_TOKEN": ""}),
        "offlocal://acme-crm/memory",
        set(),
    )

    async def record_notification(message):
        notification_types.add(type(message).__name__.removesuffix("Notification"))

    async def make_changes(client):
        await client.call_tool("write_project_memory", {"note": "new"})
        server.app.settings.environ["GITHUB_TOKEN"] = "set-since"

    async def script(client):
        await client.list_tools()
        with anyio.fail_after(20):
            if era == "legacy":
                await client.session.send_request(
                    types.SubscribeRequest(params=types.SubscribeRequestParams(uri=uri)), types.EmptyResult
                )
                await make_changes(client)
                while not notification_types >= {"ResourceUpdated", "ToolListChanged"}:  # noqa: ASYNC110
                    await anyio.sleep(0.01)
                return
            async with client.listen(tools_list_changed=True, resource_subscriptions=[uri]) as events:
                await make_changes(client)
                async for event in events:
                    await record_notification(event)
                    if notification_types >= {"ResourceUpdated", "ToolsListChanged"}:
                        return

    run_client(script, target_server=server, message_handler=record_notification)
    assert "ResourceUpdated" in notification_types
