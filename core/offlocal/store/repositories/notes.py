"""Project memory."""

from collections.abc import Iterator
from dataclasses import fields

from sqlalchemy import ColumnElement, delete, func, insert, select, tuple_, update

from offlocal.models.notes import NoteFilter, build_index_values, compute_text_digest, fold_text
from offlocal.models.records import Note, Project
from offlocal.redaction import reveal_controls
from offlocal.store import schema
from offlocal.store.repositories import Repository

_COLUMNS = schema.notes.c
_SELECT = select(*(_COLUMNS[field.name] for field in fields(Note)))
_SELECT_NEWEST_FIRST = _SELECT.order_by(_COLUMNS.created_at.desc(), _COLUMNS.id.desc())
_INSERT = insert(schema.notes)
_ALL_NOTES = NoteFilter()


class NoteRepository(Repository):
    def add(self, note: Note) -> None:
        self._executor.execute(_INSERT, vars(note) | build_index_values(note.note, note.tags, note.author))

    def delete(self, note: Note) -> None:
        self._executor.execute(delete(schema.notes).where(_COLUMNS.id == note.id))

    def rename_environment(self, project: Project, old_name: str, new_name: str) -> None:
        conditions = (_COLUMNS.project_id == project.id, _COLUMNS.environment == old_name)
        self._executor.execute(update(schema.notes).where(*conditions).values(environment=new_name))

    def find(self, project: Project, note_id: str) -> Note | None:
        query = _SELECT.where(_COLUMNS.project_id == project.id, _COLUMNS.id == reveal_controls(note_id))
        return next((Note(**row._asdict()) for row in self._executor.fetch_all(query)), None)

    def list_by_text(self, project: Project, text: str) -> list[Note]:
        query = _SELECT.where(
            _COLUMNS.project_id == project.id,
            _COLUMNS.text_digest == compute_text_digest(text),
            _COLUMNS.note == text,
        )
        return [Note(**row._asdict()) for row in self._executor.fetch_all(query)]

    def list_by_project(
        self, project: Project, note_filter: NoteFilter = _ALL_NOTES, limit: int | None = None
    ) -> list[Note]:
        """Newest first."""
        query = _SELECT_NEWEST_FIRST.where(*_build_conditions(project, note_filter)).limit(limit)
        return [Note(**row._asdict()) for row in self._executor.fetch_all(query)]

    def count(self, project: Project, note_filter: NoteFilter) -> int:
        query = select(func.count()).where(*_build_conditions(project, note_filter))
        return sum(note_count for (note_count,) in self._executor.fetch_all(query))


def _build_conditions(project: Project, note_filter: NoteFilter) -> Iterator[ColumnElement[bool]]:
    # No note holds a control character, and a database may refuse one: `reveal_controls` escapes them.
    yield _COLUMNS.project_id == project.id
    if note_filter.environment:
        yield _COLUMNS.environment.is_(None) | (_COLUMNS.environment == note_filter.environment)
    if note_filter.is_by_person is not None:
        yield _COLUMNS.is_by_person == note_filter.is_by_person
    if note_filter.before:
        yield tuple_(_COLUMNS.created_at, _COLUMNS.id) < tuple(map(reveal_controls, note_filter.before))
    for word in dict.fromkeys(fold_text(note_filter.query or "").split()):
        yield _COLUMNS.search_text.contains(reveal_controls(word), autoescape=True)
