"""Tokenize SQL by each database's own quoting rules. A difference from them could hide a statement."""

import re
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache

from offlocal.models.enums import MAX_SQL_CHARACTERS
from offlocal.sql.tokens import (
    Dialect,
    SqlParseError,
    Token,
    build_word_set,
    get_keys,
    get_token,
    split_tokens,
)

MAX_NESTING = 64

_LETTER = r"(?:[A-Za-z_]|[^\x00-\x7f])"
_WORD = rf"{_LETTER}(?:[A-Za-z0-9_$]++|[^\x00-\x7f])*+"
_DIGITS = r"[0-9]++(?:_[0-9]++)*+"
# Versions disagree on where a number that touches a letter ends, so that matches nothing.
_NUMBER = (
    rf"(?>0[xX][0-9A-Fa-f]+|0[bBoO][0-7]+|(?:{_DIGITS}(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)"
    rf"(?!{_LETTER}|\$)"
)
_SINGLE_QUOTED, _DOUBLE_QUOTED, _BACKTICK = (f"{q}(?:[^{q}]++|{q}{q})*+{q}" for q in "'\"`")
_SINGLE_ESCAPED, _DOUBLE_ESCAPED = (rf"{q}(?:[^{q}\\]++|\\.|{q}{q})*+{q}" for q in "'\"")
# PostgreSQL joins strings across a line break, and the later parts keep the first one's escapes.
_CONTINUATION = r"(?:[ \t\f\v]|--[^\n\r]*+)*+[\n\r](?:[ \t\f\v\n\r]|--[^\n\r]*+)*+"
_UESCAPE = rf"[ \t\r\n]*+(?i:uescape) *+'(?P<escape>[^'])'(?!(?:{_CONTINUATION})?')"
_SYMBOL = r"(?!/\*)(?:::|:=|\.(?![0-9])|[-+*/<>=~!%^&|?,;()])"
_TOKEN_PATTERNS = {
    "postgres": {
        "comment": r"--[^\n\r]*",
        "nested_comment": r"/\*",
        "escaped": rf"[eE]{_SINGLE_ESCAPED}(?:{_CONTINUATION}{_SINGLE_ESCAPED})*+|[uU]&{_SINGLE_QUOTED}",
        "string": _SINGLE_QUOTED,
        "dollar_quote": rf"\$(?:{_LETTER}(?:{_LETTER}|[0-9])*+)?\$",
        "unicode_name": rf"[uU]&(?P<quoted_name>{_DOUBLE_QUOTED})(?:{_UESCAPE})?",
        "name": _DOUBLE_QUOTED,
        "variable": rf"\${_DIGITS}(?!{_LETTER}|\$)",
        "word": rf"(?![eE]'){_WORD}",
        "symbol": rf"{_SYMBOL}|[@#:\[\]]",
    },
    "mysql": {
        # /*! and /*M! contain code. A /*+ hint can set variables, and has quoting of its own.
        "comment": r"(?:--(?=[\x01-\x20\x7f]|\Z)|#)[^\n]*|/\*(?![!+]|M!).*?\*/"
        r"|/\*\+(?:(?!(?i:set_var))[\w\s(),@.])*+\*/",
        "escaped": f"{_SINGLE_ESCAPED}|{_DOUBLE_ESCAPED}",
        "name": _BACKTICK,
        "variable": r"@@?[\w.$]*",
        "word": _WORD,
        "symbol": _SYMBOL,
    },
    "sqlite": {
        "comment": r"--[^\n]*|/\*.*?\*/",
        "string": _SINGLE_QUOTED,
        "name": rf"{_DOUBLE_QUOTED}|{_BACKTICK}|\[[^\]]*\]",
        # $name(...) is one token in SQLite, whatever quotes it contains.
        "variable": rf"[:@$]{_WORD}(?![(:])",
        "word": _WORD,
        "symbol": _SYMBOL,
    },
}
_OPENING_BRACKETS = {")": "(", "]": "["}
_KEYWORDS_AFTER_AS = build_word_set("select with values table not materialized execute")
_RULE_ACTION_PREFIXES = (("do",), ("also",), ("instead",))
_MAX_RULE_HEADER_TOKENS = 200  # It keeps the work per semicolon constant.
_COMMENT_DELIMITER = re.compile(r"/\*|\*/")


