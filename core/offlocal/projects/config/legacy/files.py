"""The files of the TypeScript server, `@offlocal/mcp`."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict
from pydantic.alias_generators import to_camel

from offlocal.errors import OfflocalError
from offlocal.models.enums import Effect, Kind
from offlocal.projects.config.parser import MAX_RECORDS
from offlocal.utils.files import read_text
from offlocal.utils.home import MEMORY_FILE, STATE_FILE
from offlocal.utils.validation import validate_model

_MAX_BYTES = 10_000_000
_MAX_NOTES = 5000
_MAX_DEPTH = 20
_REPAIR_STEP = "Repair it, or move it away to continue without it. Nothing was applied."

type Json = dict[str, Any]


class _LegacyModel(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel, defer_build=True)


class LegacyState(_LegacyModel):
    """Its records are validated separately, so that an invalid record does not stop the import."""

    selected_project_id: str | None = None
    projects: list[Json] = []
    environments: list[Json] = []
    connections: list[Json] = []
    mappings: list[Json] = []
    policy_rules: list[Json] = []
    pending_approvals: list[Json] = []


class LegacyProject(_LegacyModel):
    slug: str
    name: str = ""
    description: str | None = None


class LegacyEnvironment(_LegacyModel):
    project_id: str
    name: str
    kind: Kind


class _LegacyAuth(_LegacyModel):
    env_var: str


class LegacyConnection(_LegacyModel):
    provider: str
    label: str = ""
    auth: _LegacyAuth
    scope: Json | None = None


class LegacyMapping(_LegacyModel):
    project_id: str | None = None
    environment_id: str
    provider: str
    resource: Json
    connection_id: str | None = None


class LegacyRule(_LegacyModel):
    effect: Effect
    match: Json
    priority: int = 100
    description: str | None = None


class LegacyNote(_LegacyModel):
    project_id: str
    environment_id: str | None = None
    note: str
    tags: list[str] | None = None


@dataclass(frozen=True)
class LegacyFiles:
    state: LegacyState
    notes: list[Json]

    @classmethod
    def load(cls, home: Path) -> LegacyFiles | None:
        path, memory_path = home / STATE_FILE, home / MEMORY_FILE
        if not path.exists():
            return None
        data = _read_json(path)
        if not isinstance(data, dict) or data.get("version") != 1:
            raise OfflocalError(f"{path} is not a state file of version 1.", _REPAIR_STEP)
        notes = _read_json(memory_path) if memory_path.exists() else []
        if not (isinstance(notes, list) and all(isinstance(note, dict) for note in notes)):
            raise OfflocalError(f"{memory_path} is not a list of notes.", _REPAIR_STEP)
        fields = {key: value for key, value in data.items() if value is not None}
        state = validate_model(LegacyState, fields, subject=str(path), noun="key")
        record_lists = (
            state.projects,
            state.environments,
            state.connections,
            state.mappings,
            state.policy_rules,
        )
        _check_record_count(path, sum(map(len, record_lists)), MAX_RECORDS)
        _check_record_count(memory_path, len(notes), _MAX_NOTES)
        return cls(state, notes)


def _read_json(path: Path) -> Any:
    try:
        value = json.loads(read_text(path, _MAX_BYTES)[0])
        _check_depth(value, _MAX_DEPTH)
    except RecursionError:
        raise OfflocalError(f"{path} is nested more than {_MAX_DEPTH} levels deep.", _REPAIR_STEP) from None
    except ValueError as error:
        raise OfflocalError(f"{path} is not valid JSON: {error}.", _REPAIR_STEP) from None
    # JavaScript can save a lone surrogate, which no store accepts.
    return json.loads(json.dumps(value, ensure_ascii=False).encode("utf-8", "replace"))


def _check_depth(value: object, remaining_depth: int) -> None:
    if isinstance(value, dict | list):
        if not remaining_depth:
            raise RecursionError
        for child in value.values() if isinstance(value, dict) else value:
            _check_depth(child, remaining_depth - 1)


def _check_record_count(path: Path, count: int, max_count: int) -> None:
    if count > max_count:
        raise OfflocalError(
            f"{path} has {count:,} records, and up to {max_count:,} are imported.",
            "Keep a copy, and remove those that you no longer need. Nothing was applied.",
        )
