"""What can be known of a query's columns before it runs. Simple queries avoid loading the SQL parser."""

import re
from functools import lru_cache

from offlocal.sql.tokens import Dialect
lazy from offlocal.sql.analysis.lineage import Relation, trace_lineage

CACHED_STATEMENTS = 128
MAX_CACHED_CHARACTERS = 10_000

_QUERY_START = re.compile(r"(?i)\(|(?:select|with|values|table|insert|update|delete|merge)\b")
_NAME = r"[a-z_]\w*"
_ITEM = rf"(?:{_NAME}|count\(\*\)(?: as {_NAME})?|\d+(?: as {_NAME})?)"
_SIMPLE_QUERY = re.compile(
    rf"select (?P<items>\*|{_ITEM}(?: ?, ?{_ITEM})*)"
    rf"(?: from (?:{_NAME}\.)?(?P<table>{_NAME})(?: (?:where|group|order|limit) .*)?)?"
)


def parse_simple_query(statement: str) -> tuple[str, list[str]] | None:
    """The table and the select list, if that has only distinct columns of one table, without aliases."""
    text = " ".join(statement.lower().split())
    match = _SIMPLE_QUERY.fullmatch(text)
    if not match or re.search(r"\b(?:union|intersect|except)\b", text):
        return None
    items = [item.strip() for item in match["items"].split(",")]
    names = {"?" if item.isdigit() else item.rpartition(" ")[2].removesuffix("(*)") for item in items}
    table = match["table"] or ""
    return (table, items) if len(names) == len(items) and table not in items else None


def returns_table_rows(statement: str) -> bool:
    """False for EXPLAIN, SHOW and other commands."""
    return _QUERY_START.match(statement) is not None


def get_output_relation(statement: str, dialect: Dialect) -> Relation | None:
    statement = re.sub(r"(?i)\Atable\b", "SELECT * FROM", statement)
    return (_trace_cached if len(statement) <= MAX_CACHED_CHARACTERS else trace_lineage)(statement, dialect)


@lru_cache(CACHED_STATEMENTS)
def _trace_cached(statement: str, dialect: Dialect) -> Relation | None:
    return trace_lineage(statement, dialect)


def may_have_lost_columns(statement: str, key_count: int) -> bool:
    """Whether a PostgreSQL query may have more columns than the `key_count` distinct names of its rows."""
    if parse_simple_query(statement) or not returns_table_rows(statement):
        return False
    if (relation := get_output_relation(statement, "postgres")) is None:
        return True
    items = list(relation.flatten_items())
    has_star = any(isinstance(item, Relation) for item in items)
    return len(items) > (1 if has_star else key_count)
