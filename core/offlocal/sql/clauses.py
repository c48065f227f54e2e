"""Parse the WITH clause and the clauses of UPDATE and DELETE."""

from typing import NamedTuple

from offlocal.sql.tokens import Tokens, find_keyword, get_keys, get_token


class WithClause(NamedTuple):
    bodies: list[Tokens]
    end: int


def parse_with_clause(tokens: Tokens, start: int = 0) -> WithClause:
    """Return the queries that a WITH at `start` defines. WITH ORDINALITY and similar syntax have none."""
    bodies: list[Tokens] = []
    end = start
    while get_token(tokens, end).key == ("," if bodies else "with"):
        index = end + 1
        if (
            not bodies
            and get_token(tokens, index).key == "recursive"
            and get_token(tokens, index + 1).key not in ("as", "(")
        ):
            index += 1
        index += 2 if get_token(tokens, index + 1).key == "(" else 1
        if get_token(tokens, index).key != "as":
            break
        index += 1
        while get_token(tokens, index).key in ("not", "materialized"):
            index += 1
        if get_token(tokens, index).key != "(":
            break
        bodies.append(tokens[index].children)
        end = _skip_search_and_cycle(tokens, index + 1)
    return WithClause(bodies, end)


def _skip_search_and_cycle(tokens: Tokens, index: int) -> int:
    for first_keyword, last_keyword in (("search", "set"), ("cycle", "using")):
        if get_token(tokens, index).key == first_keyword:
            while index < len(tokens) and tokens[index].key != last_keyword:
                index += 1
            index += 2
    return index


class DmlClauses(NamedTuple):
    """The parts of an UPDATE or DELETE that select its rows."""

    target: Tokens
    joined: Tokens
    condition: Tokens


def parse_dml_clauses(tokens: Tokens) -> DmlClauses:
    tokens = tokens[: find_keyword(tokens, "returning", "order", "limit")]
    where_index = find_keyword(tokens, "where")
    head, condition = tokens[:where_index], tokens[where_index + 1 :]
    if get_keys(head[:1]) == ("delete",):
        using_index = find_keyword(head, "using")
        return DmlClauses(head[2:using_index], head[using_index + 1 :], condition)
    from_indexes = (
        i for i, token in enumerate(head) if token.key == "from" and get_token(head, i - 1).key != "distinct"
    )
    return DmlClauses(
        head[1 : find_keyword(head, "set")], head[next(from_indexes, where_index) + 1 :], condition
    )
