"""State that lasts as long as a connection of the legacy protocol era, which starts with a handshake."""

from dataclasses import dataclass, field
from typing import Any

import anyio
from anyio.abc import TaskGroup
from mcp.server import ServerRequestContext
from mcp.server.context import CallNext, HandlerResult

from offlocal.context import ProjectSelection

type McpContext = ServerRequestContext[Any, Any]


@dataclass(frozen=True)
class ConnectionState:
    tasks: TaskGroup
    """Cancelled when the connection closes."""
    selection: ProjectSelection = field(default_factory=ProjectSelection)
    pollers: dict[str, anyio.CancelScope] = field(default_factory=dict)
    """By the URI that each one polls."""


class ConnectionRegistry:
    """Server middleware. The SDK has no hook for the end of a connection, but it cancels running handlers
    then, so the handler of `notifications/initialized` keeps running and owns the state."""

    def __init__(self) -> None:
        # By the identity of `client_params`, which is one object for a whole connection.
        self._states: dict[int, ConnectionState] = {}

    def get_state(self, mcp_context: McpContext) -> ConnectionState | None:
        """None for a request without a handshake."""
        return self._states.get(id(mcp_context.session.client_params))

    async def __call__(self, ctx: McpContext, call_next: CallNext) -> HandlerResult:
        client_params = ctx.session.client_params
        is_handshake_end = ctx.method == "notifications/initialized" and ctx.request_id is None
        if not is_handshake_end or client_params is None or self.get_state(ctx):
            return await call_next(ctx)
        async with anyio.create_task_group() as tasks:
            self._states[id(client_params)] = ConnectionState(tasks)
            try:
                await call_next(ctx)
                await anyio.sleep_forever()
            finally:
                del self._states[id(client_params)]
        return None
