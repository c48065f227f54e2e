import json

import httpx
import pytest

from tests.plugins.supabase.helpers import stub_response, write_file

ADD_COLUMN_SQL = "ALTER TABLE deals ADD COLUMN note text"


def apply_migration(server, sql=ADD_COLUMN_SQL, name="add_note", environment="staging"):
    return server.call("apply_supabase_migration", environment=environment, name=name, sql=sql)


def list_migration_names(server, environment):
    return server.hook("supabase", "offlocal_list_names", environment, inventory="migrations")


def test_an_additive_migration_runs_and_gives_its_version_and_file(server, staging):
    data = apply_migration(server)["data"]
    assert staging.migrations[data["version"]] == "add_note"
    assert data["file"] == f"supabase/migrations/{data['version']}_add_note.sql"
    assert server.data("get_supabase_table", table="deals")["columns"][-1]["name"] == "note"


@pytest.mark.parametrize(
    "sql", ["ALTER TABLE deals DROP COLUMN stage", f"{ADD_COLUMN_SQL}; DROP TABLE customers"]
)
def test_a_migration_that_loses_data_is_blocked(server, sql):
    assert apply_migration(server, sql)["status"] == "blocked"
    assert not server.exchanges


@pytest.mark.parametrize("sql", [ADD_COLUMN_SQL, "ALTER TABLE deals ENABLE ROW LEVEL SECURITY", "SELECT 1"])
def test_any_other_migration_of_production_needs_approval(server, sql):
    assert apply_migration(server, sql, environment="production")["status"] == "approval_required"
    assert not server.changes


@pytest.mark.parametrize("name", ["../../outside", "a/b", "a\\b", "a\n"])
def test_a_name_that_is_no_safe_file_name_is_refused(server, name):
    assert apply_migration(server, name=name)["status"] == "error"
    assert not server.exchanges


def test_a_retry_carries_the_same_idempotency_key(server):
    failures = iter([httpx.Response(502)])
    server.intercept(lambda request: next(failures, None) if request.method == "POST" else None)
    assert apply_migration(server)["status"] == "ok"
    first, second = (r.headers["idempotency-key"] for r, _ in server.exchanges if r.method == "POST")
    assert first == second


def test_a_migration_stays_a_success_when_its_version_cannot_be_read(server):
    stub_response(server, "/migrations", 403, method="GET", json={"message": "Forbidden"})
    assert "was applied" in apply_migration(server)["data"]["limitation"]


def test_a_migration_does_not_return_its_output(server):
    stub_response(server, "/migrations", method="POST", json=[{"note": "untrusted text"}])
    assert "untrusted" not in json.dumps(apply_migration(server))


def test_a_failed_migration_is_not_recorded(server, staging):
    assert apply_migration(server, "ALTER TABLE nowhere ADD COLUMN note text")["status"] == "error"
    assert "add_note" not in staging.migrations.values()


def test_the_same_migration_under_two_versions_compares_equal(server, staging, production):
    staging.migrations["20260401000000"] = production.migrations["20260405000000"] = "add_note"
    assert list_migration_names(server, "staging") == list_migration_names(server, "production")


def test_repeated_and_missing_names_are_distinct(server, staging):
    staging.migrations = {"1": "remote_schema", "2": "remote_schema", "3": ""}
    assert list_migration_names(server, "staging") == ["remote_schema", "remote_schema (2)", "3"]


def test_the_list_pages_from_the_newest(server):
    first = server.data("list_supabase_migrations", limit=2)
    second_page = server.data("list_supabase_migrations", limit=2, cursor=first["next_cursor"])
    names = [migration["name"] for migration in first["migrations"] + second_page["migrations"]]
    assert names == ["add_deal_stage", "create_deals", "create_customers"]
    assert "next_cursor" not in second_page


def test_files_count_as_applied_by_version_or_once_by_name(server, checkout):
    files = [
        "20260302090000_renamed.sql",
        "1_create_deals.sql",
        "2_create_deals.sql",
        "3_new.sql",
        "seed.sql",
    ]
    for name in files:
        write_file(checkout, f"supabase/migrations/{name}", "")
    assert server.data("list_supabase_migrations")["unapplied_files"] == [
        "supabase/migrations/2_create_deals.sql",
        "supabase/migrations/3_new.sql",
    ]


def test_a_long_migration_is_classified_up_to_the_sql_limit(server):
    comment = "-- " + "x" * 200_000 + "\n"
    assert apply_migration(server, comment + ADD_COLUMN_SQL)["status"] == "ok"
    assert "262144" in apply_migration(server, comment * 2 + ADD_COLUMN_SQL)["error"]


def test_a_block_says_what_is_destructive_about_the_sql(server):
    assert (
        "DROP"
        in apply_migration(server, "DROP TABLE deals")["reason"].removeprefix("destructive_sql").upper()
    )


