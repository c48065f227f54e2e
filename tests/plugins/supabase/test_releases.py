"""Release planning, and migrations as steps of a change set."""

import pytest

from offlocal_supabase import provider
from tests.plugins.supabase.helpers import stub_response, write_file

CREATE_PLANS = "create table plans (id int, tier text); insert into plans values " + ", ".join(
    f"({number}, null)" for number in range(10)
)


def plan_release(server):
    source = server.hook("supabase", "offlocal_export_state", "staging")
    return server.hook("supabase", "offlocal_plan_release", "production", source=source)


def list_migration_steps(server):
    return [(step.arguments["name"], step.arguments["sql"]) for step in plan_release(server).steps]


def add_record(project, version, name, *statements):
    project.migrations[version], project.migration_statements[version] = name, list(statements)


def test_equal_projects_need_no_step(server):
    plan = plan_release(server)
    assert (plan.steps, plan.manual_steps) == ([], [])


@pytest.mark.parametrize("can_query", [True, False])
def test_missing_migrations_come_in_order_with_the_sql_that_the_source_ran(
    server, staging, checkout, can_query
):
    add_record(staging, "20260402000000", "second", "select 2")
    add_record(staging, "20260401000000", "first", "select 1 -- one", "select 'a;b'")
    write_file(checkout, "supabase/migrations/20260402000000_second.sql", "select 'edited later'")
    if not can_query:
        stub_response(server, "/database/query", 403, json={"message": "Forbidden"})
    assert list_migration_steps(server) == [
        ("first", "select 1 -- one\n;\nselect 'a;b';"),
        ("second", "select 2"),
    ]


def test_records_match_by_name_and_each_matches_once(server, staging, production):
    add_record(staging, "20260401000000", "fix", "select 1")
    add_record(staging, "20260402000000", "fix", "select 2")
    add_record(staging, "20260403000000", "", "select 3")
    production.migrations |= {"20260501000000": "fix", "20260502000000": "20260403000000"}
    assert list_migration_steps(server) == [("fix", "select 2")]


@pytest.mark.parametrize("statements", [[], ["create role reporter login password 'staging-only'"]])
def test_sql_that_is_unrecorded_or_secret_comes_from_the_checkout_or_stops_the_series(
    server, staging, checkout, statements
):
    add_record(staging, "20260401000000", "first", *statements)
    add_record(staging, "20260402000000", "second", "select 2")
    assert "staging-only" not in str(server.hook("supabase", "offlocal_export_state", "staging"))
    plan = plan_release(server)
    assert plan.steps == []
    assert "first" in plan.manual_steps[0]
    write_file(checkout, "supabase/migrations/20260331000000_first.sql", "\ufeffselect 1")
    assert list_migration_steps(server) == [("first", "select 1"), ("second", "select 2")]


def test_a_function_is_released_until_both_have_the_same_source(server, checkout):
    write_file(checkout, "supabase/functions/hook/index.ts", "Deno.serve(handle)")
    server.data("deploy_supabase_function", slug="hook", allow_anonymous=True)
    (step,) = plan_release(server).steps
    assert step.arguments == {"slug": "hook", "allow_anonymous": True}
    assert server.approved(step.action, environment="production", **step.arguments)["status"] == "ok"
    assert plan_release(server).steps == []
    write_file(checkout, "supabase/functions/hook/index.ts", "Deno.serve(handleAll)")
    server.data("deploy_supabase_function", slug="hook")
    assert [step.arguments for step in plan_release(server).steps] == [{"slug": "hook"}]


def test_a_missing_secret_is_set_from_the_targets_own_storage(server, staging):
    staging.secrets |= {"MAIL_KEY": "staging-value", "SUPABASE_URL": "reserved"}
    assert [step.arguments for step in plan_release(server).steps] == [
        {"key": "MAIL_KEY", "value_from": "MAIL_KEY"}
    ]


