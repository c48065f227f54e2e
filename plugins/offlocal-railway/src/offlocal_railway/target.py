"""Resolve a mapping to a Railway environment and service, and decide whether a change to them is live."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from offlocal.plugin import Environment, OfflocalError, OutOfScope, kind_of, quoted, together
from offlocal_railway.api import get_cached_scope, get_nodes, read_token_scope, run_query
from offlocal_railway.declaration import ANY_SERVICE, Json, RailwayCall, RailwayResource, provider
from offlocal_railway.errors import AuthorizationError, QueryError

PROJECT_FIELDS = """id name «isPublic» primaryEnvironmentId deletedAt
  environments { edges { node { id name «isEphemeral» deletedAt } } }
  services { edges { node { id name deletedAt } } }"""
PROJECT_QUERY = f"query Project($id: String!) {{ project(id: $id) {{ {PROJECT_FIELDS} }} }}"
_PRODUCTION_NAME_PATTERN = re.compile(r"prod|prd|live", re.IGNORECASE)


class NamedId(NamedTuple):
    id: str
    name: str


@dataclass(frozen=True)
class RailwayEnvironment:
    """The mapped Railway environment."""

    id: str
    name: str
    project: NamedId
    is_production: bool
    environments: Sequence[NamedId]
    services: Sequence[NamedId]


@dataclass(frozen=True)
class Target:
    """One service in the mapped environment."""

    railway_environment: RailwayEnvironment
    service: NamedId

    def __str__(self) -> str:
        return f"{self.service.name} in Railway's {self.railway_environment.name} environment"

    @property
    def ids(self) -> Json:
        return _build_ids(self.railway_environment.project.id, self.railway_environment.id, self.service.id)

    @property
    def names(self) -> Json:
        return {
            "project": self.railway_environment.project.name,
            "railway_environment": self.railway_environment.name,
            "service": self.service.name,
        }


async def resolve_environment(call: RailwayCall) -> RailwayEnvironment:
    return await call.once(_read_environment)


async def resolve_target(call: RailwayCall, service_id: str | None = None) -> Target:
    """`service_id` chooses among the services only where the mapping names none."""
    environment, mapped_id = await resolve_environment(call), call.resource.service_id
    if not (mapped_id or service_id) and len(environment.services) != 1:
        raise OfflocalError(
            f"The mapping has no serviceId, and {environment.project.name} has "
            f"{len(environment.services)} services.",
            f"Map it with a serviceId. {_format_choices(environment.services)}",
        )
    allowed_services = [service for service in environment.services if mapped_id in (None, service.id)]
    if not allowed_services:
        raise OfflocalError(
            f"{environment.project.name} has no service with the id {quoted(mapped_id)}.",
            f"Correct the mapping's serviceId. {_format_choices(environment.services)}",
        )
    matches = [service for service in allowed_services if service_id in (None, *service)]
    if len(matches) != 1:
        raise OutOfScope(
            f"{quoted(service_id)} is not a service of this mapping.", _format_choices(allowed_services)
        )
    return Target(environment, matches[0])


async def query_target(call: RailwayCall, document: str, **variables: Any) -> tuple[Target, Json]:
    """Run a query that takes the target's three ids. With ids in the mapping, checking them adds no wait."""
    resource = call.resource
    if resource.environment_id and resource.service_id:
        ids = _build_ids(resource.project_id, resource.environment_id, resource.service_id)
    else:
        ids = (await resolve_target(call)).ids
    return await together(resolve_target(call), run_query(call, document, **ids, **variables))


def is_live(call: RailwayCall, railway_environment: RailwayEnvironment) -> bool:
    is_mapped_by_person = call.mapped_by_person and call.resource.environment_id is not None
    if call.environment.kind == "production" or is_mapped_by_person:
        return False
    return railway_environment.is_production or any(
        peer.environment.kind == "production"
        and peer.resource.project_id == railway_environment.project.id
        and _refers_to(peer.resource, peer.environment, railway_environment)
        for peer in call.peers()
    )


def build_canonical_keys(
    call: RailwayCall, railway_environment: RailwayEnvironment, *services: str
) -> set[str]:
    return {
        call.resource.build_key(identifier, service)
        for identifier in (railway_environment.id, railway_environment.name)
        for service in services
    }


@provider.identify
async def identify_service(call: RailwayCall) -> set[str]:
    """A mapping without a service stands for the whole environment, so it overlaps with each service."""
    railway_environment, mapped_id = await resolve_environment(call), call.resource.service_id
    services = [mapped_id] if mapped_id else [service.id for service in railway_environment.services]
    return build_canonical_keys(call, railway_environment, ANY_SERVICE, *services)


