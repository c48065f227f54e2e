"""The ASGI application: Host and Origin, then the token, then MCP."""

import logging
from collections.abc import Callable

import anyio.lowlevel
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from mcp.server.transport_security import TransportSecurityMiddleware, TransportSecuritySettings
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.types import Message, Receive, Scope, Send

from offlocal.application import Application
from offlocal.errors import StoreError
from offlocal.server.build import build_server
from offlocal.server.http.authentication import Authenticator
from offlocal.server.http.options import HEALTH_PATH, HttpOptions
from offlocal.server.http.tracing import TracingMiddleware

TOKEN_RECHECK_SECONDS = 5.0

_SECURITY_ERRORS = {
    421: "This Host is not served. Add it to HTTP_ALLOWED_HOSTS.",
    403: "This Origin is not allowed. Add it to HTTP_ALLOWED_ORIGINS.",
}
_UNAUTHORIZED_MESSAGE = "The token is missing, wrong or revoked. Send it as `Authorization: Bearer TOKEN`."


class Endpoint:
    def __init__(self, app: Application, options: HttpOptions, authenticator: Authenticator) -> None:
        self._app, self._options, self._authenticator = app, options, authenticator
        self.stopping = anyio.Event()
        self._admission_lock = anyio.Lock()
        self._security = TransportSecurityMiddleware(
            TransportSecuritySettings(
                allowed_hosts=options.list_allowed_hosts(), allowed_origins=options.list_allowed_origins()
            )
        )
        # No elicitation: the agent that holds the token could answer the form itself.
        server = build_server(
            app, authenticator.create_context, allow_elicitation=False, connections=authenticator.connections
        )
        server.middleware.append(TracingMiddleware(app))
        self.sessions = StreamableHTTPSessionManager(
            server,
            json_response=options.json_response,
            stateless=options.stateless,
            max_request_body_size=options.max_request_bytes,
        )

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        # Admit one request per event loop iteration. Under overload the others queue here, in order,
        # instead of slowing the running calls until their deadlines pass. A slow call holds no lock.
        async with self._admission_lock:
            await anyio.lowlevel.checkpoint()
        request = Request(scope)
        try:
            response = await self._check_request(request)
        except StoreError as error:
            logging.getLogger("offlocal").error("%s", error)
            response = _build_error_response(503, "The store cannot be used. The server's log says why.")
        if response:
            await response(scope, receive, send)
        elif request.method == "GET" or request.headers.get("mcp-method") == "subscriptions/listen":
            await self._serve_stream(request, receive, send)
        else:
            await self.sessions.handle_request(scope, receive, send)

    async def _check_request(self, request: Request) -> Response | None:
        """Return the response to a request that does not reach MCP, or None to admit it."""
        if rejection := await self._security.validate_request(request):
            return _build_error_response(rejection.status_code, _SECURITY_ERRORS[rejection.status_code])
        path = request.scope["path"].rstrip("/") or "/"
        if path == HEALTH_PATH:
            await self._app.store_executor.run_lookup(self._app.database.get_state)
            return JSONResponse({"status": "ok"})
        if path != self._options.path:
            return _build_error_response(
                404, "Nothing is served at this path. MCP is at HTTP_PATH, by default /mcp."
            )
        if not (caller := await self._authenticator.authenticate(request.headers.get("authorization", ""))):
            return _build_error_response(
                401, _UNAUTHORIZED_MESSAGE, {"WWW-Authenticate": 'Bearer realm="offlocal"'}
            )
        caller.attach(request.scope)
        return None

    async def _serve_stream(self, request: Request, receive: Receive, send: Send) -> None:
        """Serve a notification stream until the server stops or the caller's token is revoked."""
        is_body_open = False

        async def send_and_track(message: Message) -> None:
            nonlocal is_body_open
            is_body_open = message.get("more_body", message["type"] == "http.response.start")
            await send(message)

        async with anyio.create_task_group() as tasks:
            tasks.start_soon(self._wait_for_stream_end, request, tasks.cancel_scope.cancel)
            await self.sessions.handle_request(request.scope, receive, send_and_track)
            tasks.cancel_scope.cancel()
        if is_body_open:
            await send({"type": "http.response.body", "body": b""})

    async def _wait_for_stream_end(self, request: Request, end_stream: Callable[[], None]) -> None:
        while True:
            with anyio.move_on_after(TOKEN_RECHECK_SECONDS):
                await self.stopping.wait()
            try:
                if self.stopping.is_set() or not await self._authenticator.authenticate(
                    request.headers.get("authorization", "")
                ):
                    return end_stream()
            except StoreError:
                return end_stream()


def _build_error_response(status: int, message: str, headers: dict[str, str] | None = None) -> Response:
    return JSONResponse({"status": "error", "error": message}, status, headers)
