"""Copy one store into an empty one, row for row, so that its audit chain still verifies."""

from sqlalchemy import insert, select

from offlocal.errors import OfflocalError
from offlocal.models.audit import AuditVerification
from offlocal.store import schema
from offlocal.store.database import Store

_BATCH_SIZE = 2000


def copy_store(source: Store, destination: Store) -> AuditVerification:
    """The copy is atomic. Both stores stay locked, so that no entry falls between them."""
    tables = [table for table in schema.metadata.sorted_tables if table is not schema.state]
    with source.transaction() as reader:
        # Verify before locking the destination: PostgreSQL ends a transaction that stays idle this long.
        if problem := reader.audit.verify_chain().problem:
            raise OfflocalError(
                f"The local audit log does not verify. {problem}",
                "Nothing was copied. Restore a backup first.",
            )
        with destination.transaction() as writer:
            if any(writer.fetch_all(select(table).limit(1)) for table in tables):
                raise OfflocalError(
                    "The database is in use already, and two audit chains cannot be joined.",
                    "Nothing was copied. Copy into an empty database, then create the tokens.",
                )
            writer.update_state(**reader.get_state()._asdict())
            for table in tables:
                for rows in reader.connection.execute(select(table)).partitions(_BATCH_SIZE):
                    writer.connection.execute(insert(table), [row._asdict() for row in rows])
            verification = writer.audit.verify_chain()
            if verification.problem:
                raise OfflocalError(
                    f"The copy does not verify. {verification.problem}", "Nothing was copied."
                )
            return verification
