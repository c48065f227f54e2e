import json

import httpx
import pglast
import psycopg

from offlocal.sql import build_counted_script
from tests.plugins.supabase.helpers import get_preview, get_sql_requests
from tests.plugins.supabase.postgres_runner import CASES


def load_labelled_sql(label):
    cases = map(json.loads, (CASES / "labelled.jsonl").read_text(encoding="utf-8").splitlines())
    statements = [case["sql"] for case in cases if case["label"] == label]
    assert statements
    return statements


def test_every_labelled_read_runs_read_only_one_statement_a_request(server, database):
    replies = {
        sql: server.call("query_supabase", environment="production", sql=sql)
        for sql in load_labelled_sql("read")
    }
    assert {sql: reply for sql, reply in replies.items() if reply["status"] != "ok"} == {}
    requests = get_sql_requests(server)
    assert len(requests) >= sum(len(pglast.parse_sql(sql)) for sql in replies)
    assert all(body["read_only"] and len(pglast.parse_sql(body["query"])) == 1 for body in requests)


def test_no_labelled_write_is_sent_as_a_read(server):
    server.intercept(lambda _: httpx.Response(201, json=[]))  # These cases must never be executed.
    for sql in load_labelled_sql("write"):
        server.exchanges.clear()
        assert (
            server.call("query_supabase", environment="production", sql=sql)["status"] == "approval_required"
        ), sql
        assert all(body["read_only"] and body["query"] != sql for body in get_sql_requests(server))


def test_no_labelled_destructive_case_is_sent_at_all(server):
    server.intercept(lambda _: httpx.Response(201, json=[]))
    for sql in load_labelled_sql("destructive"):
        assert server.call("query_supabase", sql=sql)["status"] == "blocked", sql
    assert not server.exchanges


def test_the_read_only_role_stops_a_write_inside_a_view(server, database):
    database.owner.execute("CREATE VIEW next_invoice AS SELECT nextval('invoice_seq')")
    database.owner.execute("GRANT USAGE ON SEQUENCE invoice_seq TO PUBLIC")
    reply = server.call("query_supabase", sql="SELECT * FROM next_invoice")
    assert "25006" in reply["error"]
    assert database.owner.execute("SELECT is_called FROM invoice_seq").fetchone() == {"is_called": False}


def test_explaining_a_change_gives_the_plan_of_its_rows_and_says_so(server, database):
    data = server.data(
        "query_supabase", sql="explain verbose UPDATE products SET stock = 0 WHERE sku = 'MUG-1'"
    )
    assert data["rows"][0]["QUERY PLAN"][0]["Plan"]["Index Name"] == "products_sku_key"
    assert "plans a SELECT" in data["limitation"]
    reply = server.call("query_supabase", sql="EXPLAIN INSERT INTO events (kind) VALUES ('a')")
    assert "read-only user" in reply["suggested_next_step"]
    assert all(body["read_only"] for body in get_sql_requests(server))


def test_the_planners_estimate_reaches_the_preview(server, database):
    server.rule("allow", capability="destructive_sql")
    database.owner.execute("ANALYZE orders")
    sql = "DELETE FROM orders WHERE user_id = 1; DELETE FROM orders WHERE id = 3"
    assert get_preview(server, sql)["estimated_rows"] == {"statement 1": 2, "statement 2": 1}
    assert len(database.owner.execute("SELECT 1 FROM orders").fetchall()) == 4


def test_tables_are_listed_in_pages(server, database):
    database.owner.execute("ANALYZE orders")
    first = server.data("list_supabase_tables", limit=5)
    rest = server.data("list_supabase_tables", limit=5, cursor=first["next_cursor"])
    assert "next_cursor" not in rest
    assert first["tables"] + rest["tables"] == [
        {"name": "active_users", "kind": "view"},
        {"name": "daily_sales", "kind": "materialized view", "estimated_rows": 4},
        {"name": "events", "kind": "table", "row_security": False},
        {"name": "grants", "kind": "table", "row_security": False},
        {"name": "orders", "kind": "table", "row_security": True, "estimated_rows": 4},
        {"name": "orders_archive", "kind": "table", "row_security": False},
        {"name": "products", "kind": "table", "row_security": False},
        {"name": "users", "kind": "table", "row_security": False, "comment": "Application users"},
    ]


def test_a_table_has_its_columns_constraints_indexes_and_policies(server, database):
    table = server.data("get_supabase_table", table="orders")
    columns = {column.pop("name"): column for column in table["columns"]}
    assert list(columns) == ["id", "user_id", "product_id", "quantity", "total", "status", "created_at"]
    assert columns["product_id"] == {"type": "integer", "nullable": True}
    assert columns["total"] == {"type": "numeric(10,2)", "nullable": False, "default": "0"}
    assert columns["status"]["choices"] == ["pending", "paid", "shipped", "cancelled"]
    assert "FOREIGN KEY (user_id) REFERENCES users(id)" in [
        constraint["definition"] for constraint in table["constraints"]
    ]
    assert "CREATE INDEX orders_user_id_idx ON public.orders USING btree (user_id)" in table["indexes"]
    [policy] = table["policies"]
    assert (policy["name"], policy["command"], policy["roles"]) == ("orders_owner", "SELECT", ["public"])
    assert "auth.uid()" in policy["using"]


def test_unusual_names_and_special_columns_are_described_as_they_are(server, database):
    database.owner.execute(
        """CREATE TABLE auth."O'Neil; --" (
            id int GENERATED ALWAYS AS IDENTITY, gone int, password text,
            twice int GENERATED ALWAYS AS (id * 2) STORED);
        ALTER TABLE auth."O'Neil; --" DROP COLUMN gone"""
    )
    assert server.data("get_supabase_table", schema_name="auth", table="O'Neil; --")["columns"] == [
        {"name": "id", "type": "integer", "nullable": False, "identity": "always"},
        {"name": "password", "type": "text", "nullable": True},
        {"name": "twice", "type": "integer", "nullable": True, "generated": "(id * 2)"},
    ]


def test_a_wrong_name_gets_a_suggestion(server, database):
    assert "'orders'" in json.dumps(server.call("get_supabase_table", table="ordrs"))
    assert "'auth'" in json.dumps(server.call("list_supabase_tables", schema_name="auht"))
    assert "schema_name" in json.dumps(server.call("get_supabase_table", table="auth.users"))


def test_a_migration_changes_the_catalog_and_joins_the_history(server, database):
    sql = "ALTER TABLE events ADD COLUMN note text; ALTER TABLE events ENABLE ROW LEVEL SECURITY"
    version = server.data("apply_supabase_migration", name="secure_events", sql=sql)["version"]
    table = server.data("get_supabase_table", table="events")
    assert (table["columns"][-1]["name"], table["row_security"]) == ("note", True)
    assert server.data("list_supabase_migrations")["migrations"][0] == {
        "version": version,
        "name": "secure_events",
    }


def test_every_labelled_write_has_the_same_outcome_with_row_counting(database):
    def get_sql_state(sql):
        try:
            with database.owner.transaction(force_rollback=True):
                database.owner.execute(sql)
        except psycopg.Error as error:
            return error.sqlstate
        return None

    rewritten = {
        sql: script for sql in load_labelled_sql("write") if (script := build_counted_script(sql, {})) != sql
    }
    assert len(rewritten) > 10
    assert [sql for sql, script in rewritten.items() if get_sql_state(sql) != get_sql_state(script)] == []
