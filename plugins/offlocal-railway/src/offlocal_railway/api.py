"""Send GraphQL documents with whichever kind of token is set.

A token's text does not identify its kind. It is sent as a bearer token until Railway rejects a query
and confirms that it is a project token, so account and workspace tokens cost no extra request.
"""

import re
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from hashlib import sha256
from typing import Any

from offlocal.plugin import Auth, Call, ProviderError
from offlocal_railway.declaration import Json, omit_none, provider
from offlocal_railway.errors import AuthorizationError, QueryError
lazy from offlocal_railway.transport import execute_document

PAGE_INFO = "pageInfo { hasNextPage endCursor }"
_SCOPE_QUERY = "query Scope { projectToken { projectId environmentId } }"
_MAX_PAGES = 20


@dataclass(frozen=True)
class TokenScope:
    """The one environment that a project token reaches."""

    project_id: str
    environment_id: str


_scopes_by_token_hash: dict[bytes, TokenScope] = {}


def get_cached_scope(call: Call[Any]) -> TokenScope | None:
    return _scopes_by_token_hash.get(_hash_token(call))


async def read_token_scope(call: Call[Any]) -> TokenScope | None:
    """Return the scope of a project token, or None for any other kind of token."""
    if not get_cached_scope(call):
        try:
            project_token = (await _send_document(call, _SCOPE_QUERY, {}, is_project_token=True))[
                "projectToken"
            ]
        except AuthorizationError, QueryError:
            return None
        _scopes_by_token_hash[_hash_token(call)] = TokenScope(
            project_token["projectId"], project_token["environmentId"]
        )
    return get_cached_scope(call)


async def run_query(call: Call[Any], document: str, **variables: Any) -> Json:
    """Run a query.

    Fields in «» are optional: one failed field nulls the whole response, so a retry omits them.
    """
    try:
        return await _query_with_token_detection(call, re.sub("[«»]", "", document), variables)
    except QueryError:
        if "«" not in document:
            raise
    document = re.sub("«[^»]*»", "", document)
    used_names = set(re.findall(r"\$(\w+)", document))
    used_variables = {name: value for name, value in variables.items() if name in used_names}
    return await _query_with_token_detection(call, document, used_variables)


async def _query_with_token_detection(call: Call[Any], document: str, variables: Json) -> Json:
    is_project_token = get_cached_scope(call) is not None
    try:
        return await _send_document(call, document, variables, is_project_token=is_project_token)
    except AuthorizationError:
        if is_project_token or not await call.once(read_token_scope):
            raise
    return await _send_document(call, document, variables, is_project_token=True)


async def run_mutation(call: Call[Any], document: str, **variables: Any) -> Any:
    """Send a mutation once, with the token kind that planning detected, and return its only field."""
    data = await _send_document(
        call, document, variables, is_project_token=get_cached_scope(call) is not None
    )
    return next(iter(data.values()))


def get_nodes(connection: Json) -> list[Json]:
    return [edge["node"] for edge in connection["edges"] if not edge["node"].get("deletedAt")]


def get_next_cursor(connection: Json) -> str | None:
    page = connection.get("pageInfo") or {}
    return page["endCursor"] if page.get("hasNextPage") else None


async def read_all_nodes(read_page: Callable[[str | None], Awaitable[Json]]) -> list[Json]:
    nodes: list[Json] = []
    cursor = None
    for _ in range(_MAX_PAGES):
        connection = await read_page(cursor)
        nodes += get_nodes(connection)
        if not (cursor := get_next_cursor(connection)):
            return nodes
    raise ProviderError(f"Railway's list has more than {_MAX_PAGES} pages.", "Use Railway's dashboard.")


async def _send_document(call: Call[Any], document: str, variables: Json, *, is_project_token: bool) -> Json:
    token = _get_token(call)
    headers = {"Project-Access-Token": token} if is_project_token else {"Authorization": f"Bearer {token}"}
    return await execute_document(call.http, Auth(headers), document, omit_none(**variables))


def _get_token(call: Call[Any]) -> str:
    return call.credential(*provider.spec.credentials)


def _hash_token(call: Call[Any]) -> bytes:
    return sha256(_get_token(call).encode()).digest()
