"""Every tool takes one path for decoding, masking and truncation."""

from hypothesis import given, settings
from hypothesis import strategies as st

from offlocal.plugin import Action
from offlocal.registry.tools import ToolDefinition
from offlocal.responses import encode_json
from offlocal.tools.builtin import BUILTIN_TOOLS
from tests.support.box_provider import TOKEN
from tests.support.calls import STAGING
from tests.support.strategies import seeded_settings, values


def test_no_argument_gets_an_unexpected_error(server):
    registry = server.app.registry
    tools = {tool.name: tool.action for tool in BUILTIN_TOOLS if not tool.reaches_providers}
    tools |= {
        name: registry.tools[name].action
        for name in ("read_box", "box_logs", "set_box_variable", "perform_action")
    }
    malformed_values = st.sampled_from(
        ["\ud800", "\x00", '"\\ud800"', '["\\ud800"]', "[" * 5000, 10**30, -(10**30), "9" * 5000]
    )
    required_arguments = {
        "provider": "box",
        "effect": "block",
        "match": {"live": True},
        "note": "a",
        "name": "a",
        **STAGING,
    }

    @settings(seeded_settings, max_examples=200)
    @given(st.sampled_from(sorted(tools)), st.data())
    def assert_handled_error(tool, data):
        fields = [*tools[tool].arguments.model_fields, *(STAGING if registry.tools[tool].plugin else [])]
        arguments = {name: required_arguments[name] for name in fields if name in required_arguments}
        arguments[data.draw(st.sampled_from([*fields, "\ud800"]))] = data.draw(malformed_values | values)
        response = server.call(tool, **arguments)
        assert "unhandled" not in response.get("error", "")
        assert "store" not in response.get("error", "")
        assert len(encode_json(response)) <= 16_000

    assert_handled_error()


def test_a_builtin_result_with_a_status_key_is_masked_and_truncated(server):
    async def get_report(context):
        """Report."""
        return {"status": "blocked", "note": TOKEN, "rows": list(range(50_000))}

    tool = ToolDefinition(Action.of(get_report, capability="read"), handler=get_report)
    server.app.registry.tools[tool.name] = tool
    for response in (server.call("get_report"), server.call("perform_action", action="get_report")):
        assert (response["status"], response["data"]["status"], response["data"]["note"]) == (
            "ok",
            "blocked",
            "[REDACTED]",
        )
        assert "truncated" in response
        assert len(encode_json(response)) <= server.app.settings.max_result_bytes
