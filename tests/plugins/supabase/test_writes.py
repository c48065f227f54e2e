"""Row counts, row limits and calls of existing functions, on PostgreSQL."""

import json

import pytest

from offlocal.redaction import MASK
from tests.plugins.supabase.helpers import get_sql_requests

SCHEMA = """
CREATE TABLE accounts (id int PRIMARY KEY, plan text NOT NULL DEFAULT 'pro', recovery_token text);
INSERT INTO accounts SELECT n, 'pro', 'plain words' FROM generate_series(1, 1000) n;
CREATE TABLE payments (account_id int, total int);
INSERT INTO payments VALUES (1, 500), (1, 700), (2, 50);
CREATE FUNCTION reset_db() RETURNS void LANGUAGE plpgsql AS $$ BEGIN TRUNCATE accounts; END $$;
CREATE FUNCTION tidy() RETURNS void LANGUAGE sql BEGIN ATOMIC SELECT reset_db(); END;
CREATE FUNCTION run_text(command text) RETURNS void LANGUAGE plpgsql AS $$ BEGIN EXECUTE command; END $$;
CREATE FUNCTION native(text) RETURNS text LANGUAGE internal AS 'upper';
CREATE FUNCTION downgrade(account int) RETURNS void LANGUAGE plpgsql
    AS $$ BEGIN UPDATE accounts SET plan = 'free' WHERE id = account; END $$;
CREATE FUNCTION downgrade_all() RETURNS void LANGUAGE plpgsql
    AS $$ BEGIN UPDATE accounts SET plan = 'free' WHERE id > 0; END $$;
"""
DOWNGRADE = "UPDATE accounts SET plan = 'free'"
UPSERT = "ON CONFLICT (id) DO UPDATE SET plan = excluded.plan"


@pytest.fixture(autouse=True)
def create_schema(database):
    database.owner.execute(SCHEMA)


def count_free_accounts(database):
    return database.owner.execute("SELECT count(*) FROM accounts WHERE plan = 'free'").fetchone()["count"]


def test_a_whole_table_update_needs_approval_in_staging_and_then_reports_its_rows(server, database):
    server.rule("allow", tool="query_supabase")
    for sql in [
        f"{DOWNGRADE} FROM payments WHERE total > 100",
        f"{DOWNGRADE} WHERE id IN (SELECT id FROM payments)",
        f"{DOWNGRADE} WHERE id > 0",
        f"WITH changed AS ({DOWNGRADE} WHERE id > 0) SELECT 1",
        f"WITH low AS (SELECT 0 AS id), changed AS ({DOWNGRADE} WHERE id > (SELECT id FROM low) RETURNING id)"
        " SELECT count(*) FROM changed",
        "MERGE INTO accounts a USING (SELECT 1 AS n) s ON a.id >= s.n"
        " WHEN MATCHED THEN UPDATE SET plan = 'free'",
        f"INSERT INTO accounts (id, plan) SELECT id, 'free' FROM accounts {UPSERT}",
        "INSERT INTO accounts SELECT id, 'free' FROM accounts ON CONFLICT ON CONSTRAINT accounts_pkey"
        " DO UPDATE SET plan = 'free'",
    ]:
        reply = server.call("query_supabase", sql=sql)
        assert reply["status"] == "approval_required", sql
        assert "1,000 of the 1,000 rows of accounts" in reply["reason"]
        assert (server.preview(reply["approval_id"])["counted_rows"], count_free_accounts(database)) == (
            1000,
            0,
        )
        server.approve(reply["approval_id"])
        assert server.data("query_supabase", sql=sql)["row_count"] == count_free_accounts(database) == 1000
        database.owner.execute("UPDATE accounts SET plan = 'pro'")


def test_updates_that_cover_nearly_all_rows_or_cannot_be_counted_need_approval(server, database):
    for sql in [
        f"{DOWNGRADE} WHERE id > 1",
        f"{DOWNGRADE} WHERE id <= 500; {DOWNGRADE} WHERE id > 500",
        f"EXPLAIN ANALYZE {DOWNGRADE} WHERE id > 0",
        f"WITH added AS (INSERT INTO payments VALUES (3, 1) RETURNING total)"
        f" {DOWNGRADE} FROM added WHERE id > total",
        f"CREATE TABLE picked AS SELECT id FROM accounts; {DOWNGRADE} WHERE id IN (SELECT id FROM picked)",
        f"(WITH changed AS ({DOWNGRADE} WHERE id > 0) SELECT 1)",
        f"WITH changed AS ({DOWNGRADE} WHERE id > 0 RETURNING id) SELECT * INTO copied FROM changed",
        f"CREATE TABLE copied AS WITH changed AS ({DOWNGRADE} WHERE id > 0) SELECT 1",
        f"WITH RECURSIVE changed AS ({DOWNGRADE} WHERE id > (TABLE low)), low AS (SELECT 0) SELECT 1",
        "SELECT downgrade_all()",
    ]:
        assert server.call("query_supabase", sql=sql)["status"] == "approval_required", sql
    assert count_free_accounts(database) == 0


