"""Projects that the checkout is linked to, and that the token can list."""

import json
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path, PurePosixPath

from offlocal.plugin import Call, Candidate, OfflocalError, find_git_root, present, together
from offlocal_vercel.plugin import provider
from offlocal_vercel.resource import Json, is_team_id
from offlocal_vercel.responses import get_next_cursor

_MAX_PAGES = 10
_MAX_LINK_BYTES = 1024 * 1024


def _build_candidate(project: object, name: object, owner: object, source: str, *, linked: bool) -> Candidate:
    # Any other owner is a user, and needs no teamId.
    team = owner if is_team_id(owner) else None
    resource = present(projectId=project, projectName=name, teamId=team)
    return Candidate(name=str(name or project), resource=resource, source=source, linked=linked)


@provider.linked
async def find_linked(call: Call[None]) -> list[Candidate]:
    """Reads only the two link files: `vercel pull` leaves real values beside them."""
    project, owner = call.environ.get("VERCEL_PROJECT_ID"), call.environ.get("VERCEL_ORG_ID")
    if project and owner:
        return [_build_candidate(project, None, owner, "VERCEL_PROJECT_ID", linked=True)]
    link = _read_link(call.checkout / ".vercel" / "project.json")
    if project := link.get("projectId"):
        name, owner = link.get("projectName"), link.get("orgId")
        return [_build_candidate(project, name, owner, ".vercel/project.json", linked=True)]
    candidates = list(_find_repository_links(call.checkout))
    if len(candidates) == 1:
        return candidates
    return [replace(candidate, component=candidate.name) for candidate in candidates]


def _find_repository_links(checkout: Path) -> Iterator[Candidate]:
    root = find_git_root(checkout) or checkout
    link, relative_checkout = (
        _read_link(root / ".vercel" / "repo.json"),
        PurePosixPath(*checkout.relative_to(root).parts),
    )
    projects = [(PurePosixPath(item.get("directory") or "."), item) for item in link.get("projects", [])]
    max_depth = max(
        (len(directory.parts) for directory, _ in projects if relative_checkout.is_relative_to(directory)),
        default=0,
    )
    for directory, item in projects:
        if directory.is_relative_to(relative_checkout) or (
            relative_checkout.is_relative_to(directory) and len(directory.parts) == max_depth
        ):
            owner = item.get("orgId") or link.get("orgId")
            yield _build_candidate(item["id"], item.get("name"), owner, ".vercel/repo.json", linked=True)


def _read_link(file: Path) -> Json:
    if not file.is_file():
        return {}
    try:
        with file.open("rb") as stream:
            link = json.loads(stream.read(_MAX_LINK_BYTES))
    except json.JSONDecodeError as error:
        raise _build_link_error(file, f"line {error.lineno} is not valid JSON") from None
    except (OSError, ValueError, RecursionError) as error:
        raise _build_link_error(file, type(error).__name__) from None
    projects = link.get("projects", []) if isinstance(link, dict) else None
    if isinstance(projects, list) and all(map(_is_linked_project, projects)):
        return dict(link)
    raise _build_link_error(file, "its fields have unexpected types")


def _build_link_error(file: Path, cause: str) -> OfflocalError:
    return OfflocalError(
        f".vercel/{file.name} cannot be read as a Vercel link file: {cause}.", "Run `vercel link` again."
    )


def _is_linked_project(entry: object) -> bool:
    return isinstance(entry, dict) and "id" in entry and isinstance(entry.get("directory", "."), str)


@provider.discover
async def discover_projects(call: Call[None]) -> list[Candidate]:
    team_id = call.setting("VERCEL_TEAM_ID")
    teams: list[str | None] = [team_id] if team_id else [None, *await _list_team_ids(call)]
    candidate_lists = await together(*(_list_projects(call, team) for team in teams))
    return list(
        {item.resource["projectId"]: item for candidates in candidate_lists for item in candidates}.values()
    )


async def _list_team_ids(call: Call[None]) -> list[str]:
    # A token that is scoped to one team may not list teams; its projects come without naming the team.
    response = await call.http.request("GET", "/v2/teams", params={"limit": 100}, accept=[403])
    return (
        []
        if response.status == 403
        else [item["id"] for item in response.data["teams"] if not item.get("limited")]
    )


async def _list_projects(call: Call[None], team: str | None) -> list[Candidate]:
    projects: list[Json] = []
    cursor = None
    for _ in range(_MAX_PAGES):
        body = await call.http.get("/v10/projects", params={"teamId": team, "limit": 100, "from": cursor})
        page = body if isinstance(body, dict) else {"projects": body or []}
        projects += page["projects"]
        if not (cursor := get_next_cursor(page)):
            break
    return [
        _build_candidate(item["id"], item["name"], item.get("accountId") or team, "Vercel", linked=False)
        for item in projects
    ]
