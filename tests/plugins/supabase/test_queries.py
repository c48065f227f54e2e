import json

import httpx
import pytest

from offlocal.redaction import MASK
from tests.plugins.supabase.helpers import get_preview, get_sql_requests, stub_response

UPDATE = "UPDATE customers SET plan = 'team' WHERE plan = 'pro'"


def run_query(server, sql, environment="staging"):
    return server.call("query_supabase", environment=environment, sql=sql)


def test_a_read_is_one_read_only_request_even_in_production(server, production):
    sql = "SELECT name FROM public.customers WHERE id = 2"
    data = run_query(server, sql, "production")["data"]
    assert (data["row_count"], data["rows"]) == (1, [{"name": "Example Garage"}])
    assert get_sql_requests(server) == [{"query": sql, "read_only": True, "disable_statement_timeout": False}]
    assert [request.url.path.split("/")[3] for request, _ in server.exchanges] == [production.ref]


def test_each_of_several_reads_gets_its_own_request_and_result(server):
    assert run_query(server, "select 1 as a; select 2 as b where false;")["data"] == {
        "statement 1": {"row_count": 1, "rows": [{"a": 1}]},
        "statement 2": {"row_count": 0, "rows": []},
    }
    assert [body["read_only"] for body in get_sql_requests(server)] == [True, True]


def test_too_many_reads_are_refused_before_any_is_sent(server):
    assert "at most 20" in run_query(server, "select 1;" * 21)["error"]
    assert not server.exchanges


@pytest.mark.parametrize("sql", ["  ", "-- nothing", ";"])
def test_sql_without_a_statement_is_an_error(server, sql):
    assert "no statement" in run_query(server, sql)["error"]
    assert not server.exchanges


@pytest.mark.parametrize(
    "sql",
    [
        "COMMIT; DROP TABLE t",
        "SELECT 'a--b'; TRUNCATE t",
        "WITH gone AS (DELETE FROM deals RETURNING *) SELECT * FROM gone",
        "SELECT * FROM pg_ls_dir('.')",
        "DELETE FROM deals WHERE id = 1",
        "SET default_transaction_read_only = off",
        "SELECT set_config('transaction_read_only', 'off', false)",
        "ALTER TABLE deals ADD COLUMN note text",
    ],
)
def test_destructive_sql_is_blocked_and_audited_and_nothing_is_sent(server, sql):
    assert run_query(server, sql)["status"] == "blocked"
    assert not server.exchanges
    entry = server.audit()[0]
    assert (entry["tool"], entry["result"]) == ("query_supabase", "not_executed")
    assert sql in entry["actionSummary"]


def test_a_dry_run_of_blocked_sql_sends_nothing(server):
    arguments = {"sql": "DELETE FROM deals WHERE id = 1"}
    reply = server.call("perform_action", action="query_supabase", arguments=arguments, dry_run=True)
    assert reply["policy_decision"] == "block"
    assert not server.exchanges


def test_a_write_is_sent_in_one_request_and_changes_only_staging(server):
    sql = f"{UPDATE}; INSERT INTO deals (id, customer_id) VALUES (3, 2) RETURNING id"
    data = run_query(server, sql)["data"]
    assert (data["row_count"], data["row_counts"], data["rows"]) == (3, [2, 1], [{"id": 3}])
    assert len(server.changes) == 1
    count = "select count(*) as n from customers where plan = 'team'"
    assert run_query(server, count)["data"]["rows"] == [{"n": 2}]
    assert run_query(server, count, "production")["data"]["rows"] == [{"n": 0}]


def test_a_production_write_needs_approval_with_the_sql_and_the_row_count(server):
    reply = run_query(server, UPDATE, "production")
    assert reply["status"] == "approval_required"
    assert [(body["query"][:7], body["read_only"]) for body in get_sql_requests(server)] == [
        ("SELECT ", True)
    ]
    preview = server.preview(reply["approval_id"])
    assert (preview["sql"], preview["counted_rows"]) == (UPDATE, 2)
    server.approve(reply["approval_id"])
    assert run_query(server, UPDATE, "production")["status"] == "ok"
    assert len(server.changes) == 1


def test_a_failed_count_does_not_stop_the_request_for_approval(server):
    sql = "UPDATE nowhere SET a = 1 WHERE id = 1"
    assert run_query(server, sql, "production")["status"] == "approval_required"
    assert get_preview(server, sql)["counted_rows"] == "unknown"


def test_a_rule_that_blocks_writes_also_stops_allowed_destructive_sql(server):
    server.rule("allow", capability="destructive_sql")
    assert run_query(server, "DELETE FROM deals WHERE id = 1")["status"] == "ok"
    server.rule("block", capability="write")
    assert run_query(server, "DELETE FROM deals WHERE id = 2")["status"] == "blocked"
    assert run_query(server, "SELECT id FROM deals")["data"]["rows"] == [{"id": 2}]


