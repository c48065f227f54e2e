"""`db_query` and the schema on real SQLite, PostgreSQL and MariaDB."""

import pytest
from sqlalchemy import create_engine

from offlocal.plugin import OfflocalError, OutOfScope
from offlocal_runtime.app_state import AppState
from offlocal_runtime.database import connection, reads
from offlocal_runtime.database.sources import resolve_database
from offlocal_runtime.server.handlers import RequestHandlers

SCHEMA = [
    "CREATE TABLE users (id integer PRIMARY KEY, email varchar(80) NOT NULL UNIQUE, password varchar(80))",
    "CREATE TABLE orders (id integer PRIMARY KEY, user_id integer, total numeric(8, 2) DEFAULT 0,"
    " FOREIGN KEY (user_id) REFERENCES users (id))",
    "CREATE INDEX orders_by_user ON orders (user_id)",
    "CREATE VIEW buyers AS SELECT email FROM users",
    "INSERT INTO users VALUES " + ", ".join(f"({n}, 'u{n}@example.com', 'words-{n}')" for n in range(1, 201)),
]


@pytest.fixture(scope="module", params=["sqlite", "postgres", "mariadb"])
def engine(request, tmp_path_factory):
    if request.param == "sqlite":
        url = f"sqlite:///{tmp_path_factory.mktemp('a b#') / 'app.db'}"
    else:
        url = request.getfixturevalue(request.param).create_database()
    engine = create_engine(
        url.replace("mysql:", "mysql+pymysql:").replace("postgresql:", "postgresql+psycopg:")
    )
    with engine.begin() as db:
        for statement in SCHEMA:
            db.exec_driver_sql(statement)
    yield engine
    engine.dispose()


@pytest.fixture(params=["engine", "url"])
def database(engine, request):
    return resolve_database(
        engine if request.param == "engine" else engine.url.render_as_string(hide_password=False)
    )


@pytest.fixture
def handlers(database):
    state = AppState()
    state.database = database
    return RequestHandlers(state, "")


def test_a_read_is_limited_and_masked(handlers):
    result = handlers.query_database(
        "SELECT * FROM users WHERE email LIKE '%@example.com' ORDER BY id -- :all", 2
    )
    assert result["rows"] == [
        {"id": n, "email": f"u{n}@example.com", "password": "[REDACTED]"} for n in (1, 2)
    ]
    assert "more_rows" in result
    assert handlers.query_database("SELECT * FROM orders;") == {"rows": [], "row_count": 0}


def test_columns_of_one_name_are_all_kept_and_all_masked(handlers):
    [row] = handlers.query_database("SELECT password, password, id, id + 1 AS id FROM users WHERE id = 1")[
        "rows"
    ]
    assert list(row.values()) == ["[REDACTED]", "[REDACTED]", 1, 2]


@pytest.mark.parametrize("sql", ["DELETE FROM users", "SELECT 1; SELECT 2", "SELECT 1; DROP TABLE orders"])
def test_all_but_one_read_is_refused(handlers, sql):
    with pytest.raises(OutOfScope):
        handlers.query_database(sql)


@pytest.mark.parametrize("sql", ["DELETE FROM users", "DROP TABLE orders", "COMMIT; DELETE FROM users"])
def test_the_database_refuses_what_the_classifier_might_miss(database, sql):
    with pytest.raises(OfflocalError, match=r"(?i)read.?only|one statement|multiple commands|syntax"):
        reads.fetch_rows(database, sql, 1)
    assert reads.fetch_rows(database, "SELECT count(*) AS n FROM users LEFT JOIN orders ON 1 = 1", 1)[0] == [
        {"n": 200}
    ]


def test_a_slow_read_is_stopped(engine, monkeypatch):
    monkeypatch.setattr(connection, "TIMEOUT_SECONDS", 0.1)
    sql = "SELECT sum(a.id * b.id + c.id * d.id + e.id) FROM users a, users b, users c, users d, users e"
    with pytest.raises(OfflocalError, match=r"more than 0\.1 s"):
        reads.run_query(resolve_database(engine), sql, 1)


