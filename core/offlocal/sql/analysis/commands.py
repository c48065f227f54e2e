"""Iterate over the commands that a PostgreSQL script runs, and parse those that define tables."""

from collections.abc import Iterator, Sequence

from offlocal.sql import creation
from offlocal.sql.lexer import tokenize_statements
from offlocal.sql.names import QualifiedName, parse_name
from offlocal.sql.routines import find_body
from offlocal.sql.tokens import (
    SqlParseError,
    Token,
    Tokens,
    build_word_set,
    find_keyword,
    get_keys,
    get_token,
    split_tokens,
)

# In PL/pgSQL, a command may follow BEGIN, THEN, ELSE or LOOP.
_BLOCK_VERBS = build_word_set(
    "alter cluster create delete grant insert lock merge perform refresh reindex revoke select update with"
)


def iterate_commands(sql: str) -> Iterator[Tokens]:
    """Yield each statement, with a DO block replaced by the commands in all its branches."""
    for tokens in _tokenize(sql):
        if tokens[0].key != "do":
            yield tokens
        elif body := find_body(tokens):
            commands = (
                statement[find_keyword(statement, *_BLOCK_VERBS) :] for statement in _tokenize(body.value)
            )
            yield from filter(None, commands)


def parse_created_table(tokens: Tokens) -> QualifiedName | None:
    """Return the table of a CREATE TABLE. With IF NOT EXISTS it may be an old one, so return None."""
    if tokens[0].key != "create":
        return None
    index = creation.find_kind_index(tokens)
    is_new_table = get_token(tokens, index).key == "table" and get_token(tokens, index + 1).key != "if"
    return parse_name(tokens, index + 1)[0] if is_new_table else None


def parse_alter_table(tokens: Tokens) -> tuple[QualifiedName, Sequence[Sequence[Token]]] | None:
    if get_keys(tokens[:2]) != ("alter", "table"):
        return None
    table, end = parse_name(tokens, 2)
    return table, split_tokens(tokens[end + (get_token(tokens, end).key == "*") :])


def _tokenize(sql: str) -> Sequence[Sequence[Token]]:
    try:
        return tokenize_statements(sql, "postgres")
    except SqlParseError:
        return []