def apply_as_change_set(server, environment, scripts):
    steps = [
        {"action": "apply_supabase_migration", "arguments": {"name": f"step_{index}", "sql": sql}}
        for index, sql in enumerate(scripts)
    ]
    return server.approved("apply_change_set", environment=environment, title="Release", steps=steps)


@pytest.mark.parametrize(
    ("environment", "first", "second"),
    [
        ("production", CREATE_PLANS, "update plans set tier = 'free' where tier is null"),
        (
            "production",
            CREATE_PLANS,
            "alter table plans add rank int; update plans set rank = 1 where id < 3",
        ),
        ("production", CREATE_PLANS, "alter table plans alter id set not null"),
        ("production", CREATE_PLANS, "do $$ begin update plans set tier = 'a' where id >= 0; end $$"),
        ("staging", "create table plans (id int, tier text)", "update plans set tier = 'a' where id > 0"),
        ("staging", "alter table notes add tier text", "update notes set tier = 'a' where tier is null"),
        (
            "production",
            f"{CREATE_PLANS}; create function touch() returns trigger "
            "language plpgsql as 'begin return new; end'",
            "create trigger touch before update on plans for each row execute function touch()",
        ),
    ],
)
def test_dependent_migrations_run_under_one_approval(guarded, database, environment, first, second):
    server = guarded(provider)
    project = server.parts["supabase"].state[environment]
    project.run_sql = database
    database.owner.execute("CREATE TABLE notes AS SELECT id FROM generate_series(1, 100) id")
    reply = apply_as_change_set(server, environment, [first, second, "create index on notes (id)"])
    assert reply["change_set"]["state"] == "succeeded", reply
    assert list(project.migrations.values())[-3:] == ["step_0", "step_1", "step_2"]


def test_a_table_behind_another_search_path_is_not_taken_for_a_new_one(server, database):
    database.owner.execute("CREATE SCHEMA app; CREATE TABLE app.notes AS SELECT generate_series(1, 100) id")
    sql = "set search_path = app; update notes set id = 0 where id > 0"
    assert server.call("apply_supabase_migration", name="reset", sql=sql)["status"] == "approval_required"


def get_migration_preview(server, sql):
    arguments = {"name": "change", "sql": sql}
    reply = server.call(
        "perform_action", action="apply_supabase_migration", arguments=arguments, dry_run=True
    )
    return reply["data"]["preview"]


def test_only_a_large_table_gets_a_lock_warning(server, database):
    database.owner.execute("""
        CREATE TABLE visits (id int) PARTITION BY HASH (id);
        CREATE TABLE visits_0 PARTITION OF visits FOR VALUES WITH (MODULUS 2, REMAINDER 0);
        CREATE TABLE visits_1 PARTITION OF visits FOR VALUES WITH (MODULUS 2, REMAINDER 1);
        INSERT INTO visits SELECT generate_series(1, 12000);
        CREATE TABLE notes AS SELECT generate_series(1, 20000) id;
        CREATE TABLE tags AS SELECT 1 AS id;
        ANALYZE visits, notes, tags
    """)
    sql = "; ".join(f"create index on {table} (id)" for table in ("visits", "tags", "absent", "public.notes"))
    first, second = get_migration_preview(server, sql)["lock_warnings"]
    assert first.startswith("CREATE INDEX scans public.visits (about 12,000 rows, ")
    assert "public.notes (about 20,000 rows, " in second


def test_a_lock_is_still_named_when_sizes_cannot_be_read(server):
    stub_response(server, "/database/query", 403, json={"message": "Forbidden"})
    assert (
        "deals (size unknown)"
        in get_migration_preview(server, "create index on deals (id)")["lock_warnings"][0]
    )


def test_only_data_loss_is_shown_as_irreversible(server):
    assert "cannot_be_undone" not in get_migration_preview(server, "alter table deals add note text")
    assert "stage" in get_migration_preview(server, "alter table deals drop stage")["cannot_be_undone"]
