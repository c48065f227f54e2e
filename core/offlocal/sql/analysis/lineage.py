"""Trace each output column of a statement to the table columns that its value comes from.

There is no schema to consult, so a name that could belong to several tables belongs to all of them.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

import sqlglot
from sqlglot import exp

from offlocal.redaction import is_secret_name
from offlocal.sql.analysis.columns import is_key_column, is_value_column
from offlocal.sql.tokens import Dialect, build_word_set


@dataclass(frozen=True)
class ColumnSource:
    table: str
    column: str
    is_transformed: bool = False
    has_fixed_key: bool = False
    """A WHERE clause compares the table's key column with literals."""


@dataclass(frozen=True)
class RowSource:
    """A whole row used as one value, as in `to_jsonb(users)`."""

    relation: Relation
    is_transformed: bool = False


type Lineage = frozenset[ColumnSource | RowSource]
type Scope = Mapping[str, Relation]

UNKNOWN_SOURCE = ColumnSource("", "", is_transformed=True)
"""A column that was selected by position from a `*`, so it may be any column."""


@dataclass(frozen=True)
class OutputColumn:
    name: str
    """Empty if the database chooses the name."""
    lineage: Lineage


@dataclass(frozen=True, eq=False)
class Relation:
    """A table, a table function or the result of a query."""

    items: Sequence[OutputColumn | Relation] = ()
    """The select list. A nested relation stands for its columns, as `*` does."""
    table: str | None = None
    """Set if the columns are unknown. It is empty for a table function."""
    has_fixed_key: bool = False
    arguments: Lineage = field(default_factory=frozenset)
    """What every column of a table function derives from."""

    def flatten_items(self) -> Iterator[OutputColumn | Relation]:
        """The known columns, with a relation for each run of unknown ones."""
        if self.table is not None:
            yield self
        for item in self.items:
            yield from item.flatten_items() if isinstance(item, Relation) else [item]

    def find_column(self, name: str) -> Lineage:
        items = list(self.flatten_items())
        columns = [item for item in items if isinstance(item, OutputColumn)]
        matches = [column.lineage for column in columns if column.name.lower() == name.lower()]
        # The database may have given this name to an expression without an alias.
        lineages = matches or [column.lineage for column in columns if not column.name]
        for table in (item for item in items if isinstance(item, Relation)):
            source = ColumnSource(table.table or "", name, has_fixed_key=table.has_fixed_key)
            lineages += [table.arguments if matches else table.arguments | {source}]
        return frozenset().union(*lineages)

    def find_column_at(self, index: int, column_count: int) -> Lineage | None:
        """None if the column at `index` is one that a `*` stands for."""
        items = list(self.flatten_items())
        for ordered_items, offset in ((items, index), (items[::-1], column_count - 1 - index)):
            columns = [item for item in ordered_items[: offset + 1] if isinstance(item, OutputColumn)]
            if len(columns) == offset + 1:
                return columns[-1].lineage
        return None


# Their result tells nothing of an argument's text.
_OPAQUE_EXPRESSIONS = (exp.Predicate, exp.Connector, exp.Not, exp.Count, exp.Length, exp.Sum, exp.Avg)
_OPAQUE_FUNCTIONS = build_word_set(
    "octet_length bit_length pg_typeof pg_column_size jsonb_typeof json_typeof"
)
# Only the `this` argument supplies the value; the others sort, filter or name it.
_WRAPPERS = (exp.Alias, exp.Paren, exp.Cast, exp.Window, exp.Filter, exp.Order, exp.IgnoreNulls)
_VALUE_PRESERVING = (exp.Coalesce, exp.Max, exp.Min, exp.Lower, exp.Upper, exp.Distinct, exp.Case, exp.If)
_JSON_LOOKUPS = (
    exp.JSONExtract,
    exp.JSONExtractScalar,
    exp.JSONBExtract,
    exp.JSONBExtractScalar,
    exp.Bracket,
)
_JSON_CONVERSIONS = build_word_set("to_json to_jsonb row_to_json")
_LOOKUP_FUNCTIONS = ("current_setting", "jsonb_path_", "jsonb_extract_path", "json_extract_path")


def trace_lineage(statement: str, dialect: Dialect) -> Relation | None:
    """The statement's output, or None if the statement cannot be parsed as one that returns rows."""
    try:
        return _resolve_query(sqlglot.parse_one(statement, dialect=dialect), {}, [])
    except Exception:  # Also a tree of an unexpected shape: the caller then masks without lineage.
        return None


