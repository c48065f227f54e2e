"""Describe the data that a PostgreSQL script removes or overwrites."""

from collections.abc import Iterator

from offlocal.sql.analysis.commands import iterate_commands, parse_alter_table, parse_created_table
from offlocal.sql.analysis.updates import find_updates
from offlocal.sql.classification import Classification
from offlocal.sql.names import QualifiedName, parse_name
from offlocal.sql.tokens import Tokens, find_keyword, get_keys, split_tokens

_MAX_EFFECT_COUNT = 5
_UPDATE_LABELS = {"update": "UPDATE", "merge": "MERGE", "insert": "An upsert"}


def describe_data_loss(sql: str, classification: Classification) -> str | None:
    """Return what no later statement could restore, or None if the script loses no data."""
    effects = [classification.data_loss_reason, *_iterate_overwrites(sql)]
    if any(
        update.table
        for statement in classification.statements
        if statement[:4].lower() == "with"
        for update in find_updates(statement)
    ):
        effects.append("A statement with a WITH clause overwrites existing rows")
    return ". ".join(list(dict.fromkeys(filter(None, effects)))[:_MAX_EFFECT_COUNT]) or None


def _iterate_overwrites(sql: str) -> Iterator[str]:
    new_tables: set[QualifiedName] = set()
    new_columns: set[tuple[QualifiedName, str]] = set()
    for tokens in iterate_commands(sql):
        verb = tokens[0].key
        if table := parse_created_table(tokens):
            new_tables.add(table)
        elif alteration := parse_alter_table(tokens):
            table, actions = alteration
            for action in actions:
                keys = get_keys(action)
                column, end = parse_name(action, 2 if keys[1:2] == ("column",) else 1)
                if keys[0] == "add" and "exists" not in keys[:5]:
                    new_columns.add((table, column.name))
                elif keys[0] == "alter" and "type" in keys[end : end + 3] and table not in new_tables:
                    yield f"A type change can round or truncate values in {table.describe_object('table')}"
        elif verb in _UPDATE_LABELS and "update" in get_keys(tokens):
            table = parse_name(tokens, 1 if verb == "update" else 2)[0]
            fills_new_columns = verb == "update" and all(
                (table, name) in new_columns for name in _list_assigned_columns(tokens)
            )
            if table not in new_tables and not fills_new_columns:
                yield f"{_UPDATE_LABELS[verb]} overwrites values in {table.describe_object('table')}"


def _list_assigned_columns(tokens: Tokens) -> list[str]:
    assignments = tokens[find_keyword(tokens, "set") + 1 : find_keyword(tokens, "from", "where", "returning")]
    return [assignment[0].identifier for assignment in split_tokens(assignments)]
