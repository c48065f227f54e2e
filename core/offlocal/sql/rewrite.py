"""Derive queries from a statement. They reuse its source text, so regenerating SQL cannot alter them."""

from offlocal.sql import lexer
from offlocal.sql.classification import classify
from offlocal.sql.clauses import parse_dml_clauses, parse_with_clause
from offlocal.sql.tokens import (
    Dialect,
    SqlParseError,
    Tokens,
    find_keyword,
    get_keys,
    get_source_text,
    get_token,
    split_tokens,
)

_QUERY_VERBS = ("select", "with", "values", "table", "(")


def with_limit(statement: str, limit: int, *, dialect: Dialect) -> str:
    """Limit a single read to `limit` rows. SHOW, EXPLAIN and any other SQL are returned unchanged."""
    tokens = _tokenize_single_statement(statement, dialect)
    if get_token(tokens, 0).key not in _QUERY_VERBS or classify(statement, dialect=dialect).label != "read":
        return statement
    query, top_level_keys, index = (
        get_source_text(statement, tokens),
        get_keys(tokens),
        find_keyword(tokens, "limit"),
    )
    if index < len(tokens):
        index += 3 if get_token(tokens, index + 2).key == "," else 1  # LIMIT offset, count
        count = get_token(tokens, index)
        if (
            count.kind == "number"
            and count.value.isdigit()
            and get_keys(tokens[index + 1 :][:1]) in ((), ("offset",))
        ):
            lowered_limit = count.value if float(count.value) <= limit else f"{limit:d}"
            return (
                statement[tokens[0].start : count.start]
                + lowered_limit
                + statement[count.end : tokens[-1].end]
            )
    elif "select" in top_level_keys and "fetch" not in top_level_keys and "values" not in top_level_keys:
        return f"{query} LIMIT {limit:d}"
    return f"SELECT * FROM ({query}) AS limited LIMIT {limit:d}"


def estimate_query(statement: str) -> str | None:
    """Return an EXPLAIN that estimates how many rows a PostgreSQL change affects, or None."""
    tokens = _tokenize_single_statement(statement, "postgres")
    start = parse_with_clause(tokens).end
    rows = _build_affected_rows_query(statement, tokens[start:])
    if not rows:
        return None
    query = f"{get_source_text(statement, tokens[:start])} {rows}".lstrip()
    return f"EXPLAIN (FORMAT JSON) {query}" if classify(query).label == "read" else None


def _build_affected_rows_query(sql: str, tokens: Tokens) -> str | None:
    match get_keys(tokens[:2]):
        case ("update", _) | ("delete", "from"):
            return _build_matched_rows_query(sql, tokens)
        case ("truncate", second):
            tables = tokens[
                2 if second == "table" else 1 : find_keyword(tokens, "restart", "continue", "restrict")
            ]
            if get_keys(tokens[-1:]) == ("cascade",):
                tables = tables[: find_keyword(tables, "cascade")]
            return " UNION ALL ".join(
                f"SELECT 1 FROM {get_source_text(sql, table)}" for table in split_tokens(tables)
            )
        case ("insert", "into"):
            return _get_insert_source_query(sql, tokens)
    return None


def _build_matched_rows_query(sql: str, tokens: Tokens) -> str | None:
    target, joined, condition = parse_dml_clauses(tokens)
    if not target or get_keys(condition[:2]) == ("current", "of"):
        return None
    where = f" WHERE {get_source_text(sql, condition)}" if condition else ""
    if joined:  # A row changes once, however many rows it joins.
        where = f" WHERE EXISTS (SELECT 1 FROM {get_source_text(sql, joined)}{where})"
    return f"SELECT 1 FROM {get_source_text(sql, target)}{where}"


def _get_insert_source_query(sql: str, tokens: Tokens) -> str | None:
    conflict_indexes = (i for i in range(len(tokens)) if get_keys(tokens[i : i + 2]) == ("on", "conflict"))
    tokens = tokens[: next(conflict_indexes, find_keyword(tokens, "returning"))]
    for index, token in enumerate(tokens):
        first_token = get_token(token.children, 0) if token.key == "(" else token
        if first_token.key in ("select", "with", "table"):
            return get_source_text(sql, tokens[index:])
        if token.key == "values":
            break
    return None


def _tokenize_single_statement(sql: str, dialect: Dialect) -> Tokens:
    try:
        statements = lexer.tokenize_statements(sql, dialect)
    except SqlParseError:
        return ()
    return statements[0] if len(statements) == 1 else ()
