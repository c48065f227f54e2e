"""`plan_release`, on the providers' sandboxes."""

import json
import re

import httpx
import pytest

from offlocal.plugin.sandbox import NEW_COMMIT
from offlocal_railway.sandbox.state import API, STAGING
from tests.core.change_sets.helpers import TOOL, build_change_set, build_step, list_step_states, serve_sites

LONG_SQL = "CREATE TABLE notes (id integer);\n" + "INSERT INTO notes VALUES (1);\n" * 1500


@pytest.fixture
def server(stack_server):
    return stack_server


def plan_release(server):
    return server.call("plan_release", source="staging", target="production")


def add_migration(server, number, sql):
    project, version = server.parts["supabase"].state["staging"], str(20260401000000 + number)
    project.migrations[version], project.migration_statements[version] = f"change_{number}", [sql]


def test_equal_environments_need_no_step_and_leave_one_audit_entry(server):
    entry_count = len(server.audit())
    assert plan_release(server)["change_set"]["steps"] == []
    assert (len(server.audit()), server.changes) == (entry_count + 1, [])


def test_the_database_comes_first_and_the_front_end_last(server):
    server.parts["vercel"].state.deploy(None, "staging", NEW_COMMIT)
    server.parts["railway"].state.deploy(STAGING, API, NEW_COMMIT)
    server.data(
        "set_railway_env_var",
        environment="staging",
        key="MAIL_SECRET",
        value="only-staging",
        skip_deploys=True,
    )
    add_migration(server, 1, "select 1")
    plan = plan_release(server)
    assert plan["change_set"]["steps"] == [
        build_step("apply_supabase_migration", name="change_1", sql="select 1"),
        build_step("set_railway_env_var", key="MAIL_SECRET", value_from="MAIL_SECRET", skip_deploys=True),
        build_step("deploy", provider="railway", ref=f"main@{NEW_COMMIT}"),
        build_step("deploy", provider="vercel", ref=NEW_COMMIT),
    ]
    assert "secret set MAIL_SECRET" in plan["person_must_supply"][0]
    assert "only-staging" not in json.dumps(plan)
    server.changes.clear()
    assert ("No secret" in server.call(TOOL, **plan["change_set"])["error"], server.changes) == (True, [])


def test_a_source_that_cannot_be_read_makes_the_plan_incomplete(server):
    server.intercept(lambda request: httpx.Response(401) if "stripe" in request.url.host else None)
    plan = plan_release(server)
    assert plan["unread"][0].startswith("stripe in staging")
    assert "incomplete" in plan["suggested_next_step"]


@pytest.mark.parametrize("is_automatic", [False, True])
def test_the_release_after_a_rollback_goes_live(server, is_automatic):
    state = server.parts["vercel"].state
    state.deploy(None, "staging", NEW_COMMIT)
    serve_sites(server, lambda _: 500)
    assert server.approved(TOOL, **plan_release(server)["change_set"])["change_set"]["state"] == "rolled_back"
    assert state.project["autoAssignCustomDomains"] is False
    state.project["autoAssignCustomDomains"] = is_automatic
    state.deploy(None, "staging", "cd" * 20)
    serve_sites(server)
    change_set = plan_release(server)["change_set"]
    assert change_set["steps"][1] == build_step(
        "promote_vercel_deployment", deployment_id="${steps.1.deployment_id}"
    )
    reply = server.approved(TOOL, **change_set)
    assert list_step_states(reply) == ["succeeded"] * 2, reply
    assert state.serving == state.deployments[0]["id"]


def test_a_long_migration_passes_as_a_handle_and_is_shown_and_sent_whole(server):
    add_migration(server, 1, LONG_SQL)
    change_set = plan_release(server)["change_set"]
    assert change_set["steps"][0]["arguments"]["sql"].startswith("${release.")
    approval_id = server.call(TOOL, **change_set)["approval_id"]
    assert server.preview(approval_id)["step 1"]["sql"].strip() == LONG_SQL.strip()
    server.approve(approval_id)
    assert server.call(TOOL, **change_set)["status"] == "ok"
    assert json.loads(server.changes[0].content)["query"].strip() == LONG_SQL.strip()


def test_a_handle_whose_value_changed_is_refused(server):
    add_migration(server, 1, LONG_SQL)
    change_set = plan_release(server)["change_set"]
    add_migration(server, 1, LONG_SQL + "DELETE FROM notes;")
    assert "no longer part of this release" in server.call(TOOL, **change_set)["error"]


def test_a_longer_release_is_cut_at_50_steps(server):
    for number in range(53):
        server.parts["vercel"].state.add_variable(f"NAME_{number}", "value", ["preview"])
    plan = plan_release(server)
    assert len(plan["change_set"]["steps"]) == 50
    assert plan["person_must_supply"][0].startswith("4 more steps remain.")


def test_sql_cannot_be_a_reference(server):
    steps = [build_step("query_supabase", sql=sql) for sql in ("select 1", "${steps.1.rows.0.0}")]
    assert "'sql' is SQL" in server.call(TOOL, **build_change_set(*steps))["error"]


@pytest.mark.parametrize("options", [{}, {"store_as": "HOOK_SECRET"}])
def test_a_secret_that_one_step_generates_reaches_a_later_one_but_not_the_agent(server, options):
    endpoint = {"url": "https://crm.example.com/hooks", "enabled_events": ["invoice.paid"]}
    steps = [
        build_step("create_stripe_webhook_endpoint", **endpoint, **options),
        build_step(
            "set_vercel_env_var",
            key="HOOK_SECRET",
            value_from=options.get("store_as", "STRIPE_WEBHOOK_SECRET"),
        ),
    ]
    reply = server.approved(TOOL, **build_change_set(*steps))
    assert reply["status"] == "ok", json.dumps(reply)
    secret = re.search(r"whsec_\w+", server.changes[-1].content.decode())[0]
    assert secret not in json.dumps(reply)