@pytest.mark.parametrize(
    "sql",
    [
        "grant select on deals to authenticated",
        "drop view if exists open_deals; create view open_deals as select 1",
        "do $$ begin create type mood as enum ('ok'); exception when duplicate_object then null; end $$",
        "create function label(deals) returns text language sql as $$ select $1.stage $$",
    ],
)
def test_a_harmless_migration_runs_in_staging(server, sql):
    stub_response(server, "/migrations", method="POST", json=[])
    stub_response(server, "/database/query", json=[])
    assert apply_migration(server, sql)["status"] == "ok"


@pytest.mark.parametrize(
    ("sql", "cause"),
    [
        ("alter table deals disable row level security", "disables row-level security"),
        ("create function purge() returns void language sql as 'delete from deals'", "purge()"),
        ("update deals set stage = 'new'", "no WHERE"),
    ],
)
def test_a_risky_migration_needs_approval_in_staging(server, sql, cause):
    reply = apply_migration(server, sql)
    assert reply["status"] == "approval_required"
    assert cause in reply["reason"]
    assert not server.changes


@pytest.mark.parametrize(
    ("language", "body", "status"),
    [("sql", "truncate deals", "blocked"), ("c", "reset_db", "approval_required"), ("sql", "select 1", "ok")],
)
def test_a_call_to_an_existing_function_is_classified_by_its_body(server, language, body, status):
    definition = {"schema": "public", "name": "reset_db", "language": language, "body": body}
    stub_response(server, "/database/query", json=[definition])
    stub_response(server, "/migrations", method="POST", json=[])
    assert apply_migration(server, "do $$ begin perform reset_db(); end $$")["status"] == status


@pytest.mark.parametrize(
    ("history", "file_stems", "expected"),
    [
        ({"1": "b"}, ["1_a", "1_b"], ["1_a"]),
        ({"1": ""}, ["1_a", "1_b"], ["1_b"]),
        ({"1": "a", "20260101000000": "b"}, ["1_a", "1_b"], []),
        ({"1": "a"}, ["1-a", "2-b", "3"], ["2-b", "3"]),
        ({"20260101000000": "1_a"}, ["1_a"], []),
        ({"20260101120003": ""}, ["20260101115930-a", "20260101115959-b"], ["20260101115930-a"]),
        ({"20260101120003": "other"}, ["20260101120000_a"], ["20260101120000_a"]),
        ({"20260101130000": ""}, ["20260101120000"], ["20260101120000"]),
        ({"2": ""}, ["1_a"], ["1_a"]),
    ],
)
def test_each_record_matches_at_most_one_file(server, staging, checkout, history, file_stems, expected):
    staging.migrations = history
    for stem in file_stems:
        write_file(checkout, f"supabase/migrations/{stem}.sql", "")
    unapplied_files = server.data("list_supabase_migrations").get("unapplied_files", [])
    assert unapplied_files == [f"supabase/migrations/{stem}.sql" for stem in expected]


@pytest.mark.parametrize(
    ("sql", "status"),
    [
        ("update notes set title = '' where id > 0", "approval_required"),
        ("do $$ begin update notes set title = '' where id > 0; end $$", "approval_required"),
        ("alter table notes add rank int; update notes set rank = 1 where rank is null", "approval_required"),
        ("create view v as table notes; update v set title = '' where id > 0", "approval_required"),
        ("update notes set title = '' where id < 10", "ok"),
        ("alter table tags add rank int; update tags set rank = 1 where rank is null", "ok"),
        ("create table plans (id int); update plans set id = 1 where id is null", "ok"),
        ("select clear_notes()", "blocked"),
        ("create trigger t after insert on tags execute function on_tag()", "approval_required"),
        ("revoke execute on function clear_notes() from public", "ok"),
    ],
)
def test_backfills_and_calls_on_postgres(server, database, sql, status):
    database.owner.execute("""
        CREATE TABLE notes AS SELECT id, 'title' AS title FROM generate_series(1, 100) id;
        CREATE TABLE tags AS SELECT 1 AS id;
        CREATE FUNCTION clear_notes() RETURNS void LANGUAGE sql BEGIN ATOMIC DELETE FROM notes; END;
        CREATE FUNCTION on_tag() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN PERFORM clear_notes(); END'
    """)
    assert apply_migration(server, sql)["status"] == status
    assert database.owner.execute("SELECT 1 FROM notes WHERE title = 'title'").rowcount > 90


def test_a_password_is_masked_in_the_approval_preview(server):
    reply = apply_migration(server, "create role reporter login password 'correct-horse'")
    assert reply["status"] == "approval_required"
    assert "correct-horse" not in json.dumps(reply)


def test_a_file_with_a_byte_order_mark_and_crlf_runs_on_postgres(server, database):
    sql = (
        "\ufeff-- Plans\r\nbegin;\r\ncreate table plans (id int);\r\n"
        "grant select on plans to public;\r\ncommit;"
        "\r\ndo $$ begin\r\nif true then insert into plans values (1); end if;\r\nend $$;\r\n"
    )
    assert apply_migration(server, sql)["status"] == "ok"
    assert database.owner.execute("TABLE plans").fetchall() == [{"id": 1}]
