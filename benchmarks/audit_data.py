"""A valid audit chain of many more entries, spread over 30 days and four projects."""

from datetime import timedelta

from sqlalchemy import insert

from benchmarks.measurement import select_size
from offlocal.context import RequestContext
from offlocal.plugin.sandbox import PROJECT
from offlocal.store import schema
from offlocal.store.repositories.audit import compute_hash
from offlocal.utils.times import iso, now
from tests.support.audit import build_entry

_BATCH_SIZE = 10_000


def fill_audit_log(admin: RequestContext) -> int:
    """Returns the number of entries added."""
    entry_count = select_size(1_000_000, quick=100_000)
    started_at, verification = now() - timedelta(days=30), admin.store.audit.verify_chain()
    model = vars(
        build_entry(admin, "query_supabase", "", "success", environment="staging", provider="supabase")
    )
    previous = verification.head
    with admin.store.transaction() as transaction:
        for start in range(1, entry_count, _BATCH_SIZE):
            rows = []
            for number in range(start, start + _BATCH_SIZE):
                row = model | {
                    "seq": verification.entries + number,
                    "timestamp": iso(started_at + timedelta(days=30 * number / entry_count)),
                    "summary": f"Run SQL: select * from contacts where id = {number}",
                    "result": "success" if number % 19 else "error",
                    "project": f"project-{number % 4}" if number % 4 else PROJECT,
                }
                row["hash"] = previous = compute_hash(previous, row)
                rows.append(row)
            transaction.execute(insert(schema.audit), rows)
        transaction.update_state(audit_seq=verification.entries + entry_count, audit_hash=previous)
    return entry_count
