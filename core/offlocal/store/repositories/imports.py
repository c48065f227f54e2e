"""The sources that `offlocal init` has already imported."""

from sqlalchemy import delete, insert, select

from offlocal.models.records import Record
from offlocal.store import schema
from offlocal.store.repositories import Repository


class ImportRepository(Repository):
    def list_sources(self) -> set[str]:
        return {row.id for row in self._executor.fetch_all(select(schema.imports.c.id))}

    def add_if_new(self, source: str) -> bool:
        """Return whether `source` had not been imported before."""
        if self._executor.fetch_all(select(schema.imports).where(schema.imports.c.id == source)):
            return False
        self._executor.execute(insert(schema.imports), vars(Record(id=source)))
        return True

    def delete(self, source: str) -> None:
        self._executor.execute(delete(schema.imports).where(schema.imports.c.id == source))
