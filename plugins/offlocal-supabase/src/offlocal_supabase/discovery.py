"""Projects that could be mapped: those that the Supabase CLI linked, and those that the token lists."""

import json
import re
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple
lazy import tomllib

from offlocal.plugin import Call, Candidate, OfflocalError, kind_of
from offlocal_supabase.plugin import REF_PATTERN, provider
from offlocal_supabase.projects import read_projects

_LINKED_PROJECT_FILE = "supabase/.temp/linked-project.json"
_PROJECT_REF_FILE = "supabase/.temp/project-ref"
_PRODUCTION_BRANCH_NAME = r"(?i)(?<![a-z])(?:prod|production|live|main|master)(?![a-z])"


class Link(NamedTuple):
    """An entry of a link file. `ref` and `name` are not validated."""

    ref: Any
    name: Any = None
    is_branch: bool = False


@provider.discover
async def discover_projects(call: Call[None]) -> list[Candidate]:
    return [
        _build_candidate(Link(project["ref"], project.get("name")), "the token's projects", linked=False)
        for project in await read_projects(call)
        if project.get("status") != "REMOVED"
    ]


@provider.linked
async def find_linked_projects(call: Call[None]) -> list[Candidate]:
    candidates: dict[str, Candidate] = {}
    for source, link in _read_links(call):
        # Only a well-formed ref is reported: other text in these files may be a secret.
        if isinstance(link.ref, str) and re.fullmatch(REF_PATTERN, link.ref):
            candidates.setdefault(link.ref, _build_candidate(link, source, linked=True))
    return list(candidates.values())


def _build_candidate(link: Link, source: str, *, linked: bool) -> Candidate:
    name = link.name if isinstance(link.name, str) else ""
    # A ref is one database and cannot serve every environment. A project of unknown kind is production.
    kind = kind_of(name)
    return Candidate(
        name=name or link.ref,
        resource={"projectRef": link.ref},
        source=source,
        linked=linked,
        environment="development" if link.is_branch and kind == "production" else kind,
    )


def _read_links(call: Call[None]) -> Iterator[tuple[str, Link]]:
    """Each link with its source. Those with a name come first."""
    override_ref = call.environ.get("SUPABASE_PROJECT_ID", "").strip()
    parent_ref = None
    for source in _PARSERS:
        is_overridden = re.fullmatch(REF_PATTERN, override_ref) and "/.temp/" in source
        for link in _read_link_file(call, source):
            if source == _LINKED_PROJECT_FILE:
                parent_ref = link.ref
            # After linking a branch, the CLI has its ref in one file and its parent's in the other.
            is_branch = source == _PROJECT_REF_FILE and parent_ref not in (None, link.ref)
            if not is_overridden or link.ref == override_ref:
                yield source, link._replace(is_branch=link.is_branch or is_branch)
    yield "SUPABASE_PROJECT_ID", Link(override_ref)


def _read_link_file(call: Call[None], source: str) -> list[Link]:
    if not (path := call.checkout / source).is_file():
        return []
    try:
        return list(_PARSERS[source](path.read_bytes()))
    except (OSError, ValueError, AttributeError, RecursionError) as error:
        raise OfflocalError(
            f"Could not read {source}: {_describe_error(error, source)}.",
            "Repair it, or run `supabase link` again.",
        ) from None


def _describe_error(error: Exception, source: str) -> str:
    """A parser's own message may quote the file."""
    if isinstance(error, OSError):
        return str(error.strerror)
    if isinstance(error, UnicodeError):
        return "it is not UTF-8"
    if isinstance(error, ValueError):
        return f"it is not valid {source.rpartition('.')[2].upper()}"
    return "it does not have the shape that the Supabase CLI writes"


def _parse_remotes(content: bytes) -> Iterator[Link]:
    # The top-level project_id is a local label, even where it looks like a ref.
    for name, remote in tomllib.loads(content.decode("utf-8-sig")).get("remotes", {}).items():
        yield Link(remote.get("project_id"), name)


def _parse_link_state(content: bytes) -> Iterator[Link]:
    state = json.loads(content)
    project, branch = state.get("project") or {}, state.get("active_branch") or {}
    yield Link(project.get("ref"), project.get("name"))
    if not branch.get("is_default") and not re.search(_PRODUCTION_BRANCH_NAME, str(branch.get("name"))):
        yield Link(branch.get("ref"), branch.get("name"), is_branch=True)


def _parse_linked_project(content: bytes) -> Iterator[Link]:
    project = json.loads(content)
    yield Link(project.get("ref"), project.get("name"))


def _parse_project_ref(content: bytes) -> Iterator[Link]:
    yield Link(content.decode("utf-8-sig").strip())


_PARSERS: dict[str, Callable[[bytes], Iterator[Link]]] = {
    "supabase/config.toml": _parse_remotes,
    "supabase/.link.json": _parse_link_state,
    ".supabase/project.json": _parse_link_state,
    _LINKED_PROJECT_FILE: _parse_linked_project,
    _PROJECT_REF_FILE: _parse_project_ref,
}
