"""Derive read queries that select the rows which an UPDATE, a MERGE or an upsert would overwrite."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from offlocal.sql.analysis.writes import WRITE_KEYWORDS, Cte, Statement, parse_script, parse_statement
from offlocal.sql.clauses import parse_dml_clauses
from offlocal.sql.tokens import (
    SqlParseError,
    Token,
    Tokens,
    find_keyword,
    get_keys,
    get_source_text,
    get_token,
    split_tokens,
)


@dataclass(frozen=True)
class Update:
    """A command that overwrites existing rows."""

    statement_index: int
    write_index: int | None
    """Its position among the script's writes. None if it is nested where it cannot be counted."""
    table: str
    """The target as written, without its alias."""
    updated_rows_query: str | None = None
    """Selects one row for each row that may be overwritten. None if no read can tell."""
    written_rows_query: str | None = None
    """The same with the inserted rows added, if the command can insert."""


class _RowQueries(NamedTuple):
    target: Tokens
    updated: str | None
    written: str | None = None


def find_updates(sql: str) -> list[Update]:
    """The updates of a PostgreSQL script, in order. There are none in text that cannot be tokenized."""
    try:
        statements = parse_script(sql)
    except SqlParseError:
        return []
    updates, write_index = [], 0
    for statement_index, statement in enumerate(statements):
        if not statement.is_countable:
            if _runs_nested_update(sql, statement):
                updates.append(Update(statement_index, None, ""))
            continue
        for cte in statement.iterate_writes():
            command = parse_statement(cte.body) if cte else statement
            if queries := _build_row_queries(sql, command.main):
                updated, written = (query and _add_ctes(sql, statement, cte, query) for query in queries[1:])
                table = _get_table_name(sql, queries.target)
                updates.append(Update(statement_index, write_index, table, updated, written))
            write_index += 1
    return updates


def find_updates_in_body(body: str) -> list[Update]:
    """The updates of a SQL or PL/pgSQL function body, where one may follow BEGIN, THEN, ELSE or LOOP."""
    try:
        statements = parse_script(body)
    except SqlParseError:
        return []
    updates = []
    for statement in statements:
        start = find_keyword(statement.tokens, "with", "update", "merge", "insert")
        updates += find_updates(get_source_text(body, statement.tokens[start:]))
    return updates


def _iterate_tokens(tokens: Tokens) -> Iterator[Token]:
    for token in tokens:
        yield token
        yield from _iterate_tokens(token.children)


def _runs_nested_update(sql: str, statement: Statement) -> bool:
    """EXPLAIN ANALYZE, CREATE TABLE AS, SELECT INTO, COPY and a query in brackets can each hold an update."""
    tokens = list(_iterate_tokens(statement.tokens))
    if statement.command == "explain" and not {"analyze", "analyse"} & {
        token.value.lower() for token in tokens
    }:
        return False
    commands = [token.children for token in tokens if token.children]
    if statement.command in ("explain", "prepare"):
        commands.append(statement.tokens[find_keyword(statement.tokens, "with", *WRITE_KEYWORDS) :])
    return any(_build_row_queries(sql, parse_statement(command).main) for command in commands)


def _add_ctes(sql: str, statement: Statement, cte: Cte | None, query: str) -> str | None:
    """`query` with the CTEs that it can see, or None if it needs the output of one that writes."""
    visible_ctes = (
        statement.ctes[: statement.ctes.index(cte)] if cte and not statement.is_recursive else statement.ctes
    )
    if cte and (inner := parse_statement(cte.body)).ctes:
        query = f"SELECT 1 FROM ({inner.format_with_clause(sql, inner.ctes)}{query}) AS offlocal_rows"
    query = statement.format_with_clause(sql, [other for other in visible_ctes if not other.is_write]) + query
    names = {token.identifier for token in _iterate_tokens(parse_script(query)[0].tokens)}
    return (
        None
        if any(other.is_write and other.definition[0].identifier in names for other in visible_ctes)
        else query
    )


def _get_table_name(sql: str, target: Tokens) -> str:
    end = 2 if get_token(target, 0).key == "only" else 1
    while get_token(target, end).key == ".":
        end += 2
    return get_source_text(sql, target[:end])


def _build_row_queries(sql: str, tokens: Tokens) -> _RowQueries | None:
    tokens = tokens[: find_keyword(tokens, "returning")]
    match get_token(tokens, 0).key:
        case "update" if "set" in get_keys(tokens):
            return _build_update_queries(sql, tokens)
        case "merge" if ("then", "update") in pairwise(get_keys(tokens)):
            return _build_merge_queries(sql, tokens)
        case "insert" if ("do", "update") in pairwise(get_keys(tokens)):
            return _build_upsert_queries(sql, tokens)
    return None


