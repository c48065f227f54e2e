import json

import httpx
import pytest

from tests.plugins.vercel.helpers import BY_ID, QA, get_values, stub_response, unmap_production

SHARED, VALUE = "NEXT_PUBLIC_APP_NAME", "a fresh value"


def build_arguments(environment, key, **extra_arguments):
    return {"environment": environment, "key": key, "value": VALUE, **extra_arguments}


def test_staging_sets_preview_alone(server, state):
    assert server.data("set_vercel_env_var", **build_arguments("staging", "NEW"))["created"]
    assert not server.data("set_vercel_env_var", **build_arguments("staging", "DATABASE_URL"))["created"]
    assert get_values(state, "NEW") == {"preview": VALUE}
    assert get_values(state, "DATABASE_URL") == {
        "preview": VALUE,
        "production": "postgres://db.example.com/production",
    }


@pytest.mark.parametrize("target", [["production"], ["preview", "Production"], "production"])
def test_naming_production_from_staging_is_live(server, target):
    unmap_production(server)
    reply = server.call("set_vercel_env_var", **build_arguments("staging", "NEW", target=target))
    assert (reply["status"], server.changes) == ("approval_required", [])


def test_a_block_in_production_also_holds_from_staging(server):
    server.rule("block", environment="production", capability="env_change")
    assert (
        server.call("set_vercel_env_var", **build_arguments("staging", "A", target=["production"]))["status"]
        == "blocked"
    )


def test_a_record_shared_with_production_is_split_after_approval(server, state):
    reply = server.call("set_vercel_env_var", **build_arguments("staging", SHARED))
    assert (reply["status"], server.changes) == ("approval_required", [])
    server.approved("set_vercel_env_var", **build_arguments("staging", SHARED))
    assert get_values(state, SHARED) == {"production": "Acme CRM", "preview": VALUE}


def test_a_split_whose_new_record_is_refused_is_undone(server, state):
    stub_response(server, "POST", "/env", {"error": {"message": "Too large"}}, 400)
    server.approve(server.call("set_vercel_env_var", **build_arguments("staging", SHARED))["approval_id"])
    assert "put back" in server.call("set_vercel_env_var", **build_arguments("staging", SHARED))["error"]
    assert get_values(state, SHARED) == {"production": "Acme CRM", "preview": "Acme CRM"}


def test_a_split_that_cannot_be_undone_says_so(server, state):
    server.intercept(lambda _: httpx.Response(400) if len(state.variables[0]["target"]) == 1 else None)
    server.approve(server.call("set_vercel_env_var", **build_arguments("staging", SHARED))["approval_id"])
    reply = server.call("set_vercel_env_var", **build_arguments("staging", SHARED))
    assert "may now be unset for preview" in reply["suggested_next_step"]


def test_a_branchs_override_is_kept_and_named(server, state):
    override = state.add_variable("FLAG", "old", ["preview"], gitBranch="feature")
    assert "feature" in server.data("set_vercel_env_var", **build_arguments("staging", "FLAG"))["note"]
    assert (override["value"], get_values(state, "FLAG")) == ("old", {"preview": VALUE})


def test_a_custom_environment_is_named_by_id_and_only_by_its_own_mapping(server, state):
    state.custom_environments.append(QA)
    server.map("vercel", "qa", {**BY_ID, "target": "qa"})
    server.data("set_vercel_env_var", **build_arguments("qa", "NEW"))
    assert get_values(state, "NEW") == {"env_qa": VALUE}
    variables = server.data("list_vercel_env_vars", environment="qa")["variables"]
    assert [(variable["name"], variable["targets"]) for variable in variables] == [("NEW", ["qa"])]
    assert (
        server.call("set_vercel_env_var", **build_arguments("staging", "NEW", target=["qa"]))["status"]
        == "blocked"
    )


@pytest.mark.parametrize(
    ("status", "body"),
    [
        (
            201,
            {"created": [], "failed": [{"error": {"code": "bad", "message": f"No {VALUE}", "value": VALUE}}]},
        ),
        (400, {"error": {"code": "bad", "message": f"No {VALUE}"}}),
    ],
)
def test_a_failure_is_an_error_without_the_echoed_value(server, status, body):
    stub_response(server, "POST", "/env", body, status)
    reply = server.call("set_vercel_env_var", **build_arguments("staging", "NEW"))
    assert (reply["status"], reply["executed"]) == ("error", False)
    assert "No [REDACTED]" in reply["error"]
    assert VALUE not in str([reply, server.audit()])


def test_a_team_policy_can_require_a_sensitive_variable(server, state):
    def require_sensitive(request):
        if request.method == "POST" and json.loads(request.content)["type"] != "sensitive":
            return httpx.Response(400, json={"error": {"message": "Variables must be Sensitive"}})
        return None

    server.intercept(require_sensitive)
    server.data("set_vercel_env_var", **build_arguments("staging", "NEW", target=["development"]))
    assert state.variables[-1]["type"] == "sensitive"


