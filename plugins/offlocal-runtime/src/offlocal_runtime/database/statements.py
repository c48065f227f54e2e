"""Validate the SQL of `db_query`. The plugin does so before it sends, and the app again before it runs."""

from typing import Any

from offlocal.plugin import OutOfScope
lazy from offlocal.sql import classify, with_limit


def prepare_read(sql: str, dialect: Any, limit: int) -> str:
    """Return `sql` with a LIMIT. Raises OutOfScope unless it is exactly one read."""
    classification = classify(sql, dialect=dialect)
    if classification.label != "read":
        raise OutOfScope(
            f"db_query only reads, and this is not a plain read: {classification.reason}",
            "Send one SELECT. Change data through the app or a migration.",
        )
    if len(classification.statements) != 1:
        raise OutOfScope("db_query takes exactly one statement.", "Send each in a separate call.")
    if classification.names_vault:
        raise OutOfScope("db_query does not read the vault, which holds secrets.", "Ask a person.")
    return with_limit(classification.statements[0], limit, dialect=dialect)
