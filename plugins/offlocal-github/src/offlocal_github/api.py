"""The provider, and requests that stay inside the mapped repository."""

from collections.abc import Awaitable, Mapping
from dataclasses import dataclass
from typing import Any

from offlocal.plugin import Call, OfflocalError, Provider, ProviderError, offset_of, present, quoted

from .arguments import validate_ref
from .errors import explain_error
from .resource import Repository

GitHubCall = Call[Repository]
type Json = dict[str, Any]

MAX_PAGES = 10

provider = Provider(
    "github",
    title="GitHub",
    resource=Repository,
    base_url="https://api.github.com",
    credentials=["GITHUB_TOKEN"],
    headers={"Accept": "application/vnd.github+json", "X-GitHub-Api-Version": "2022-11-28"},
    layer="source",
)
provider.explain(explain_error)


def build_repository_path(call: GitHubCall, path: str) -> str:
    """Prefix `path` with the repository's path. `Repository` accepts only URL-safe names."""
    return f"/repos/{call.resource.full_name}{path}"


async def get_json(call: GitHubCall, path: str, /, *ids: str | int, **params: Any) -> Any:
    return await call.http.get(build_repository_path(call, path), *ids, params=params)


async def post_json(call: GitHubCall, path: str, /, *ids: str | int, **body: Any) -> Any:
    return await call.http.post(build_repository_path(call, path), *ids, json=present(body))


async def read_optional[T](request: Awaitable[T]) -> T | None:
    """Return the result of `request`, or None on HTTP 403 or 404. A rate limit error is still raised."""
    try:
        return await request
    except ProviderError as error:
        if error.status not in (403, 404) or error.retry_after is not None:
            raise
        return None


async def get_repository(call: GitHubCall) -> Json:
    return await call.once(_read_repository)


async def _read_repository(call: GitHubCall) -> Json:
    repository: Json = await get_json(call, "")
    return repository


def get_configured_branch(call: GitHubCall) -> str | None:
    """Return the branch of the call, else of the mapping, else of the environment."""
    branch = call.branch or call.resource.branch or call.environment.branch
    try:
        return validate_ref(branch) if branch else None
    except ValueError as error:
        raise OfflocalError(
            f"Invalid branch {quoted(branch)}: {error}.", "Correct the branch name."
        ) from None


async def resolve_branch(call: GitHubCall) -> str:
    """Return the configured branch, else the repository's default branch."""
    return get_configured_branch(call) or str((await get_repository(call))["default_branch"])


@dataclass(frozen=True)
class Page:
    data: Any
    next_cursor: str | None

    def build_reply(self, **fields: Any) -> Json:
        return present({**fields, "next_cursor": self.next_cursor})


async def get_page(
    call: GitHubCall, path: str, /, *ids: str | int, limit: int, cursor: str | None, **params: Any
) -> Page:
    """Read the page at `cursor`.

    GitHub paginates by page number, so per_page is the largest divisor of the offset that does not exceed
    `limit`.
    """
    offset = offset_of(cursor)
    page_size = max(page_size for page_size in range(1, limit + 1) if offset % page_size == 0)
    paging = {"page": offset // page_size + 1, "per_page": page_size}
    response = await call.http.request("GET", build_repository_path(call, path), *ids, params=params | paging)
    # The link itself is never followed: it could lead to another host or repository.
    has_next_page = 'rel="next"' in response.headers.get("link", "")
    return Page(response.data, str(offset + page_size) if has_next_page else None)


async def read_all_pages(call: GitHubCall, path: str, /, *ids: str | int, key: str, **params: Any) -> Page:
    """Concatenate the list at `key` over at most MAX_PAGES pages. `next_cursor` is set if more remain."""
    page = await get_page(call, path, *ids, limit=100, cursor=None, **params)
    items = list(page.data[key])
    for _ in range(MAX_PAGES - 1):
        if not page.next_cursor:
            break
        page = await get_page(call, path, *ids, limit=100, cursor=page.next_cursor, **params)
        items += page.data[key]
    return Page(page.data | {key: items}, page.next_cursor)


def get_login(user: Mapping[str, Any] | None) -> str | None:
    """A deleted account is null."""
    return (user or {}).get("login")
