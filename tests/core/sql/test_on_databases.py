"""SQL classified as a read must run where the database itself forbids changes."""

import random
import sqlite3
from contextlib import closing

import psycopg
import pytest
from pglast.parser import ParseError, scan, split

from offlocal.sql import classify, estimate_query, with_limit
from scripts.list_postgres_functions import OUTPUT_PATH, render_catalog
from tests.core.sql.labelled_cases import CASES, load_cases


@pytest.fixture(scope="module")
def database(postgres):
    with psycopg.connect(postgres.create_database()) as connection:
        connection.execute((CASES / "schema.sql").read_text(encoding="utf-8"))
        for name in (
            "fuzzystrmatch",
            "hstore",
            "ltree",
            "pg_trgm",
            "pgcrypto",
            "tablefunc",
            "unaccent",
            "uuid-ossp",
        ):
            connection.execute(f'CREATE EXTENSION "{name}"')
        connection.execute("ANALYZE")
        connection.commit()
        connection.read_only = True
        yield connection


def count_rows(database, sql):
    with database.transaction(force_rollback=True):
        # Prepared, so the server refuses a text that holds two statements.
        cursor = database.execute(sql, prepare=True, binary=False)
        assert database.execute("SELECT txid_current_if_assigned()").fetchone() == (None,), sql
        return cursor.pgresult.ntuples


def list_read_statements(dialect):
    results = [
        classify(sql, dialect=dialect) for heading, sql in load_cases(dialect) if heading != "read elsewhere"
    ]
    return [statement for result in results if result.label == "read" for statement in result.statements]


def get_expected_row_count(statement, count):
    return count if statement.lower().startswith(("show", "explain", "pragma")) else min(count, 2)


def test_reads_run_read_only_on_postgres_with_and_without_a_limit(database):
    reads = list_read_statements("postgres")
    assert len(reads) > 150
    for statement in reads:
        expected = get_expected_row_count(statement, count_rows(database, statement))
        assert count_rows(database, with_limit(statement, 2, dialect="postgres")) == expected, statement


def generate_spliced_cases(count):
    """Splice pairs of cases, and yield each valid result with the statements that PostgreSQL finds."""
    generator = random.Random(0)
    # COPY needs another protocol.
    cases = [sql for _, sql in load_cases("postgres") if sql.isascii() and "copy" not in sql.lower()]
    token_offsets = {sql: [token.start for token in scan(sql)] + [len(sql)] for sql in cases}
    for _ in range(count):
        base_sql, inserted_sql = generator.choices(cases, k=2)
        (a, b), (c, d) = (
            sorted(generator.choices(token_offsets[sql], k=2)) for sql in (base_sql, inserted_sql)
        )
        sql = f"{base_sql[:a]} {inserted_sql[c:d]} {base_sql[b:]}"
        try:
            yield sql, split(sql)
        except ParseError:
            continue


def test_generated_statements_classified_as_reads_change_nothing(database):
    read_count = other_count = 0
    for sql, statements in generate_spliced_cases(30_000):
        result = classify(sql)
        if result.label != "read":
            other_count += 1
            continue
        assert len(result.statements) == len(statements), sql
        for statement in result.statements:
            try:
                with database.transaction(force_rollback=True):
                    database.execute("SET LOCAL ROLE pg_read_all_data; SET LOCAL statement_timeout = 200")
                    count_rows(database, statement)
                    read_count += 1
            except psycopg.Error as error:
                # Many name a column that does not exist. Class 25 is a refused change or transaction command.
                assert not (error.sqlstate or "25").startswith("25"), sql
    assert min(read_count, other_count) > 300


def test_the_read_only_transaction_refuses_a_write(database):
    with pytest.raises(psycopg.errors.ReadOnlySqlTransaction):
        count_rows(database, "SELECT nextval('invoice_seq')")


def test_reads_run_read_only_on_sqlite_with_and_without_a_limit():
    with closing(sqlite3.connect(":memory:")) as connection:
        connection.executescript('CREATE TABLE t ("a; DROP TABLE t", b); PRAGMA query_only = on')
        for statement in list_read_statements("sqlite"):
            expected = get_expected_row_count(statement, len(connection.execute(statement).fetchall()))
            assert len(connection.execute(with_limit(statement, 2, dialect="sqlite")).fetchall()) == expected


@pytest.mark.parametrize(
    ("statement", "count"),
    [
        ("UPDATE users SET is_active = name IS DISTINCT FROM email RETURNING id", 3),
        ("UPDATE ONLY orders AS o SET total = 0 WHERE o.user_id = 1 -- two of them", 2),
        ("UPDATE users u SET name = 'a' FROM orders o WHERE o.user_id = u.id", 2),
        ("DELETE FROM orders WHERE status = 'paid';", 1),
        ("DELETE FROM users USING orders JOIN products USING (id) WHERE users.id = 1", 1),
        ("WITH p AS (SELECT 2 AS id) DELETE FROM orders WHERE user_id IN (TABLE p)", 2),
        ("TRUNCATE TABLE ONLY orders, public.users RESTART IDENTITY CASCADE", 7),
        ("TRUNCATE events CASCADE", 3),
        ("INSERT INTO orders_archive (id) SELECT id FROM orders ON CONFLICT DO NOTHING RETURNING id", 4),
        ("INSERT INTO orders_archive (WITH o AS (TABLE orders) SELECT * FROM o)", 4),
    ],
)
def test_estimates_count_the_rows_that_would_change(database, statement, count):
    query = estimate_query(statement)
    with database.transaction(force_rollback=True):
        assert "Plan Rows" in database.execute(query).fetchone()[0][0]["Plan"]
    assert count_rows(database, query.removeprefix("EXPLAIN (FORMAT JSON) ")) == count


def test_the_function_catalog_is_what_the_script_writes(postgres, database):
    if database.info.server_version // 10_000 == 15:
        assert render_catalog(postgres.create_database()) == OUTPUT_PATH.read_text(encoding="utf-8")
    else:
        assert " lower " in render_catalog(postgres.create_database()).replace("\n", " ")
