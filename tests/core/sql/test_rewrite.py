import pytest

from offlocal.sql import estimate_query, with_limit


@pytest.mark.parametrize(
    ("statement", "limited"),
    [
        ("SELECT a FROM t ORDER BY a; -- all", "SELECT a FROM t ORDER BY a LIMIT 10"),
        ("SELECT a FROM t LIMIT 500 OFFSET 20", "SELECT a FROM t LIMIT 10 OFFSET 20"),
        ("SELECT a FROM t LIMIT 20, 500", "SELECT a FROM t LIMIT 20, 10"),
        ("SELECT a FROM t LIMIT 3", "SELECT a FROM t LIMIT 3"),
        ("SELECT a FROM t LIMIT 3 * 9", "SELECT * FROM (SELECT a FROM t LIMIT 3 * 9) AS limited LIMIT 10"),
        ("SHOW TABLES", "SHOW TABLES"),
        ("SELECT 1; SELECT 2", "SELECT 1; SELECT 2"),
        ("WITH a AS (SELECT 1) DELETE FROM t", "WITH a AS (SELECT 1) DELETE FROM t"),
    ],
)
def test_with_limit(statement, limited):
    assert with_limit(statement, 10, dialect="mysql") == limited


@pytest.mark.parametrize(
    "statement",
    [
        "DELETE FROM t WHERE touch(a)",
        "DELETE FROM t WHERE pg_terminate_backend(a)",
        "DELETE FROM t WHERE CURRENT OF c",
        "DELETE FROM t; DELETE FROM u",
        "WITH d AS (DELETE FROM u RETURNING a) DELETE FROM t WHERE a IN (TABLE d)",
        "INSERT INTO t SELECT nextval('s')",
        "INSERT INTO t VALUES ((SELECT 1))",
        "DROP TABLE t",
        "SELECT 1",
        "TRUNCATE",
        "DELETE FROM t WHERE a = 'unclosed",
    ],
)
def test_no_estimate_unless_it_is_a_pure_read(statement):
    assert estimate_query(statement) is None


def test_an_estimate_leaves_out_the_new_values():
    estimate = estimate_query("UPDATE t SET a = touch('private') WHERE id = 1")
    assert estimate == "EXPLAIN (FORMAT JSON) SELECT 1 FROM t WHERE id = 1"
