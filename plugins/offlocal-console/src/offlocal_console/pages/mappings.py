"""Add, confirm, edit and remove a mapping."""

from starlette.responses import Response

from offlocal.services import (
    ResourceMapping,
)
from offlocal_console.request import ConsoleRequest
from offlocal_console.resource_fields import list_resource_fields
from offlocal_console.routing import Access, Router
from offlocal_console.urls import ENVIRONMENT_ROUTE, build_project_path

router = Router(Access.ADMIN)


@router.get(ENVIRONMENT_ROUTE + "/map/{provider}")
async def show_new_mapping(request: ConsoleRequest) -> Response:
    return _render_form(
        request, request.installation.get_provider(request.path_params["provider"]).name, None
    )


@router.get(ENVIRONMENT_ROUTE + "/mappings/{id}")
async def show_mapping(request: ConsoleRequest) -> Response:
    mapping = _get_mapping(request)
    return _render_form(request, mapping.provider, mapping)


@router.post(ENVIRONMENT_ROUTE + "/map/{provider}")
async def add_mapping(request: ConsoleRequest) -> Response:
    return _save_form(request, request.path_params["provider"], None)


@router.post(ENVIRONMENT_ROUTE + "/mappings/{id}")
async def replace_mapping(request: ConsoleRequest) -> Response:
    mapping = _get_mapping(request)
    return _save_form(request, mapping.provider, mapping.id)


@router.post(ENVIRONMENT_ROUTE + "/mappings/{id}/confirm")
async def confirm_mapping(request: ConsoleRequest) -> Response:
    request.workspace.mappings.confirm_mapping(
        request.get_environment(), request.path_params["id"], is_acknowledged=request.is_acknowledged
    )
    return request.report_success("The mapping was confirmed.")


@router.post(ENVIRONMENT_ROUTE + "/mappings/{id}/remove")
async def remove_mapping(request: ConsoleRequest) -> Response:
    project_env = request.get_environment()
    request.workspace.mappings.remove_mapping(project_env, request.path_params["id"])
    return request.report_success("The mapping was removed.", build_project_path(project_env.project))


def _get_mapping(request: ConsoleRequest) -> ResourceMapping:
    return request.workspace.mappings.get_mapping(request.get_environment(), request.path_params["id"])


def _render_form(request: ConsoleRequest, provider: str, mapping: ResourceMapping | None) -> Response:
    plugin = request.installation.plugins.get(provider)
    return request.render_page(
        "mapping",
        project_env=request.get_environment(),
        provider=provider,
        title=plugin.spec.title if plugin else provider,
        mapping=mapping,
        fields=list_resource_fields(plugin.spec) if plugin else None,
    )


def _save_form(request: ConsoleRequest, provider: str, replaced_id: str | None) -> Response:
    project_env, spec = request.get_environment(), request.installation.get_provider(provider)
    resource = {
        field.name: field.parse_value(text)
        for field in list_resource_fields(spec)
        if (text := request.get_text(f"resource.{field.name}"))
    }
    request.workspace.mappings.save_mapping(
        project_env,
        spec.name,
        resource,
        account=request.get_optional_text("account"),
        component=request.get_optional_text("component"),
        replaced_id=replaced_id,
        is_acknowledged=request.is_acknowledged,
    )
    return request.report_success("The mapping was saved.", build_project_path(project_env.project))
