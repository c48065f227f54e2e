"""A write is stored here from its intent until its outcome is known."""

from sqlalchemy import bindparam, delete, insert, select

from offlocal.models.records import PendingWrite
from offlocal.store import schema
from offlocal.store.repositories import Repository

_TABLE = schema.pending_writes
_SELECT_BY_DIGEST = select(_TABLE).where(_TABLE.c.digest == bindparam("digest"))
_DELETE_BY_ID = delete(_TABLE).where(_TABLE.c.id == bindparam("id"))
_INSERT = insert(_TABLE)


class PendingWriteRepository(Repository):
    def find(self, digest: str) -> PendingWrite | None:
        rows = self._executor.fetch_all(_SELECT_BY_DIGEST, {"digest": digest})
        return next((PendingWrite(**row._asdict()) for row in rows), None)

    def add(self, write: PendingWrite) -> None:
        self._executor.execute(_INSERT, vars(write))

    def delete(self, write: PendingWrite) -> None:
        self._executor.execute(_DELETE_BY_ID, {"id": write.id})
