"""Split SQL into highlighted segments. The templates escape each one, and together they equal the input."""

from itertools import groupby
from typing import ClassVar

from pygments.lexer import bygroups, inherit, using
from pygments.lexers.sql import PostgresLexer, SqlLexer
from pygments.token import Comment, Keyword, Number, String, _TokenType, is_token_subtype

from offlocal.redaction import reveal_controls

MAX_HIGHLIGHTED_LENGTH = 100_000
"""The number of characters that one page highlights. SQL past it is shown whole, without colour."""

_CSS_CLASSES = {Keyword: "keyword", String: "string", Number: "number", Comment: "comment"}
_DOLLAR_QUOTED_PATTERN = r"(\$\w*\$)([\s\S]*?)((?-i:\1)|\Z)"


class _Lexer(PostgresLexer):
    """A dollar-quoted body is lexed as SQL. By default its LANGUAGE clause would select any lexer."""

    tokens: ClassVar = {
        "root": [
            (_DOLLAR_QUOTED_PATTERN, bygroups(String, using(SqlLexer), String)),  # type: ignore[no-untyped-call]
            inherit,
        ]
    }


class SqlHighlighter:
    def __init__(self) -> None:
        self._remaining_length = MAX_HIGHLIGHTED_LENGTH

    def split_segments(self, sql: str) -> list[tuple[str | None, str]]:
        """Return each segment's CSS class, if it has one, and its text."""
        sql = reveal_controls(sql)
        if len(sql) > self._remaining_length:
            return [(None, sql)]
        self._remaining_length -= len(sql)
        # `get_tokens` would strip and convert line breaks.
        all_tokens = _Lexer().get_tokens_unprocessed(sql)  # type: ignore[no-untyped-call]
        groups = groupby(all_tokens, key=lambda token: _find_css_class(token[1]))
        return [(css_class, "".join(token[2] for token in tokens)) for css_class, tokens in groups]


def _find_css_class(token_type: _TokenType) -> str | None:
    return next((name for parent, name in _CSS_CLASSES.items() if is_token_subtype(token_type, parent)), None)
