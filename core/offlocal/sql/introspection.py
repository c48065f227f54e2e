"""Parse the statements that inspect a database: EXPLAIN, DESCRIBE and PRAGMA."""

from offlocal.sql.tokens import Tokens, build_word_set, find_keyword, get_keys, get_token, split_tokens

_EXPLAINABLE = build_word_set(
    "select with values table insert replace update delete merge create declare refresh ("
)
_BARE_OPTIONS = build_word_set(
    "analyze analyse verbose query plan extended partitions format = json tree traditional"
)
_ANALYZE = ("analyze", "analyse")
# With a value, any other pragma sets something.
_OBJECT_PRAGMAS = build_word_set("""
    foreign_key_check foreign_key_list index_info index_list index_xinfo integrity_check quick_check
    table_info table_list table_xinfo
""")
_VALUE_PRAGMAS = build_word_set("""
    application_id auto_vacuum busy_timeout cache_size collation_list compile_options data_version
    database_list encoding foreign_keys freelist_count function_list journal_mode module_list page_count
    page_size pragma_list query_only schema_version synchronous user_version
""")


def parse_explain(tokens: Tokens) -> tuple[Tokens, bool]:
    """Return the statement after EXPLAIN's options, and whether it may be run rather than only planned."""
    first = get_token(tokens, 1)
    if first.key == "(" and get_token(first.children, 0).key not in _EXPLAINABLE:
        statement = tokens[2:]
        has_analyze = any(
            option[0].value in _ANALYZE and get_token(option, 1).value.lower() not in ("false", "off", "0")
            for option in split_tokens(first.children)
        )
    else:
        start = next((i for i in range(1, len(tokens)) if tokens[i].key not in _BARE_OPTIONS), len(tokens))
        statement, has_analyze = tokens[start:], find_keyword(tokens, *_ANALYZE) < start
    # EXECUTE's arguments are evaluated, and SQLite applies a pragma as it compiles it.
    return statement, has_analyze or get_token(statement, 0).key not in _EXPLAINABLE or "execute" in get_keys(
        statement
    )


def is_describe_table(tokens: Tokens) -> bool:
    """MySQL's `DESCRIBE [database.]table`."""
    return len(tokens) == 2 or (len(tokens) == 4 and tokens[2].key == ".")


def is_read_only_pragma(tokens: Tokens) -> bool:
    pragma = tokens[3:] if get_token(tokens, 2).key == "." else tokens[1:]
    name, argument_keys = get_token(pragma, 0).identifier, get_keys(pragma[1:])
    return (
        argument_keys in ((), ("(",))
        if name in _OBJECT_PRAGMAS
        else name in _VALUE_PRAGMAS and not argument_keys
    )
