"""The history of each requester's selected project."""

from sqlalchemy import insert, select

from offlocal.models.records import Project, Record, generate_id
from offlocal.store import schema
from offlocal.store.repositories import Repository

_COLUMNS = schema.selections.c


class SelectionRepository(Repository):
    def add(self, requester: str, project: Project) -> None:
        row = {**vars(Record(id=generate_id("sel"))), "requester": requester, "project_id": project.id}
        self._executor.execute(insert(schema.selections), row)

    def find_project_id(self, requester: str, *, as_of: str) -> str | None:
        """The project that was selected last, up to the time `as_of`."""
        query = select(_COLUMNS.project_id).where(
            _COLUMNS.requester == requester, _COLUMNS.created_at <= as_of
        )
        rows = self._executor.fetch_all(query.order_by(_COLUMNS.created_at.desc()).limit(1))
        return next((row.project_id for row in rows), None)
