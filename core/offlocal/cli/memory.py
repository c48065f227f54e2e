"""`offlocal memory`."""

import click

from offlocal.cli import output
from offlocal.cli.common import DefaultListGroup, env_option, project_option, with_context
from offlocal.context import RequestContext
from offlocal.projects import notes
from offlocal.responses.views import serialize_note
from offlocal.targets.resolver import Resolver


@click.group("memory", cls=DefaultListGroup)
def memory_command() -> None:
    """List, add and remove a project's notes."""


@memory_command.command("list")
@project_option
@env_option()
@click.option("--search", metavar="WORDS", help="Only notes that contain these words.")
@click.option(
    "--limit", "-n", metavar="COUNT", type=click.IntRange(1, 1_000_000), help="Only the newest notes."
)
@with_context
def list_notes(
    context: RequestContext,
    project: str | None,
    environment: str | None,
    search: str | None,
    limit: int | None,
) -> None:
    """List notes, newest first."""
    matching_notes = notes.read_notes(
        context, Resolver(context).resolve_project(project), environment, search, limit=limit
    )
    reply = {"status": "ok", "memory": [serialize_note(note) for note in matching_notes]}
    output.print_list(reply, "memory", ["id", "environment", "note", "tags", "author"], "No notes.")


@memory_command.command("add")
@click.argument("text")
@project_option
@env_option()
@click.option("--tag", "tags", multiple=True, help="Repeatable.")
@with_context
def add_note(
    context: RequestContext, text: str, project: str | None, environment: str | None, tags: tuple[str, ...]
) -> None:
    """Add a note for agents."""
    note, _ = notes.write_note(context, Resolver(context).resolve_project(project), environment, text, tags)
    output.print_success(f"Added {note.id}.", entry=serialize_note(note))


@memory_command.command("remove")
@click.argument("note_id", metavar="ID")
@project_option
@with_context
def remove_note(context: RequestContext, note_id: str, project: str | None) -> None:
    """Remove a note."""
    notes.remove_note(context, Resolver(context).resolve_project(project), note_id)
    output.print_success(f"Removed {note_id}.")
