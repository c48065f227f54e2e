"""Classify SQL as a read, a write or destructive, and derive safe queries from a statement."""

from offlocal.sql.call_graph import FunctionDefinition
from offlocal.sql.classification import Classification, classify, classify_with_catalog
from offlocal.sql.rewrite import estimate_query, with_limit
from offlocal.sql.tokens import Dialect
lazy from offlocal.sql.analysis.data_loss import describe_data_loss
lazy from offlocal.sql.analysis.locks import TableLock, find_table_locks
lazy from offlocal.sql.analysis.masking import mask_result_rows
lazy from offlocal.sql.analysis.projection import may_have_lost_columns
lazy from offlocal.sql.analysis.results import deduplicate_column_names, parse_exact_json, preserve_number
lazy from offlocal.sql.analysis.row_limits import (
    build_counted_script,
    parse_row_limit_error,
    parse_script_result,
)
lazy from offlocal.sql.analysis.secret_literals import find_secret_literals, mask_secret_literals
lazy from offlocal.sql.analysis.updates import Update, find_updates, find_updates_in_body
lazy from offlocal.sql.analysis.written_tables import find_written_tables

__all__ = [
    "Classification",
    "Dialect",
    "FunctionDefinition",
    "TableLock",
    "Update",
    "build_counted_script",
    "classify",
    "classify_with_catalog",
    "deduplicate_column_names",
    "describe_data_loss",
    "estimate_query",
    "find_secret_literals",
    "find_table_locks",
    "find_updates",
    "find_updates_in_body",
    "find_written_tables",
    "mask_result_rows",
    "mask_secret_literals",
    "may_have_lost_columns",
    "parse_exact_json",
    "parse_row_limit_error",
    "parse_script_result",
    "preserve_number",
    "with_limit",
]
