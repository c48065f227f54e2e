"""Declare routes. Each one passes the same access check and error handling."""

import logging
import traceback
from collections.abc import Awaitable, Callable
from enum import StrEnum, auto

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from offlocal.plugin import OfflocalError
from offlocal.services import ConfirmationRequired, StoreError
from offlocal_console.request import KEY_HEADER, ConsoleRequest

type Handler = Callable[[ConsoleRequest], Awaitable[Response]]


class Access(StrEnum):
    PUBLIC = auto()
    APPROVER = auto()
    ADMIN = auto()
    LOCAL = auto()
    """Only the owner of a local console. A team's console does not have the route."""


class Router:
    """A GET needs an approver and a POST needs an admin, unless the route or the router sets `access`."""

    def __init__(self, access: Access | None = None) -> None:
        self.routes: list[Route] = []
        self._access = access

    def get(self, path: str, access: Access = Access.APPROVER) -> Callable[[Handler], Handler]:
        return self._declare_route("GET", path, self._access or access)

    def post(self, path: str, access: Access = Access.ADMIN) -> Callable[[Handler], Handler]:
        return self._declare_route("POST", path, self._access or access)

    def _declare_route(self, method: str, path: str, access: Access) -> Callable[[Handler], Handler]:
        def register_handler(handler: Handler) -> Handler:
            async def endpoint(http_request: Request) -> Response:
                return await dispatch_request(http_request, handler, access)

            self.routes.append(Route(path, endpoint, methods=[method]))
            return handler

        return register_handler


async def dispatch_request(http_request: Request, handler: Handler, access: Access) -> Response:
    request = ConsoleRequest(http_request)
    try:
        if access is not Access.PUBLIC:
            request.authenticate()
            if rejection := _check_access(request, access):
                return rejection
        if http_request.method == "POST":
            request.fields = await http_request.form(max_files=0)
        return await handler(request)
    except ConfirmationRequired as error:
        return request.request_confirmation(error.message)
    except OfflocalError as error:
        return request.render_error(error, 503 if isinstance(error, StoreError) else 400)
    except Exception:
        logging.getLogger("offlocal").error("%s", request.installation.redact_text(traceback.format_exc()))
        return request.render_error(
            OfflocalError("The console failed.", "Its terminal has the details."), 500
        )


def _check_access(request: ConsoleRequest, access: Access) -> Response | None:
    if not request.is_authenticated:
        if request.http_request.method != "POST" and KEY_HEADER not in request.http_request.headers:
            # A navigation cannot send the key. This page's script requests the same URL again with it.
            return request.render_template("sign_in", 401)
        return request.render_error(
            OfflocalError("You are signed out.", "Load the page again to sign in."), 401
        )
    if access is Access.LOCAL and request.installation.is_team:
        return request.render_error(OfflocalError("A team's console does not have this page."), 404)
    if access is Access.ADMIN and not request.workspace.principal.is_admin:
        return request.render_error(OfflocalError("Only an admin can do this."), 403)
    return None
