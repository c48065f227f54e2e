"""The output and the status of the processes that the console started."""

from starlette.responses import JSONResponse, Response

from offlocal.plugin import OfflocalError
from offlocal_console.request import ConsoleRequest
from offlocal_console.routing import Access, Router

router = Router(Access.LOCAL)


@router.get("/logs")
async def show_logs(request: ConsoleRequest) -> Response:
    console = request.console
    statuses = {"server": console.server.process.get_status(), "tunnel": console.tunnel.get_status()}
    return request.render_page("logs", statuses=statuses, revision=console.compute_local_revision())


@router.get("/logs/{name}")
async def show_log(request: ConsoleRequest) -> Response:
    processes = {"server": request.console.server.process, "tunnel": request.console.tunnel.process}
    if not (process := processes.get(request.path_params["name"])):
        raise OfflocalError("There is no such page.")
    return request.render_fragment("log", lines=process.read_log())


@router.get("/local-revision")
async def get_local_revision(request: ConsoleRequest) -> Response:
    """Pages that show a process or its settings poll this, and render again when it changes."""
    return JSONResponse(request.console.compute_local_revision())
