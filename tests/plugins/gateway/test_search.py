"""`find_actions` among several hundred actions with large schemas."""

import json

from tests.plugins.gateway.conftest import build_tool

NOUNS = ("alert", "dashboard", "monitor", "team", "replay", "trace", "profile", "snapshot", "metric", "span")


def test_large_definitions_fit_the_reply(gateway, server):
    fields = {f"field{index}": {"type": "string", "description": "Some words. " * 60} for index in range(30)}
    text = f"See also: {' '.join(NOUNS)}, archive, rename, share. " * 40
    server.set_tools(
        *(
            build_tool(
                f"{verb}{noun.title()}{suffix}", description=f"{verb} one. {'.' * 300} {text}", **fields
            )
            for verb in ("get", "list", "create", "update", "archive", "share")
            for noun in NOUNS
            for suffix in ("", "Rule", "Tag", "Owner")
        )
    )
    gateway.add("fake", server.command)
    assert len(gateway.machine.run_json("actions")["actions"]) > 300
    for query in ("archive the owner of a replay", "fake_archiveReplayOwner"):
        reply = gateway.call("find_actions", query=query)
        assert reply["actions"][0]["action"] == "fake_archiveReplayOwner"
        assert fields.keys() <= reply["actions"][0]["schema"]["properties"].keys()
        assert "truncated" not in reply
        assert len(json.dumps(reply, separators=(",", ":"))) <= gateway.context.app.settings.max_result_bytes
    assert len(gateway.call("find_actions", query="share a metric tag")["actions"]) == 5