def test_names_page_and_hold_no_value(server):
    first_page = server.data("list_vercel_env_vars", environment="staging", limit=1)
    second_page = server.data("list_vercel_env_vars", environment="staging", cursor=first_page["next_cursor"])
    assert [variable["name"] for variable in first_page["variables"] + second_page["variables"]] == [
        "DATABASE_URL",
        SHARED,
    ]
    assert not [word for word in ("postgres", "Acme CRM") if word in str([first_page, second_page])]
    assert not [request for request, _ in server.exchanges if "decrypt" in request.url.params]


def test_hidden_variables_are_a_limitation_and_a_bare_target_is_read(server):
    body = {"envs": [{"id": "a", "key": "A", "target": "production"}], "hiddenProductionEnvCount": 2}
    stub_response(server, "GET", f"/{BY_ID['projectId']}/env", body)
    data = server.data("list_vercel_env_vars", environment="production")
    assert data["variables"] == [{"name": "A", "targets": ["production"]}]
    assert "hides 2" in data["limitation"]


def test_deleting_is_blocked_by_default_and_then_keeps_production(server, state):
    assert (
        server.call("delete_vercel_env_var", environment="staging", key="DATABASE_URL")["status"] == "blocked"
    )
    server.rule("allow", capability="delete")
    server.data("delete_vercel_env_var", environment="staging", key="DATABASE_URL")
    assert list(get_values(state, "DATABASE_URL")) == ["production"]
    assert (
        server.call("delete_vercel_env_var", environment="staging", key="DATABASE_URL")["status"] == "error"
    )


def test_deleting_from_a_shared_record_keeps_productions_value(server, state):
    server.rule("allow", capability="delete")
    assert server.call("delete_vercel_env_var", environment="staging", key=SHARED)["status"] != "ok"
    assert not server.changes
    server.rule("allow", capability="delete", live=True)
    server.approved("delete_vercel_env_var", environment="staging", key=SHARED)
    assert get_values(state, SHARED) == {"production": "Acme CRM"}


@pytest.mark.parametrize(
    ("key", "target", "expected_type"),
    [
        ("API_KEY", ["preview"], "sensitive"),
        ("API_KEY", ["preview", "development"], "sensitive"),
        ("API_KEY", ["development"], "encrypted"),
        ("NEXT_PUBLIC_URL", ["preview"], "encrypted"),
        ("VITE_URL", ["preview"], "encrypted"),
    ],
)
def test_a_new_variable_is_sensitive_by_default(server, state, key, target, expected_type):
    server.data("set_vercel_env_var", **build_arguments("staging", key, target=target))
    assert state.variables[-1]["type"] == expected_type


def test_a_variable_for_one_branch_leaves_the_default_unchanged(server, state):
    defaults = get_values(state, SHARED)
    for is_created in (True, False):
        data = server.data("set_vercel_env_var", **build_arguments("staging", SHARED, branch="feature"))
        assert (data["branch"], data["created"]) == ("feature", is_created)
    assert (state.variables[-1]["gitBranch"], state.variables[-1]["value"]) == ("feature", VALUE)
    assert get_values(state, SHARED) == defaults


def test_a_branch_outside_preview_is_an_error(server):
    reply = server.call("set_vercel_env_var", **build_arguments("production", "A", branch="feature"))
    assert ("requires the preview target" in reply["error"], server.changes) == (True, [])


def test_the_override_of_the_environments_branch_is_the_one_that_changes(server, state):
    server.map("vercel", "staging", {**BY_ID, "branch": "staging"})
    override = state.add_variable("DATABASE_URL", "old", ["preview"], gitBranch="staging")
    server.data("set_vercel_env_var", **build_arguments("staging", "DATABASE_URL"))
    assert override["value"] == VALUE
    assert VALUE not in get_values(state, "DATABASE_URL").values()


def test_team_shared_variables_are_listed_without_values(server, state):
    record = {"id": "env_1", "key": "TEAM_KEY", "value": "team value", "target": ["preview"]}
    state.shared_variables += [
        {**record, "projectId": [BY_ID["projectId"]]},
        {**record, "key": "UNLINKED", "projectId": ["prj_other"]},
    ]
    staging, production = (
        set(server.hook("vercel", "offlocal_list_names", environment, inventory="variables"))
        for environment in ("staging", "production")
    )
    assert staging - production == {"TEAM_KEY"}
    variables = server.data("list_vercel_env_vars", environment="staging")["variables"]
    assert variables[-1] == {"name": "TEAM_KEY", "targets": ["preview"], "team_shared": True}


def test_unreadable_shared_variables_are_a_limitation(server):
    stub_response(server, "GET", "/v1/env", {"error": {"code": "forbidden"}}, 403)
    assert "shared variables" in server.data("list_vercel_env_vars", environment="staging")["limitation"]