def test_a_partial_write_runs_in_staging_and_reports_its_rows(server):
    new_rows = ", ".join(f"({n}, 'free')" for n in range(1000, 2100))
    for sql, row_count in {
        f"{DOWNGRADE} WHERE id <= 300": 300,
        f"{DOWNGRADE} WHERE id = -1 -- none": 0,
        f"{DOWNGRADE} FROM payments p WHERE p.account_id = accounts.id AND total > 100": 1,
        "UPDATE payments SET total = 0 WHERE total > 0": 3,
        f"INSERT INTO accounts (id, plan) VALUES {new_rows} {UPSERT}": 1100,
        "INSERT INTO payments VALUES (4, 1), (5, length('$offlocal0$'))": 2,
        "MERGE INTO accounts a USING (VALUES (1), (-5)) s(id) ON a.id = s.id"
        " WHEN MATCHED AND a.plan = 'free' THEN UPDATE SET plan = 'team'"
        " WHEN NOT MATCHED THEN INSERT (id) VALUES (s.id)": 2,
    }.items():
        assert server.data("query_supabase", sql=sql)["row_count"] == row_count, sql


@pytest.mark.parametrize("suffix", ["", " RETURNING id"])
def test_an_update_that_exceeds_its_counted_rows_is_rolled_back(server, database, suffix):
    def add_row_before_the_write(request):
        if not json.loads(request.content).get("read_only"):
            database.owner.execute("INSERT INTO accounts VALUES (0)")

    server.intercept(add_row_before_the_write)
    reply = server.call("query_supabase", sql=f"{DOWNGRADE} WHERE id < 3{suffix}")
    assert (reply["status"], count_free_accounts(database)) == ("error", 0)
    assert "wrote 3 rows, over its limit of 2" in reply["error"]


def test_an_approval_does_not_cover_more_rows_than_it_showed(server, database):
    sql = f"{DOWNGRADE} WHERE id > 0"
    server.approve(server.call("query_supabase", sql=sql)["approval_id"])
    database.owner.execute("INSERT INTO accounts VALUES (1001)")
    reply = server.call("query_supabase", sql=sql)
    assert (server.preview(reply["approval_id"])["counted_rows"], count_free_accounts(database)) == (1001, 0)


def test_a_mistake_in_an_update_is_an_error_and_not_an_approval_request(server):
    assert "42703" in server.call("query_supabase", sql=f"{DOWNGRADE} WHERE idd = 1")["error"]


def test_returned_rows_are_masked_complete_and_exact(server):
    sql = (
        f"{DOWNGRADE} WHERE id = 1 RETURNING id, id + 1 AS id, recovery_token AS rt,"
        " 1.000000000000000001 AS rate;"
        "INSERT INTO payments VALUES (1, 1)"
    )
    assert server.data("query_supabase", sql=sql)["rows"] == [
        {"id": 1, "2.id": 2, "rt": MASK, "rate": "1.000000000000000001"}
    ]


def test_an_existing_function_is_classified_by_its_body(server, database):
    for sql, status in {
        "SELECT reset_db()": "blocked",
        "SELECT public.tidy()": "blocked",
        "SELECT run_text('TRUNCATE accounts')": "approval_required",
        "SELECT native('a')": "approval_required",
        "SELECT downgrade(7)": "ok",
    }.items():
        assert server.call("query_supabase", sql=sql)["status"] == status, sql
    assert count_free_accounts(database) == 1


def test_a_function_needs_approval_if_the_catalog_is_unreadable(server, database):
    database.owner.execute("REVOKE EXECUTE ON FUNCTION pg_get_function_sqlbody FROM PUBLIC")
    reply = server.call("query_supabase", sql="SELECT downgrade(7)")
    assert (reply["status"], "could not be read" in reply["reason"]) == ("approval_required", True)


def test_a_read_with_built_in_functions_takes_one_request(server):
    server.data("query_supabase", sql="SELECT upper(plan), count(*) FROM accounts GROUP BY 1")
    assert len(get_sql_requests(server)) == 1


def test_an_error_names_its_cause_without_quoting_a_secret(server, database):
    database.owner.execute("CREATE UNIQUE INDEX ON accounts (recovery_token) WHERE plan = 'team'")
    for sql, cause in {
        "UPDATE accounts SET plan = null WHERE id = 1": "not-null",
        "UPDATE accounts SET plan = 'team' WHERE id < 3 RETURNING id": "Key (recovery_token)=([REDACTED])",
        f"INSERT INTO accounts (id, recovery_token) VALUES (nothing, 'plain words{' etc' * 20}')": "nothing",
        "INSERT INTO accounts (id) VALUES (1)": "Key (id)=(1) already exists",
    }.items():
        error = server.call("query_supabase", sql=sql)["error"]
        assert cause in error
        assert "plain" not in error
        assert "inline_code_block" not in error
