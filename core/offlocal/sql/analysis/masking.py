"""Mask the cells of a result that derive from a secret column, whatever the query calls them.

Redaction by name and by value still follows, so a column under its own secret name is left to it.
"""

import re
from collections.abc import Callable, Sequence
from decimal import Decimal
from typing import Any

from offlocal.redaction import MASK, Redactor, is_secret_name
from offlocal.sql.analysis.columns import (
    is_credential_table,
    is_key_column,
    is_secret_column,
    is_secret_key,
    is_settings_table,
    is_value_column,
)
from offlocal.sql.analysis.projection import get_output_relation, parse_simple_query, returns_table_rows
from offlocal.sql.tokens import Dialect
lazy from offlocal.sql.analysis.lineage import UNKNOWN_SOURCE, ColumnSource, Lineage, Relation, RowSource

type Row = dict[str, Any]
type CellMask = Callable[[Any, Row], Any]


def mask_result_rows(statement: str, rows: list[Row], *, dialect: Dialect = "postgres") -> list[Row]:
    """`rows` of one `statement`, with secret cells masked. The keys of a row must be in column order."""
    if not rows or not returns_table_rows(statement) or not _needs_lineage(statement, list(rows[0])):
        return rows
    relation = get_output_relation(statement, dialect)
    if relation is None:
        return _mask_unparsed(statement, rows)
    literals = re.findall(r"'([^'\s]+)'", statement)
    return _ResultMasker(has_secret_literal=any(map(is_secret_name, literals))).mask_rows(relation, rows)


def _needs_lineage(statement: str, names: Sequence[str]) -> bool:
    if not (simple_query := parse_simple_query(statement)):
        return True
    return any(is_value_column(name) or is_secret_column(simple_query[0], name) for name in names)


def _mask_unparsed(statement: str, rows: list[Row]) -> list[Row]:
    """Any column may be the secret that the statement mentions."""
    words = set(re.findall(r"\w+", statement))
    mentions_secret = any(is_secret_name(word) or is_credential_table(word) for word in words)
    return (
        [{name: _mask_cell(cell) for name, cell in row.items()} for row in rows] if mentions_secret else rows
    )


def _mask_cell(cell: Any, _: Row | None = None) -> Any:
    return cell if cell is None or cell == "" or isinstance(cell, bool) else MASK


def _is_number(cell: Any) -> bool:
    return isinstance(cell, int | float | Decimal)


class _ResultMasker:
    def __init__(self, *, has_secret_literal: bool) -> None:
        self._has_secret_literal = has_secret_literal
        self._redactor = Redactor()

    def mask_rows(self, relation: Relation, rows: list[Row], *, is_nested: bool = False) -> list[Row]:
        lineages = {
            name: self._find_lineage(relation, name, None if is_nested else index, len(rows[0]))
            for index, name in enumerate(rows[0])
        }
        masks = [
            (name, mask)
            for name, lineage in lineages.items()
            for source in lineage
            if (mask := self._build_mask(name, source, lineages))
        ]
        renames = {
            name: f"{name} (number)"
            for name in lineages
            if self._is_misnamed_number(name, lineages[name], rows)
        }
        if not masks and not renames:
            return rows
        masked_rows = []
        for row in rows:
            masked_row = dict(row)
            for name, mask in masks:
                masked_row[name] = mask(masked_row.get(name), row)
            masked_rows.append({renames.get(name, name): cell for name, cell in masked_row.items()})
        return masked_rows

    def _find_lineage(self, relation: Relation, name: str, index: int | None, column_count: int) -> Lineage:
        # JavaScript moves a key of digits to the front of an object, which shifts every position.
        is_positional = index is not None and not any(
            getattr(item, "name", "").isdigit() for item in relation.flatten_items()
        )
        lineage = relation.find_column_at(index or 0, column_count) if is_positional else None
        return relation.find_column(re.sub(r"\A\d+\.", "", name)) if lineage is None else lineage

    def _is_misnamed_number(self, name: str, lineage: Lineage, rows: list[Row]) -> bool:
        """Whether redaction by name would mask a computed number, such as `count(*) AS missing_password`."""
        if lineage or not is_secret_name(name):
            return False
        cells = [row[name] for row in rows if row.get(name) is not None]
        return all(map(_is_number, cells)) and any(
            self._redactor.data({name: cell})[name] == MASK for cell in cells
        )

    def _build_mask(
        self, name: str, source: ColumnSource | RowSource, lineages: dict[str, Lineage]
    ) -> CellMask | None:
        if isinstance(source, RowSource):
            return lambda cell, _: self._mask_whole_row(source, cell)
        if source == UNKNOWN_SOURCE:
            return _mask_cell
        if is_secret_column(source.table, source.column):
            if source.is_transformed or not is_secret_name(source.column):
                return _mask_cell
            if name == source.column:
                return None
            return lambda cell, _: next(iter(self._redactor.data({source.column: cell}).values()))
        return self._build_value_mask(source, lineages) if is_value_column(source.column) else None

    def _build_value_mask(self, source: ColumnSource, lineages: dict[str, Lineage]) -> CellMask | None:
        """The value of a key/value table is a secret if its key names one, or may."""
        key_columns = {
            name: key.column.lower()
            for name, lineage in lineages.items()
            for key in lineage
            if isinstance(key, ColumnSource)
            and key.table == source.table
            and not key.is_transformed
            and is_key_column(key.column)
        }
        # A `name` may be only a label, next to a `key` that the query filters on but does not select.
        if any(column.endswith("key") for column in key_columns.values()) or (
            key_columns and not self._has_secret_literal
        ):
            return lambda cell, row: (
                _mask_cell(cell) if any(is_secret_key(row.get(name)) for name in key_columns) else cell
            )
        if self._has_secret_literal or (is_settings_table(source.table) and not source.has_fixed_key):
            return lambda cell, _: cell if _is_number(cell) else _mask_cell(cell)
        return None

    def _mask_whole_row(self, source: RowSource, cell: Any) -> Any:
        if isinstance(cell, list):
            return [self._mask_whole_row(source, element) for element in cell]
        if isinstance(cell, dict):
            [row] = self.mask_rows(source.relation, [cell], is_nested=True)
            return {
                name: self._mask_whole_row(source, value)
                if isinstance(value, dict) or _is_object_list(value)
                else value
                for name, value in row.items()
            }
        # As text, a row has lost its column names. Other text comes from a column named like its table.
        is_row_text = isinstance(cell, tuple) or (
            isinstance(cell, str) and (source.is_transformed or cell.startswith(("(", "{", "[")))
        )
        return _mask_cell(cell) if is_row_text and _may_hold_secret(source.relation) else cell


def _is_object_list(value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(element, dict) for element in value)


def _may_hold_secret(relation: Relation) -> bool:
    return any(
        isinstance(item, Relation)
        or any(
            _may_hold_secret(source.relation)
            if isinstance(source, RowSource)
            else source == UNKNOWN_SOURCE
            or is_secret_column(source.table, source.column)
            or is_value_column(source.column)
            for source in item.lineage
        )
        for item in relation.flatten_items()
    )
