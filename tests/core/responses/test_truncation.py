"""Responses stay within the size limit, and say what was truncated."""

import httpx
import pytest

from offlocal.plugin import Plan
from tests.support.calls import STAGING
from tests.support.probe_provider import build_value_handler


@pytest.mark.parametrize(("tool", "advice"), [("look", "Name one."), ("query", "smaller limit")])
def test_a_truncated_response_says_how_to_get_the_rest(build_probe_server, tool, advice):
    rows = build_value_handler(lambda _: list(range(9999)))
    server = build_probe_server(
        rows if tool == "look" else build_value_handler(lambda call: Plan("Q", lambda: rows(call)))
    )
    assert advice in server.call(tool, **STAGING)["truncated"]


def test_truncated_logs_say_how_to_get_the_rest(build_server):
    server = build_server(OFFLOCAL_MAX_RESULT_BYTES="1000")
    server.api.responses = [httpx.Response(200, json=[[0, "info", "long " * 999]])]
    assert "since, level or query" in server.call("box_logs", **STAGING)["truncated"]
