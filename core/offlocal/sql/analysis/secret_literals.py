"""Find the string literals of a SQL text that are secrets, judging by where they are used."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from offlocal.redaction import MASK, is_secret_name
from offlocal.sql.analysis.columns import (
    is_credential_table,
    is_key_column,
    is_secret_column,
    is_secret_key,
    is_value_column,
)
from offlocal.sql.lexer import tokenize_statements
from offlocal.sql.tokens import (
    Dialect,
    SqlParseError,
    Token,
    Tokens,
    build_word_set,
    find_keyword,
    get_keys,
    get_token,
    split_tokens,
)

# Below this length, a value under a name like `token` is a symbol such as 'ETH'. Passwords have no minimum.
MIN_TOKEN_LENGTH = 6
MAX_BODY_DEPTH = 4

_DIALECTS: tuple[Dialect, ...] = ("postgres", "mysql")
_PASSWORD_NAME = re.compile(r"(?i)pass|pw|pin|otp|code|cv[vc]")
_SECRET_ARGUMENT_INDEXES = {
    **dict.fromkeys(build_word_set("crypt create_secret password armor"), (0,)),
    **dict.fromkeys(
        build_word_set("pgp_sym_encrypt pgp_sym_encrypt_bytea encrypt encrypt_iv aes_encrypt"), (0, 1)
    ),
    **dict.fromkeys(
        build_word_set("pgp_sym_decrypt pgp_sym_decrypt_bytea decrypt decrypt_iv aes_decrypt"), (1,)
    ),
    **dict.fromkeys(build_word_set("update_secret hmac sign verify"), (1,)),
    **dict.fromkeys(build_word_set("pgp_pub_decrypt pgp_pub_decrypt_bytea"), (1, 2)),
}
_ALGORITHM_NAMES = build_word_set(
    "bf md5 des xdes sha1 sha224 sha256 sha384 sha512 aes hex base64 escape utf8"
)
_EXPRESSION_TERMINATORS = build_word_set(", and or where from returning order group limit on when then union")
_COMPARISON_OPERATORS = build_word_set("= := < > ! like ilike in to default")
_TABLE_INTRODUCERS = build_word_set("update into from join only")
_LITERAL_PATTERN = re.compile(r"'((?:[^']|'')*+)'?|\$(\w*)\$(.*?)(?:\$\2\$|\Z)", re.DOTALL)


class Span(NamedTuple):
    """The position of a literal's content, without its quotes."""

    start: int
    end: int


def find_secret_literals(sql: str) -> list[str]:
    """The secret literals of `sql`, both as written and with their escapes decoded. Never raises."""
    literals = [sql[start:end] for start, end in _find_spans_cached(sql)]
    decoded = [re.sub(r"''|\\(['\\])", lambda match: match[1] or "'", literal) for literal in literals]
    return list(dict.fromkeys(literals + decoded))


def mask_secret_literals(sql: str) -> str:
    """`sql` with the content of each secret literal replaced by the mask. Never raises."""
    parts, offset = [], 0
    for start, end in _find_spans_cached(sql):
        if start >= offset:
            parts += [sql[offset:start], MASK]
            offset = end
    return "".join([*parts, sql[offset:]])


@lru_cache(maxsize=4)  # One call masks the same text for its preview and its audit entries.
def _find_spans_cached(sql: str) -> Sequence[Span]:
    return _find_spans(sql)


def _find_spans(sql: str, depth: int = 0) -> list[Span]:
    if not any(quote in sql for quote in "'$"):
        return []
    for dialect in _DIALECTS:
        with suppress(SqlParseError, RecursionError, ValueError):
            statements = tokenize_statements(sql, dialect)
            spans = {
                span for tokens in statements for span in _LiteralFinder(sql, tokens, depth).find_spans()
            }
            return sorted(span for span in spans if sql[span.start : span.end] not in ("", MASK))
    return _find_spans_in_invalid_sql(sql)


def _find_spans_in_invalid_sql(sql: str) -> list[Span]:
    """Without a structure to go by, every literal is a secret once any word suggests one."""
    words = set(re.findall(r"\w+", sql.lower()))
    if not any(
        is_secret_name(word) or word in _SECRET_ARGUMENT_INDEXES or word == "identified" for word in words
    ):
        return []
    spans = (Span(*match.span(3 if match[1] is None else 1)) for match in _LITERAL_PATTERN.finditer(sql))
    return [span for span in spans if span.start < span.end]


def _is_literal(token: Token) -> bool:
    return token.kind in ("string", "escaped")


