"""The tools that read notes, over stdio: 10,000 notes against 100."""

import tempfile
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import Any

from benchmarks.measurement import print_ratio, time_interleaved
from benchmarks.stdio_client import StdioClient
from offlocal.application import Application
from offlocal.auth.principal import Principal
from offlocal.context import RequestContext
from offlocal.models.enums import Role
from offlocal.models.records import Note, generate_id
from offlocal.projects import environments, projects
from offlocal.registry.tools import ToolRegistry
from offlocal.settings import Settings, find_executable

_CALLS: dict[str, tuple[str, dict[str, Any]]] = {
    "Read the newest notes": ("read_project_memory", {}),
    "Search for a common word": ("read_project_memory", {"query": "NIGHTLY"}),
    "Search for an absent word": ("read_project_memory", {"query": "absent"}),
    "Write a duplicate": ("write_project_memory", {"note": "The same note."}),
    "get_project_context": ("get_project_context", {"environment": "staging"}),
}


def run(rounds: int) -> None:
    with tempfile.TemporaryDirectory() as scratch, ExitStack() as stack:
        clients = {
            name: stack.enter_context(_start_server(Path(scratch, name), note_count))
            for name, note_count in (("small", 100), ("large", 10_000))
        }
        for label, (tool, arguments) in _CALLS.items():
            calls = {name: partial(client.call, tool, **arguments) for name, client in clients.items()}
            times = time_interleaved(calls, rounds, 10)
            print_ratio(f"{label}, 10,000 notes", times["large"], times["small"], "100 notes")


def _start_server(home: Path, note_count: int) -> StdioClient:
    app = Application(Settings.load(home, {}), ToolRegistry(()))
    with RequestContext(app, Principal("benchmark", Role.ADMIN)).transaction() as context:
        project, _ = projects.create_project(context, "acme")
        environments.add_environment(context, project, "staging")
        for index in range(note_count):
            context.store.notes.add(
                Note(
                    id=generate_id("mem"),
                    project_id=project.id,
                    environment="staging" if index % 2 else None,
                    note=f"Note {index} on how the nightly import works, and what to check when it fails.",
                    tags=[],
                    author="agent (benchmark)",
                )
            )
    app.close_database()
    return StdioClient(find_executable("offlocal-mcp"), {"OFFLOCAL_HOME": str(home)}, home)