@pytest.mark.parametrize(
    "sql",
    [
        "SELECT * FROM vault.decrypted_secrets",
        "UPDATE deals SET stage = 'x' WHERE stage IN (SELECT name FROM vault.secrets)",
    ],
)
def test_naming_the_vault_needs_approval_whatever_the_rules_say(server, sql):
    server.rule("allow", tool="query_supabase")
    assert run_query(server, sql)["status"] == "approval_required"
    assert not server.exchanges


def test_writing_a_masked_value_back_needs_approval(server):
    assert (
        run_query(server, f"UPDATE customers SET email = '{MASK}' WHERE id = 1")["status"]
        == "approval_required"
    )


def test_secret_columns_are_masked(server):
    stub_response(
        server, "/query", 201, json=[{"email": "a@example.com", "encrypted_password": "plain words"}]
    )
    rows = run_query(server, "SELECT * FROM auth.users")["data"]["rows"]
    assert rows == [{"email": "a@example.com", "encrypted_password": MASK}]


def test_fifty_thousand_rows_give_a_bounded_reply_that_says_what_was_truncated(server):
    stub_response(server, "/query", 201, json=[{"id": n, "name": f"row {n}"} for n in range(50_000)])
    reply = run_query(server, "SELECT * FROM customers")
    text = json.dumps(reply, separators=(",", ":"))
    assert len(text) <= 16_000
    assert reply["data"]["row_count"] == 50_000
    assert reply["data"]["rows"][0] == {"id": 0, "name": "row 0"}
    assert "truncated" in text
    assert "LIMIT" in text


def test_one_long_result_does_not_displace_the_next(server):
    results = iter([[{"id": n} for n in range(50_000)], [{"last": True}]])
    server.intercept(lambda _: httpx.Response(201, json=next(results)))
    data = run_query(server, "SELECT * FROM customers; SELECT true AS last")["data"]
    assert data["statement 2"]["rows"] == [{"last": True}]


def test_a_sql_failure_has_a_next_step(server):
    reply = run_query(server, "SELECT * FROM custmers")
    assert reply["status"] == "error"
    assert "42P01" in reply["error"]
    assert "list_supabase_tables" in json.dumps(reply)


def test_a_failed_read_is_retried_and_is_never_in_doubt(server):
    stub_response(server, "/query", 503, json={"message": "down"})
    assert run_query(server, "SELECT 1")["status"] == "error"
    assert len(server.exchanges) > 1


def test_a_write_that_gets_a_server_error_is_unknown_and_sent_once(server):
    stub_response(server, "/query", 503, json={"message": "down"})
    assert run_query(server, "INSERT INTO deals (id, customer_id) VALUES (3, 2)")["status"] == "unknown"
    assert len(server.exchanges) == 1


def test_an_empty_response_is_not_treated_as_no_rows(server):
    stub_response(server, "/query", 201)
    assert run_query(server, "SELECT 1")["status"] == "error"


def test_the_sandbox_enforces_row_limits_and_keeps_repeated_columns(server, staging):
    [row] = run_query(
        server, "SELECT * FROM customers c JOIN deals d ON d.customer_id = c.id WHERE d.id = 2"
    )["data"]["rows"]
    assert (row["id"], row["5.id"]) == (3, 2)
    inserts = "INSERT INTO deals (id, customer_id) VALUES " + ", ".join(f"({n}, 2)" for n in range(3, 11))
    reply = run_query(server, f"{inserts}; UPDATE deals SET stage = 'open' WHERE customer_id = 2")
    assert "rolled back" in reply["error"]
    assert staging.run_sql("SELECT count(*) AS total FROM deals", [], True) == [{"total": 2}]


def test_numbers_in_a_response_stay_exact(server):
    content = b'[{"a": 1.000000000000000001, "b": 9007199254740993, "c": {"d": [0.1, 1e400]}, "e": 12}]'
    stub_response(server, "/query", 201, content=content)
    assert run_query(server, "SELECT * FROM numbers")["data"]["rows"] == [
        {"a": "1.000000000000000001", "b": "9007199254740993", "c": {"d": [0.1, "1E+400"]}, "e": 12}
    ]


def test_a_secret_literal_is_masked_in_the_preview_and_the_audit_log(server):
    sql = (
        "INSERT INTO auth.users (email, encrypted_password) VALUES ('b@example.com',"
        " crypt('plain words', 'x'))"
    )
    reply = run_query(server, sql, "production")
    text = json.dumps([reply, server.preview(reply["approval_id"]), server.audit()], default=str)
    assert "b@example.com" in text
    assert "plain words" not in text
