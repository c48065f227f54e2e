"""Authenticate the caller of an HTTP request."""

import hmac
from dataclasses import dataclass

from mcp.server.auth.middleware.bearer_auth import AuthenticatedUser
from mcp.server.auth.provider import AccessToken
from starlette.types import Scope

from offlocal.application import Application
from offlocal.auth.principal import LOCAL_REQUESTER, SHARED_REQUESTER, Principal
from offlocal.auth.tokens import authenticate_token
from offlocal.context import ProjectSelection, RequestContext
from offlocal.models.enums import Role
from offlocal.server.connections import ConnectionRegistry, McpContext
from offlocal.server.http.options import HttpOptions, load_or_create_token

_CALLER_SCOPE_KEY = "offlocal.caller"


@dataclass(frozen=True)
class Caller:
    id: str
    name: str
    projects: frozenset[str] | None = None

    def attach(self, scope: Scope) -> None:
        scope[_CALLER_SCOPE_KEY] = self
        # The SDK lets only the user who opened a session use it.
        scope["user"] = AuthenticatedUser(AccessToken(token="", client_id=self.id, scopes=[]))


class Authenticator:
    def __init__(self, app: Application, options: HttpOptions) -> None:
        self._app, self._options = app, options
        self.connections = ConnectionRegistry()
        is_team = app.settings.database_url is not None
        self._anonymous_caller = Caller("", SHARED_REQUESTER if is_team else LOCAL_REQUESTER)
        self.uses_generated_token = options.bearer and not options.token and not is_team
        self._shared_token = (
            load_or_create_token(app.settings.home) if self.uses_generated_token else options.token
        )
        if self._shared_token:
            app.credentials.register_secret(self._shared_token)

    async def authenticate(self, authorization: str) -> Caller | None:
        if not self._options.bearer:
            return self._anonymous_caller
        scheme, _, secret = authorization.partition(" ")
        if scheme.lower() != "bearer":
            return None
        if self._shared_token and hmac.compare_digest(secret.strip().encode(), self._shared_token.encode()):
            return self._anonymous_caller
        token = await self._app.store_executor.run_lookup(
            lambda: authenticate_token(self._app.database, secret)
        )
        return Caller(token.id, token.name, token.projects) if token else None

    def create_context(self, mcp_context: McpContext) -> RequestContext:
        """The principal is always an agent, whatever the token's role."""
        assert mcp_context.request is not None
        caller: Caller = mcp_context.request.scope[_CALLER_SCOPE_KEY]
        connection = self.connections.get_state(mcp_context)
        return RequestContext(
            self._app,
            Principal("unknown client", Role.AGENT, caller.name, caller.projects),
            # Without an MCP session, agents that share a token cannot be told apart.
            selection=connection.selection if connection else ProjectSelection(is_persistent=False),
        )
