"""Classify a function call by the function's name."""

import re
import tomllib
from functools import cache
from importlib.resources import files

from offlocal.sql.findings import Finding
from offlocal.sql.names import QualifiedName
from offlocal.sql.tokens import Dialect, Token, Tokens, build_word_set, split_tokens

# Functions that run SQL given as text, and the positions of the arguments that contain it.
_SQL_ARGUMENT_POSITIONS = {
    **dict.fromkeys(
        build_word_set("query_to_xml query_to_xmlschema query_to_xml_and_xmlschema ts_stat"), slice(0, 1)
    ),
    **dict.fromkeys(build_word_set("crosstab crosstab2 crosstab3 crosstab4"), slice(0, 2)),
    "ts_rewrite": slice(1, 2),
}
# Prefixes that later versions and other extensions give to their administrative functions.
_ADMIN_PREFIX = re.compile(r"pg_|lo_|dblink|binary_upgrade_")
_EXTENSION_SCHEMAS = ("", "public", "extensions", "pg_catalog")


@cache
def load_function_lists(file_stem: str) -> dict[str, frozenset[str]]:
    text = (files("offlocal.sql") / "data" / f"{file_stem}.toml").read_text(encoding="utf-8")
    return {key: build_word_set(names) for key, names in tomllib.loads(text).items()}


def classify_call(function: QualifiedName, dialect: Dialect) -> Finding | None:
    """Return None if the function is known to be harmless."""
    lists, description = load_function_lists(dialect), function.describe_function()
    is_postgres = dialect == "postgres"
    if str(function) in lists["harmless"] or (is_postgres and _is_harmless_in_postgres(function)):
        return None
    if function.name in lists["writes"]:
        # Outside pg_catalog, a function of this name is user-defined.
        callee = None if function.schema in ("", "pg_catalog") else function
        return Finding("write", f"{description} changes state", from_call=True, callee=callee)
    if lists["destructive"] & {function.name, str(function)} or (
        is_postgres and _is_postgres_admin(function.name)
    ):
        reason = f"{description} can administer the server, access files or run SQL"
        return Finding("destructive", reason, from_call=True)
    return Finding("write", f"{description} is not known to be harmless", from_call=True, callee=function)


def is_callable_as_field(name: str) -> bool:
    """PostgreSQL interprets `(x).f` as `f(x)`."""
    return name in load_function_lists("catalog")["callable_as_field"] or name.startswith(
        ("crosstab", "pg_stat_reset")
    )


def _is_harmless_in_postgres(function: QualifiedName) -> bool:
    schema, name = function
    catalog, overrides = load_function_lists("catalog"), load_function_lists("postgres")
    if name in overrides["destructive"] or name in _SQL_ARGUMENT_POSITIONS:
        return False
    if name in catalog["extensions"] or name in overrides["extensions"]:
        return schema in _EXTENSION_SCHEMAS
    is_built_in = name in catalog["built_in"] or name in overrides["built_in"]
    return is_built_in and schema in ("", "pg_catalog", "information_schema")


def _is_postgres_admin(name: str) -> bool:
    restricted_names = load_function_lists("catalog")["volatile_or_restricted"]
    return name in restricted_names or name in _SQL_ARGUMENT_POSITIONS or bool(_ADMIN_PREFIX.match(name))


def get_sql_arguments(function: QualifiedName, argument_tokens: Tokens) -> list[Token] | None:
    """Return the strings that the call runs as SQL, or None unless it runs some and all are literals."""
    schema, name = function
    if name not in _SQL_ARGUMENT_POSITIONS or schema not in _EXTENSION_SCHEMAS or not argument_tokens:
        return None
    arguments = split_tokens(argument_tokens)
    if name == "ts_rewrite" and len(arguments) == 3:
        return []
    sql_arguments = arguments[_SQL_ARGUMENT_POSITIONS[name]]
    are_literals = all(len(argument) == 1 and argument[0].kind == "string" for argument in sql_arguments)
    return [argument[0] for argument in sql_arguments] if are_literals else None