def _iterate_levels(tokens: Tokens) -> Iterator[Tokens]:
    yield tokens
    for token in tokens:
        if token.children:
            yield from _iterate_levels(token.children)


def _read_qualified_name(tokens: Tokens, index: int) -> tuple[str, int]:
    """The last part of the dotted name that starts at `index`, and the index after it."""
    while get_token(tokens, index + 1).key == ".":
        index += 2
    return get_token(tokens, index).identifier, index + 1


def _read_expression(tokens: Tokens, start: int) -> Tokens:
    case_depth = 0
    for index in range(start, len(tokens)):
        key = tokens[index].key
        case_depth += (key == "case") - (key == "end")
        if case_depth <= 0 and (key in _EXPRESSION_TERMINATORS or (key == "=" and index > start)):
            return tokens[start:index]
    return tokens[start:]


def _iterate_value_literals(expression: Tokens) -> Iterator[Token]:
    """The literals that contribute to the value of `expression`, excluding conditions and JSON keys."""
    for index, token in enumerate(expression[: find_keyword(expression, "where")]):
        if get_token(expression, index - 1).key in ("=", ">", "like", "ilike", "in", "when", "interval"):
            continue
        if token.children and get_token(expression, index - 1).key != "current_setting":
            yield from _iterate_value_literals(token.children)
        elif _is_literal(token) and not (index and token.value.lower() in _ALGORITHM_NAMES):
            is_salt_type = len(expression) == 1 and token.value in ("bf", "md5", "des", "xdes")
            if not is_salt_type:
                yield token