def _build_update_queries(sql: str, tokens: Tokens) -> _RowQueries:
    target, joined, condition = parse_dml_clauses(tokens)
    if not target or get_keys(condition[:2]) == ("current", "of"):
        return _RowQueries(target, None)
    where = f" WHERE {get_source_text(sql, condition)}" if condition else ""
    if joined:  # A row is updated once, however many rows it joins.
        where = f" WHERE EXISTS (SELECT 1 FROM {get_source_text(sql, joined)}{where})"
    return _RowQueries(target, f"SELECT 1 FROM {get_source_text(sql, target)}{where}")


def _build_merge_queries(sql: str, tokens: Tokens) -> _RowQueries:
    keys = get_keys(tokens)
    starts = [
        index for index, key in enumerate(keys) if key == "when" and "matched" in keys[index + 1 : index + 3]
    ]
    head, using = tokens[: starts[0]] if starts else tokens, find_keyword(tokens, "using")
    on = max((index for index, token in enumerate(head) if token.key == "on"), default=0)
    if not starts or on < using:
        return _RowQueries(tokens[2:using], None)
    target, source, join = (
        get_source_text(sql, part) for part in (head[2:using], head[using + 1 : on], head[on + 1 :])
    )
    target_conditions, source_conditions = [], []
    for start, end in pairwise([*starts, len(tokens)]):
        then = max(
            (
                index
                for index in range(start, end - 1)
                if keys[index] == "then" and keys[index + 1] in ("update", "insert", "delete")
            ),
            default=None,
        )
        if then is None:  # DO NOTHING
            continue
        header = tokens[start:then]
        and_index = find_keyword(header, "and")
        condition = f"({get_source_text(sql, header[and_index + 1 :]) or 'true'})"
        if keys[start + 1] == "matched":
            target_conditions.append(f"EXISTS (SELECT 1 FROM {source} WHERE ({join}) AND {condition})")
        elif "source" in get_keys(header[:and_index]):
            target_conditions.append(f"(NOT EXISTS (SELECT 1 FROM {source} WHERE {join}) AND {condition})")
        else:
            source_conditions.append(f"(NOT EXISTS (SELECT 1 FROM {target} WHERE {join}) AND {condition})")
    updated = f"SELECT 1 FROM {target} WHERE {' OR '.join(target_conditions) or 'false'}"
    inserted = f"SELECT 1 FROM {source} WHERE {' OR '.join(source_conditions)}"
    return _RowQueries(
        head[2:using], updated, f"{updated} UNION ALL {inserted}" if source_conditions else None
    )


def _build_upsert_queries(sql: str, tokens: Tokens) -> _RowQueries:
    keys = get_keys(tokens)
    conflict = next(
        (index for index in range(len(keys)) if keys[index : index + 2] == ("on", "conflict")), len(keys)
    )
    start = next((index for index in range(3, conflict) if _starts_query(tokens[index])), conflict)
    head, source = tokens[2:start], tokens[start:conflict]
    columns = [
        column[0].identifier for column in split_tokens(get_token(head, find_keyword(head, "(")).children)
    ]
    key_columns = split_tokens(get_token(tokens, conflict + 2).children)
    if not source:
        return _RowQueries(head, None)
    is_values = source[0].key == "values" and all(token.key in ("(", ",") for token in source[1:])
    rows = [split_tokens(token.children) for token in source if token.key == "("]
    # The cells of VALUES may be DEFAULT or have side effects, so they are not evaluated.
    source_query = "VALUES " + ", ".join(["(1)"] * len(rows)) if is_values else get_source_text(sql, source)
    written = f"SELECT 1 FROM ({source_query}) AS offlocal_source"
    if not key_columns or any(len(key) != 1 or key[0].identifier not in columns for key in key_columns):
        return _RowQueries(head, written)  # Any source row may hit an existing row.
    indexes = [columns.index(key[0].identifier) for key in key_columns]
    if is_values:
        key_rows = [[row[index] for index in indexes if index < len(row)] for row in rows]
        if not all(len(cells) == len(indexes) and all(map(_is_constant, cells)) for cells in key_rows):
            return _RowQueries(head, written)
        source_query = "VALUES " + ", ".join(
            f"({', '.join(get_source_text(sql, cell) for cell in cells)})" for cells in key_rows
        )
    aliases = ", ".join(f"c{index}" for index in (indexes if is_values else range(len(columns))))
    # As text, since a literal in VALUES lacks the type that the INSERT would give it.
    target_keys = ", ".join(f"lower({get_source_text(sql, key)}::text)" for key in key_columns)
    source_keys = ", ".join(f"lower(c{index}::text)" for index in indexes)
    matched = (
        f"SELECT 1 FROM {_get_table_name(sql, head)} WHERE ({target_keys}) IN"
        f" (WITH offlocal_source({aliases}) AS ({source_query}) SELECT {source_keys} FROM offlocal_source)"
    )
    return _RowQueries(head, matched, written)


def _starts_query(token: Token) -> bool:
    opener = get_token(token.children, 0) if token.key == "(" else token
    return opener.key in ("select", "with", "table", "values")


def _is_constant(cell: Tokens) -> bool:
    return cell[0].kind in ("string", "escaped", "number") and get_keys(cell[1:2]) in ((), ("::",))
