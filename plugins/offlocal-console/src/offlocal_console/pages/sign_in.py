"""Signing in and out."""

from starlette.responses import JSONResponse, RedirectResponse, Response

from offlocal_console.request import ConsoleRequest
from offlocal_console.routing import Access, Router

router = Router()


@router.get("/", Access.PUBLIC)
async def redirect_to_approvals(request: ConsoleRequest) -> Response:
    return RedirectResponse("/approvals", 303)


@router.get("/sign-in", Access.PUBLIC)
async def show_sign_in(request: ConsoleRequest) -> Response:
    return request.render_template("sign_in")


@router.post("/sign-in", Access.PUBLIC)
async def sign_in(request: ConsoleRequest) -> Response:
    return JSONResponse({"key": request.console.sessions.sign_in(request.get_text("secret")).key})


@router.post("/sign-out", Access.APPROVER)
async def sign_out(request: ConsoleRequest) -> Response:
    request.console.sessions.sign_out(request.session)
    return JSONResponse({"location": "/sign-in"})