class _LiteralFinder:
    """Applies every rule to every bracket level of one statement."""

    def __init__(self, sql: str, statement: Tokens, depth: int) -> None:
        self._sql, self._depth = sql, depth
        self._levels = list(_iterate_levels(statement))
        self._tables = {""} | {
            _read_qualified_name(level, index + 1)[0]
            for level in self._levels
            for index, token in enumerate(level)
            if token.key in _TABLE_INTRODUCERS
        }
        self._filters_on_secret_key = any(
            is_key_column(token.identifier)
            and any(is_secret_key(key.value) for key in _iterate_value_literals(level[index + 2 : index + 3]))
            for level in self._levels
            for index, token in enumerate(level)
        )

    def find_spans(self) -> Iterator[Span]:
        for level in self._levels:
            for index, token in enumerate(level):
                if _is_literal(token):
                    yield from self._find_in_body(level, index)
                    yield from self._find_named_literal(level, index)
                elif token.identifier:
                    yield from self._find_after_name(level, index)
                    yield from self._find_in_call(level, index)
                    yield from self._find_in_insert(level, index)
                elif token.key == "(" and get_token(level, index + 1).key == "=":
                    columns = [column[-1].identifier for column in split_tokens(token.children)]
                    row = get_token(level, index + 2 + (get_token(level, index + 2).key == "row"))
                    yield from self._find_in_row(columns, split_tokens(row.children))

    def _is_secret_column(self, column: str) -> bool:
        if self._filters_on_secret_key and is_value_column(column):
            return True
        return any(is_secret_column(table, column) for table in self._tables)

    def _get_span(self, literal: Token) -> Span:
        if self._sql[literal.start] == "$":
            tag_length = self._sql.index("$", literal.start + 1) + 1 - literal.start
            return Span(literal.start + tag_length, literal.end - tag_length)
        quote = self._sql[literal.end - 1]
        return Span(self._sql.index(quote, literal.start) + 1, literal.end - 1)

    def _find_in_value(self, name: str, expression: Tokens) -> Iterator[Span]:
        is_password = _PASSWORD_NAME.search(name) or is_value_column(name)
        for literal in _iterate_value_literals(expression):
            span = self._get_span(literal)
            if is_password or span.end - span.start >= MIN_TOKEN_LENGTH:
                yield span

    def _find_in_body(self, level: Tokens, index: int) -> Iterator[Span]:
        """A literal may hold SQL: a DO block, a function body or a scheduled command."""
        literal = level[index]
        if literal.kind != "string" or self._depth >= MAX_BODY_DEPTH:
            return
        offset, is_dollar_quoted = self._get_span(literal).start, self._sql[literal.start] == "$"
        if not is_dollar_quoted and not re.match(
            r"(?i)\s*(begin|declare|select|insert|update|alter|create)\b", literal.value
        ):
            return
        for span in _find_spans(literal.value, self._depth + 1):
            # Between single quotes, each quote of the body is written twice.
            start, end = (
                position + (0 if is_dollar_quoted else literal.value.count("'", 0, position))
                for position in span
            )
            yield Span(offset + start, offset + end)

    def _find_named_literal(self, level: Tokens, index: int) -> Iterator[Span]:
        """`'x' AS password`, `'x' = password`, and `settings->>'password' = 'x'`."""
        if get_token(level, index + 1).key in ("as", "="):
            name = _read_qualified_name(level, index + 2)[0]
            if name and self._is_secret_column(name):
                yield from self._find_in_value(name, level[index : index + 1])
        if get_token(level, index + 1).key == "=" and is_secret_name(level[index].value):
            yield from self._find_in_value(level[index].value, level[index + 2 : index + 3])

    def _find_after_name(self, level: Tokens, index: int) -> Iterator[Span]:
        """`password = 'x'`, `token => 'x'`, `PASSWORD 'x'`, `SET app.secret TO 'x'`, `IDENTIFIED BY 'x'`."""
        name, start = level[index].identifier, index + 1
        if level[index].key == "identified":
            start = index + find_keyword(level[index : index + 5], "by", "as") + 1
            yield from self._find_in_value("password", level[start : start + 1])
        if not self._is_secret_column(name):
            return
        if get_token(level, start).key in ("text", "varchar"):  # A declaration with a default.
            start += 1
        if _is_literal(get_token(level, start)):
            yield from self._find_in_value(name, level[start : start + 1])
        elif get_token(level, start).key in _COMPARISON_OPERATORS:
            while get_token(level, start).key in _COMPARISON_OPERATORS:
                start += 1
            yield from self._find_in_value(name, _read_expression(level, start))

    def _find_in_call(self, level: Tokens, index: int) -> Iterator[Span]:
        name, group = level[index].identifier, get_token(level, index + 1)
        if group.key != "(" or name in ("in", "values"):
            return
        arguments = split_tokens(group.children)
        indexes: Sequence[int] = _SECRET_ARGUMENT_INDEXES.get(name, ())
        if not indexes and is_secret_name(name) and _PASSWORD_NAME.search(name):  # set_password('bob', 'x')
            indexes = range(min(1, len(arguments) - 1), len(arguments)) if arguments else ()
        for position in indexes:
            if position < len(arguments) and get_keys(arguments[position][1:3]) != ("=", ">"):
                yield from self._find_in_value("password", arguments[position])
        yield from self._find_in_pairs(arguments)

    def _find_in_pairs(self, items: Sequence[Tokens]) -> Iterator[Span]:
        """A secret's name followed by its value, as in `jsonb_build_object('password', 'x')`."""
        for key, value in pairwise(items):
            is_name = _is_literal(key[0]) and " " not in key[0].value and is_secret_key(key[0].value)
            if is_name:
                yield from self._find_in_value(key[0].value, value)

    def _find_in_insert(self, level: Tokens, index: int) -> Iterator[Span]:
        if level[index].key not in ("insert", "replace"):
            return
        table, start = "", index + 1  # MERGE's INSERT names no table.
        if get_token(level, start).key == "into":
            table, start = _read_qualified_name(level, start + 1)
            start += 2 * (get_token(level, start).key == "as")
        elif level[index].key == "replace":
            return
        columns = [column[-1].identifier for column in split_tokens(get_token(level, start).children)]
        for row in _iterate_inserted_rows(level[start + bool(columns) :]):
            if columns:
                yield from self._find_in_row(columns, row)
            elif is_credential_table(table):
                for cell in row:
                    yield from self._find_in_value("token", cell)
            else:
                yield from self._find_in_pairs(row)

    def _find_in_row(self, columns: Sequence[str], row: Sequence[Tokens]) -> Iterator[Span]:
        cells = list(zip(columns, row, strict=False))
        has_secret_key = any(is_key_column(column) and is_secret_key(cell[0].value) for column, cell in cells)
        for column, cell in cells:
            if self._is_secret_column(column) or (has_secret_key and is_value_column(column)):
                yield from self._find_in_value(column, cell)


def _iterate_inserted_rows(tokens: Tokens) -> Iterator[list[list[Token]]]:
    """The cells of each VALUES row and each select list in the source of an INSERT."""
    tokens = tokens[: find_keyword(tokens, "conflict", "returning", "insert")]
    in_values = False
    for index, token in enumerate(tokens):
        if token.key == "select":
            select_list = tokens[index + 1 :]
            yield split_tokens(select_list[: find_keyword(select_list, "from", "where", "union", "on")])
        elif token.key == "(" and in_values:
            yield split_tokens(token.children)
        elif token.key == "(" and get_token(token.children, 0).key in ("select", "values"):
            yield from _iterate_inserted_rows(token.children)
        in_values = token.key == "values" or (in_values and token.key in ("(", ","))
