"""The web application, behind the checks that every request passes."""

from starlette.applications import Starlette
from starlette.datastructures import Headers, MutableHeaders
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Mount
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from offlocal.plugin import OfflocalError
from offlocal_console.console import Console
from offlocal_console.pages import (
    about,
    approvals,
    audit,
    change_sets,
    chatgpt,
    environments,
    logs,
    mappings,
    policy,
    projects,
    server,
    sign_in,
    timeline,
    upstreams,
)
from offlocal_console.request import ConsoleRequest
from offlocal_console.routing import Access, dispatch_request

MAX_FORM_BYTES = 65_536
_SECURITY_HEADERS = {
    "content-security-policy": "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
    "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    "cross-origin-opener-policy": "same-origin",
    "cross-origin-resource-policy": "same-origin",
    "x-content-type-options": "nosniff",
    "referrer-policy": "same-origin",
    "cache-control": "no-store",
}
_PAGES = (
    sign_in,
    approvals,
    change_sets,
    projects,
    environments,
    timeline,
    upstreams,
    mappings,
    policy,
    audit,
    server,
    chatgpt,
    logs,
    about,
)


def build_web_app(console: Console) -> Starlette:
    web_app = Starlette(
        routes=[
            *(route for page in _PAGES for route in page.router.routes),
            Mount("/static", StaticFiles(packages=[(__package__, "static")])),
        ],
        middleware=[Middleware(_SecurityMiddleware, console)],
        exception_handlers={404: _handle_not_found},
    )
    web_app.state.console = console
    return web_app


class _SecurityMiddleware:
    def __init__(self, app: ASGIApp, console: Console) -> None:
        self._app, self._console = app, console

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_SECURITY_HEADERS)
            await send(message)

        rejection = (
            self._check_request(scope["method"], Headers(scope=scope)) if scope["type"] == "http" else None
        )
        await (rejection or self._app)(scope, receive, send_with_headers)

    def _check_request(self, method: str, headers: Headers) -> Response | None:
        if headers.get("host", "").lower() not in self._console.hosts:
            return PlainTextResponse("This host name is not the console's. Set OFFLOCAL_CONSOLE_URL.", 421)
        origin, is_read = headers.get("origin"), method in ("GET", "HEAD")
        if origin not in self._console.origins and not (is_read and origin is None):
            return PlainTextResponse("This request does not come from the console's own pages.", 403)
        if "transfer-encoding" in headers or int(headers.get("content-length", 0)) > MAX_FORM_BYTES:
            return PlainTextResponse(
                f"A form states its length, which is at most {MAX_FORM_BYTES} bytes.", 413
            )
        return None


async def _handle_not_found(http_request: Request, _: Exception) -> Response:
    async def render_not_found(request: ConsoleRequest) -> Response:
        return request.render_error(OfflocalError("There is no such page."), 404)

    return await dispatch_request(http_request, render_not_found, Access.APPROVER)
