import json

import pytest

from offlocal_railway.sandbox.state import API, STAGING, WORKER
from tests.plugins.railway.helpers import (
    build_error_body,
    build_resource,
    get_operation_names,
    get_sent_variables,
    stub_response,
)

VALUE = 'plain words, "quoted" } 日本語'


def set_variable(server, environment="staging", **extra_fields):
    return server.call(
        "set_railway_env_var", environment=environment, key="GREETING", value=VALUE, **extra_fields
    )


def test_a_value_goes_to_the_service_as_a_variable_of_the_request_and_nowhere_else(server, state):
    reply = set_variable(server)
    assert reply["data"]["redeploys"]
    assert state.variables[STAGING, API]["GREETING"] == VALUE
    change = build_resource(STAGING, API) | {"name": "GREETING", "value": VALUE, "skipDeploys": False}
    assert get_sent_variables(server, "SetVariable") == [{"input": change}]
    assert "plain words" not in json.dumps([reply, server.audit()], default=str)


def test_setting_is_a_deploy_unless_that_is_skipped(server, state):
    server.rule("block", capability="deploy")
    before = len(state.deployments)
    assert set_variable(server)["status"] == "blocked"
    assert set_variable(server, skip_deploys=True)["status"] == "ok"
    assert len(state.deployments) == before


def test_with_several_services_nothing_falls_back_to_a_shared_variable(server):
    server.map("railway", "staging", build_resource(STAGING), kind="staging")
    assert set_variable(server)["status"] == "error"
    assert not server.changes


def test_an_echoed_value_is_masked(server):
    stub_response(server, "SetVariable", json=build_error_body(f"Invalid value {VALUE}"))
    reply = set_variable(server)
    assert "Invalid value [REDACTED]" in reply["error"]
    assert "plain words" not in json.dumps([reply, server.audit()], default=str)


def test_the_preview_names_side_effects_and_no_value(server):
    arguments = {"key": "QUEUE_NAME", "value": "${{Postgres.PGPASSWORD}}"}
    reply = server.call(
        "perform_action",
        environment="production",
        action="set_railway_env_var",
        arguments=arguments,
        dry_run=True,
    )
    assert all(words in str(reply) for words in ("Redeploys", "Overwrites", "refers to other variables"))
    assert reply["data"]["preview"]["replaces_a_value"]
    assert "PGPASSWORD" not in str(reply)


def test_names_are_listed_without_ever_reading_a_value(server, state):
    state.variables[STAGING, None] = {"QUEUE_NAME": "shared-value"}
    state.variables[STAGING, WORKER]["WORKER_ONLY"] = "1"
    first = server.data("list_railway_env_vars", environment="staging", limit=2)
    second = server.data("list_railway_env_vars", environment="staging", cursor=first["next_cursor"])
    assert first["variables"] == [{"name": "NODE_ENV"}, {"name": "QUEUE_NAME"}]
    assert second["variables"] == [{"name": "QUEUE_NAME", "shared": True}]
    assert not any("crm-jobs" in response.text for _, response in server.exchanges)


def test_the_inventory_contains_all_of_the_services_own_names(server, state):
    state.variables[STAGING, None] = {"SHARED": "1"}
    state.variables[STAGING, API] = {f"V{number:03}": "1" for number in range(600)}
    names = server.hook("railway", "offlocal_list_names", "staging", inventory="variables")
    assert names == list(state.variables[STAGING, API])
    assert get_operation_names(server).count("VariableNames") == 2


def test_deleting_is_blocked_until_a_person_allows_it(server, state):
    assert server.call("delete_railway_env_var", environment="staging", key="NODE_ENV")["status"] == "blocked"
    server.rule("allow", capability="delete")
    server.data("delete_railway_env_var", environment="staging", key="NODE_ENV")
    assert "NODE_ENV" not in state.variables[STAGING, API]
    assert "NODE_ENV" in state.variables[STAGING, WORKER]


@pytest.mark.parametrize(("key", "status"), [("SHARED", "blocked"), ("WORKER_ONLY", "error")])
def test_only_the_services_own_variables_are_deleted(server, state, key, status):
    state.variables[STAGING, None] = {"SHARED": "1"}
    state.variables[STAGING, WORKER]["WORKER_ONLY"] = "1"
    server.rule("allow", capability="delete")
    assert server.call("delete_railway_env_var", environment="staging", key=key)["status"] == status
    assert not server.changes
