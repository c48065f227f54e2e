"""Change sets."""

from dataclasses import replace
from typing import Any

from sqlalchemy import ColumnElement, insert, select, update

from offlocal.models.change_set import ChangeSet, ChangeSetState, StepRecord, StepState
from offlocal.store import schema
from offlocal.store.repositories import Repository
from offlocal.utils.times import create_timestamp

_COLUMNS = schema.change_sets.c


class ChangeSetRepository(Repository):
    def add(self, change_set: ChangeSet) -> None:
        self._executor.execute(insert(schema.change_sets), _serialize_change_set(change_set))

    def update(self, change_set: ChangeSet, **values: Any) -> ChangeSet:
        """`change_set` must have been read in the same transaction."""
        change_set = replace(change_set, **values, updated_at=create_timestamp())
        statement = update(schema.change_sets).where(_COLUMNS.id == change_set.id)
        self._executor.execute(statement.values(_serialize_change_set(change_set)))
        return change_set

    def find(self, change_set_id: str) -> ChangeSet | None:
        return next(iter(self._select(_COLUMNS.id == change_set_id, 1)), None)

    def find_latest(self, digest: str) -> ChangeSet | None:
        return next(iter(self._select(_COLUMNS.digest == digest, 1)), None)

    def find_by_approval(self, approval_id: str) -> ChangeSet | None:
        return next(iter(self._select(_COLUMNS.approval_id == approval_id, 1)), None)

    def list_recent(self, projects: frozenset[str] | None, limit: int) -> list[ChangeSet]:
        return self._select(
            _COLUMNS.id.is_not(None) if projects is None else _COLUMNS.project.in_(projects), limit
        )

    def _select(self, condition: ColumnElement[bool], limit: int) -> list[ChangeSet]:
        query = select(schema.change_sets).where(condition).order_by(_COLUMNS.created_at.desc()).limit(limit)
        return [_parse_change_set(row._asdict()) for row in self._executor.fetch_all(query)]


def _serialize_change_set(change_set: ChangeSet) -> dict[str, Any]:
    return {**vars(change_set), "steps": [vars(step) for step in change_set.steps]}


def _parse_change_set(row: dict[str, Any]) -> ChangeSet:
    steps = [StepRecord(**step | {"state": StepState(step["state"])}) for step in row["steps"]]
    row.update(state=ChangeSetState(row["state"]), steps=steps)
    return ChangeSet(**row)
