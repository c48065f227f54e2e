import asyncio

import pytest

from offlocal.sql import FunctionDefinition, classify, classify_with_catalog

CATALOG = [
    FunctionDefinition(*row)
    for row in [
        ("public", "reset_db", "plpgsql", "begin truncate notes; end"),
        ("public", "wrapper", "sql", "select public.reset_db()"),
        ("public", "overloaded", "sql", "select 1"),
        ("public", "overloaded", "sql", "BEGIN ATOMIC DELETE FROM notes WHERE id = $1; END"),
        ("public", "clear_titles", "sql", "update notes set title = null"),
        ("public", "drop_view", "plpgsql", "begin execute format('drop view %I', $1); end"),
        ("public", "run", "plpgsql", "begin execute $1; end"),
        ("public", "native", "c", "native_symbol"),
        ("net", "http_post", "c", "http_post"),
        ("public", "unreadable", "sql", None),
        ("public", "unparsable", "sql", "select 'unclosed"),
        ("public", "recursive_sum", "sql", "RETURN recursive_sum($1 - 1) + $1"),
        ("public", "add_note", "plpgsql", "begin insert into notes (title) values ($1); end"),
        ("admin", "add_note", "sql", "truncate notes"),
        ("public", "get_key", "sql", "select secret from vault.decrypted_secrets"),
    ]
]


def classify_against(catalog, sql, **options):
    async def read_definitions(names):
        return catalog and [definition for definition in catalog if definition.name in names]

    return asyncio.run(classify_with_catalog(sql, read_definitions, **options))


def get_outcome(classification):
    needs_approval = classification.label == "write" and classification.approval_reason
    return "approval" if needs_approval else classification.label


@pytest.mark.parametrize(
    ("call", "in_query", "in_migration"),
    [
        ("reset_db()", "destructive", "destructive"),
        ("wrapper()", "destructive", "destructive"),
        ("overloaded(1)", "destructive", "destructive"),
        ("add_note('a')", "destructive", "destructive"),
        ("clear_titles()", "destructive", "approval"),
        ("drop_view('v')", "destructive", "approval"),
        ("run('select 1')", "approval", "approval"),
        ("native()", "approval", "approval"),
        ("net.http_post('https://example.com')", "approval", "write"),
        ("unreadable()", "approval", "approval"),
        ("unparsable()", "approval", "approval"),
        ("recursive_sum(3)", "write", "write"),
        ("public.add_note('a')", "write", "write"),
        ("nonexistent()", "write", "write"),
        ("lower('A')", "read", "read"),
    ],
)
def test_a_call_is_classified_by_the_body(call, in_query, in_migration):
    assert get_outcome(classify_against(CATALOG, f"select {call}")) == in_query
    assert get_outcome(classify_against(CATALOG, f"select {call}", migration=True)) == in_migration


@pytest.mark.parametrize(
    ("sql", "expected"),
    [
        ("create trigger t after insert on a execute function wrapper()", "approval"),
        ("create function f() returns void language sql as 'select wrapper()'", "approval"),
        ("alter table a add b int default wrapper()", "destructive"),
        ("revoke execute on function reset_db(), wrapper() from anon", "write"),
        ("alter function reset_db() set search_path = ''", "write"),
        ("comment on function reset_db() is 'For tests'", "write"),
    ],
)
def test_a_migration_distinguishes_running_storing_and_naming_a_function(sql, expected):
    assert get_outcome(classify_against(CATALOG, sql, migration=True)) == expected


def test_an_unreadable_catalog_needs_approval():
    classification = classify_against(None, "select app.anything()")
    assert classification.approval_reason == "The body of app.anything() could not be read"


def test_a_call_chain_past_the_read_limit_needs_approval():
    chain = [
        FunctionDefinition("public", f"f{depth}", "sql", f"select f{depth + 1}()") for depth in range(20)
    ]
    assert get_outcome(classify_against(chain, "select f0()")) == "approval"


def test_a_body_that_reads_the_vault_names_it():
    assert classify_against(CATALOG, "select get_key()").names_vault


def test_called_functions_exclude_built_ins():
    assert classify("select lower(a.f(1)), g(), auth.uid()").called_functions == ("f", "g")
