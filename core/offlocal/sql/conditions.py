"""Decide, on sqlglot's tree, whether a WHERE clause depends on the target table's rows."""

import logging
import operator
from collections.abc import Callable
from decimal import Decimal

import sqlglot
from sqlglot import exp
from sqlglot.errors import SqlglotError

from offlocal.sql.tokens import Dialect, SqlParseError, Token, Tokens, build_word_set, get_token

# Its warnings quote the SQL, values included.
logging.getLogger("sqlglot").disabled = True

_SESSION_VALUE_KEYWORDS = build_word_set(
    "user current_user current_role session_user system_user current_schema current_catalog"
)
_REFLEXIVE = (exp.EQ, exp.GTE, exp.LTE, exp.NullSafeEQ, exp.Like, exp.ILike)
_IRREFLEXIVE = (exp.NEQ, exp.GT, exp.LT, exp.NullSafeNEQ)
_COMPARISONS: dict[type, Callable[[Decimal, Decimal], bool]] = {
    exp.EQ: operator.eq,
    exp.NEQ: operator.ne,
    exp.LT: operator.lt,
    exp.LTE: operator.le,
    exp.GT: operator.gt,
    exp.GTE: operator.ge,
}
_COMPLEMENTS: dict[type, type] = {exp.NEQ: exp.EQ, exp.GTE: exp.LT, exp.LTE: exp.GT}


def is_selective_condition(condition: Tokens, target: Tokens, dialect: Dialect) -> bool:
    text = _render_tokens(condition, dialect)
    try:
        # Nested ARRAY[ARRAY[...]] makes the parser backtrack exponentially.
        tree = sqlglot.parse_one(text, dialect=dialect, into=exp.Condition, max_nodes=100 + 2 * len(text))
    except SqlglotError:
        raise SqlParseError("has a WHERE clause that could not be parsed") from None
    return _is_selective(tree, {token.identifier for token in target}, negated=False)


def _render_tokens(tokens: Tokens, dialect: Dialect) -> str:
    """Return the SQL without comments or special quoting, which sqlglot could tokenize differently."""
    return "".join(
        " " * (token.start > get_token(tokens, index - 1).end)
        + (
            _quote_identifier(token, dialect)
            if _resembles_type(tokens, index)
            else _render_token(token, dialect)
        )
        for index, token in enumerate(tokens)
    )


def _resembles_type(tokens: Tokens, index: int) -> bool:
    """Unless `date(` or `struct <` is quoted, sqlglot tries it as a type first: exponential when nested."""
    word = tokens[index].key
    if (
        get_token(tokens, index + 1).key not in ("(", "<")
        or get_token(tokens, index - 1).key == "::"
        or word == "array"
    ):
        return False
    return sqlglot.Tokenizer.KEYWORDS.get(word.upper()) in sqlglot.Parser.TYPE_TOKENS


def _render_token(token: Token, dialect: Dialect) -> str:
    match token.kind:
        case "group":
            return (
                token.value + _render_tokens(token.children, dialect) + (")" if token.value == "(" else "]")
            )
        case "string":
            return exp.Literal.string(token.value).sql(dialect)
        case "escaped":
            return exp.Literal.string(token.value.lstrip("eEuU&")[1:-1]).sql(dialect)
        case "name" if not (token.value.isidentifier() and token.end - token.start == len(token.value)):
            return _quote_identifier(token, dialect)
    return token.value


def _quote_identifier(token: Token, dialect: Dialect) -> str:
    return exp.to_identifier(token.value, quoted=True).sql(dialect)


def _is_selective(node: exp.Expr, tables: set[str], *, negated: bool) -> bool:
    node, is_inverted = _strip_negation(node)
    negated ^= is_inverted
    if isinstance(node, exp.And | exp.Or):
        parts = _flatten_operands(node)
        selectivities = (_is_selective(part, tables, negated=negated) for part in parts)
        if isinstance(node, exp.And) != negated:
            return any(selectivities)
        return all(selectivities) and not _has_complementary_operands(parts)
    if not _references_target(node, tables):
        return _evaluate_constant(node) is negated
    return not _is_tautology(node, tables, negated=negated)


def _flatten_operands(chain: exp.Expr) -> list[exp.Expr]:
    chain_types = (type(chain), exp.Paren)
    nodes = chain.walk(prune=lambda node: not isinstance(node, chain_types))
    return [node for node in nodes if not isinstance(node, chain_types)]


def _evaluate_constant(node: exp.Expr) -> bool | None:
    """Evaluate `false` or `1 = 0`. Return None for anything more complex, which may match every row."""
    if isinstance(node, exp.Boolean):
        return bool(node.this)
    operands = list(node.iter_expressions())
    if type(node) in _COMPARISONS and all(
        isinstance(operand, exp.Literal) and operand.is_number for operand in operands
    ):
        return _COMPARISONS[type(node)](*(Decimal(operand.name) for operand in operands))
    return None


def _strip_negation(node: exp.Expr) -> tuple[exp.Expr, bool]:
    negated = False
    while True:
        if isinstance(node, exp.Not):
            negated = not negated
        elif isinstance(node, exp.Is | exp.EQ) and isinstance(node.expression, exp.Boolean):
            negated ^= node.expression.this == bool(node.args.get("negate"))
        elif not isinstance(node, exp.Paren):
            return node, negated
        node = node.this


def _has_complementary_operands(parts: list[exp.Expr]) -> bool:
    normalized_operands = set()
    for part in parts:
        node, negated = _strip_negation(part)
        negated ^= (type(node) in _COMPLEMENTS) ^ bool(node.args.get("negate"))
        operands = tuple(node.iter_expressions())
        normalized_operands.add((_COMPLEMENTS.get(type(node), type(node)), operands or node, negated))
    return any(
        (kind, operands, not negated) in normalized_operands
        for kind, operands, negated in normalized_operands
    )


def _is_tautology(node: exp.Expr, tables: set[str], *, negated: bool) -> bool:
    """Whether a comparison is true for every row, ignoring NULLs."""
    negated ^= bool(node.args.get("negate"))
    if isinstance(node, _IRREFLEXIVE if negated else _REFLEXIVE) and _are_equivalent(
        node.this, node.expression, tables
    ):
        return True
    if isinstance(node, exp.In) and not negated:
        return node.this in node.expressions
    is_like = isinstance(node, exp.Like | exp.ILike) and node.expression.is_string
    return is_like and not negated and set(node.expression.name) == {"%"}


def _are_equivalent(left: exp.Expr, right: exp.Expr, tables: set[str]) -> bool:
    left, right = left.unnest(), right.unnest()
    if isinstance(left, exp.Column) and isinstance(right, exp.Column) and not (left.table and right.table):
        return left.name == right.name and (left.table or right.table) in ("", *tables)
    return left == right


def _references_target(comparison: exp.Expr, tables: set[str]) -> bool:
    # Inside a subquery, a bare name most likely belongs to the subquery's own table.
    for node in comparison.walk(prune=lambda node: isinstance(node, exp.Select)):
        if isinstance(node, exp.Column) and not node.table and node.name not in _SESSION_VALUE_KEYWORDS:
            return True
    qualifiers = {column.table for column in comparison.find_all(exp.Column) if column.table}
    shadowed = {table.alias_or_name for table in comparison.find_all(exp.Table)}
    return not tables.isdisjoint(qualifiers - shadowed)