def test_the_apps_own_connections_are_unaffected(engine):
    with engine.connect() as db:
        db.exec_driver_sql("INSERT INTO orders (id) VALUES (1)")
        assert reads.run_query(resolve_database(engine), "SELECT * FROM orders", 5)["rows"] == []
        db.exec_driver_sql("INSERT INTO orders (id) VALUES (2)")
        assert engine.pool.checkedout() == 1


def test_tables_are_listed_and_described(handlers):
    assert (handlers.list_tables()["tables"], handlers.list_tables()["views"]) == (
        ["orders", "users"],
        ["buyers"],
    )
    orders = handlers.describe_table("orders")
    assert [column["name"] for column in orders["columns"]] == ["id", "user_id", "total"]
    assert orders["primary_key"] == ["id"]
    assert orders["foreign_keys"] == [{"columns": ["user_id"], "table": "users", "references": ["id"]}]
    assert orders["indexes"] == [{"name": "orders_by_user", "columns": ["user_id"], "unique": False}]
    users = handlers.describe_table("users")
    assert [(index["columns"], index["unique"]) for index in users["indexes"]] == [(["email"], True)]
    assert users["columns"][2] == {"name": "password", "type": "VARCHAR(80)", "nullable": True}


def test_a_wrong_name_is_named_in_the_error(handlers):
    with pytest.raises(OfflocalError, match="Did you mean 'orders'"):
        handlers.describe_table("order")
    with pytest.raises(OfflocalError, match="colour"):
        handlers.query_database("SELECT colour FROM users")


def test_prisma_urls_are_accepted(postgres):
    url = postgres.create_database()
    engine = create_engine(url.replace("postgresql:", "postgresql+psycopg:"))
    with engine.begin() as db:
        db.exec_driver_sql('CREATE SCHEMA shop; CREATE TABLE shop."Cart" (id int)')
    engine.dispose()
    assert reads.list_tables(resolve_database(f"{url}?schema=shop&pgbouncer=true&connection_limit=1"))[
        "tables"
    ] == ["Cart"]
    assert reads.list_tables(resolve_database(url))["other_schemas"] == ["shop"]
    assert reads.describe_table(resolve_database(url), "shop.Cart")["columns"][0]["name"] == "id"
    assert postgres.password not in resolve_database(url).label


def test_a_missing_sqlite_file_is_not_created(tmp_path):
    with pytest.raises(OfflocalError, match="does not exist"):
        reads.list_tables(resolve_database(tmp_path / "app.db"))
    assert not list(tmp_path.iterdir())


def test_reading_stops_at_the_size_limit(engine, monkeypatch):
    monkeypatch.setattr(reads, "MAX_CHARACTERS", 40)
    result = reads.run_query(resolve_database(engine), "SELECT email FROM users WHERE id < 10", 100)
    assert (result["row_count"], "more_rows" in result) == (3, True)


@pytest.mark.parametrize(
    "sql",
    [
        "SELECT password AS p FROM users",
        "SELECT lower(password), id FROM users",
        "SELECT p FROM (SELECT substr(password, 1, 9) AS p FROM users) AS inner_query",
        "WITH x AS (SELECT password AS p FROM users) SELECT * FROM x",
        "SELECT email FROM users WHERE id = 0 UNION SELECT password FROM users",
        "SELECT * FROM users a JOIN users b ON a.id = b.id",
    ],
)
def test_a_secret_column_is_masked_under_any_name(handlers, sql):
    result = str(handlers.query_database(sql, 3))
    assert "[REDACTED]" in result
    assert "words-" not in result


def test_counts_and_large_integers_are_exact(handlers):
    sql = "SELECT count(*) AS missing_password, 9007199254740993 AS large FROM users WHERE password <> ''"
    assert handlers.query_database(sql)["rows"] == [{"missing_password": 200, "large": "9007199254740993"}]


def test_decimals_are_exact_also_inside_json(postgres):
    state = AppState()
    state.database = resolve_database(postgres.url)
    sql = "SELECT 1.000000000000000001 AS rate, to_jsonb(ARRAY[1.000000000000000001, 0.5]) AS rates"
    assert RequestHandlers(state, "").query_database(sql)["rows"] == [
        {"rate": "1.000000000000000001", "rates": ["1.000000000000000001", 0.5]}
    ]
