"""Propose mappings from the Railway CLI's link and from what the token can list."""

import json
from pathlib import Path

from offlocal.plugin import Call, Candidate, OfflocalError, together
from offlocal_railway.api import PAGE_INFO, get_cached_scope, get_nodes, read_all_nodes, run_query
from offlocal_railway.declaration import Json, omit_none, provider
from offlocal_railway.errors import AuthorizationError
from offlocal_railway.target import PROJECT_FIELDS, PROJECT_QUERY

_LINK_FILE = "~/.railway/config.json"
_MAX_LINK_FILE_BYTES = 5_000_000
_WORKSPACES_QUERY = "query Workspaces { apiToken { workspaces { id } } }"
_PROJECTS_QUERY = f"""query Projects($workspaceId: String!, $after: String) {{
  projects(workspaceId: $workspaceId, first: 50, after: $after) {{
    edges {{ node {{ {PROJECT_FIELDS} }} }} {PAGE_INFO}
  }}
}}"""


@provider.linked
async def find_linked(call: Call[None]) -> list[Candidate]:
    link = _read_link(call)
    overrides = {
        field: value
        for field in ("project", "environment", "service")
        if (value := call.environ.get(f"RAILWAY_{field.upper()}_ID", "").strip())
    }
    if overrides.get("project", link.get("project")) != link.get("project"):
        link = {}
    if overrides.get("environment", link.get("environment")) != link.get("environment"):
        link.pop("environmentName", None)
    link |= overrides
    if "project" not in link:
        return []
    # An id whose name is unknown could be production's, and would be proposed for every environment.
    environment = link.get("environmentName")
    resource = omit_none(
        projectId=link["project"],
        environmentId=link.get("environment") if environment else None,
        serviceId=link.get("service"),
        projectName=link.get("name"),
    )
    source = "RAILWAY_PROJECT_ID" if "project" in overrides else _LINK_FILE
    name = link.get("name", link["project"])
    return [Candidate(name=name, resource=resource, source=source, linked=True, environment=environment)]


@provider.discover
async def discover_services(call: Call[None]) -> list[Candidate]:
    try:
        workspaces = (await run_query(call, _WORKSPACES_QUERY))["apiToken"]["workspaces"]
    except AuthorizationError:
        if not (scope := get_cached_scope(call)):
            raise
        return _build_candidates(
            (await run_query(call, PROJECT_QUERY, id=scope.project_id))["project"], scope.environment_id
        )
    project_lists = await together(*(_read_projects(call, workspace["id"]) for workspace in workspaces))
    return [
        candidate
        for projects in project_lists
        for project in projects
        for candidate in _build_candidates(project)
    ]


def _read_link(call: Call[None]) -> dict[str, str]:
    """The nearest link at or above the checkout. The file holds login tokens too: only `projects` is kept."""
    home = call.environ.get("USERPROFILE") or call.environ.get("HOME") or Path.home()
    file = Path(home, ".railway", "config.json")
    try:
        if not file.is_file():
            return {}
        if file.stat().st_size > _MAX_LINK_FILE_BYTES:
            raise OfflocalError(f"{_LINK_FILE} is larger than 5 MB.", "Map the project by its id.")
        projects = json.loads(file.read_bytes()).get("projects") or {}
        links = {Path(directory): link for directory, link in projects.items()}
        link: Json = next(
            (links[directory] for directory in (call.checkout, *call.checkout.parents) if directory in links),
            {},
        )
        return {field: value for field, value in link.items() if value and isinstance(value, str)}
    except (OSError, ValueError, AttributeError, RecursionError) as error:
        # The error's own text could quote the file.
        cause = f"line {error.lineno}" if isinstance(error, json.JSONDecodeError) else type(error).__name__
        raise OfflocalError(
            f"{_LINK_FILE} cannot be read as the Railway CLI's JSON ({cause}).",
            "Run `railway link` again, or map the project by its id.",
        ) from None


async def _read_projects(call: Call[None], workspace_id: str) -> list[Json]:
    async def read_page(after: str | None) -> Json:
        connection: Json = (await run_query(call, _PROJECTS_QUERY, workspaceId=workspace_id, after=after))[
            "projects"
        ]
        return connection

    return await read_all_nodes(read_page)


def _build_candidates(project: Json, scoped_environment_id: str | None = None) -> list[Candidate]:
    services = get_nodes(project["services"])
    return [
        Candidate(
            name=project["name"] if len(services) == 1 else f"{project['name']}/{service['name']}",
            resource={
                "projectId": project["id"],
                "environmentId": environment["id"],
                "serviceId": service["id"],
                "projectName": project["name"],
            },
            source="Railway token",
            environment=environment["name"],
        )
        for environment in get_nodes(project["environments"])
        if (
            environment["id"] == scoped_environment_id
            if scoped_environment_id
            else not environment.get("isEphemeral")
        )
        for service in services
    ]
