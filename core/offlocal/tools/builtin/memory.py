"""Tools for project memory."""

from typing import Any

from offlocal.context import RequestContext
from offlocal.projects.notes import format_cursor, read_notes, write_note
from offlocal.responses.views import serialize_note
from offlocal.targets.resolver import Resolver
from offlocal.tools.builtin.declaration import Name, declare_tool
from offlocal.tools.builtin.paging import build_page

_PAGE_SIZE = 50


@declare_tool(keywords="notes recall last time", narrow="`offlocal memory list --json` prints all of it.")
def read_project_memory(
    context: RequestContext,
    project: Name | None = None,
    environment: Name | None = None,
    query: Name | None = None,
    cursor: str | None = None,
) -> dict[str, Any]:
    """Read a project's notes, newest first."""
    notes = read_notes(
        context,
        Resolver(context).resolve_project(project),
        environment,
        query,
        limit=_PAGE_SIZE + 1,
        cursor=cursor,
    )
    page = build_page(context, "memory", notes[:_PAGE_SIZE], serialize_note, 0)["memory"]
    return {
        "memory": page,
        **({"next_cursor": format_cursor(notes[len(page) - 1])} if len(notes) > len(page) else {}),
    }


@declare_tool("write", keywords="note remember save")
def write_project_memory(
    context: RequestContext,
    note: str,
    project: Name | None = None,
    environment: Name | None = None,
    tags: list[str] | None = None,
) -> dict[str, Any]:
    """Leave a note for later agents and people."""
    stored_note, _ = write_note(
        context, Resolver(context).resolve_project(project), environment, note, tags or ()
    )
    return {"entry": serialize_note(stored_note)}
