"""Reconstruct the SQL that an expression builds for EXECUTE or for a cron job."""

import re
from collections.abc import Iterable, Iterator, Sequence
from hashlib import sha256
from typing import NamedTuple

from offlocal.models.enums import MAX_SQL_CHARACTERS
from offlocal.sql.lexer import tokenize_statements
from offlocal.sql.tokens import SqlParseError, Token, Tokens, get_keys, split_tokens

_FORMAT_SPECIFIER = re.compile(r"%(?:([0-9]{1,9})\$)?(.?)", re.DOTALL)
_IDENTIFIER_CASTS = ("regclass", "regproc", "regtype", "regrole", "regnamespace")
# A placeholder is this private-use character and a digest, so that it is one word to the lexer.
PLACEHOLDER_PREFIX = "\ue000"
_LITERAL_SUFFIX = "_literal"
_UNQUOTED_IDENTIFIER = re.compile(r"[a-z_][a-z0-9_]*")


class SqlTemplate(NamedTuple):
    sql: str
    # Text that is computed at run time is inserted without effective quoting, so it can add any SQL.
    has_unquoted_input: bool = False


def build_template(expression: Tokens) -> SqlTemplate:
    """Replace each run-time value with a placeholder. Equal expressions get equal placeholders."""
    template = _build_concatenation(expression)
    statements = tokenize_statements(template.sql, "postgres")
    # Inside one of the template's own strings or comments, quoting does not confine a value.
    if sum(map(_count_placeholders, statements)) != template.sql.count(PLACEHOLDER_PREFIX):
        return template._replace(has_unquoted_input=True)
    return template


def can_be_keyword(token: Token) -> bool:
    """Whether `token` is computed at run time. `%I` does not quote DROP, DELETE or CASCADE."""
    return PLACEHOLDER_PREFIX in token.key


def restore_literals(tokens: Tokens) -> Tokens:
    """Turn the placeholders of values into strings, so that they are not mistaken for columns."""
    return [
        token._replace(kind="string")
        if can_be_keyword(token) and token.value.endswith(_LITERAL_SUFFIX)
        else token._replace(children=restore_literals(token.children))
        for token in tokens
    ]


def _count_placeholders(tokens: Tokens) -> int:
    return sum(
        _count_placeholders(token.children)
        + (token.identifier.count(PLACEHOLDER_PREFIX) if token.end - token.start == len(token.value) else 0)
        for token in tokens
    )


def _build_concatenation(expression: Tokens) -> SqlTemplate:
    # The lexer returns `||` as two symbols. In a CASE, it joins only the operands of one branch.
    if "case" in get_keys(expression):
        return _build_placeholder(expression, is_quoted=False)
    return _join_templates(map(_build_operand, split_tokens(expression, "|")))


def _build_operand(tokens: Tokens) -> SqlTemplate:
    if get_keys(tokens[:2]) == ("pg_catalog", "."):
        tokens = tokens[2:]
    if get_keys(tokens[-2:]) == ("::", "text"):
        tokens = tokens[:-2]
    if all(token.kind == "string" for token in tokens):  # PostgreSQL joins strings across a line break.
        return SqlTemplate("".join(token.value for token in tokens))
    match [token.identifier or token.key for token in tokens]:
        case ["("] if get_keys(tokens[0].children[:1]) not in (("select",), ("with",)):
            return _build_concatenation(tokens[0].children)
        case ["format", "("] if tokens[1].children:
            return _join_templates(_expand_format(split_tokens(tokens[1].children)))
        case ["quote_ident", "("]:
            return _quote_value(_build_concatenation(tokens[1].children), '"')
        case ["quote_literal" | "quote_nullable", "("]:
            return _quote_value(_build_concatenation(tokens[1].children), "'")
        case [_, "::", "regprocedure"] | [_, ".", _, "::", "regprocedure"]:
            return SqlTemplate(_build_placeholder(tokens, is_quoted=True).sql + "()")
        case [_, "::", cast] | [_, ".", _, "::", cast] if cast in _IDENTIFIER_CASTS:
            return _build_placeholder(tokens, is_quoted=True)
    return _build_placeholder(tokens, is_quoted=False)


def _expand_format(arguments: Sequence[Tokens]) -> Iterator[SqlTemplate]:
    pattern, *values = map(_build_concatenation, arguments)
    # A run-time value in the pattern can contain specifiers of its own.
    yield SqlTemplate("", PLACEHOLDER_PREFIX in pattern.sql)
    offset = position = 0
    for specifier in _FORMAT_SPECIFIER.finditer(pattern.sql):
        yield SqlTemplate(pattern.sql[offset : specifier.start()])
        offset, conversion = specifier.end(), specifier[2]
        if conversion == "%":
            yield SqlTemplate("%")
            continue
        position = int(specifier[1] or position + 1)
        if conversion not in ("s", "I", "L") or not 0 < position <= len(values):
            yield _build_placeholder((), is_quoted=False)
        elif conversion == "s":
            yield values[position - 1]
        else:
            yield _quote_value(values[position - 1], '"' if conversion == "I" else "'")
    yield SqlTemplate(pattern.sql[offset:])


def _quote_value(value: SqlTemplate, quote: str) -> SqlTemplate:
    if PLACEHOLDER_PREFIX in value.sql or "\\" in value.sql:
        return SqlTemplate(_name_placeholder(value.sql) + (_LITERAL_SUFFIX if quote == "'" else ""))
    if quote == '"' and _UNQUOTED_IDENTIFIER.fullmatch(value.sql):
        return value
    return SqlTemplate(quote + value.sql.replace(quote, quote * 2) + quote)


def _build_placeholder(expression: Tokens, *, is_quoted: bool) -> SqlTemplate:
    return SqlTemplate(_name_placeholder(_serialize_tokens(expression)), has_unquoted_input=not is_quoted)


def _name_placeholder(source: str) -> str:
    return PLACEHOLDER_PREFIX + sha256(source.encode(errors="replace")).hexdigest()[:8]


def _serialize_tokens(tokens: Tokens) -> str:
    return " ".join(f"{token.value}({_serialize_tokens(token.children)})" for token in tokens)


def _join_templates(parts: Iterable[SqlTemplate]) -> SqlTemplate:
    texts, length, has_unquoted_input = [], 0, False
    for part in parts:
        texts.append(part.sql)
        length += len(part.sql)
        has_unquoted_input |= part.has_unquoted_input
        if length > MAX_SQL_CHARACTERS:
            raise SqlParseError(f"builds a statement of more than {MAX_SQL_CHARACTERS:,} characters")
    return SqlTemplate("".join(texts), has_unquoted_input)
