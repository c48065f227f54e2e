"""A tool that is added while the server runs, and described by a JSON Schema."""

import json

import httpx
import pytest

from offlocal.plugin import Action, Provider
from offlocal.plugin.hookspecs import hookimpl
from offlocal.registry.loader import inspect_plugin
from tests.support import box_provider
from tests.support.calls import PRODUCTION, STAGING

TOKEN = "-".join(["tracker", "canary", "credential"])
SCHEMA = {
    "type": "object",
    "properties": {
        "project": {"type": "string"},
        "environment": {"type": "string"},
        "dueInDays": {"type": "integer", "minimum": 1},
        "labels": {"type": "array", "items": {"type": "string"}},
    },
    "required": ["project"],
}


class TrackerProvider(Provider):
    @hookimpl
    async def offlocal_perform_action(self, call, action, arguments):
        return box_provider.build_change_plan(call, "Create a ticket", arguments.model_dump())


@pytest.fixture
def server(build_server):
    server = build_server(TRACKER_TOKEN=TOKEN)
    server.call("find_actions", query="ticket")
    provider = TrackerProvider(
        "tracker",
        title="Tracker",
        resource=box_provider.Box,
        base_url="https://box.test",
        credentials=["TRACKER_TOKEN"],
    )
    provider.describe(box_provider.describe_box)
    provider.spec.actions.append(
        Action.from_schema(
            "tracker_create_ticket", "Create a ticket.", SCHEMA, capability="write", listed=False
        )
    )
    server.app.add_plugin(inspect_plugin("tracker", provider))
    for name in ("staging", "production"):
        server.map("tracker", name, {"id": name})
    return server


def create_ticket(server, routing, **arguments):
    return server.call("perform_action", **routing, action="tracker_create_ticket", arguments=arguments)


def test_it_is_found_with_its_schema(server):
    action = server.call("find_actions", query="create a ticket")["actions"][0]
    assert action["action"] == "tracker_create_ticket"
    assert action["schema"]["properties"].items() >= SCHEMA["properties"].items()
    assert action["schema"]["required"] == ["project"]


def test_it_passes_the_guard_with_decoded_arguments(server):
    assert create_ticket(server, PRODUCTION, project="WEB")["status"] == "approval_required"
    assert create_ticket(server, STAGING, project="WEB", dueInDays=2, labels='["a"]')["status"] == "ok"
    (change,) = server.changes
    assert json.loads(change.content) == {"project": "WEB", "dueInDays": 2, "labels": ["a"]}


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({}, "'project' is a required"),
        ({"project": "A", "dueInDays": 0}, "minimum"),
        ({"project": "A", "x": 1}, "no argument"),
    ],
)
def test_its_arguments_are_validated(server, arguments, cause):
    assert (cause in create_ticket(server, STAGING, **arguments)["error"], server.changes) == (True, [])


def test_its_own_project_and_environment_are_never_routing(server):
    server.call("create_project", name="Other")
    own_arguments = {"project": "other", "environment": "production"}
    response = create_ticket(server, STAGING, **own_arguments)
    assert (response["status"], response["project"], response["environment"]) == ("ok", *STAGING.values())
    assert (server.changes[0].url.path, json.loads(server.changes[0].content)) == (
        "/boxes/staging/changes",
        own_arguments,
    )
    assert create_ticket(server, PRODUCTION, **STAGING)["status"] == "approval_required"
    for response in (create_ticket(server, {}, **STAGING), server.call("tracker_create_ticket", **STAGING)):
        assert (response["status"], "project" in response, "environment" in response) == (
            "error",
            False,
            False,
        )
    assert len(server.changes) == 1


def test_its_credential_is_masked_and_kept_from_other_plugins(server):
    server.intercept(lambda _: httpx.Response(200, json={"echo": TOKEN}))
    assert create_ticket(server, STAGING, project="WEB")["data"] == {"echo": "[REDACTED]"}
    assert "TRACKER_TOKEN" not in server.app.credentials.public_environ
