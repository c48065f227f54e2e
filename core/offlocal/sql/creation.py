"""Recognize the CREATE statements that only add an object."""

from offlocal.sql.tokens import Tokens, build_word_set, get_keys, get_token

_MODIFIERS = build_word_set("""
    or replace global local temp temporary unlogged unique materialized recursive constraint fulltext spatial
""")
# Roles, rules, casts, operators, event triggers and links to other servers change what other SQL does.
_ADDITIVE_KINDS = build_word_set("""
    collation database domain extension function index policy procedure publication schema sequence
    statistics table trigger type view
""")


def find_kind_index(tokens: Tokens) -> int:
    """Return the index of the keyword, such as TABLE, that says what a CREATE statement creates."""
    return next((i for i in range(1, len(tokens)) if tokens[i].key not in _MODIFIERS), len(tokens))


def replaces_data(tokens: Tokens) -> bool:
    kind = get_token(tokens, find_kind_index(tokens)).key
    return get_token(tokens, 1).key == "or" and kind in ("table", "database", "schema", "sequence")


def is_additive_create(tokens: Tokens) -> bool:
    kind = get_token(tokens, find_kind_index(tokens)).key
    return kind in _ADDITIVE_KINDS and not replaces_data(tokens) and "grant" not in get_keys(tokens)
