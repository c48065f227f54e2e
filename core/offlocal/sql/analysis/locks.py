"""Find the statements of a PostgreSQL script that block a table for a time that grows with its size."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from offlocal.sql.analysis.commands import iterate_commands, parse_alter_table, parse_created_table
from offlocal.sql.names import QualifiedName, parse_name
from offlocal.sql.tokens import Tokens, build_word_set, find_keyword, get_keys, get_token

_REWRITE = "rewrites {} and blocks its reads and writes"
_EXCLUSIVE_SCAN = "scans {} and blocks its reads and writes"
_SHARED_SCAN = "scans {} and blocks its writes"
_SERIAL_TYPES = build_word_set("serial bigserial smallserial serial2 serial4 serial8")
_CONSTRAINT_KEYWORDS = ("check", "foreign", "unique", "primary", "exclude", "not")
_COLUMN_OPTION_KEYWORDS = ("check", "references", "unique", "primary", "constraint", "generated")
# A default that calls any other function may be volatile, and is then evaluated for every row.
_NON_VOLATILE_FUNCTIONS = build_word_set("""
    array cast coalesce concat current_setting current_timestamp date_trunc default extract json_build_array
    json_build_object jsonb_build_array jsonb_build_object jwt lower make_interval now numeric role
    statement_timestamp timestamp timezone to_jsonb transaction_timestamp uid upper varchar varying
