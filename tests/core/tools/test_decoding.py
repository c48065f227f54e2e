"""Decoding arguments, and their limits."""

import json
from unittest.mock import Mock

import pytest

from offlocal.errors import OfflocalError
from offlocal.registry.tools import ToolDefinition
from offlocal.tools import decoding
from tests.faults.arguments import build_nested_list
from tests.support import probe_provider
from tests.support.calls import PRODUCTION, STAGING, assert_approval_required, get_status

ECHO = next(action for action in probe_provider.build_provider(None).spec.actions if action.name == "echo")


def decode_arguments(**arguments):
    return decoding.decode_arguments(ToolDefinition(ECHO, plugin=Mock()), arguments)


@pytest.mark.parametrize(
    ("name", "argument", "expected"),
    [
        ("names", '["a"]', ["a"]),
        ("names", "a", ["a"]),
        ("names", "1", ["1"]),
        ("names", "[" * 5000, ["[" * 5000]),
        ("names", "null", None),
        ("names", None, None),
        ("point", '{"x": 1}', {"x": 1}),
        ("data", {"x": 1}, {"x": 1}),
        ("data", "[1]", "[1]"),
        ("anything", "[1]", "[1]"),
        ("camelCase", "[1]", "[1]"),
        ("component", "a", "a"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_a_string_is_read_as_json_only_where_a_container_is_declared(name, argument, expected):
    assert decode_arguments(**{name: argument}) == ({} if expected is None else {name: expected})


def test_two_spellings_of_one_argument_may_agree():
    assert (
        decode_arguments(names=["a"], Names=["a"])
        == decode_arguments(names=["a"], Names=None)
        == {"names": ["a"]}
    )


@pytest.mark.parametrize(
    ("build_value", "limit", "unit"),
    [
        (lambda size: "x" * (size - len('{"anything":""}')), decoding.MAX_ARGUMENT_BYTES, "bytes"),
        (lambda count: {"a": [0] * (count - 2)}, decoding.MAX_ARGUMENT_VALUES, "values"),
        (lambda depth: build_nested_list(depth - 1), decoding.MAX_ARGUMENT_DEPTH, "levels"),
    ],
    ids=["bytes", "values", "levels"],
)
def test_each_limit_is_exact(build_value, limit, unit):
    assert decode_arguments(anything=build_value(limit))
    with pytest.raises(OfflocalError, match=f"exceed {limit} {unit}"):
        decode_arguments(anything=build_value(limit + 1))


@pytest.mark.parametrize(
    "argument", [["\ud800"], '["\\ud800"]', json.dumps(build_nested_list(100))], ids=range(3)
)
def test_what_is_inside_a_string_is_checked_too(argument):
    with pytest.raises(OfflocalError, match=r"Unicode|nesting"):
        decode_arguments(names=argument)


def test_arguments_are_read_as_models_send_them(server):
    server.data("write_box", **STAGING, text='["a"]', count="1", tags='["b"]', options=None)
    assert json.loads(server.changes[0].content) == {"text": '["a"]', "tags": ["b"]}
    assert get_status(server, "read_box", **STAGING, filePath="a") == "ok"
    assert "twice" in server.call("read_box", **STAGING, filePath="a", file_path="b")["error"]
    assert "'file_path'" in server.call("read_box", **STAGING, fil_path="a")["suggested_next_step"]
    assert "exceed" in server.call("write_box", **STAGING, text="x" * 2**21)["error"]


@pytest.mark.parametrize(
    ("tool", "arguments"),
    [
        ("read_box", {**STAGING, "project": "", "component": ""}),
        ("box_logs", {**STAGING, "since": ""}),
        ("write_box", {**STAGING, "count": "", "tags": "", "options": ""}),
        ("set_box_variable", {**STAGING, "key": "A", "value": "a", "value_from": ""}),
        ("list_audit_log", {"project": "", "limit": "", "cursor": "", "query": ""}),
        ("perform_action", {**STAGING, "action": "read_box", "arguments": "", "dry_run": ""}),
        (
            "perform_action",
            {"environment": "", "action": "read_box", "arguments": {**STAGING, "wait_for_previous": True}},
        ),
    ],
)
def test_an_empty_optional_argument_and_a_clients_own_flag_are_left_out(server, tool, arguments):
    assert get_status(server, tool, **arguments, wait_for_previous=True) == "ok"


def test_an_empty_required_argument_is_kept(server):
    server.data("set_box_variable", **STAGING, key="A", value="")
    assert json.loads(server.changes[0].content)["text"] == ""


def test_an_empty_value_beside_value_from_is_left_out(server):
    response = server.call("set_box_variable", **STAGING, key="A", value="", value_from="NAME")
    assert response["error"].startswith("No secret 'NAME'")


def test_a_clients_own_flag_makes_no_new_approval_request(server):
    request = assert_approval_required(server, "write_box", **PRODUCTION, wait_for_previous=True)
    assert assert_approval_required(server, "write_box", **PRODUCTION, wait_for_previous=False) == request
