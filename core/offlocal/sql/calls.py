"""Distinguish a function call from similar syntax: `IN (`, `numeric(10)`, `AS t(a, b)`."""

from offlocal.sql.tokens import Dialect, Tokens, build_word_set, get_keys, get_token

# Keywords and type names that a bracket may follow.
_SYNTAX_KEYWORDS = build_word_set("""
    all and any array as asymmetric between both by case cast check coalesce cube default distinct else escape
    except exists extract for from greatest group grouping having ilike in intersect is join lateral
    leading least like limit not nullif offset on only operator or placing returning rollup row select
    similar some symmetric then to trailing treat trim union using values variadic when where with
    bit char character dec decimal float interval nchar numeric time timestamp varchar
    current_time current_timestamp localtime localtimestamp
    xmlattributes xmlconcat xmlelement xmlexists xmlforest xmlnamespaces xmlparse xmlpi xmlroot xmlserialize
    xmltable
""")
_DIALECT_KEYWORDS = {
    "postgres": build_word_set("columns passing table unique"),
    "mysql": build_word_set("against binary columns div index key match of partition regexp rlike xor"),
    "sqlite": build_word_set("glob match regexp"),
}
_SYNTAX_PAIRS = {
    ("fetch", "first"),
    ("fetch", "next"),
    ("grouping", "sets"),
    ("time", "zone"),
    ("to", "second"),
    ("nulls", "over"),
    ("update", "set"),
    ("character", "varying"),
    ("char", "varying"),
    ("bit", "varying"),
    ("on", "conflict"),
    ("primary", "key"),
    ("foreign", "key"),
    ("tablesample", "system"),
    ("tablesample", "bernoulli"),
    ("tablesample", "system_rows"),
    ("tablesample", "system_time"),
}
_BEFORE_TYPE_OR_ALIAS = build_word_set(":: as into ordinality")
# After EXECUTE, FUNCTION and PROCEDURE introduce the function that a trigger calls.
_BEFORE_OBJECT_NAME = build_word_set("exists function procedure references table view")
# An expression, not an alias, follows the brackets of DISTINCT ON (...) and OPERATOR(...).
_BEFORE_EXPRESSION = build_word_set("on operator")


def get_call_schema(tokens: Tokens, index: int, dialect: Dialect) -> str | None:
    """Return the schema ("" if unqualified) of the call at `index`, or None if it is not a call."""
    start = index
    while get_token(tokens, start - 1).key == "." and get_token(tokens, start - 2).identifier:
        start -= 2
    keyword, previous_token, second_previous_token = (
        tokens[index].key,
        get_token(tokens, start - 1),
        get_token(tokens, start - 2),
    )
    if (
        keyword in _SYNTAX_KEYWORDS
        or keyword in _DIALECT_KEYWORDS[dialect]
        or (previous_token.key, keyword) in _SYNTAX_PAIRS
    ):
        return None
    if previous_token.key in _BEFORE_TYPE_OR_ALIAS or (
        previous_token.key == "(" and second_previous_token.key not in _BEFORE_EXPRESSION
    ):
        return None
    if (
        dialect == "postgres"
        and previous_token.key in _BEFORE_OBJECT_NAME
        and second_previous_token.key != "execute"
    ):
        return None
    if _ends_table_name(tokens, start - 1):
        return None
    return tokens[index - 2].value if start < index else ""


def _ends_table_name(tokens: Tokens, index: int) -> bool:
    token = get_token(tokens, index)
    if token.kind == "name":
        return True
    is_plain_word = (
        token.kind == "word" and token.key not in _SYNTAX_KEYWORDS and token.key not in ("binary", "operator")
    )
    return is_plain_word and get_keys(tokens[index - 1 : index]) in (("from",), ("join",))
