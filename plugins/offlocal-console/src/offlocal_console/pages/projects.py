"""Projects: their mappings with live status, their settings and their notes."""

from starlette.responses import Response

from offlocal.plugin import together
from offlocal.services import ProjectEnvironment
from offlocal_console.grid import Grid
from offlocal_console.request import ConsoleRequest
from offlocal_console.routing import Access, Router
from offlocal_console.urls import build_project_path

router = Router()
_NOTE_PAGE_SIZE = 50


@router.get("/projects")
@router.get("/projects/{project}")
async def show_project(request: ConsoleRequest) -> Response:
    workspace, project = request.workspace, request.find_current_project()
    cursor = request.get_optional_text("cursor")
    notes, next_cursor = (
        workspace.projects.list_notes(project, _NOTE_PAGE_SIZE, cursor) if project else ([], None)
    )
    return request.render_page(
        "projects",
        projects=workspace.projects.list_projects(),
        project=project,
        grid=project and Grid(request.installation, workspace, project),
        notes=notes,
        next_cursor=next_cursor,
        has_cursor=cursor is not None,
    )


@router.get("/projects/{project}/live")
async def show_live_grid(request: ConsoleRequest) -> Response:
    grid = Grid(request.installation, request.workspace, request.get_project())

    async def fetch_status(project_env: ProjectEnvironment) -> None:
        grid.set_live_status(project_env, await request.workspace.projects.fetch_resources(project_env))

    await together(*map(fetch_status, grid.environments))
    return request.render_fragment("grid", grid=grid)


@router.post("/projects")
async def create_project(request: ConsoleRequest) -> Response:
    project, is_new = request.workspace.projects.create_project(request.get_text("name"))
    return request.report_success(
        "The project was created." if is_new else "That project already exists.", build_project_path(project)
    )


@router.get("/projects/{project}/settings", Access.ADMIN)
async def show_settings(request: ConsoleRequest) -> Response:
    return request.render_page("project_settings", project=request.get_project())


@router.post("/projects/{project}/settings")
async def update_project(request: ConsoleRequest) -> Response:
    project, warnings = request.workspace.projects.update_project(
        request.get_project(),
        name=request.get_text("name"),
        slug=request.get_optional_text("slug"),
        description=request.get_optional_text("description"),
    )
    return request.report_success("The project was saved.", build_project_path(project), warnings)


@router.post("/projects/{project}/remove")
async def remove_project(request: ConsoleRequest) -> Response:
    request.workspace.projects.remove_project(request.get_project())
    return request.report_success("The project was removed.", "/projects")


@router.post("/projects/{project}/notes")
async def add_note(request: ConsoleRequest) -> Response:
    tags = request.get_text("tags").replace(",", " ").split()
    request.workspace.projects.add_note(
        request.get_project(), request.get_optional_text("environment"), request.get_text("note"), tags
    )
    return request.report_success("The note was saved.")


@router.post("/projects/{project}/notes/{id}/remove")
async def remove_note(request: ConsoleRequest) -> Response:
    request.workspace.projects.remove_note(request.get_project(), request.path_params["id"])
    return request.report_success("The note was removed.")
