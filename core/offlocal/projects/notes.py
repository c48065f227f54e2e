"""Project memory."""

from collections.abc import Sequence

from offlocal.audit.recorder import AuditRecorder, AuditScope
from offlocal.auth.principal import LOCAL_REQUESTER
from offlocal.context import RequestContext
from offlocal.errors import OfflocalError, quoted
from offlocal.models.notes import NoteFilter, is_person
from offlocal.models.records import Note, Project, generate_id
from offlocal.targets.resolver import Resolver

MAX_NOTE_CHARACTERS = 4000
_MAX_TAGS = 20
_MAX_TAG_LENGTH = 64
_MAX_QUERY_LENGTH = 200
_MAX_KEY_NOTES_BY_PERSON = 100  # About as many as fit into one reply.


def write_note(
    context: RequestContext,
    project: Project,
    environment: str | None,
    text: str,
    tags: Sequence[str] = (),
    *,
    author: str | None = None,
) -> tuple[Note, bool]:
    """Return the note, and whether it is new."""
    if (
        len(text) > MAX_NOTE_CHARACTERS
        or len(tags) > _MAX_TAGS
        or any(len(tag) > _MAX_TAG_LENGTH for tag in tags)
    ):
        raise OfflocalError(
            f"A note takes up to {MAX_NOTE_CHARACTERS} characters "
            f"and {_MAX_TAGS} tags of up to {_MAX_TAG_LENGTH}.",
            "Shorten or split it.",
        )
    if not (text := context.redact_text(text)):
        raise OfflocalError("The note is empty.", "Say what is worth remembering.")
    tags = [context.redact_text(tag) for tag in tags]
    with context.transaction() as context:
        environment = _resolve_environment_name(context, project, environment)
        note = Note(
            id=generate_id("mem"),
            project_id=project.id,
            environment=environment,
            note=text,
            tags=tags,
            author=author or _format_author(context),
        )
        for duplicate in context.store.notes.list_by_text(project, text):
            if (duplicate.environment, duplicate.tags) == (environment, tags):
                if is_person(duplicate.author) or not is_person(note.author):
                    return duplicate, False
                context.store.notes.delete(duplicate)  # Only a person's note stays in the agent's context.
        context.store.notes.add(note)
        scope = AuditScope(project.slug, environment)
        AuditRecorder(context).record(
            "write_project_memory", f"Wrote the note {note.id}", "success", scope, decision="allow"
        )
        return note, True


def read_notes(
    context: RequestContext,
    project: Project,
    environment: str | None = None,
    query: str | None = None,
    *,
    limit: int | None = None,
    cursor: str | None = None,
) -> list[Note]:
    """Newest first. An environment's notes come with those of the whole project."""
    if query and len(query) > _MAX_QUERY_LENGTH:
        raise OfflocalError(
            f"A search takes up to {_MAX_QUERY_LENGTH} characters, got {len(query)}.", "Use fewer words."
        )
    note_filter = NoteFilter(
        environment=_resolve_environment_name(context, project, environment),
        query=query,
        before=_parse_cursor(cursor) if cursor else None,
    )
    return context.store.notes.list_by_project(project, note_filter, limit)


def format_cursor(note: Note) -> str:
    """The `cursor` of the notes older than `note`. It stays valid if that note is removed."""
    return f"{note.created_at}/{note.id}"


def read_key_notes(
    context: RequestContext, project: Project, environment: str | None, max_agent_count: int
) -> list[Note]:
    """The notes that a person wrote, then the newest of the others. No agent's note displaces a person's."""
    return [
        note
        for is_by_person, limit in ((True, _MAX_KEY_NOTES_BY_PERSON), (False, max_agent_count))
        for note in context.store.notes.list_by_project(
            project, NoteFilter(environment=environment, is_by_person=is_by_person), limit
        )
    ]


def count_notes(context: RequestContext, project: Project, environment: str | None) -> int:
    return context.store.notes.count(project, NoteFilter(environment=environment))


def remove_note(context: RequestContext, project: Project, note_id: str) -> None:
    context.principal.require_admin()
    with context.transaction() as context:
        note = context.store.notes.find(project, note_id)
        if note is None:
            raise OfflocalError(
                f"{project.slug} has no note {quoted(note_id)}.", "`offlocal memory list` shows them."
            )
        context.store.notes.delete(note)
        AuditRecorder(context).record_change("remove_note", f"Removed the note {note.id}", project)


def _parse_cursor(cursor: str) -> tuple[str, str]:
    created_at, _, note_id = cursor.partition("/")
    if not note_id or not created_at.endswith("Z"):
        raise OfflocalError(f"cursor cannot be {quoted(cursor)}.", "Pass next_cursor of the previous page.")
    return created_at, note_id


def _resolve_environment_name(context: RequestContext, project: Project, name: str | None) -> str | None:
    return Resolver(context).resolve_environment(project.slug, name).environment.name if name else None


def _format_author(context: RequestContext) -> str:
    principal = context.principal
    name = (
        principal.agent
        if principal.requester == LOCAL_REQUESTER
        else f"{principal.requester}, {principal.agent}"
    )
    return f"{'person' if principal.is_admin else 'agent'} ({name})"
