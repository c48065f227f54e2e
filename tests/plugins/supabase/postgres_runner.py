"""The sandbox on real PostgreSQL, with a read-only role set up as Supabase sets up its own."""

import json
import uuid

import psycopg
from psycopg.conninfo import make_conninfo
from psycopg.rows import dict_row

from offlocal_supabase.sandbox.database import SqlError
from tests import REPOSITORY_ROOT

CASES = REPOSITORY_ROOT / "tests" / "core" / "sql" / "cases"


class PostgresRunner:
    def __init__(self, postgres):
        url, role = postgres.create_database(), f"reader_{uuid.uuid4().hex}"
        options = {"autocommit": True, "row_factory": dict_row, "cursor_factory": psycopg.RawCursor}
        self.owner = psycopg.connect(url, **options)
        self.owner.execute((CASES / "schema.sql").read_text(encoding="utf-8"))
        self.owner.execute(
            f"CREATE ROLE {role} LOGIN BYPASSRLS PASSWORD '{postgres.password}' IN ROLE pg_read_all_data;"
            f"ALTER ROLE {role} SET default_transaction_read_only = on"
        )
        self.reader = psycopg.connect(make_conninfo(url, user=role), **options)

    def __call__(self, sql, parameters, read_only):
        try:
            cursor = (self.reader if read_only else self.owner).execute(sql, parameters or None)
            results = [result.fetchall() for result in cursor.results() if result.description]
        except psycopg.Error as error:
            raise SqlError(error.sqlstate, str(error)) from None
        return json.loads(json.dumps(next(filter(None, reversed(results)), []), default=str))

    def close(self):
        self.owner.close()
        self.reader.close()
