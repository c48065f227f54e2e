"""Rewrite core/offlocal/sql/data/catalog.toml from a temporary PostgreSQL server's own catalog.

Run from the checkout: python -m scripts.list_postgres_functions
"""

import textwrap
from pathlib import Path

import psycopg

from tests.support.postgres import running_postgres

OUTPUT_PATH = Path(__file__).resolve().parents[1] / "core/offlocal/sql/data/catalog.toml"
DATA_EXTENSIONS = [
    *("citext", "cube", "earthdistance", "fuzzystrmatch", "hstore", "intarray", "isn", "ltree", "pg_trgm"),
    *("pgcrypto", "seg", "sslinfo", "tablefunc", "unaccent", "uuid-ossp"),
]
ADMIN_EXTENSIONS = [
    *("adminpack", "dblink", "pageinspect", "pg_prewarm", "pg_stat_statements", "pg_surgery"),
    *("pg_visibility", "pg_walinspect", "postgres_fdw"),
]
# One row per name: a name is safe only if all its overloads are.
FUNCTIONS_QUERY = """
SELECT proname,
       bool_or(e.extname IS NOT NULL),
       bool_and(provolatile <> 'v' AND has_function_privilege('public', p.oid, 'EXECUTE')
                AND (e.extname IS NULL OR e.extname = ANY (%s))),
       bool_or(1 BETWEEN pronargs - pronargdefaults AND pronargs)
FROM pg_proc p
LEFT JOIN pg_depend d ON d.classid = 'pg_proc'::regclass AND d.objid = p.oid AND d.deptype = 'e'
LEFT JOIN pg_extension e ON e.oid = d.refobjid
WHERE NOT 'internal'::regtype = ANY (proargtypes)
  AND prorettype NOT IN ('trigger'::regtype, 'event_trigger'::regtype)
GROUP BY 1 ORDER BY 1
"""


def render_catalog(url: str) -> str:
    with psycopg.connect(url) as connection:
        for extension in DATA_EXTENSIONS + ADMIN_EXTENSIONS:
            connection.execute(f'CREATE EXTENSION "{extension}"')
        rows = connection.execute(FUNCTIONS_QUERY, [DATA_EXTENSIONS]).fetchall()
        version = connection.info.server_version // 10_000
    lists = {
        "built_in": [name for name, extension, is_safe, _ in rows if is_safe and not extension],
        "extensions": [name for name, extension, is_safe, _ in rows if is_safe and extension],
        "volatile_or_restricted": [name for name, _, is_safe, _ in rows if not is_safe],
        "callable_as_field": [name for name, _, is_safe, is_unary in rows if is_unary and not is_safe],
    }
    header = f"# Written by scripts/list_postgres_functions.py from PostgreSQL {version}. Do not edit.\n"
    return header + "".join(
        f"\n{key} = '''\n{textwrap.fill(' '.join(names), 110)}\n'''\n" for key, names in lists.items()
    )


if __name__ == "__main__":
    with running_postgres() as server:
        OUTPUT_PATH.write_text(render_catalog(server.url), encoding="utf-8", newline="\n")
