"""A change is recorded whole, masked and searchable."""

import json

import httpx
import pytest

from offlocal.plugin import Plan, Provider, Sql
from tests.support import box_provider
from tests.support.calls import PRODUCTION, STAGING, assert_approval_required, read_stored_bytes

LONG_TEXT = "word " * 2000 + 'say "Größe"\nat the end'


def build_sql_provider():
    provider = Provider("db", title="Db", resource=box_provider.Box, base_url="https://box.test")
    provider.describe(box_provider.describe_box)

    @provider.action(capability="read", may_need=("write", "destructive_sql"))
    async def run_sql(call, sql: Sql):
        """Run SQL."""
        needs = ["destructive_sql"] if "drop table" in sql else ["write"]
        return Plan(
            f"Run {sql}",
            lambda: call.http.post("/boxes/{}/changes", call.resource.id, json={"sql": sql}),
            preview={"sql": sql},
            needs=needs,
        )

    return provider


@pytest.mark.parametrize("routing", [STAGING, PRODUCTION], ids=["allowed", "approved"])
def test_a_long_change_is_recorded_whole(server, routing):
    server.approved("write_box", **routing, text=f"{LONG_TEXT} {box_provider.TOKEN}")
    last_line = server.app.settings.audit_log.read_bytes().splitlines()[-1]
    for entry in (server.audit()[0], json.loads(last_line)):
        assert entry["details"]["arguments"] == {"text": f"{LONG_TEXT} [REDACTED]"}
        assert len(entry["actionSummary"]) < 350


def test_the_intent_of_a_change_has_its_details(server):
    intents = []
    server.intercept(lambda request: intents.append(server.audit()[0]) if request.method == "POST" else None)
    server.data("write_box", **STAGING, text=LONG_TEXT)
    assert [entry["details"]["arguments"]["text"] for entry in intents] == [LONG_TEXT]


def test_what_a_plan_looked_up_is_recorded(server):
    server.data("ship_box", **STAGING)
    assert server.audit()[0]["details"] == {"preview": {"commit": "c1"}}


def test_an_agent_gets_the_details_of_one_entry_by_its_id(server):
    server.data("write_box", **STAGING, text=LONG_TEXT)
    (listed,) = server.call("list_audit_log", query='"Größe"\nAT the end')["entries"]
    (entry,) = server.call("list_audit_log", id=listed["id"])["entries"]
    assert ("details" in listed, entry["details"]["arguments"]["text"]) == (False, LONG_TEXT)


def test_a_variables_value_is_not_recorded_even_if_the_person_saw_it(server):
    value = "https://api.example.com/v1"
    server.approved("set_box_variable", **PRODUCTION, key="API_URL", value=value)
    assert value not in str(server.audit())


@pytest.mark.parametrize("password", ["Xq7", "correct horse", "it''s-Zk39fLq0Pw"])
@pytest.mark.parametrize("padding", ["", "/* " + "word " * 100 + "*/ "], ids=["short", "long"])
@pytest.mark.parametrize(
    "case", ["ok", "approval_required", "blocked", "rule", "error", "unknown", "dry_run"]
)
def test_a_password_in_sql_is_recorded_nowhere(build_server, case, padding, password):
    server = build_server(build_sql_provider())
    server.map("db", "staging", {"id": "a"})
    server.map("db", "production", {"id": "b"})
    sql = f"{padding}insert into auth.users(email, encrypted_password) "
    sql += f"values ('b@example.com', crypt('{password}', gen_salt('bf')))"
    sql += "; drop table t" * (case == "blocked")
    if case == "rule":
        server.rule("block", provider="db")
    if status_code := {"error": 400, "unknown": 500}.get(case):
        server.api.responses = [
            httpx.Response(status_code, json={"message": f"Failed: {sql[len(padding) :]}"})
        ]
    routing = PRODUCTION if case == "approval_required" else STAGING
    response = server.call(
        "perform_action", **routing, action="run_sql", arguments={"sql": sql}, dry_run=case == "dry_run"
    )
    assert response["status"] == {"rule": "blocked", "dry_run": "ok"}.get(case, case)
    assert "b@example.com" in server.audit()[0]["details"]["arguments"]["sql"]
    distinctive_part = password.rpartition("'")[2]
    assert distinctive_part not in str(response)
    assert distinctive_part.encode() not in read_stored_bytes(server)


def test_masking_a_password_hides_no_statement_from_the_person(build_server):
    server = build_server(build_sql_provider())
    server.map("db", "production", {"id": "b"})
    sql = "select crypt('update orders set paid = true', 'x'); update orders set paid = true"
    preview = server.preview(assert_approval_required(server, "run_sql", **PRODUCTION, sql=sql))
    assert "; update orders set paid = true" in preview["sql"]
    assert "; update orders set paid = true" in server.audit()[0]["details"]["arguments"]["sql"]


def test_a_password_that_the_sql_repeats_is_masked_in_the_audit_log(build_server):
    server = build_server(build_sql_provider())
    server.map("db", "staging", {"id": "a"})
    server.data(
        "run_sql", **STAGING, sql="update t set a = crypt('purple-monday', 'x'), b = 'was purple-monday'"
    )
    assert b"purple-monday" not in read_stored_bytes(server)
