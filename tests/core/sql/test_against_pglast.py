"""pglast wraps PostgreSQL's own parser, so it knows where statements end and what is a call."""

import random
from itertools import product

import pglast
import pytest
from pglast.parser import ParseError, parse_sql_json, scan

from offlocal.sql import classify
from tests.core.sql.labelled_cases import load_cases

CASES = load_cases("postgres")
READS = [sql for heading, sql in CASES if heading.startswith("read")]


def parse_tree(sql):
    try:
        return parse_sql_json(sql)
    except ParseError, UnicodeDecodeError:
        return None


def test_every_case_is_valid_sql():
    assert [sql for _, sql in CASES if not parse_tree(sql)] == []


def test_reads_are_split_into_the_same_statements():
    for sql in READS:
        assert [pglast.fingerprint(part) for part in classify(sql).statements] == [
            pglast.fingerprint(part) for part in pglast.split(sql)
        ]


@pytest.mark.parametrize(("name", "label"), [("unheard_of", "write"), ("pg_reload_conf", "destructive")])
def test_a_call_is_detected_wherever_the_grammar_allows_one(name, label):
    mutated_queries = {
        f"{sql[: token.start]} {name}(1) {sql[token.end + 1 :]}"
        for sql in READS
        if sql.isascii()
        for token in scan(sql)
    }
    calls = [
        sql
        for sql in mutated_queries
        if f'"funcname":[{{"String":{{"sval":"{name}"' in (parse_tree(sql) or "")
    ]
    assert len(calls) > 500
    assert [sql for sql in calls if classify(sql).label not in (label, "destructive")] == []


def test_no_spelling_of_a_name_hides_a_call():
    names = ['U&"setv!0061l"', 'u&"setv!+000061l"', 'U&"setv\\0061l"', '"setval"']
    separators = ["", " ", "\n", "/**/", "--\n", "\f"]
    escape_characters = ["'!'", "E'!'", "$$!$$", "''", "'\\'", ""]
    spellings = product(
        names, separators, ["UESCAPE", ""], separators, escape_characters, separators, ["", "''", "'!'"]
    )
    texts = {f"SELECT {''.join(parts)}('s', 1)" for parts in spellings}
    calls = [sql for sql in texts if '"funcname":[{"String":{"sval":"setval"' in (parse_tree(sql) or "")]
    assert len(calls) > 500
    assert [sql for sql in calls if classify(sql).label != "destructive"] == []


def test_no_quoting_hides_a_statement():
    fragments = [
        "'",
        "''",
        "E'",
        "e",
        "U&",
        "\\",
        '"',
        "$$",
        "$a$",
        "$1",
        "a",
        "é",
        "1",
        "--",
        "/*",
        "*/",
        "+",
    ]
    fragments += ["\n", "\r", " ", "'\n'", ",", ".", "B", "\\'"]
    generator, quoted_drop_count, executed_drop_count = random.Random(0), 0, 0
    for _ in range(60_000):
        before, after = ("".join(generator.choices(fragments, k=generator.randint(0, n))) for n in (5, 2))
        sql = f"SELECT {before}; DROP VIEW v; {generator.choice(['--', ''])}{after}"
        if parsed := parse_tree(sql):
            if "DropStmt" in parsed:
                executed_drop_count += 1
                assert classify(sql).label == "destructive", sql
            else:
                result = classify(sql)
                quoted_drop_count += result.label == "read"
                assert result.label == "read" or "invalid character" in result.reason, sql
    assert min(quoted_drop_count, executed_drop_count) > 1000
