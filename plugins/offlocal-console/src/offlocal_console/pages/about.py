"""The version, the store and the installed plugins."""

from starlette.responses import Response

from offlocal_console.request import ConsoleRequest
from offlocal_console.routing import Router

router = Router()


@router.get("/about")
async def show_about(request: ConsoleRequest) -> Response:
    return request.render_page("about", installation=request.installation)
