"""Projects, environments, mappings and rules. They are served from memory until one changes."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from operator import attrgetter
from secrets import token_hex
from typing import Any

from sqlalchemy import Table, delete, insert, select, update

from offlocal.models.catalog import Catalog
from offlocal.models.records import (
    DeclaredMapping,
    Environment,
    Origin,
    Project,
    ProviderDefinition,
    Record,
    ResourceMapping,
    Rule,
    generate_id,
)
from offlocal.store import schema
from offlocal.store.repositories import Executor, Repository, StoreState

_TABLES: dict[type[Record], Table] = {
    Project: schema.projects,
    Environment: schema.environments,
    ResourceMapping: schema.mappings,
    Rule: schema.rules,
    ProviderDefinition: schema.provider_definitions,
    DeclaredMapping: schema.declared_mappings,
}


@dataclass
class CatalogCache:
    entry: tuple[str | None, Catalog] = field(default_factory=lambda: (None, Catalog()))
    """A revision and its catalog, in one attribute so that threads replace both atomically."""


class CatalogRepository(Repository):
    def __init__(self, executor: Executor, cache: CatalogCache) -> None:
        super().__init__(executor)
        self._cache = cache

    def load(self) -> Catalog:
        return self.load_with_state()[0]

    def load_with_state(self) -> tuple[Catalog, StoreState | None]:
        cached_revision, catalog = self._cache.entry
        # Outside a transaction the tables are read separately, so the revision is checked again.
        while True:
            state = self._executor.get_state()
            if (revision := state.revision if state else None) == cached_revision:
                self._cache.entry = (revision, catalog)
                return catalog, state
            cached_revision = revision
            catalog = Catalog(*(self._list_records(record_type) for record_type in _TABLES))

    def add[R: Record](self, record: R) -> R:
        table, (cached_revision, catalog) = _TABLES[type(record)], self._cache.entry
        is_cache_current = cached_revision == self._get_revision()
        self._executor.execute(insert(table), vars(record))
        revision = self._advance_revision()
        # Applying a config adds many records, and reloading after each would take quadratic time.
        if is_cache_current:
            records: Any = sorted([*getattr(catalog, table.name), record], key=attrgetter("created_at", "id"))
            self._cache.entry = (revision, replace(catalog, **{table.name: records}))
        return record

    def update(self, record: Record, **values: Any) -> None:
        table = _TABLES[type(record)]
        self._executor.execute(update(table).where(table.c.id == record.id).values(values))
        self._advance_revision()

    def replace_definition(
        self, record: ProviderDefinition, definition: Mapping[str, Any], origin: Origin
    ) -> None:
        self.update(record, id=generate_id("provider"), definition=definition, origin=origin)

    def delete(self, record: Record) -> None:
        table = _TABLES[type(record)]
        self._executor.execute(delete(table).where(table.c.id == record.id))
        self._advance_revision()

    def _list_records(self, record_type: type[Record]) -> list[Any]:
        table = _TABLES[record_type]
        rows = self._executor.fetch_all(select(table).order_by(table.c.created_at, table.c.id))
        return [record_type(**row._asdict()) for row in rows]

    def _get_revision(self) -> str | None:
        state = self._executor.get_state()
        return state.revision if state else None

    def _advance_revision(self) -> str:
        # A counter would reuse the number of a transaction that was rolled back.
        revision = token_hex(8)
        self._executor.update_state(revision=revision)
        return revision
