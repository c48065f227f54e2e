"""What a SQL plan tells the conditions of policy rules. A fact that is not certain is left out."""

from collections.abc import Mapping
from typing import Any

lazy from offlocal.sql import Classification, find_written_tables


def build_facts(sql: str, classification: Classification, row_limits: Mapping[int, int]) -> dict[str, Any]:
    """`row_limits` holds the limit that is enforced on each update."""
    if classification.called_functions or (tables := find_written_tables(sql)) is None:
        return {}
    is_counted = len(row_limits) == len(tables) > 0
    return {"tables": sorted(set(tables)), **({"row_count": sum(row_limits.values())} if is_counted else {})}
