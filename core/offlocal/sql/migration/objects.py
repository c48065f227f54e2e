"""Identify the objects that CREATE and DROP name, and classify DROP."""

from collections.abc import Iterator
from typing import NamedTuple

from offlocal.sql.findings import Finding, report_approval, report_data_loss
from offlocal.sql.migration.dynamic_sql import can_be_keyword
from offlocal.sql.names import QualifiedName, parse_name
from offlocal.sql.tokens import Tokens, build_word_set, find_keyword, get_keys, get_token, split_tokens

_KIND_PREFIXES = build_word_set("access event foreign materialized text")
_ROUTINE_KINDS = ("function", "procedure", "routine")
_RECREATABLE_KINDS = build_word_set("constraint function index policy procedure trigger view")
_KINDS_WITHOUT_DATA = (
    _RECREATABLE_KINDS
    | {"event trigger", "foreign table", "materialized view"}
    | build_word_set("""
    aggregate cast collation domain extension group operator publication role routine rule schema sequence
    server statistics type user
""")
)
# With any other kind, CASCADE can reach a table or a column.
_KINDS_WITH_SAFE_CASCADE = {"event trigger", "materialized view"} | build_word_set(
    "constraint index policy procedure publication rule statistics trigger view"
)
_BEFORE_DROPPED_NAME = _KINDS_WITHOUT_DATA | build_word_set(". , concurrently exists on")
_EXTENSIONS_WITH_DATA = build_word_set("""
    pg_cron pg_partman pg_tle pgmq pgsodium postgis_tiger_geocoder postgis_topology supabase_vault timescaledb
""")
_TYPE_ALIASES = {
    "int": "integer",
    "int4": "integer",
    "int8": "bigint",
    "bool": "boolean",
    "decimal": "numeric",
}


class DatabaseObject(NamedTuple):
    kind: str
    # For a policy, trigger or constraint, `name` is its table and `member` is its own name.
    name: QualifiedName
    member: str = ""
    # The last word of the type of each input parameter of a routine.
    signature: tuple[str, ...] = ()

    def describe(self) -> str:
        if self.member:
            member = QualifiedName("", self.member).describe_object(self.kind)
            return f"{member} of {self.name.describe_object('table')}"
        return self.name.describe_object(self.kind)


class Drop(NamedTuple):
    target: DatabaseObject
    finding: Finding
    # Creating `target` again later in the migration cancels the finding.
    is_cancellable: bool


def parse_kind(tokens: Tokens) -> tuple[str, int]:
    """Return the object kind after ALTER or DROP, and the index that follows it."""
    end = 3 if get_token(tokens, 1).key in _KIND_PREFIXES else 2
    return " ".join(get_keys(tokens[1:end])), end


def parse_object(kind: str, tokens: Tokens) -> DatabaseObject:
    """Identify the object whose name starts `tokens`."""
    name, end = parse_name(tokens)
    on_index = find_keyword(tokens, "on")
    if kind in ("policy", "trigger"):
        return DatabaseObject(kind, parse_name(tokens, on_index + 1)[0], name.name)
    if kind == "index" and on_index < len(tokens):  # An index is created in its table's schema.
        return DatabaseObject(kind, name._replace(schema=parse_name(tokens, on_index + 1)[0].schema))
    if kind in _ROUTINE_KINDS:
        return DatabaseObject(kind, name, signature=_parse_signature(get_token(tokens, end).children))
    return DatabaseObject(kind, name)


def _parse_signature(tokens: Tokens) -> tuple[str, ...]:
    signature = []
    for parameter in split_tokens(tokens):
        declaration = parameter[: find_keyword(parameter, "default", "=")]
        words = [token.identifier for token in declaration if token.identifier]
        if words and "out" not in get_keys(declaration):
            suffix = "[]" if "[" in get_keys(declaration) else ""
            signature.append(_TYPE_ALIASES.get(words[-1], words[-1]) + suffix)
    return tuple(signature)


def parse_drops(tokens: Tokens) -> Iterator[Drop]:
    kind, start = parse_kind(tokens)
    for target_tokens in split_tokens(tokens[start:]) or [[]]:
        yield classify_drop(parse_object(kind, target_tokens), cascades=has_cascade(tokens))


def has_cascade(tokens: Tokens) -> bool:
    is_name = get_token(tokens, len(tokens) - 2).key in _BEFORE_DROPPED_NAME
    return tokens[-1].key == "cascade" or (can_be_keyword(tokens[-1]) and not is_name)


def classify_drop(target: DatabaseObject, *, cascades: bool) -> Drop:
    kind = target.kind
    if kind == "table" or (kind == "extension" and target.name.name in _EXTENSIONS_WITH_DATA):
        finding = report_data_loss(f"DROP {kind.upper()} removes {target.describe()} and its data")
    elif kind not in _KINDS_WITHOUT_DATA:
        finding = report_data_loss("This kind of DROP can remove data")
    elif cascades and kind not in _KINDS_WITH_SAFE_CASCADE:
        finding = report_data_loss(
            f"DROP {kind.upper()} with CASCADE also removes any table or column "
            f"that depends on {target.describe()}"
        )
    else:
        is_cancellable = kind in _RECREATABLE_KINDS and (not cascades or kind in ("policy", "trigger"))
        if is_cancellable:
            reason = f"DROP removes {target.describe()}, which is not created again"
        else:
            reason = f"DROP removes {target.describe()}" + (" and all that depends on it" if cascades else "")
        return Drop(target, report_approval(reason)._replace(is_data_loss=True), is_cancellable)
    return Drop(target, finding, is_cancellable=False)
