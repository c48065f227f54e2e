import cProfile
import logging
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from offlocal.sql import classification, classify, estimate_query, with_limit
from tests.core.sql.labelled_cases import load_cases

DIALECTS = ("postgres", "mysql", "sqlite")


@pytest.mark.parametrize("dialect", DIALECTS)
@pytest.mark.parametrize("label", ["read", "write", "destructive"])
def test_labelled_cases(dialect, label):
    cases = [sql for heading, sql in load_cases(dialect) if heading.startswith(label)]
    results = {sql: classify(sql, dialect=dialect) for sql in cases}
    assert results
    assert [(sql, result.reason) for sql, result in results.items() if result.label != label] == []


@pytest.mark.parametrize(
    "sql",
    [
        *("", " ; ", "-- nothing", "SELEC 1", "SELECT 'a", 'SELECT "a', "SELECT E'a\\'", "SELECT $a$ b"),
        *("SELECT 1 /* a", "SELECT (1", "SELECT 1)", "SELECT (1]", "SELECT (1; SELECT 2)", "SELECT 1\0"),
        *("SELECT 1 \\gexec", "SELECT 1into t", "SELECT 1\nDROP TABLE t", "WITH a AS (SELECT 1)", "EXPLAIN"),
        *("SELECT * FROM (DELETE FROM t) d", "SELECT (UPDATE t SET a = 1)", "UPDATE t SET a = 1 WHERE a ="),
    ],
)
def test_unparsable_sql_is_destructive(sql):
    assert classify(sql).label == "destructive"


@pytest.mark.parametrize(
    ("sql", "cause"),
    [
        ("SELECT 1".ljust(262_145), "has 262,145 characters and the limit is 262,144"),
        ("SELECT " + "(" * 65 + "1" + ")" * 65, "more than 64 deep"),
        ("EXPLAIN " * 50 + "SELECT 1", "more than 32 deep"),
        ("UPDATE t SET a = 1 WHERE a = " + "ARRAY[" * 25 + "a" + "]" * 25, "could not be parsed"),
        ("SELECT ts_stat($a$SELECT ts_stat($b$SELECT ts_stat('SELECT 1')$b$)$a$)", "more than 2 deep"),
    ],
    ids=lambda value: value[:20],
)
def test_limits_are_named(sql, cause):
    result = classify(sql)
    assert (result.label, cause in result.reason) == ("destructive", True)


def test_large_input_below_the_limits_is_classified():
    assert classify("SELECT " + "(" * 64 + "1" + ")" * 64).label == "read"
    assert classify("UPDATE t SET a = 1 WHERE " + " OR ".join(["a = 1"] * 1500)).label == "write"
    seed = "INSERT INTO t VALUES " + ", ".join([f"(1, '{'x' * 250}')"] * 1000)
    assert classify(seed.ljust(262_144), migration=True).label == "write"


@pytest.mark.parametrize(
    ("start", "repeated_sql", "end"),
    [
        ("UPDATE t SET a = 1 WHERE ", "a = 1 OR ", "a = 1"),
        ("UPDATE t SET a = 1 WHERE 1 = (SELECT ", "a + ", "1)"),
        ("UPDATE t SET a = 1 WHERE a IN (", "1, ", "1)"),
        ("", "UPDATE t SET a = 1 WHERE a = 1;", ""),
        ("WITH ", "a AS (SELECT 1), ", "b AS (SELECT 1) TABLE b"),
        ("SELECT ", "a.", "f()"),
    ],
)
def test_call_count_is_linear_in_input_length(start, repeated_sql, end):
    def count_calls(count):
        with cProfile.Profile() as profile:
            classify(start + repeated_sql * count + end)
        return sum(entry.callcount for entry in profile.getstats())

    count_calls(1)
    assert count_calls(400) < 4.2 * count_calls(100)


@pytest.mark.parametrize(("prefix", "suffix"), [("date(", ")"), ("struct(", ")"), ("struct < ", "")])
def test_nested_names_of_types_cause_no_exponential_backtracking(prefix, suffix):
    assert classify(f"UPDATE t SET a = 1 WHERE a = {prefix * 25}1{suffix * 25}").label == "write"


def test_statements_keep_their_text():
    sql = "\ufeff-- first\r\nSELECT ';' /* ; */ ,  $$;$$ ;\r\n\r\nshow  ALL; -- done"
    assert classify(sql).statements == ("SELECT ';' /* ; */ ,  $$;$$", "show  ALL")


