import json

import pytest

from offlocal.plugin import now
from tests.support.contracts import load_contract


@pytest.fixture
def branch_ref(server):
    ref = server.approved("create_supabase_branch", name="preview")["data"]["project_ref"]
    server.map("supabase", "preview", {"projectRef": ref}, kind="development")
    server.exchanges.clear()
    return ref


def test_a_project_with_branching_off_has_no_branches(server):
    data = server.data("list_supabase_branches")
    assert (data["branches"], server.exchanges[-1][1].status_code) == ([], 422)


def test_a_branch_has_a_context_without_its_credentials(server, branch_ref):
    reply = server.call("get_supabase_project_context", environment="preview")
    assert (reply["data"]["ref"], reply["data"]["is_branch"]) == (branch_ref, True)
    assert reply["data"]["status"] == "ACTIVE_HEALTHY"
    assert "db_pass" not in json.dumps(reply)
    assert "jwt_secret" not in json.dumps(reply)
    [(request, response)] = [pair for pair in server.exchanges if "/v1/branches/" in pair[0].url.path]
    load_contract("supabase").assert_valid_request(request)
    load_contract("supabase").assert_valid_response(request, response)


def test_a_branch_can_be_diagnosed_and_queried(server, branch_ref):
    health = server.hook("supabase", "offlocal_check_health", "preview", since=now())
    assert (health.findings, health.unread) == ([], [])
    assert server.data("query_supabase", environment="preview", sql="SELECT id FROM deals")["row_count"] == 2


def test_routes_that_a_branch_lacks_name_the_cause(server, branch_ref):
    assert "itself a branch" in server.data("list_supabase_branches", environment="preview")["limitation"]
    assert "is a branch" in server.call("get_supabase_types", environment="preview")["error"]


@pytest.mark.parametrize("action", ["get_supabase_project_context", "list_supabase_branches"])
def test_a_ref_that_is_neither_a_project_nor_a_branch_is_an_error(server, action):
    server.map("supabase", "preview", {"projectRef": "z" * 20}, kind="development")
    assert "Project not found" in server.call(action, environment="preview")["error"]


def create_branch_with_migration(server, sql):
    ref = server.approved("create_supabase_branch", name="feature")["data"]["project_ref"]
    server.map("supabase", "development", {"projectRef": ref})
    server.rule("allow", environment="development", capability="destructive_sql")
    reply = server.approved("apply_supabase_migration", environment="development", name="change", sql=sql)
    assert reply["status"] == "ok"
    return ref


def test_a_merge_shows_the_sql_and_applies_it_after_approval(server, staging):
    create_branch_with_migration(server, "alter table deals add note text")
    approval_id = server.call("merge_supabase_branch", name="feature")["approval_id"]
    assert server.preview(approval_id)["sql"] == "alter table deals add note text"
    server.approve(approval_id)
    server.data("merge_supabase_branch", name="feature")
    assert staging.run_sql("select note from deals limit 1", [], True) == [{"note": None}]


def test_a_merge_of_destructive_sql_is_blocked(server, staging):
    create_branch_with_migration(server, "drop table deals")
    assert server.call("merge_supabase_branch", name="feature")["status"] == "blocked"
    assert "change" not in staging.migrations.values()


def test_only_a_branch_of_the_mapped_project_can_be_deleted(server, staging, production):
    ref = create_branch_with_migration(server, "create table plans (id int)")
    assert server.call("delete_supabase_branch", name="feature")["status"] == "blocked"
    server.make_approvable()
    assert "no branches" in server.call("delete_supabase_branch", name=production.ref)["error"]
    assert "no branches" in server.call("delete_supabase_branch", environment="production", name=ref)["error"]
    assert server.approved("delete_supabase_branch", name=ref)["data"]["deleted"]
    assert staging.branches == []
