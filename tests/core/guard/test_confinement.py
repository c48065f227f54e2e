"""Promises 1 and 3: a request leaves only through the guard, and only for the mapped resource."""

import pytest

from tests.support.calls import STAGING, get_status


@pytest.mark.parametrize("tool", ["undeclared_write", "write_while_planning"])
def test_a_plugin_cannot_send_a_change_outside_its_plan(server, tool):
    assert "outside an allowed change" in server.call(tool, **STAGING)["error"]
    assert not server.exchanges


def test_a_plan_cannot_need_what_its_action_does_not_declare(server):
    assert "does not declare" in server.call("write_box", **STAGING, options={"needs": ["deploy"]})["error"]


@pytest.mark.parametrize("path", ["../../other/contents", "a/./b", "/etc", "a//b", "..\\x", "a/.."])
def test_a_path_cannot_leave_the_resource(server, path):
    assert get_status(server, "read_box", **STAGING, file_path=path) == "blocked"
    assert (server.exchanges, server.audit()[0]["policyDecision"]) == ([], "block")


def test_an_argument_stays_text_in_the_url(server):
    server.data("read_box", **STAGING, file_path="x?teamId=y#%2e%2e")
    assert server.exchanges[0][0].url.raw_path == b"/boxes/box_stage/files/x%3FteamId%3Dy%23%252e%252e"
