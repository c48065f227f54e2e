"""Do the first call's imports and set-up while the client is idle."""

import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from importlib import import_module

import anyio
from mcp.server.context import CallNext, HandlerResult
lazy import stamina

from offlocal.application import Application
from offlocal.models.catalog import Catalog
from offlocal.server.connections import McpContext
from offlocal.utils.home import STORE_FILE
lazy from offlocal.http.network import get_ssl_context
lazy from offlocal.redaction import reveal_controls
lazy from offlocal.sql import classify, mask_result_rows, mask_secret_literals, parse_exact_json

IDLE_SECONDS = 0.3
IDLE_SECONDS_BEFORE_LISTING = 2.0
"""Most clients list the tools right after the handshake. One that has cached them never does."""
_SAMPLE_QUERY = "SELECT id, count(*) AS total FROM sample WHERE id > 0 GROUP BY id"


class WarmUp:
    """Server middleware that tracks requests, so that each step starts only while none is running.

    The imports run on the event loop. In a thread they would compete with a call for the same import locks.
    """

    def __init__(self, app: Application) -> None:
        self._app = app
        self._running_request_count = 0
        self._idle_at = float("inf")
        self._has_listed_tools = False

    async def __call__(self, ctx: McpContext, call_next: CallNext) -> HandlerResult:
        # A subscription stays open for as long as the connection does.
        if ctx.request_id is None or ctx.method == "subscriptions/listen":
            return await call_next(ctx)
        self._running_request_count += 1
        try:
            return await call_next(ctx)
        finally:
            self._running_request_count -= 1
            self._has_listed_tools |= ctx.method == "tools/list"
            delay = IDLE_SECONDS if self._has_listed_tools else IDLE_SECONDS_BEFORE_LISTING
            self._idle_at = time.monotonic() + delay

    async def run(self) -> None:
        """Without a store or a mapping, it stops early: such a server stays small and creates nothing."""
        app = self._app
        if not (app.settings.database_url or (app.settings.data_directory / STORE_FILE).exists()):
            return
        # The first call that needs a failed step repeats it and reports the error.
        with suppress(Exception):
            await self._run_when_idle(lambda: app.store_executor)
            catalog = await anyio.to_thread.run_sync(app.database.catalog.load, abandon_on_cancel=True)
            for step in self._list_steps(catalog):
                await self._run_when_idle(step)

    def _list_steps(self, catalog: Catalog) -> list[Callable[[], object]]:
        app, providers = self._app, {mapping.provider for mapping in catalog.mappings}
        if not providers:
            return []
        steps: list[Callable[[], object]] = [
            # A lambda, because naming a lazy import here would load it now.
            lambda: (app.transport, get_ssl_context()),
            partial(import_module, "httpcore2"),
            lambda: stamina.retry_context,
            # The redactor compiles its patterns on first use.
            lambda: reveal_controls(app.credentials.redactor.text(_SAMPLE_QUERY)),
        ]
        tools = (tool for tool in app.registry.list_actions() if tool.provider in providers)
        if any(tool.parameters.sql_names for tool in tools):
            steps += [
                lambda: classify(mask_secret_literals(_SAMPLE_QUERY)),
                lambda: mask_result_rows(_SAMPLE_QUERY, parse_exact_json('[{"id": 1, "total": 1}]')),
            ]
        return steps

    async def _run_when_idle(self, step: Callable[[], object]) -> None:
        await anyio.sleep(0.01)  # A request that arrived during the previous step goes first.
        while self._running_request_count or time.monotonic() < self._idle_at:  # noqa: ASYNC110
            await anyio.sleep(IDLE_SECONDS / 3)
        step()
