"""Build a wrapped app's state from the files in its working directory."""

import io
import json
import os
import shlex
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import click
from dotenv import dotenv_values

from offlocal_runtime.app_state import AppState
from offlocal_runtime.database.sources import Database, resolve_database

_DOTENV_FILES = (".env", ".env.local")


def build_app_state(command: Sequence[str], name: str | None, db_env: str | None) -> AppState:
    state = AppState()
    state.name = name or f"{Path.cwd().name}:{Path(command[0]).stem}"
    state.extra_info = {
        "command": shlex.join(command),
        "limitation": "offlocal run sees only output: no routes, config values or query counts.",
    }
    with suppress(OSError, ValueError, AttributeError):
        state.version = json.loads(Path("package.json").read_bytes()).get("version")
    # The app probably loads these files itself, and their secrets must be masked in its output.
    state.variables = {**_read_dotenv_files(state), **os.environ}
    if db_env:
        state.database = _resolve_database(db_env, state)
    return state


def _read_dotenv_files(state: AppState) -> dict[str, str]:
    values: dict[str, str] = {}
    for path in filter(Path.is_file, map(Path, _DOTENV_FILES)):
        try:
            file_values = dotenv_values(stream=io.StringIO(path.read_text(encoding="utf-8-sig")))
        except OSError, UnicodeError:
            state.problems.append(f"{path} could not be read as UTF-8; save it as that.")
            continue
        values.update({key: value for key, value in file_values.items() if value})
    return values


def _resolve_database(variable: str, state: AppState) -> Database:
    if not variable.isidentifier():
        raise click.UsageError("--db-env takes a variable's name, such as DATABASE_URL, not its value.")
    if not (url := state.variables.get(variable)):
        message = f"{variable} is set neither in the environment nor in {' or '.join(_DOTENV_FILES)}."
        raise click.UsageError(" ".join([message, *state.problems]))
    try:
        database = resolve_database(url)
    except ValueError as error:
        raise click.UsageError(f"{variable}: {error}.") from None
    if url.startswith("file:") and not Path(database.label).exists():
        # Prisma up to version 6 takes the path relative to its schema's directory.
        prisma_path = Path("prisma", url.removeprefix("file:").partition("?")[0])
        if prisma_path.is_file():
            return resolve_database(prisma_path.resolve())
    return database
