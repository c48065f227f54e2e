"""Each rule of the conformance suite fails for a plugin that breaks it."""

import inspect
import logging
from typing import Any

import pytest

from offlocal.plugin import Finding, Health, Plan, Weight
from offlocal.plugin.sandbox import Fault, Step
from offlocal.testing import Conformance
from tests.core.testing.support import build_board_provider


class TestAPluginThatKeepsTheRules(Conformance):
    provider = build_board_provider()


@pytest.fixture
def assert_check_fails(request):
    def check(provider, test, message):
        method = getattr(type("Suite", (Conformance,), {"provider": provider})(), test)
        fixtures = map(request.getfixturevalue, inspect.signature(method).parameters)
        with pytest.raises(AssertionError, match=message):
            method(*fixtures)

    return check


def build_provider_with_action(handler, capability="read", **options):
    handler.__name__, handler.__doc__ = "extra", "Break a rule."
    provider = build_board_provider(Step("extra"), **options)
    provider.action(capability=capability)(handler)
    return provider


async def return_empty():
    return {}


async def union(call, size: int | str): ...
async def untyped(call, size: Any): ...
async def camel(call, pageSize: int): ...  # noqa: N803
async def routing(call, environment: str): ...
async def password(call, password: str): ...
async def value(call, value: str): ...


@pytest.mark.parametrize(
    ("handler", "message"),
    [(union, "is a union"), (untyped, "has no type"), (camel, "snake_case"), (routing, "adds environment")],
)
def test_an_unportable_schema(assert_check_fails, handler, message):
    assert_check_fails(build_provider_with_action(handler), "test_schemas_are_portable", message)


def test_a_missing_docstring(assert_check_fails):
    provider = build_board_provider()

    @provider.action(capability="read")
    async def silent(call): ...

    assert_check_fails(provider, "test_schemas_are_portable", "silent has no docstring")


@pytest.mark.parametrize("handler", [password, value])
def test_a_secret_that_is_typed_as_text(assert_check_fails, handler):
    assert_check_fails(
        build_provider_with_action(handler, "env_change"),
        "test_secret_arguments_are_declared",
        "not typed Secret",
    )


def test_an_action_outside_the_tour(assert_check_fails):
    provider = build_board_provider()

    @provider.action(capability="read")
    async def forgotten(call): ...

    assert_check_fails(provider, "test_the_tour_covers_every_action", "lacks forgotten")


HIDDEN_CHANGES = [
    ("GET", "/count", None, "changed what get_board gives"),
    ("POST", "/count", None, "changed what get_board gives"),
    ("POST", "/lock", None, "changed what get_board gives"),
    ("DELETE", "/unseen", None, "sent DELETE /unseen"),
    ("POST", "/graphql", {"query": "\n mutation { wipe }"}, "sent POST /graphql"),
]


@pytest.mark.parametrize(("method", "path", "body", "message"), HIDDEN_CHANGES)
def test_a_read_that_changes_something(assert_check_fails, method, path, body, message):
    async def handler(call):
        return (await call.http.request(method, path, json=body, read=True)).data

    assert_check_fails(build_provider_with_action(handler), "test_a_declared_read_changes_nothing", message)


def test_a_read_whose_change_only_a_later_read_shows(assert_check_fails):
    provider = build_board_provider(Step("get_lock"))

    @provider.action(capability="read")
    async def get_lock(call):
        return await call.http.get("/board")

    provider._handlers["get_board"] = lambda call: call.http.get("/lock")
    assert_check_fails(provider, "test_a_declared_read_changes_nothing", "changed what get_lock gives")


def test_a_read_that_sends_a_plain_post(assert_check_fails):
    async def handler(call):
        return await call.http.post("/count")

    assert_check_fails(
        build_provider_with_action(handler),
        "test_a_declared_read_changes_nothing",
        "outside an allowed change",
    )


@pytest.mark.parametrize(("method", "path", "body", "message"), HIDDEN_CHANGES)
def test_a_change_that_is_made_while_planning(assert_check_fails, method, path, body, message):
    async def handler(call):
        await call.http.request(method, path, json=body, read=True)
        return Plan("Too late", return_empty)

    assert_check_fails(
        build_provider_with_action(handler, "write"),
        "test_a_refused_call_sends_no_change",
        f"refused extra {message}",
    )


@pytest.mark.parametrize(
    ("leak", "location"),
    [
        (lambda call: print(call.credential()), "the output"),  # noqa: T201
        (lambda call: logging.getLogger("board").info("using %s", call.credential()), "a log"),
        (lambda call: (call.home / "cache").write_text(call.credential(), encoding="utf-8"), "a file"),
    ],
)
def test_a_credential_that_is_written_somewhere(assert_check_fails, leak, location):
    async def handler(call):
        leak(call)
        return {}

    assert_check_fails(
        build_provider_with_action(handler),
        "test_no_credential_or_secret_argument_leaks",
        f"BOARD_TOKEN is in {location}",
    )


def test_a_credential_that_is_declared_as_a_setting(assert_check_fails):
    async def handler(call):
        return {"said": call.setting("BOARD_TOKEN")}

    provider = build_provider_with_action(handler, credentials=[], settings=["BOARD_TOKEN"])
    assert_check_fails(provider, "test_no_credential_or_secret_argument_leaks", "BOARD_TOKEN is in a reply")


def test_a_secret_argument_that_is_printed(assert_check_fails):
    provider = build_board_provider()
    handler = provider._handlers["set_board_variable"]
    provider._handlers["set_board_variable"] = lambda call, value: print(value) or handler(call, value)  # noqa: T201
    assert_check_fails(
        provider, "test_no_credential_or_secret_argument_leaks", "set_board_variable is in the output"
    )


def test_a_fault_that_is_not_found(assert_check_fails):
    provider = build_board_provider(faults={"outage": Fault(lambda: None, "down")})
    assert_check_fails(provider, "test_each_fault_is_the_first_finding", "outage gives")


def test_an_invented_finding(assert_check_fails):
    provider = build_board_provider()

    @provider.health
    async def health(call, since):
        return Health([Finding("down", "Down", weight=Weight.FAILURE, evidence=[], next_action="get_board")])

    assert_check_fails(provider, "test_each_fault_is_the_first_finding", "healthy sandbox gives findings")
