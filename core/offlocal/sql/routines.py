"""Split the body of a SQL or PL/pgSQL routine into SQL statements and expressions."""

from collections.abc import Iterable, Iterator
from enum import StrEnum, auto
from typing import NamedTuple

from offlocal.sql.tokens import Token, Tokens, build_word_set, find_keyword, get_keys, get_token

INSPECTABLE_LANGUAGES = ("sql", "plpgsql")

_BLOCK_KEYWORDS = build_word_set("atomic begin declare else exception loop")
# PL/pgSQL ends each header at the first such keyword outside brackets, as this module does.
_HEADER_TERMINATORS = {
    **dict.fromkeys(build_word_set("case elseif elsif if when"), "then"),
    **dict.fromkeys(build_word_set("for foreach while"), "loop"),
}
_EXPRESSION_COMMANDS = build_word_set(
    "assert close commit continue end exit fetch get move null open perform raise return rollback"
)
_QUERY_VERBS = build_word_set("delete execute explain insert merge select table update values with")
_STATEMENT_VERBS = _QUERY_VERBS | build_word_set("alter call copy create do drop grant revoke set truncate")


class PartKind(StrEnum):
    STATEMENT = auto()
    EXPRESSION = auto()


class BodyPart(NamedTuple):
    kind: PartKind
    tokens: Tokens


def find_body(tokens: Tokens) -> Token | None:
    """Return the body of a CREATE FUNCTION or DO, or None if it is not one plain SQL or PL/pgSQL string."""
    language_indexes = [index + 1 for index, key in enumerate(get_keys(tokens)) if key == "language"]
    if any(get_token(tokens, index).value.lower() not in INSPECTABLE_LANGUAGES for index in language_indexes):
        return None
    if tokens[0].key == "do":
        index = 3 if get_token(tokens, 1).key == "language" else 1
    elif language_indexes:
        index = find_keyword(tokens, "as") + 1
    else:
        return None
    body = get_token(tokens, index)
    return body if body.kind == "string" and get_token(tokens, index + 1).kind != "string" else None


def has_expression_body(tokens: Tokens) -> bool:
    """Whether this is `CREATE FUNCTION ... RETURN expression`, whose body is part of the statement."""
    keys = get_keys(tokens)
    return "return" in keys and "atomic" not in keys and "as" not in keys[: keys.index("return")]


def split_body(segments: Iterable[Tokens]) -> Iterator[BodyPart]:
    """`segments` is the body split at semicolons. Every branch is returned, whatever its condition."""
    in_declarations = False
    for segment in segments:
        index = 0
        while index < len(segment):
            key = segment[index].key
            if key == "<":  # <<label>>
                index += 5
            elif key == "#":  # #variable_conflict use_column
                index += 3
            elif key in ("begin", "declare") or (key in _BLOCK_KEYWORDS and not in_declarations):
                in_declarations = key == "declare"
                index += 1
            elif key in _HEADER_TERMINATORS and not in_declarations:
                end = next(
                    (i for i in range(index, len(segment)) if segment[i].key == _HEADER_TERMINATORS[key]),
                    len(segment),
                )
                yield from _split_at_query(segment[index + 1 : end], *(["in"] if key == "for" else []))
                index = end + 1
            # In a SQL body, DECLARE opens a cursor and ordinary statements follow it.
            elif in_declarations and key not in _STATEMENT_VERBS:
                yield from _split_at_query(segment[index:], "for", "is")
                break
            else:
                yield from _split_command(segment[index:])
                break


def _split_command(tokens: Tokens) -> Iterator[BodyPart]:
    if tokens[0].identifier and get_token(tokens, 1).key in (":=", "=", ".", "["):
        yield BodyPart(PartKind.EXPRESSION, tokens)
    elif get_keys(tokens[:2]) == ("return", "query"):
        yield BodyPart(PartKind.STATEMENT, tokens[2:])
    elif tokens[0].key in _EXPRESSION_COMMANDS:
        yield from _split_at_query(tokens[1:], *(["for"] if tokens[0].key == "open" else []))
    else:
        yield BodyPart(PartKind.STATEMENT, tokens)


def _split_at_query(tokens: Tokens, *introducers: str) -> Iterator[BodyPart]:
    """Separate the query of a cursor or a FOR loop, which follows one of `introducers`."""
    start = find_keyword(tokens, *introducers) + 1
    first_token = get_token(tokens, start)
    while first_token.key == "(":
        first_token = get_token(first_token.children, 0)
    if first_token.key in _QUERY_VERBS and not _is_range(tokens[start:]):
        yield BodyPart(PartKind.EXPRESSION, tokens[:start])
        yield BodyPart(PartKind.STATEMENT, tokens[start:])
    else:
        yield BodyPart(PartKind.EXPRESSION, tokens)


def _is_range(tokens: Tokens) -> bool:
    """Whether this is `(SELECT ...) .. upper_bound`."""
    return get_keys(tokens[:2]) == ("(", ".")
