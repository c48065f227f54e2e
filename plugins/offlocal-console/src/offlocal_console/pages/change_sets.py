"""Change sets: the recent ones, and the progress of one."""

from starlette.concurrency import run_in_threadpool
from starlette.responses import Response

from offlocal_console.request import ConsoleRequest
from offlocal_console.routing import Access, Router

router = Router(Access.APPROVER)
_MAX_LISTED_COUNT = 50


@router.get("/change-sets")
async def show_change_sets(request: ConsoleRequest) -> Response:
    return request.render_page("change_sets")


@router.get("/change-sets/recent")
async def show_recent(request: ConsoleRequest) -> Response:
    views = await run_in_threadpool(request.workspace.change_sets.list_recent, _MAX_LISTED_COUNT + 1)
    return request.render_fragment(
        "change_sets", views=views[:_MAX_LISTED_COUNT], has_older=len(views) > _MAX_LISTED_COUNT
    )


@router.get("/change-sets/{id}")
async def show_change_set(request: ConsoleRequest) -> Response:
    view = request.workspace.change_sets.get_change_set(request.path_params["id"])
    return request.render_page("change_set", change_set=view.change_set)


@router.get("/change-sets/{id}/progress")
async def show_progress(request: ConsoleRequest) -> Response:
    view = request.workspace.change_sets.get_change_set(request.path_params["id"])
    return request.render_fragment("progress", view=view)
