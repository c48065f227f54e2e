"""Tokens and their helpers. A bracketed group is one token with children, so a list is one nesting level."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

type Dialect = Literal["postgres", "mysql", "sqlite"]


class SqlParseError(Exception):
    """The message completes the sentence "The SQL ..." and never quotes the SQL."""


class Token(NamedTuple):
    # A "word" may be a keyword; a "name" cannot. An "escaped" string is one whose value is not decoded.
    kind: Literal["word", "name", "string", "escaped", "number", "variable", "symbol", "group"]
    value: str
    start: int
    end: int
    children: Sequence[Token] = ()

    @property
    def key(self) -> str:
        """The keyword, symbol or opening bracket that this token is, if any."""
        return self.value if self.kind in ("word", "symbol", "group") else ""

    @property
    def identifier(self) -> str:
        return self.value if self.kind in ("word", "name") else ""


type Tokens = Sequence[Token]
EMPTY_TOKEN = Token("symbol", "", 0, 0)


def get_token(tokens: Tokens, index: int) -> Token:
    return tokens[index] if 0 <= index < len(tokens) else EMPTY_TOKEN


def get_keys(tokens: Tokens) -> tuple[str, ...]:
    return tuple(token.key for token in tokens)


def find_keyword(tokens: Tokens, *keywords: str) -> int:
    """Return the index of the first of `keywords` at this nesting level, or `len(tokens)` if absent."""
    return next((index for index, token in enumerate(tokens) if token.key in keywords), len(tokens))


def split_tokens(tokens: Tokens, separator: str = ",") -> list[list[Token]]:
    parts: list[list[Token]] = [[]]
    for token in tokens:
        if token.key == separator:
            parts.append([])
        else:
            parts[-1].append(token)
    return [part for part in parts if part]


def get_source_text(sql: str, tokens: Tokens) -> str:
    return sql[tokens[0].start : tokens[-1].end] if tokens else ""


def build_word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())
