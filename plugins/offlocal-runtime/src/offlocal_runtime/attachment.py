"""`attach`: the one call that an app makes."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import Any

from offlocal_runtime.adapters import logs, queries, web
from offlocal_runtime.app_state import AppState
from offlocal_runtime.database.sources import resolve_database
from offlocal_runtime.server.listener import Listener
lazy from offlocal.redaction import Redactor


def attach(
    app: Any = None,
    *,
    db: Any = None,
    config: Any = None,
    flags: Any = None,
    name: str | None = None,
    version: str | None = None,
    environment: str | None = None,
) -> None:
    """Let offlocal inspect this process. It never raises; `OFFLOCAL_RUNTIME=off` turns it off.

    `app` is a FastAPI, Starlette, Flask or Django application. `db` is an SQLAlchemy engine, Django's
    `connection`, a psycopg or sqlite3 connection, a URL or an SQLite file. `config` and `flags` are
    mappings, settings objects or functions that return one; they are read again for every request.
    A second call adds to the first.
    """
    if os.environ.get("OFFLOCAL_RUNTIME", "").lower() in ("off", "0", "false"):
        return
    with _report_errors("not attached"):
        listener = _get_listener()
        state = listener.state
        caller_module = Path(sys._getframe(1).f_code.co_filename).stem
        state.name = str(name or state.name or f"{Path.cwd().name}:{caller_module}")
        state.version = version or state.version
        state.environment = environment or state.environment
        if config is not None:
            state.config = config
        if flags is not None:
            state.flags = flags
        with _report_errors("no logs", state):
            logs.install_hooks(state.recorder)
        with _report_errors("no routes or requests", state):
            web.install_hooks(app, state)
        with _report_errors("no database", state):
            state.database = state.database if db is None else resolve_database(db, app)
        with _report_errors("no query counts", state):
            queries.install_hooks(db, state.database)
        listener.start()


@cache
def _get_listener() -> Listener:
    return Listener(AppState())


@contextmanager
def _report_errors(consequence: str, state: AppState | None = None) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        problem = Redactor().text(f"{consequence}: {error}")
        if state:
            state.problems.append(problem)
        with suppress(Exception):
            sys.stderr.write(f"offlocal-runtime: {problem}\n")