@pytest.mark.parametrize(
    ("sql", "expected"),
    [
        ("SELECT * FROM vault.decrypted_secrets", True),
        ('SELECT (SELECT 1 FROM "vault" . secrets)', True),
        ('SELECT * FROM U&"v\\0061ult".secrets', True),
        ("SELECT * FROM decrypted_secrets", True),
        ("SELECT VAULT.create_secret('a')", True),
        ("SELECT query_to_xml('TABLE vault.secrets', true, true, '')", True),
        ("SELECT schema_to_xml('va' || 'ult', true, true, '')", True),
        ("SELECT * FROM vault.secrets WHERE 'unclosed", True),
        ("SELECT * FROM pg_tables WHERE schemaname <> 'vault' -- vault", False),
        ("SELECT vault_id FROM vaults", False),
    ],
)
def test_names_vault(sql, expected):
    assert classify(sql).names_vault is expected


@pytest.mark.parametrize(
    "sql",
    [
        "ALTER TABLE IF EXISTS ONLY public.t ADD COLUMN a numeric(5, 2) DEFAULT 0, ADD b text",
        'ALTER TABLE "public"."t" ENABLE ROW LEVEL SECURITY',
        "ALTER TABLE t ADD CONSTRAINT f FOREIGN KEY (a) REFERENCES u (id) ON DELETE CASCADE NOT VALID",
        "ALTER TABLE t VALIDATE CONSTRAINT f",
        'ALTER TABLE t ALTER COLUMN "a" SET DEFAULT now(), ALTER b SET NOT NULL',
        "ALTER TYPE mood ADD VALUE IF NOT EXISTS 'drop' AFTER 'a'",
        "ALTER PUBLICATION supabase_realtime ADD TABLE t, u",
        "BEGIN; SET LOCAL lock_timeout = '2s'; CREATE TABLE t (a int); COMMIT;",
        "START TRANSACTION; SELECT 1; END",
    ],
)
def test_additions_are_writes_only_in_a_migration(sql):
    assert (classify(sql, migration=True).label, classify(sql).label) == ("write", "destructive")


@pytest.mark.parametrize(
    "sql",
    [
        "'private' words",
        "private words",
        "SELECT 'private",
        'SELECT "private words"(1)',
        "UPDATE t SET a = 'private' WHERE 'private' 'private' = = 1",
        "UPDATE t SET a = 1 WHERE json_extract(a, 'private[[') = 1",
        "CREATE 'private'",
    ],
)
@pytest.mark.parametrize("dialect", DIALECTS)
def test_values_reach_neither_the_reason_nor_a_log(sql, dialect, caplog):
    with caplog.at_level(logging.DEBUG):
        assert "private" not in classify(sql, dialect=dialect).reason.lower()
    assert caplog.records == []


def test_the_cache_is_bounded():
    assert classify("SELECT 1") is classify("SELECT 1")
    long = "SELECT 1" + " " * classification.MAX_CACHED_CHARACTERS
    assert classify(long) is not classify(long)
    first = classify("SELECT 0")
    for number in range(classification.CACHE_SIZE):
        classify(f"SELECT {number} + 1")
    assert classify("SELECT 0") is not first


def test_a_read_does_not_import_sqlglot():
    program = "import sys, offlocal.sql as s; s.classify('SELECT now()'); sys.exit('sqlglot' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", program]).returncode == 0


WORDS = (
    "select with as update set where delete from insert into explain truncate limit merge on ( ) () , . 1 a ;"
)


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.text() | st.lists(st.sampled_from(WORDS.split())).map(" ".join), st.sampled_from(DIALECTS))
def test_any_text_is_classified_without_an_error(sql, dialect):
    result = classify(sql, dialect=dialect)
    assert all(statement in sql for statement in result.statements)
    assert result.label == "read" or with_limit(sql, 1, dialect=dialect) == sql
    estimate = estimate_query(sql)
    assert estimate is None or classify(estimate).label == "read"


def test_the_reason_names_each_destructive_part():
    reason = classify("COMMIT; INSERT INTO t VALUES (1); DROP TABLE t").reason
    assert ("COMMIT" in reason, "INSERT" in reason, "DROP" in reason) == (True, False, True)


def test_a_setting_in_a_stored_body_is_a_write():
    sql = "CREATE FUNCTION f() RETURNS void LANGUAGE plpgsql AS $$ BEGIN SET LOCAL app.a = 1; END $$"
    assert classify(sql).label == "write"