async def read_project(call: RailwayCall) -> Json:
    try:
        project: Json = (await run_query(call, PROJECT_QUERY, id=call.resource.project_id))["project"]
    except AuthorizationError:
        _validate_token_scope(call, call.resource.environment_id)
        raise
    if project.get("isPublic"):
        # Anyone may read a public project, so a successful response does not reveal the token's kind.
        await call.once(read_token_scope)
    return project


def _build_project_from_mapping(resource: RailwayResource) -> Json:
    """Build a project node from the mapping alone, with ids as names."""

    def build_connection(mapped_id: str | None) -> Json:
        return {"edges": [{"node": {"id": mapped_id, "name": mapped_id}}] if mapped_id else []}

    lists = {
        "environments": build_connection(resource.environment_id),
        "services": build_connection(resource.service_id),
    }
    return {"id": resource.project_id, "name": resource.project_id, **lists}


def _are_ids_unambiguous(call: RailwayCall) -> bool:
    """Whether the mapping has every id and no other mapping can refer to its environment."""
    mapped_id = call.resource.environment_id
    is_distinct = all(peer.resource.environment_id not in (None, mapped_id) for peer in call.peers())
    return bool(mapped_id and call.resource.service_id and is_distinct)


async def _read_environment(call: RailwayCall) -> RailwayEnvironment:
    project = _build_project_from_mapping(call.resource)
    try:
        project |= await call.once(read_project)
    except QueryError:
        if not _are_ids_unambiguous(call):
            raise
    _validate_token_scope(call, call.resource.environment_id)
    environment_nodes = get_nodes(project["environments"])
    environments = [NamedId(node["id"], node["name"]) for node in environment_nodes]
    environment = _select_environment(call, project["name"], environments)
    _validate_token_scope(call, environment.id)
    return RailwayEnvironment(
        environment.id,
        environment.name,
        NamedId(project["id"], project["name"]),
        _is_production(project, environment_nodes[environments.index(environment)]),
        environments,
        [NamedId(node["id"], node["name"]) for node in get_nodes(project["services"])],
    )


def _select_environment(call: RailwayCall, project: str, environments: Sequence[NamedId]) -> NamedId:
    matches = [
        environment
        for environment in environments
        if _refers_to(call.resource, call.environment, environment)
    ]
    if len(matches) == 1:
        return matches[0]
    mapped_id = call.resource.environment_id
    criterion = f"with the id {quoted(mapped_id)}" if mapped_id else f"named {quoted(call.environment.name)}"
    scope_note = " that this project token reaches" if get_cached_scope(call) else ""
    raise OfflocalError(
        f"{project} has {'more than one' if matches else 'no'} Railway environment {criterion}{scope_note}.",
        f"Map it with the right environmentId. {_format_choices(environments)}",
    )


def _validate_token_scope(call: RailwayCall, environment_id: str | None) -> None:
    scope = get_cached_scope(call)
    if scope and (
        scope.project_id != call.resource.project_id or environment_id not in (None, scope.environment_id)
    ):
        raise OfflocalError(
            f"The Railway token is a project token for environment {scope.environment_id} of project"
            f" {scope.project_id}, which is not the mapped one.",
            "A person sets a workspace token, or gives this mapping an account with its own project token.",
        )


def _is_production(project: Json, environment: Json) -> bool:
    """Railway marks none as production: go by the name, and for an unclear one by being the oldest."""
    if environment.get("isEphemeral") or kind_of(environment["name"]) != "production":
        return False
    is_oldest = project.get("primaryEnvironmentId") in (None, environment["id"])
    return is_oldest or bool(_PRODUCTION_NAME_PATTERN.search(environment["name"]))


def _refers_to(
    resource: RailwayResource,
    local_environment: Environment,
    railway_environment: NamedId | RailwayEnvironment,
) -> bool:
    if resource.environment_id:
        return resource.environment_id == railway_environment.id
    return local_environment.name.casefold() == railway_environment.name.casefold()


def _build_ids(project: str, environment: str, service: str) -> Json:
    return {"projectId": project, "environmentId": environment, "serviceId": service}


def _format_choices(options: Sequence[NamedId]) -> str:
    choices = ", ".join(f"{option.name} ({option.id})" for option in options[:30])
    return f"Choose from: {choices}." if options else "There are none."
