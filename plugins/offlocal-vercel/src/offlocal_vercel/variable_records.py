"""Variable records without their values. One record can cover several targets."""

from collections.abc import Iterable
from dataclasses import dataclass

from offlocal.plugin import OfflocalError, ProviderError, together
from offlocal_vercel.resource import Json, VercelCall
from offlocal_vercel.responses import get_next_cursor
from offlocal_vercel.targets import BUILT_IN_TARGETS, Target, get_project_id, get_team_id, read_custom_targets

_INCOMPLETE_LIST = "Vercel listed only some of the variables."


@dataclass(frozen=True)
class Record:
    id: str
    key: str
    type: str | None
    branch: str | None
    targets: frozenset[Target]
    created_at: float | None
    updated_at: float | None
    updated_by: str | None
    is_team_shared: bool = False


@dataclass(frozen=True)
class RecordList:
    records: list[Record]
    hidden_production_count: int = 0
    limitation: str | None = None

    def get_limitation(self, target: Target | None) -> str | None:
        if self.hidden_production_count and (target is None or target.is_production):
            return f"Vercel hides {self.hidden_production_count} production variables from this token."
        return self.limitation


async def read_project_records(call: VercelCall) -> RecordList:
    body = await call.http.get("/v10/projects/{}/env", call.resource.project_id)
    if isinstance(body, list):
        body = {"envs": body}
    return RecordList(
        await _parse_records(call, [body] if "key" in body else body["envs"], is_team_shared=False),
        body.get("hiddenProductionEnvCount") or 0,
        _INCOMPLETE_LIST if get_next_cursor(body) else None,
    )


async def read_team_records(call: VercelCall) -> RecordList:
    """The team's shared variables that are linked to the project. The project's own list omits them."""
    if not (team_id := await get_team_id(call)):
        return RecordList([])
    project_id = await get_project_id(call)
    try:
        body = await call.http.get("/v1/env", params={"projectId": project_id, "teamId": team_id})
    except ProviderError as error:
        if error.status not in (403, 404):
            raise
        limitation = "This token may not list the team's shared variables." if error.status == 403 else None
        return RecordList([], limitation=limitation)
    records = await _parse_records(call, body["data"], is_team_shared=True)
    return RecordList(records, limitation=_INCOMPLETE_LIST if get_next_cursor(body) else None)


async def read_all_records(call: VercelCall) -> list[Record]:
    project, team = await together(call.once(read_project_records), call.once(read_team_records))
    return project.records + team.records


async def _parse_records(call: VercelCall, items: list[Json], *, is_team_shared: bool) -> list[Record]:
    custom_targets: list[Target] = []
    if any(raw.get("customEnvironmentIds") or raw.get("applyToAllCustomEnvironments") for raw in items):
        custom_targets = await call.once(read_custom_targets)
    targets_by_id = BUILT_IN_TARGETS | {target.id: target for target in custom_targets}

    def parse_targets(raw: Json) -> frozenset[Target]:
        built_in = raw.get("target") or []
        ids = [
            *([built_in] if isinstance(built_in, str) else built_in),
            *(raw.get("customEnvironmentIds") or []),
        ]
        targets = frozenset(targets_by_id.get(target_id) or Target(target_id, target_id) for target_id in ids)
        return targets.union(custom_targets) if raw.get("applyToAllCustomEnvironments") else targets

    return [
        Record(
            id=raw.get("id", ""),
            key=raw["key"],
            type=raw.get("type"),
            branch=raw.get("gitBranch") or None,
            targets=parse_targets(raw),
            created_at=raw.get("createdAt"),
            updated_at=raw.get("updatedAt"),
            updated_by=raw.get("lastEditedByDisplayName"),
            is_team_shared=is_team_shared,
        )
        for raw in items
    ]


def get_target_names(targets: Iterable[Target]) -> list[str]:
    return sorted(target.name for target in targets)


def build_target_fields(targets: frozenset[Target]) -> Json:
    """The request fields that specify a record's targets."""
    return {
        "target": sorted(target.id for target in targets if not target.is_custom),
        "customEnvironmentIds": sorted(target.id for target in targets if target.is_custom),
    }


def require_record_ids(records: list[Record]) -> None:
    if not all(record.id for record in records):
        raise OfflocalError(
            f"Vercel lists {records[0].key} without an id, so it cannot be changed through the API.",
            "A person changes it in Vercel's dashboard.",
        )
