"""Find the tables that a PostgreSQL script writes, for the conditions of policy rules."""

from collections.abc import Iterator

from offlocal.sql.analysis.commands import parse_alter_table
from offlocal.sql.analysis.writes import parse_script, parse_statement
from offlocal.sql.names import QualifiedName, parse_name
from offlocal.sql.tokens import SqlParseError, Tokens, find_keyword, get_keys, split_tokens

# Each of these makes an ALTER TABLE affect a table under another name.
_OTHER_TABLE_KEYWORDS = {"attach", "detach", "inherit", "schema", "cascade"}


def find_written_tables(sql: str) -> list[str] | None:
    """One name for each command that writes, without the schema `public`.

    None if some statement does not name what it changes. Triggers and called functions are not followed.
    """
    try:
        names = [*_iterate_tables(statement.tokens) for statement in parse_script(sql)]
    except SqlParseError, IndexError:
        return None
    if not all(name and name.name for name in names):
        return None
    return [name.name if name.schema == "public" else str(name) for name in names if name]


def _iterate_tables(tokens: Tokens) -> Iterator[QualifiedName | None]:
    """None stands for tables that are unknown."""
    statement = parse_statement(tokens)
    yield from (*_iterate_tables(cte.body) for cte in statement.ctes if cte.is_write)
    main = statement.main
    match keys := get_keys(main):
        case ("select" | "values" | "table", *_) if "into" not in keys:
            pass
        case ("begin",) | ("commit",):
            pass
        case ("update", *_):
            yield parse_name(main, 1)[0]
        case ("insert" | "merge", "into", *_) | ("delete", "from", *_):
            yield parse_name(main, 2)[0]
        case ("create", "table", *_) if not {"as", "partition", "inherits"} & set(keys):
            yield parse_name(main, 2)[0]
        case ("create", "index" | "policy", *_) | ("create", "unique", "index", *_):
            yield parse_name(main, find_keyword(main, "on") + 1)[0]
        case ("drop", "table", *_) | ("truncate", *_) if "cascade" not in keys:
            yield from (parse_name(part)[0] for part in split_tokens(main[2 if keys[1] == "table" else 1 :]))
        case ("alter", "table", *_) if alteration := parse_alter_table(main):
            table, actions = alteration
            yield table if all(map(_stays_in_table, map(get_keys, actions))) else None
        case _:
            yield None


def _stays_in_table(keys: tuple[str, ...]) -> bool:
    """An added column's ON DELETE CASCADE changes no other table."""
    return keys[0] == "add" or (keys[:2] != ("rename", "to") and _OTHER_TABLE_KEYWORDS.isdisjoint(keys))
