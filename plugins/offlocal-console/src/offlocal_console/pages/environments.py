"""Add, change, remove and diagnose an environment."""

from starlette.responses import Response

from offlocal.services import (
    PolicyService,
)
from offlocal_console.request import ConsoleRequest
from offlocal_console.routing import Access, Router
from offlocal_console.urls import ENVIRONMENT_ROUTE, build_project_path

router = Router()


@router.post("/projects/{project}/environments")
async def add_environment(request: ConsoleRequest) -> Response:
    kind = request.get_choice("kind", PolicyService.KINDS) if request.get_text("kind") else None
    is_new = request.workspace.projects.add_environment(
        request.get_project(), request.get_text("name"), kind, request.get_optional_text("branch")
    )
    return request.report_success(
        "The environment was added." if is_new else "That environment already exists."
    )


@router.get(ENVIRONMENT_ROUTE + "/settings", Access.ADMIN)
async def show_settings(request: ConsoleRequest) -> Response:
    return request.render_page("environment_settings", project_env=request.get_environment())


@router.post(ENVIRONMENT_ROUTE + "/settings")
async def update_environment(request: ConsoleRequest) -> Response:
    project_env = request.get_environment()
    warnings = request.workspace.projects.update_environment(
        project_env,
        name=request.get_text("name"),
        kind=request.get_choice("kind", PolicyService.KINDS),
        branch=request.get_optional_text("branch"),
        is_acknowledged=request.is_acknowledged,
    )
    return request.report_success(
        "The environment was saved.", build_project_path(project_env.project), warnings
    )


@router.post(ENVIRONMENT_ROUTE + "/remove")
async def remove_environment(request: ConsoleRequest) -> Response:
    project_env = request.get_environment()
    request.workspace.projects.remove_environment(project_env)
    return request.report_success("The environment was removed.", build_project_path(project_env.project))


@router.get(ENVIRONMENT_ROUTE + "/diagnosis")
async def show_diagnosis(request: ConsoleRequest) -> Response:
    return request.render_page("diagnosis", project_env=request.get_environment())


@router.get(ENVIRONMENT_ROUTE + "/diagnosis/report")
async def show_report(request: ConsoleRequest) -> Response:
    report = await request.workspace.projects.diagnose_environment(request.get_environment())
    return request.render_fragment("diagnosis", report=report)
