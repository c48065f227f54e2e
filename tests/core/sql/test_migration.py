import pglast
import pytest

from offlocal.sql import classify
from tests.core.sql.labelled_cases import read_case_file

CASES = read_case_file("migrations.txt")
OUTCOMES = ["write", "approval", "destructive"]


def get_outcome(sql):
    classification = classify(sql, migration=True)
    needs_approval = classification.label == "write" and classification.approval_reason
    return "approval" if needs_approval else classification.label


@pytest.mark.parametrize(("expected", "sql"), CASES)
def test_labelled_migrations(expected, sql):
    assert pglast.parse_sql(sql)
    assert get_outcome(sql) == expected


@pytest.mark.parametrize(
    "wrapper",
    [
        "do $w$ begin if true then {}; end if; end $w$",
        "do $w$ begin execute $x${}$x$; end $w$",
        "select cron.schedule('job', '0 0 * * *', $w${}$w$)",
        "create function w() returns void language plpgsql as $w$ begin {}; end $w$; select w()",
    ],
)
def test_nesting_never_lowers_the_outcome(wrapper):
    cases = [(expected, sql) for expected, sql in CASES if not sql.startswith("begin")]
    assert [
        sql
        for expected, sql in cases
        if OUTCOMES.index(get_outcome(wrapper.format(sql))) < OUTCOMES.index(expected)
    ] == []


def test_the_reason_names_only_the_destructive_statement():
    sql = "grant all on notes to anon; drop policy p on notes; alter table notes drop column title"
    assert classify(sql, migration=True).reason == "DROP COLUMN removes the column title of the table notes"


def test_the_approval_reason_names_the_function():
    sql = "create table a (id int); create function purge() returns void language sql as 'delete from a'"
    expected = "In the body of purge(): DELETE removes rows from the table a"
    assert classify(sql, migration=True).approval_reason == expected


def test_format_cannot_build_an_unbounded_statement():
    expression = "'x'"
    for _ in range(12):
        expression = f"format('{'%1$s' * 10}', {expression})"
    classification = classify(f"do $$ begin execute {expression}; end $$", migration=True)
    assert "more than 262,144 characters" in classification.reason
