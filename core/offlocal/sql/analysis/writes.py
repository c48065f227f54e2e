"""Find the INSERT, UPDATE, DELETE and MERGE commands of a PostgreSQL script, CTEs included."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from offlocal.sql.clauses import parse_with_clause
from offlocal.sql.lexer import tokenize_statements
from offlocal.sql.tokens import Tokens, get_keys, get_source_text, get_token, split_tokens

WRITE_KEYWORDS = ("insert", "update", "delete", "merge")


class Cte(NamedTuple):
    definition: Tokens
    """From the name to the closing bracket."""

    @property
    def body(self) -> Tokens:
        return self.definition[-1].children

    @property
    def is_write(self) -> bool:
        return get_command(self.body) in WRITE_KEYWORDS


@dataclass(frozen=True)
class Statement:
    tokens: Tokens
    is_recursive: bool
    ctes: list[Cte]
    main: Tokens
    """What follows the WITH clause."""

    @property
    def command(self) -> str:
        return get_token(self.main, 0).key

    @property
    def is_countable(self) -> bool:
        """Whether the statement can be wrapped in a CTE or a DO block that counts its writes."""
        if self.command in WRITE_KEYWORDS:
            return True
        # A data-modifying CTE must stay at the top level, and SELECT INTO cannot be a CTE.
        return self.command in ("select", "values", "table") and "into" not in get_keys(self.main)

    def iterate_writes(self) -> Iterator[Cte | None]:
        """Each data-modifying CTE, then None if the main command writes."""
        yield from (cte for cte in self.ctes if cte.is_write)
        if self.command in WRITE_KEYWORDS:
            yield None

    def format_with_clause(self, sql: str, ctes: list[Cte]) -> str:
        definitions = ", ".join(get_source_text(sql, cte.definition) for cte in ctes)
        return f"WITH {'RECURSIVE ' if self.is_recursive else ''}{definitions} " if ctes else ""


def get_command(tokens: Tokens) -> str:
    return get_token(tokens, parse_with_clause(tokens).end).key


def parse_statement(tokens: Tokens) -> Statement:
    end = parse_with_clause(tokens).end
    is_recursive = (
        bool(end) and tokens[1].key == "recursive" and get_keys(tokens[2:3]) not in (("as",), ("(",))
    )
    ctes = [Cte(definition) for definition in split_tokens(tokens[1 + is_recursive : end])]
    return Statement(tokens, is_recursive, ctes, tokens[end:])


def parse_script(sql: str) -> list[Statement]:
    """Raises SqlParseError if `sql` cannot be tokenized."""
    return [parse_statement(tokens) for tokens in tokenize_statements(sql, "postgres")]
