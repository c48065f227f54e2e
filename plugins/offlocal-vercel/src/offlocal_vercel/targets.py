"""The project and the targets that a call may read and change."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TypedDict

from offlocal.plugin import OfflocalError, quoted, suggest, together
from offlocal_vercel.errors import ignore_not_found
from offlocal_vercel.plugin import provider
from offlocal_vercel.resource import Json, VercelCall, build_key, is_project_id, is_team_id, normalize_name


@dataclass(frozen=True)
class Target:
    """One of Vercel's three environments, whose id is its name, or a custom one."""

    id: str
    name: str
    is_production: bool = False

    @property
    def is_custom(self) -> bool:
        return self.id not in BUILT_IN_TARGETS


PRODUCTION = Target("production", "production", is_production=True)
PREVIEW = Target("preview", "preview")
BUILT_IN_TARGETS = {
    target.id: target for target in (PRODUCTION, PREVIEW, Target("development", "development"))
}


class Impact(TypedDict):
    """The fields of a `Plan` that tell the guard which resources a change affects."""

    live: bool
    touches: list[str]


def parse_custom_target(environment: Json) -> Target:
    name = environment.get("slug") or environment["id"]
    return BUILT_IN_TARGETS.get(name) or Target(
        environment["id"], name, environment.get("type") == "production"
    )


async def read_project(call: VercelCall) -> Json:
    """The whole object holds variables, deploy hooks and bypass secrets: never return it."""
    project: Json = await call.http.get(
        "/v9/projects/{}", call.resource.project_id, params={"rollbackInfo": "true"}
    )
    return _build_mapped_project(call) | project


async def find_project(call: VercelCall) -> Json:
    """Returns the project or, on HTTP 404, only the mapping's id and name."""
    return await ignore_not_found(call.once(read_project)) or _build_mapped_project(call)


def _build_mapped_project(call: VercelCall) -> Json:
    return dict.fromkeys(["id", "name"], call.resource.project_id)


async def get_team_id(call: VercelCall) -> str | None:
    """Returns the id of the team that owns the project, or None for a personal project."""
    owner_id = call.resource.team_id or call.setting("VERCEL_TEAM_ID")
    if not (owner_id and is_team_id(owner_id)):
        owner_id = (await find_project(call)).get("accountId")
    return owner_id if is_team_id(owner_id) else None


async def get_project_id(call: VercelCall) -> str:
    name_or_id = call.resource.project_id
    return name_or_id if is_project_id(name_or_id) else str((await find_project(call))["id"])


async def read_custom_targets(call: VercelCall) -> list[Target]:
    body = await call.http.get("/v9/projects/{}/custom-environments", call.resource.project_id)
    return [parse_custom_target(environment) for environment in body["environments"]]


async def get_write_target(call: VercelCall) -> Target:
    """The target that changes go to."""
    name = call.resource.get_target_name(call.environment)
    if name in BUILT_IN_TARGETS:
        return BUILT_IN_TARGETS[name]
    custom_targets = await call.once(read_custom_targets)
    for target in custom_targets:
        if name in (target.id, target.name):
            return target
    names = [*BUILT_IN_TARGETS, *(target.name for target in custom_targets)]
    raise OfflocalError(
        f"The Vercel project has no environment {quoted(name)}.",
        f"Correct the mapping's target. {suggest(name, names)}",
    )


async def get_read_target(call: VercelCall) -> Target | None:
    """The target that reads are restricted to, or None if they are unrestricted."""
    if call.resource.target or call.environment.kind == "production":
        return await get_write_target(call)
    production_projects = {
        normalize_name(peer.resource.project_id)
        for peer in call.peers()
        if "production" in (peer.environment.kind, peer.resource.target)
    }
    if not production_projects:
        return None
    if normalize_name(call.resource.project_id) in production_projects:
        return PREVIEW
    if all(map(is_project_id, [call.resource.project_id, *production_projects])):
        return None
    return PREVIEW if production_projects & _get_project_aliases(await find_project(call)) else None


def format_target(target: Target | None) -> str:
    return target.name if target else "any"


async def get_impact(call: VercelCall, targets: Iterable[Target]) -> Impact:
    write_target, affected = await get_write_target(call), set(targets)
    intended = {write_target} if call.mapped_by_person else set()
    return Impact(
        live=call.environment.kind != "production"
        and any(target.is_production for target in affected - intended),
        touches=sorted(_build_keys(await find_project(call), affected - {write_target}))
        if affected - {write_target}
        else [],
    )


@provider.identify
async def identify_resource(call: VercelCall) -> set[str]:
    project, write_target = await together(find_project(call), get_write_target(call))
    return _build_keys(project, [write_target])


def _get_project_aliases(project: Json) -> set[str]:
    return {normalize_name(project["id"]), normalize_name(project["name"])}


def _build_keys(project: Json, targets: Iterable[Target]) -> set[str]:
    return {
        build_key(alias, name)
        for target in targets
        for name in (target.id, target.name)
        for alias in _get_project_aliases(project)
    }