""")


class TableLock(NamedTuple):
    table: QualifiedName
    operation: str
    effect: str
    """A phrase with `{}` in place of the table."""
    advice: str = ""

    def describe(self, table_description: str) -> str:
        return f"{self.operation} {self.effect.format(table_description)}. {self.advice}".strip()


def find_table_locks(sql: str) -> list[TableLock]:
    """Return the locks in order, including those in DO blocks, except on tables that `sql` creates."""
    locks: list[TableLock] = []
    created_tables: set[QualifiedName] = set()
    altered_tables: set[QualifiedName] = set()
    for tokens in iterate_commands(sql):
        if table := parse_created_table(tokens):
            created_tables.add(table)
        elif alteration := parse_alter_table(tokens):
            table, actions = alteration
            locks += [lock for action in actions for lock in _find_action_locks(table, action)]
            if any(action[0].key != "validate" for action in actions):
                altered_tables.add(table)
        elif tokens[0].key in ("commit", "end"):
            altered_tables.clear()
        else:
            locks += _find_command_locks(tokens, altered_tables)
    return [lock for lock in dict.fromkeys(locks) if lock.table not in created_tables]


def _find_command_locks(tokens: Tokens, altered_tables: set[QualifiedName]) -> Iterator[TableLock]:
    keys = get_keys(tokens)
    if "concurrently" in keys[:4]:
        return
    match keys:
        case ("create", "index", *_) | ("create", "unique", "index", *_):
            table = parse_name(tokens, find_keyword(tokens, "on") + 1)[0]
            effect = _EXCLUSIVE_SCAN if table in altered_tables else _SHARED_SCAN
            yield TableLock(
                table, "CREATE INDEX", effect, "CONCURRENTLY avoids this, but cannot run in a transaction."
            )
        case ("reindex", "table", *_):
            yield TableLock(parse_name(tokens, 2)[0], "REINDEX", _EXCLUSIVE_SCAN)
        case ("refresh", "materialized", "view", *_):
            yield TableLock(parse_name(tokens, 3)[0], "REFRESH", _REWRITE, "CONCURRENTLY allows reads.")
        case ("cluster", *_):
            yield TableLock(parse_name(tokens, 1)[0], "CLUSTER", _REWRITE)
        case ("vacuum", "full", *_):
            yield TableLock(parse_name(tokens, 2)[0], "VACUUM FULL", _REWRITE)
        case ("lock", *_):
            table = parse_name(tokens, 2 if keys[1:2] == ("table",) else 1)[0]
            yield TableLock(table, "LOCK", "locks {} until the transaction ends")
        case ("update" | "delete" as verb, *_):
            table = parse_name(tokens, 1 if verb == "update" else 2)[0]
            if table in altered_tables:
                effect = "runs while the earlier ALTER TABLE keeps all of {} locked"
                yield TableLock(table, verb.upper(), effect, "Move it to a migration of its own.")
            else:
                yield TableLock(
                    table, verb.upper(), "locks each row that it matches in {} until the transaction ends"
                )


def _find_action_locks(table: QualifiedName, action: Tokens) -> Iterator[TableLock]:
    keys = get_keys(action)
    match keys:
        case ("add", "constraint", *_):
            yield from _find_constraint_locks(table, keys[3:])
        case ("add", keyword, *_) if keyword in _CONSTRAINT_KEYWORDS:
            yield from _find_constraint_locks(table, keys[1:])
        case ("add", *_):
            definition = action[parse_name(action, 2 if keys[1:2] == ("column",) else 1)[1] :]
            yield from _find_column_locks(table, definition)
        case ("alter", *_):
            match keys[3 if keys[1:2] == ("column",) else 2 :]:
                case ("type", *_) | ("set", "data", *_):
                    advice = "Only a binary-compatible change, such as varchar to text, is immediate."
                    yield TableLock(table, "Changing a column's type", _REWRITE, advice)
                case ("set", "not", "null"):
                    advice = "A validated CHECK (column IS NOT NULL) avoids the scan."
                    yield TableLock(table, "SET NOT NULL", _EXCLUSIVE_SCAN, advice)
                case ("set", "expression", *_):
                    yield TableLock(table, "SET EXPRESSION", _REWRITE)
        case ("set", "tablespace" | "logged" | "unlogged" | "access" as setting, *_):
            yield TableLock(table, f"SET {setting.upper()}", _REWRITE)
        case ("attach", "partition", *_):
            yield TableLock(parse_name(action, 2)[0], "ATTACH PARTITION", _EXCLUSIVE_SCAN)


def _find_constraint_locks(table: QualifiedName, keys: tuple[str, ...]) -> Iterator[TableLock]:
    if ("not", "valid") in pairwise(keys):
        return
    validation_advice = "Add it NOT VALID, and validate it in a later migration."
    match keys:
        case ("foreign", *_):
            yield TableLock(table, "Adding a foreign key", _SHARED_SCAN, validation_advice)
        case ("check" | "not", *_):
            yield TableLock(table, "Adding a check constraint", _EXCLUSIVE_SCAN, validation_advice)
        case _ if "(" in keys:  # USING INDEX has no column list.
            advice = "For a unique or primary key, build the index CONCURRENTLY and add it with USING INDEX."
            yield TableLock(table, "Adding an indexed constraint", _EXCLUSIVE_SCAN, advice)


def _find_column_locks(table: QualifiedName, definition: Tokens) -> Iterator[TableLock]:
    keys = get_keys(definition)
    default = definition[find_keyword(definition, "default") :]
    if get_token(definition, 0).identifier in _SERIAL_TYPES or (
        "generated" in keys
        and ("stored" in keys or any(token.identifier == "identity" for token in definition))
    ):
        yield TableLock(table, "Adding a generated column", _REWRITE)
    elif _may_be_volatile(default[: find_keyword(default, *_COLUMN_OPTION_KEYWORDS)]):
        advice = "Add the column without it, then set the default and fill the rows in batches."
        yield TableLock(table, "Adding a column with a volatile default", _REWRITE, advice)
    elif {"unique", "primary", "check"} & set(keys) or (default and "references" in keys):
        yield TableLock(
            table, "Adding a column with a constraint", _EXCLUSIVE_SCAN, "Add the constraint separately."
        )


def _may_be_volatile(expression: Tokens) -> bool:
    return any(
        following.key == "(" and token.identifier and token.identifier not in _NON_VOLATILE_FUNCTIONS
        for token, following in pairwise(expression)
    ) or any(_may_be_volatile(token.children) for token in expression)
