"""A rule's `when`: a CEL expression over the call's `arguments` and the `facts` that its plan declares."""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

lazy import cel

from offlocal.errors import OfflocalError, quoted, suggest

MAX_CONDITION_LENGTH = 500
FACT_NAMES = ("amount", "currency", "tables", "row_count", "branch", "variable")
_VARIABLE_NAMES = ("arguments", "facts")
# Each nested loop multiplies the time, and an agent can add a block with a condition.
_MAX_LOOP_COUNT = 2
_TYPE_NAMES = ("bool", "bytes", "double", "int", "list", "map", "null_type", "string", "uint")
_LOOP_PATTERN = re.compile(r"\b(?:all|exists|exists_one|existsOne|map|filter)\b[\s`]*(?:\(\s*(\w*)|//)")


def validate_condition(text: str) -> str:
    """Return the expression as it is stored. Raises if it can never be evaluated."""
    expression = text.strip()
    loop_variables = _LOOP_PATTERN.findall(expression)
    if len(expression) > MAX_CONDITION_LENGTH or len(loop_variables) > _MAX_LOOP_COUNT:
        raise OfflocalError(
            f"when takes up to {MAX_CONDITION_LENGTH} characters and {_MAX_LOOP_COUNT} loops.",
            "Split it into several rules.",
        )
    try:
        variable_names = set(_compile_condition(expression).variables())
    except ValueError as error:
        cause = re.search(r"<input>:\d+:(\d+): ([^\n]*?)(?: expecting .*)?$", str(error), re.MULTILINE)
        detail = f" at column {cause[1]}: {cause[2]}" if cause else ""
        raise OfflocalError(
            f"when is not valid CEL{detail}.",
            'Write it as in facts.amount <= 5000 && facts.currency == "usd".',
        ) from None
    for name in sorted(variable_names - {*_VARIABLE_NAMES, *_TYPE_NAMES, *loop_variables}):
        raise OfflocalError(
            f"when uses the unknown name {quoted(name)}.",
            f"{suggest(name, _VARIABLE_NAMES)} Put text in quotation marks.",
        )
    return expression


def find_fact_warning(expression: str) -> str | None:
    """Only a warning, because another provider may declare facts of its own."""
    for name in re.findall(r"(?<![\w.\"'])facts\.(\w+)\b(?!\()", expression):
        if name not in FACT_NAMES:
            return f"No built-in provider declares the fact {quoted(name)}. {suggest(name, FACT_NAMES)}"
    return None


def evaluate_condition(expression: str, variables: Mapping[str, Any]) -> bool | None:
    """None if it cannot be evaluated, for example because it reads a fact that the call does not have."""
    try:
        result = _compile_condition(expression).execute(dict(variables))
    except KeyboardInterrupt, SystemExit:
        raise
    except BaseException:  # The library is native code, whose panics are no `Exception`.
        return None
    return result if isinstance(result, bool) else None


@lru_cache(maxsize=1024)
def _compile_condition(expression: str) -> Any:
    return cel.compile(expression)