def _resolve_query(query: exp.Expr, ctes: Scope, outer_scopes: Sequence[Scope]) -> Relation:
    ctes = _resolve_ctes(query, ctes, outer_scopes)
    if isinstance(query, exp.Subquery):
        return _resolve_query(query.this, ctes, outer_scopes)
    if isinstance(query, exp.SetOperation):
        return _merge_branches(
            *(_resolve_query(branch, ctes, outer_scopes) for branch in (query.this, query.expression))
        )
    if isinstance(query, exp.Values):
        resolver = _ExpressionResolver(ctes, outer_scopes)
        columns = zip(*(row.expressions for row in query.expressions), strict=False)
        return Relation([OutputColumn("", resolver.resolve_all(cells)) for cells in columns])
    if not isinstance(query, exp.Select | exp.Insert | exp.Update | exp.Delete | exp.Merge | exp.Table):
        raise sqlglot.errors.ParseError(f"{query.key} is not a query")
    scope: dict[str, Relation] = {}
    for source in _iterate_sources(query):
        relation = _resolve_source(source, ctes, [scope, *outer_scopes], _has_fixed_key(query))
        name = source.alias_or_name.lower()
        scope[name if name and name not in scope else f"#{len(scope)}"] = relation
    if isinstance(query, exp.Table):  # A join in parentheses.
        return Relation(list(scope.values()))
    projection = query if isinstance(query, exp.Select) else query.args.get("returning")
    resolver = _ExpressionResolver(ctes, [scope, *outer_scopes])
    return Relation([resolver.resolve_item(item) for item in (projection.expressions if projection else [])])


def _resolve_ctes(query: exp.Expr, ctes: Scope, outer_scopes: Sequence[Scope]) -> Scope:
    with_clause = query.args.get("with_")
    resolved = dict(ctes)
    for cte in with_clause.expressions if with_clause else []:
        is_recursive = with_clause and with_clause.recursive and isinstance(cte.this, exp.SetOperation)
        for body in (cte.this.this, cte.this) if is_recursive else (cte.this,):
            relation = _resolve_query(body, resolved, outer_scopes)
            resolved[cte.alias.lower()] = _rename_columns(relation, cte.alias_column_names)
    return resolved


def _iterate_sources(query: exp.Expr) -> Iterator[exp.Expr]:
    sources = [query] if isinstance(query, exp.Table) else []
    if not isinstance(query, exp.Select | exp.Table):
        sources.append(query.this.this if isinstance(query.this, exp.Schema) else query.this)
    using = query.args.get("using") or []
    sources += using if isinstance(using, list) else [using]
    sources += [clause.this for clause in [query.args.get("from_")] if clause]
    if isinstance(query, exp.Select):
        sources += [join.this for join in query.args.get("joins") or []] + (query.args.get("laterals") or [])
    for source in sources:
        yield from _flatten_joins(source)


def _flatten_joins(source: exp.Expr) -> Iterator[exp.Expr]:
    if isinstance(source, exp.Subquery) and isinstance(source.this, exp.Table) and not source.alias:
        yield from _flatten_joins(source.this)
    else:
        yield source
    for join in source.args.get("joins") or []:
        yield from _flatten_joins(join.this)


def _resolve_source(source: exp.Expr, ctes: Scope, scopes: Sequence[Scope], has_fixed_key: bool) -> Relation:
    inner = source.this if isinstance(source, exp.Lateral) else source
    if isinstance(inner, exp.Subquery | exp.Values):
        relation = _resolve_query(inner, ctes, scopes)
    elif isinstance(inner, exp.Table) and isinstance(inner.this, exp.Identifier):
        cte = None if inner.db else ctes.get(inner.name.lower())
        relation = cte or Relation(table=inner.name, has_fixed_key=has_fixed_key)
    else:
        function = inner.this if isinstance(inner, exp.Table) and inner.this else inner
        arguments = _ExpressionResolver(ctes, scopes).resolve(function)
        return Relation(table="", arguments=_mark_transformed(arguments))
    return _rename_columns(relation, source.alias_column_names)


def _has_fixed_key(query: exp.Expr) -> bool:
    if not (where := query.args.get("where")):
        return False
    condition = where.this.unnest()
    return any(
        isinstance(term, exp.EQ | exp.In)
        and is_key_column(term.this.name)
        and all(isinstance(value, exp.Literal) for value in term.expressions or [term.expression])
        for term in (condition.flatten() if isinstance(condition, exp.And) else [condition])
    )


def _get_positional_lineages(relation: Relation, count: int) -> list[Lineage]:
    lineages = (relation.find_column_at(index, count) for index in range(count))
    return [frozenset([UNKNOWN_SOURCE]) if lineage is None else lineage for lineage in lineages]


def _rename_columns(relation: Relation, names: Sequence[str]) -> Relation:
    if not names:
        return relation
    items = list(relation.flatten_items())
    known_count = next((index for index, item in enumerate(items) if isinstance(item, Relation)), len(items))
    lineages = [item.lineage for item in items[:known_count] if isinstance(item, OutputColumn)]
    lineages += [frozenset([UNKNOWN_SOURCE])] * len(names)
    return Relation(
        [*map(OutputColumn, names, lineages, strict=False), *items[min(known_count, len(names)) :]]
    )


