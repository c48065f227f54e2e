"""Plan an agent's SQL. Planning sends no request for a read, or for SQL that is destructive as written."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from offlocal.plugin import OfflocalError, Plan, Sql
from offlocal.redaction import MASK
from offlocal_supabase.facts import build_facts
from offlocal_supabase.function_catalog import classify_with_functions
from offlocal_supabase.plugin import ProjectCall, provider
from offlocal_supabase.reads import run_reads
from offlocal_supabase.row_counts import (
    RowCounts,
    count_updated_rows,
    estimate_rows,
    find_whole_table_function,
)
from offlocal_supabase.writes import run_write
lazy from offlocal.sql import (
    Classification,
    FunctionDefinition,
    describe_data_loss,
    find_updates,
    mask_secret_literals,
)

MAX_READ_STATEMENTS = 20  # Each takes a request, and Supabase allows 120 a minute.


@provider.action(
    capability="read",
    may_need=("write", "destructive_sql"),
    untrusted=True,
    keywords="sql select insert update count rows users data records postgres database",
    narrow="Select fewer columns, or page with ORDER BY, LIMIT and OFFSET.",
)
async def query_supabase(call: ProjectCall, sql: Sql) -> Plan:
    """Run SQL on the mapped database. Destructive SQL is blocked by default."""
    classification, functions = await classify_with_functions(call, sql)
    require_statements(classification)
    if classification.label == "read":
        return _plan_read(call, sql, classification)
    return await _plan_write(call, sql, classification, functions)


def _plan_read(call: ProjectCall, sql: str, classification: Classification) -> Plan:
    if len(classification.statements) > MAX_READ_STATEMENTS:
        raise OfflocalError(
            f"sql has {len(classification.statements)} reads; a call takes at most {MAX_READ_STATEMENTS}.",
            "Send them in several calls, or join them with UNION ALL.",
        )
    masked_sql = mask_secret_literals(sql)
    return Plan(
        f"Read with SQL: {masked_sql}",
        partial(run_reads, call, classification.statements),
        preview={"sql": masked_sql, "classified_as": "read"},
        facts={"tables": [], "row_count": 0},
        needs_approval=get_approval_reason(sql, classification),
    )


async def _plan_write(
    call: ProjectCall, sql: str, classification: Classification, functions: Sequence[FunctionDefinition]
) -> Plan:
    is_destructive = classification.label == "destructive"
    if is_destructive:
        # It is usually blocked, so its rows are counted only for a preview that someone will see.
        reason = "The SQL is destructive and may update a whole table." if find_updates(sql) else None
        counts, function_reason = RowCounts(approval_reason=reason), None
    else:
        counts = await count_updated_rows(call, sql, classification)
        function_reason = (
            None if classification.names_vault else await find_whole_table_function(call, functions)
        )
    reasons = [get_approval_reason(sql, classification), counts.approval_reason, function_reason]

    async def estimate() -> dict[str, Any]:
        preview = (await count_updated_rows(call, sql, classification)).preview if is_destructive else {}
        return dict(preview) or await estimate_rows(call, classification)

    masked_sql = mask_secret_literals(sql)
    side_effects = ["It commits at once; offlocal cannot undo it."]
    if counts.limits:
        row_limit = sum(counts.limits.values())
        side_effects.append(
            f"It is rolled back if its updates write more than {row_limit:,} row{'s' * (row_limit != 1)}."
        )
    return Plan(
        f"Run SQL: {masked_sql}",
        partial(run_write, call, sql, classification.statements, counts.limits),
        preview={"sql": masked_sql, "classified_as": classification.label, **counts.preview},
        side_effects=side_effects,
        # An approval holds only for these row counts and these function bodies.
        content=[sorted(counts.limits.items()), [function.body for function in functions]],
        needs=("write", "destructive_sql") if is_destructive else ("write",),
        because=classification.reason,
        facts=build_facts(sql, classification, counts.limits),
        needs_approval=" ".join(filter(None, reasons)) or None,
        irreversible=describe_data_loss(sql, classification),
        check_with="Look for its effect with a SELECT through query_supabase.",
        estimate=None if counts.preview else estimate,
    )


def require_statements(classification: Classification) -> None:
    if not classification.statements:
        raise OfflocalError("The SQL holds no statement, only comments or spaces.", "Send a statement.")


def get_approval_reason(sql: str, classification: Classification) -> str | None:
    """Why `sql` needs approval in every environment, going by its text and its classification."""
    reasons = [f"{classification.approval_reason}."] if classification.approval_reason else []
    if classification.names_vault:
        reasons.append("The SQL names the vault, which holds the project's secrets.")
    if classification.label != "read" and MASK in sql:
        reasons.append("The SQL holds offlocal's mask, so it may overwrite a real value with a masked copy.")
    return " ".join(reasons) or None
