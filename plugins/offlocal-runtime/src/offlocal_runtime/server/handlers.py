"""Build the results of the tools and resources, redacted before they leave the process."""

import os
import time
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any

from offlocal.redaction import Redactor
from offlocal_runtime.app_state import AppState
from offlocal_runtime.capture.recorder import MAX_LINES, truncate_text
from offlocal_runtime.capture.stacks import collapse_library_frames
from offlocal_runtime.database.sources import Database
from offlocal_runtime.server.serialization import find_secret_values, read_settings, to_json_data
lazy from offlocal.plugin import OfflocalError
lazy from offlocal_runtime.database import reads

LEVELS = ("debug", "info", "warn", "error")
_ENVIRONMENT_VARIABLES = ("APP_ENV", "ENVIRONMENT", "NODE_ENV")
MAX_CELL_LENGTH = 2000
# A value such as `1`, `app` or `postgres` is masked under its name only; elsewhere it is just a word.
MIN_SECRET_LENGTH = 6
_DEFAULT_PASSWORDS = ("postgres", "mariadb", "password", "secret")


class RequestHandlers:
    """Created per request, because the app's secrets may have changed since the last."""

    def __init__(self, state: AppState, token: str) -> None:
        self._state = state
        known_secrets = [token, *find_secret_values(dict(state.variables))]
        if state.database and state.database.password:
            known_secrets.append(state.database.password)
        with suppress(Exception):  # Broken settings must not hide the logs that explain them.
            known_secrets += find_secret_values(read_settings(state.config or {}))
        self.redactor = Redactor(
            secret
            for secret in known_secrets
            if len(secret) >= MIN_SECRET_LENGTH and secret not in _DEFAULT_PASSWORDS
        )

    def get_logs(
        self,
        level: str = "debug",
        text: str = "",
        since: datetime | None = None,
        until: datetime | None = None,
        limit: int = 100,
    ) -> dict[str, Any]:
        lines = self._state.recorder.get_lines()
        # All lines are masked first: a key may span several, and a search must not match redacted text.
        messages = self.redactor.lines([to_json_data(message) for _, _, message in lines])
        start, end = since.timestamp() if since else 0, until.timestamp() if until else float("inf")
        matching_lines = [
            {"timestamp": _format_timestamp(timestamp), "level": severity, "message": message}
            for (timestamp, severity, _), message in zip(lines, messages, strict=True)
            if start <= timestamp <= end
            and severity in LEVELS[LEVELS.index(level) :]
            and text.lower() in message.lower()
        ]
        result: dict[str, Any] = {"logs": matching_lines[-limit:]}
        if len(lines) == MAX_LINES and lines[0][0] > start:
            result["limitation"] = (
                f"Only the newest {MAX_LINES} lines are kept, from {_format_timestamp(lines[0][0])}."
            )
        return result

    def get_errors(self, since: datetime | None = None, limit: int = 10) -> dict[str, Any]:
        start = since.timestamp() if since else 0
        groups = [group for group in self._state.recorder.get_errors() if group["last_seen"] >= start]
        return {"errors": [self._format_error(group) for group in groups[:limit]]}

    def query_database(self, sql: str, limit: int = 100) -> dict[str, Any]:
        result = self._redact_data(reads.run_query(self._require_database(), sql, limit))
        for row in result["rows"]:
            row.update(
                {
                    key: truncate_text(cell, MAX_CELL_LENGTH)
                    for key, cell in row.items()
                    if isinstance(cell, str)
                }
            )
        return result

    def get_app_info(self) -> dict[str, Any]:
        state = self._state
        queries = state.requests.summarize_routes()
        for stats in queries:
            if repeated := stats.get("repeated"):
                stats["repeated"] = {**repeated, "at": _format_timestamp(repeated["at"])}
        info = {
            "name": state.name,
            "version": state.version,
            "pid": os.getpid(),
            "uptime_seconds": round(time.time() - state.started),
            "environment": self._get_environment(),
            **state.extra_info,
            "database": state.database and f"{state.database.dialect} {state.database.label}",
            "routes": state.routes() if state.routes else None,
            "queries_per_request": queries or None,
            "problems": state.problems or None,
        }
        return self._redact_data({key: value for key, value in info.items() if value is not None})

    def get_config(self) -> dict[str, Any]:
        source = self._state.config
        fields = (
            {"limitation": "The app passed no config."}
            if source is None
            else {"config": read_settings(source)}
        )
        return self._redact_data({**fields, "variable_names": sorted(self._state.variables)})

    def get_flags(self) -> dict[str, Any]:
        if self._state.flags is None:
            return {"limitation": "The app passed no flags."}
        return self._redact_data(
            {"environment": self._get_environment(), "flags": read_settings(self._state.flags)}
        )

    def list_tables(self) -> dict[str, Any]:
        return self._redact_data(reads.list_tables(self._require_database()))

    def describe_table(self, name: str) -> dict[str, Any]:
        return self._redact_data(reads.describe_table(self._require_database(), name))

    def _require_database(self) -> Database:
        if self._state.database is None:
            next_step = "Pass db= to attach(), or --db-env to offlocal run."
            raise OfflocalError(
                " ".join(["The app has shared no database.", *self._state.problems]), next_step
            )
        return self._state.database

    def _get_environment(self) -> str:
        values = filter(None, map(self._state.variables.get, _ENVIRONMENT_VARIABLES))
        return self._state.environment or next(values, "development")

    def _format_error(self, group: dict[str, Any]) -> dict[str, Any]:
        fields = {key: group[key] for key in ("message", "count", "where", "stack") if group[key]}
        error = self._redact_data(
            {
                **fields,
                "first_seen": _format_timestamp(group["first_seen"]),
                "last_seen": _format_timestamp(group["last_seen"]),
            }
        )
        return {**error, "stack": collapse_library_frames(error["stack"])} if "stack" in error else error

    def _redact_data(self, data: dict[str, Any]) -> dict[str, Any]:
        masked: dict[str, Any] = self.redactor.data(to_json_data(data))
        return masked


def _format_timestamp(seconds: float) -> str:
    return datetime.fromtimestamp(seconds, UTC).isoformat(timespec="microseconds").replace("+00:00", "Z")