@lru_cache(maxsize=4)  # One call analyses the same text several times.
def tokenize_statements(sql: str, dialect: Dialect) -> Sequence[Sequence[Token]]:
    if len(sql) > MAX_SQL_CHARACTERS:
        raise SqlParseError(
            f"has {len(sql):,} characters and the limit is {MAX_SQL_CHARACTERS:,}; send it in parts"
        )
    if "\0" in sql:
        raise SqlParseError("contains a NUL character")
    current_level: list[Token] = []
    open_groups: list[tuple[Token, list[Token]]] = []
    for token in _scan_tokens(sql, dialect):
        key = token.key
        if key in ("(", "["):
            open_groups.append((token, current_level))
            current_level = []
            if len(open_groups) > MAX_NESTING:
                raise SqlParseError(f"nests brackets more than {MAX_NESTING} deep")
        elif key in _OPENING_BRACKETS and open_groups and open_groups[-1][0].key == _OPENING_BRACKETS[key]:
            children, (opening_bracket, current_level) = current_level, open_groups.pop()
            current_level.append(
                Token("group", opening_bracket.value, opening_bracket.start, token.end, children)
            )
        elif key in _OPENING_BRACKETS or (
            key == ";" and open_groups and not (dialect == "postgres" and _is_rule_action_list(open_groups))
        ):
            raise SqlParseError("has unbalanced brackets")
        else:
            current_level.append(_resolve_word_kind(token, get_token(current_level, len(current_level) - 1)))
    if open_groups:
        raise SqlParseError("has unbalanced brackets")
    return split_tokens(current_level, ";")


def _is_rule_action_list(open_groups: list[tuple[Token, list[Token]]]) -> bool:
    """The actions of CREATE RULE are the only brackets in which PostgreSQL allows a semicolon."""
    bracket, preceding_tokens = open_groups[0]
    if (
        len(open_groups) > 1
        or bracket.key != "("
        or get_keys(preceding_tokens[-1:]) not in _RULE_ACTION_PREFIXES
    ):
        return False
    header = preceding_tokens[-_MAX_RULE_HEADER_TOKENS:]
    start = max((index + 1 for index, token in enumerate(header) if token.key == ";"), default=0)
    return get_keys(header[start : start + 2]) == ("create", "rule") or get_keys(
        header[start : start + 4]
    ) == ("create", "or", "replace", "rule")


def _resolve_word_kind(token: Token, previous: Token) -> Token:
    if token.kind != "word":
        return token
    if previous.key == "." or (previous.key == "as" and token.value not in _KEYWORDS_AFTER_AS):
        return token._replace(kind="name")
    if token.value == "uescape" and previous.kind == "name":
        raise SqlParseError("has a name with an unsupported UESCAPE clause")
    return token


@cache
def _compile_pattern(dialect: Dialect) -> re.Pattern[str]:
    rules = {"space": r"[ \t\n\r\f\v]+|\A\ufeff", "number": _NUMBER, **_TOKEN_PATTERNS[dialect]}
    return re.compile("|".join(f"(?P<{kind}>{rule})" for kind, rule in rules.items()), re.DOTALL)


def _scan_tokens(sql: str, dialect: Dialect) -> Iterator[Token]:
    pattern, end = _compile_pattern(dialect), 0
    while end < len(sql):
        token_match = pattern.match(sql, end)
        if not token_match:
            raise SqlParseError(
                f"has an unclosed quote, an unsafe comment or an invalid character at position {end + 1}"
            )
        start, end = token_match.span()
        text = token_match[0]
        match token_match.lastgroup:
            case "word":
                yield Token("word", _fold_case(text), start, end)
            case "symbol" | "number" | "variable" | "escaped" as kind:
                yield Token(kind, text, start, end)
            case "string":
                yield Token("string", _strip_quotes(text), start, end)
            case "name":
                yield Token(
                    "name", _strip_quotes(text if dialect == "postgres" else _fold_case(text)), start, end
                )
            case "unicode_name":
                name = _decode_unicode_escapes(
                    _strip_quotes(token_match["quoted_name"]), token_match["escape"] or "\\"
                )
                yield Token("name", name, start, end)
            case "dollar_quote":
                closing_index = _find_dollar_quote_end(sql, text, end)
                yield Token("string", sql[end:closing_index], start, closing_index + len(text))
                end = closing_index + len(text)
            case "nested_comment":
                end = _find_comment_end(sql, end)


def _fold_case(word: str) -> str:
    # Databases fold ASCII alone; Python would turn the Kelvin sign into "k".
    return word.lower() if word.isascii() else word


def _strip_quotes(text: str) -> str:
    return text[1:-1].replace(text[-1] * 2, text[-1])


def _decode_unicode_escapes(name: str, delimiter: str) -> str:
    def decode_escape(escape: re.Match[str]) -> str:
        digits = escape[1] or escape[2]
        return chr(int(digits, 16)) if digits else delimiter

    escaped_delimiter = re.escape(delimiter)
    return re.sub(
        rf"{escaped_delimiter}(?:([0-9A-Fa-f]{{4}})|\+(0[0-9A-Fa-f]{{5}})|{escaped_delimiter})",
        decode_escape,
        name,
    )


def _find_dollar_quote_end(sql: str, tag: str, start: int) -> int:
    closing_index = sql.find(tag, start)
    if closing_index < 0:
        raise SqlParseError("has an unclosed dollar quote")
    return closing_index


def _find_comment_end(sql: str, start: int) -> int:
    depth = 1
    for delimiter in _COMMENT_DELIMITER.finditer(sql, start):
        depth += 1 if delimiter[0] == "/*" else -1
        if not depth:
            return delimiter.end()
    raise SqlParseError("has an unclosed comment")
