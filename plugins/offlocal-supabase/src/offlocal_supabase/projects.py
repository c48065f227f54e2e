"""Projects and the state of their services."""

from typing import Any

from offlocal.plugin import Call, Health, Plan, ProviderError, pick, together
from offlocal_supabase.plugin import ProjectCall, provider
from offlocal_supabase.responses import require_list

PAUSED_STATUSES = ("INACTIVE", "PAUSING")

_RUNNING_STATUSES = ("ACTIVE_HEALTHY", "ACTIVE_UNHEALTHY", "UNKNOWN")
_SERVICES = ["db", "rest", "auth", "storage", "realtime"]
_STATUS_BY_HEALTHY_FLAG = {True: "ACTIVE_HEALTHY", False: "UNHEALTHY", None: "UNKNOWN"}
_PROJECT_FIELDS = ("ref", "name", "organization_slug", "region", "status")


def is_running(project: dict[str, Any]) -> bool:
    return project.get("status", "UNKNOWN") in _RUNNING_STATUSES


async def read_projects(call: Call[Any]) -> list[dict[str, Any]]:
    return [_format_project(project) for project in require_list(await call.http.get("/v1/projects"))]


async def read_project(call: ProjectCall) -> dict[str, Any]:
    ref = call.resource.project_ref
    try:
        project = await call.http.get("/v1/projects/{}", ref)
    except ProviderError as error:
        if error.status != 404:
            raise
        return await _read_branch(call, error)
    version = (project.get("database") or {}).get("version")
    return {"ref": ref, **_format_project(project), **({"postgres_version": version} if version else {})}


async def _read_branch(call: ProjectCall, project_error: ProviderError) -> dict[str, Any]:
    """A branch's ref is no project to the API, although most project routes accept it."""
    try:
        branch = await call.http.get("/v1/branches/{}", call.resource.project_ref)
    except ProviderError as error:
        raise (project_error if error.status == 404 else error) from None
    # The response also has the database password and the JWT secret.
    fields = pick(branch, "region", "status", "postgres_version")
    return {"ref": call.resource.project_ref, "is_branch": True, **fields}


def _format_project(project: dict[str, Any]) -> dict[str, Any]:
    # The deprecated `id` is the ref too.
    return pick({"ref": project.get("id"), **project}, *_PROJECT_FIELDS)


async def read_services(call: ProjectCall) -> list[dict[str, Any]]:
    services = await call.http.get(
        "/v1/projects/{}/health", call.resource.project_ref, params={"services": _SERVICES}
    )
    return [
        pick(
            {"status": _STATUS_BY_HEALTHY_FLAG.get(service.get("healthy")), **service},
            "name",
            "status",
            "error",
        )
        for service in require_list(services)
    ]


@provider.describe
async def describe_project(call: ProjectCall) -> dict[str, Any]:
    return pick(await call.once(read_project), "ref", "name", "is_branch", "region", "status")


@provider.action(capability="read", whole_account=True, keywords="databases organization account refs")
async def list_supabase_projects(call: ProjectCall) -> dict[str, Any]:
    """List the account's Supabase projects."""
    mapped_ref = call.resource.project_ref
    projects = sorted(await read_projects(call), key=lambda project: project["ref"] != mapped_ref)
    return {"mapped_ref": mapped_ref, "projects": projects}


@provider.action(capability="read", keywords="is the database up down paused healthy status region version")
async def get_supabase_project_context(call: ProjectCall) -> dict[str, Any]:
    """Show the Supabase project and its services' health."""
    health = Health()
    project, services = await together(read_project(call), health.read("service health", read_services(call)))
    context = {**project, "api_url": f"https://{call.resource.project_ref}.supabase.co"}
    if services is None:
        return {**context, "limitation": f"Could not read {health.unread[0]}"}
    return {**context, "services": services}


@provider.action(
    capability="write", listed=False, keywords="unpause resume wake start paused inactive database"
)
async def restore_supabase_project(call: ProjectCall) -> Plan:
    """Start the mapped project again if it is paused. It restores no backup."""
    ref, status = call.resource.project_ref, (await read_project(call)).get("status", "UNKNOWN")
    is_paused = status == "INACTIVE"

    async def perform() -> dict[str, Any]:
        if not is_paused:
            return {"ref": ref, "restore_started": False, "status": status}
        await call.http.request("POST", "/v1/projects/{}/restore", ref)
        next_step = "It takes a few minutes. Call get_supabase_project_context until it is ACTIVE_HEALTHY."
        return {"ref": ref, "restore_started": True, "next_step": next_step}

    return Plan(
        f"Restore the paused project {ref}"
        if is_paused
        else f"Leave {ref} unchanged: it is {status}, not paused",
        perform,
        preview={"ref": ref, "status": status},
        content=is_paused,
        side_effects=["Its API, scheduled jobs and billing start again."] if is_paused else [],
        affects_environment=is_paused,
        check_with="Read its status with get_supabase_project_context.",
    )