def _merge_branches(first: Relation, second: Relation) -> Relation:
    """The result of a set operation, whose columns pair up by position and have the names of `first`."""
    items, other_items = list(first.flatten_items()), list(second.flatten_items())
    if not any(isinstance(item, Relation) for item in items):
        columns = [item for item in items if isinstance(item, OutputColumn)]
        lineages = _get_positional_lineages(second, len(columns))
        return Relation(
            [
                replace(column, lineage=column.lineage | lineage)
                for column, lineage in zip(columns, lineages, strict=True)
            ]
        )
    # Two `*` are assumed to have the same columns. An explicit column may be at any position.
    extra: Lineage = frozenset().union(
        *(item.lineage for item in other_items if isinstance(item, OutputColumn))
    )
    merged = [
        replace(item, lineage=item.lineage | extra)
        if isinstance(item, OutputColumn)
        else replace(item, arguments=item.arguments | extra)
        for item in items
    ]
    return Relation([*merged, *(item for item in other_items if isinstance(item, Relation))])


def _mark_transformed(lineage: Lineage) -> Lineage:
    return frozenset(replace(source, is_transformed=True) for source in lineage)


class _ExpressionResolver:
    """Resolves the names in an expression. `scopes` starts with the innermost query's relations."""

    def __init__(self, ctes: Scope, scopes: Sequence[Scope]) -> None:
        self._ctes, self._scopes = ctes, scopes

    def resolve_item(self, item: exp.Expr) -> OutputColumn | Relation:
        if isinstance(item, exp.Star):
            return Relation(list(self._scopes[0].values()))
        if isinstance(item, exp.Column) and item.is_star:
            return self._find_relation(item.table) or Relation(table=item.table)
        if isinstance(item, exp.Dot) and item.is_star:  # (users).*
            return Relation(table="", arguments=self.resolve(item.this))
        name = item.output_name if isinstance(item, exp.Alias | exp.Column) else ""
        return OutputColumn(name, self.resolve(item))

    def resolve_all(self, expressions: Sequence[exp.Expr]) -> Lineage:
        return frozenset().union(*map(self.resolve, expressions))

    def resolve(self, node: exp.Expr) -> Lineage:
        function_name = node.name.lower() if isinstance(node, exp.Anonymous) else ""
        if isinstance(node, _OPAQUE_EXPRESSIONS) or function_name in _OPAQUE_FUNCTIONS:
            return frozenset()
        if isinstance(node, exp.Column):
            return self._resolve_column(node)
        if isinstance(node, exp.Query):
            items = _resolve_query(node, self._ctes, self._scopes).flatten_items()
            return frozenset().union(
                *(item.lineage if isinstance(item, OutputColumn) else {UNKNOWN_SOURCE} for item in items)
            )
        if isinstance(node, _WRAPPERS) and node.this:
            return self.resolve(node.this)
        if isinstance(node, (*_JSON_LOOKUPS, exp.Dot)) or function_name.startswith(_LOOKUP_FUNCTIONS):
            return self._resolve_lookup(node)
        arguments = list(node.iter_expressions())
        is_object_aggregate = node.key.endswith("objectagg") or function_name.endswith("object_agg")
        if is_object_aggregate and arguments and is_key_column(arguments[0].name):
            # The keys stay next to their values, where redaction by key name finds them.
            return frozenset(
                source
                for source in self.resolve_all(arguments)
                if isinstance(source, RowSource) or not is_value_column(source.column)
            )
        lineage = self.resolve_all(arguments)
        if is_secret_name(function_name):
            lineage |= {ColumnSource("", function_name)}
        is_preserved = isinstance(node, _VALUE_PRESERVING) or function_name in _JSON_CONVERSIONS
        return lineage if is_preserved else _mark_transformed(lineage)

    def _resolve_lookup(self, node: exp.Expr) -> Lineage:
        """A field of a JSON value or a row, or a setting: the key is the name of the result."""
        container = node.this if isinstance(node.this, exp.Expr) else None
        operands = [operand for operand in node.iter_expressions() if operand is not container]
        key_nodes = (exp.Literal, exp.JSONPathKey, exp.Identifier)
        keys = [key.name for operand in operands for key in operand.find_all(*key_nodes)]
        lineage: Lineage = frozenset(ColumnSource("", key) for key in keys if is_secret_name(key))
        has_constant_key = (
            len(keys) == 1
            and keys[0].isidentifier()
            and not any(operand.find(exp.Column) for operand in operands)
        )
        for source in self.resolve_all([container] if container else []):
            if isinstance(source, RowSource) and not source.is_transformed and has_constant_key:
                lineage |= source.relation.find_column(keys[0])
            else:
                lineage |= _mark_transformed(frozenset([source]))
        return lineage | _mark_transformed(self.resolve_all(operands))

    def _resolve_column(self, column: exp.Column) -> Lineage:
        if relation := self._find_relation(column.table):
            return frozenset([RowSource(relation)]) if column.is_star else relation.find_column(column.name)
        relations = [relation for scope in self._scopes for relation in scope.values()]
        lineage: Lineage = frozenset().union(*(relation.find_column(column.name) for relation in relations))
        if (relation := self._find_relation(column.name)) and relation.table != "":
            lineage |= {RowSource(relation)}
        return lineage

    def _find_relation(self, name: str) -> Relation | None:
        return next((scope[name.lower()] for scope in self._scopes if name.lower() in scope), None)
