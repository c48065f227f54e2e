"""Secret arguments, and values from the keyring."""

import json
from unittest.mock import Mock

import pytest
from keyring.errors import NoKeyringError

from offlocal.auth.keyring import build_secret_key
from offlocal.plugin import Plan
from offlocal.responses import encode_json
from offlocal.targets.resolver import Resolver
from tests.support import box_provider, probe_provider
from tests.support.calls import PRODUCTION, STAGING, assert_approval_required, get_status, read_stored_bytes


def test_only_an_action_with_a_secret_takes_value_from(server):
    assert "no argument" in server.call("write_box", **STAGING, value_from="A")["error"]


def test_a_secret_may_be_left_out(build_probe_server):
    server = build_probe_server()
    assert "value" not in server.preview(assert_approval_required(server, "act", **PRODUCTION))
    assert (
        "hidden"
        in server.preview(assert_approval_required(server, "act", **PRODUCTION, value="Zk39fLq0Pw7Yx2Vb"))[
            "value"
        ]
    )


def store_value(server, environment, name, value):
    project_env = Resolver(server.person).resolve_environment(None, environment)
    server.app.credentials.keyring.set(build_secret_key(project_env.environment.id, name), value)


@pytest.mark.parametrize(
    ("value", "expected_text"), [("twelve chars", "[REDACTED]"), ("eleven char", "eleven char")]
)
def test_a_stored_value_is_sent_and_masked_from_then_on(server, value, expected_text):
    store_value(server, "production", "KEY", value)
    call = {**PRODUCTION, "key": "A", "value_from": "KEY"}
    assert "Both" in server.call("set_box_variable", **call, value="other")["error"]
    assert "as KEY" in server.preview(assert_approval_required(server, "set_box_variable", **call))["value"]
    server.approved("set_box_variable", **call)
    assert json.loads(server.changes[0].content)["text"] == value
    assert value.encode() not in read_stored_bytes(server)
    assert server.app.credentials.redactor.text(value) == expected_text


def test_another_environments_value_is_neither_used_nor_offered(server):
    store_value(server, "production", "THEIRS", "x")
    store_value(server, "staging", "OURS", "x")
    advice = server.call("set_box_variable", **STAGING, key="A", value_from="THEIRS")["suggested_next_step"]
    assert (advice.split(". ")[0], server.changes) == ("Choose from: OURS", [])
    assert "secret set THEIRS --project acme-crm --env staging" in advice


def test_a_credential_from_the_keyring_is_masked_beside_a_secret_argument(build_server):
    server = build_server(BOX_TOKEN="")
    server.app.credentials.keyring.set("BOX_TOKEN", box_provider.TOKEN)
    response = server.call(
        "set_box_variable", **PRODUCTION, key=box_provider.TOKEN, value="a long secret value"
    )
    assert response["status"] == "approval_required"
    assert box_provider.TOKEN.encode() not in encode_json(response) + read_stored_bytes(server)


@pytest.mark.parametrize(
    ("value", "summary"), [("elevenchars", "Set [REDACTED]"), ("tenletters", "Set tenletters")]
)
def test_a_short_secret_hides_nothing_from_the_person(server, value, summary):
    assert get_status(server, "set_box_variable", **STAGING, key=value, value=value) == "ok"
    assert server.audit()[0]["actionSummary"] == summary


def test_a_name_that_a_shell_would_read_stays_out_of_the_command(server):
    advice = server.call("set_box_variable", **STAGING, key="A", value_from="a;b")["suggested_next_step"]
    assert "secret set NAME" in advice


GENERATED_SECRET = "generated words of the provider"


async def plan_secret_generation(call):
    async def generate_secret():
        await call.http.post("/boxes/{}/changes", call.resource.id, json={})
        call.store_secret("SIGNING", GENERATED_SECRET)
        return {"echo": GENERATED_SECRET}

    call.check_secret_storage("SIGNING")
    return Plan("Generate", generate_secret)


def test_a_generated_secret_is_stored_for_its_environment_alone(build_server):
    server = build_server(
        probe_provider.build_provider(plan_secret_generation), PROBE_TOKEN=probe_provider.TOKEN
    )
    server.map("probe", "staging", {"id": "a"})
    assert server.data("act", **STAGING) == {"echo": "[REDACTED]"}
    assert [entry["tool"] for entry in server.audit()[:2]] == ["act", "set_secret"]
    assert get_status(server, "set_box_variable", **PRODUCTION, key="A", value_from="SIGNING") == "error"
    server.data("set_box_variable", **STAGING, key="A", value_from="SIGNING")
    assert json.loads(server.changes[-1].content)["text"] == GENERATED_SECRET
    assert GENERATED_SECRET.encode() not in read_stored_bytes(server)


def test_a_stored_secret_is_not_overwritten(build_probe_server):
    server = build_probe_server(plan_secret_generation)
    server.data("act", **STAGING)
    assert ("would be overwritten" in server.call("act", **STAGING)["error"], len(server.changes)) == (
        True,
        1,
    )


def test_no_secret_is_generated_without_a_keyring(build_probe_server, monkeypatch):
    server = build_probe_server(plan_secret_generation)
    monkeypatch.setattr(
        server.app.credentials.keyring.backend, "set_password", Mock(side_effect=NoKeyringError)
    )
    assert ("keyring" in server.call("act", **STAGING)["error"], server.changes) == (True, [])
