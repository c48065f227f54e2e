"""The Management API's routes."""

import email
import email.policy
import hashlib
import json
import sqlite3
import uuid
from collections.abc import Callable
from datetime import timedelta
from functools import partial
from typing import Any

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from offlocal.plugin import iso, now, to_datetime
from offlocal_supabase import catalog
from offlocal_supabase.sandbox.database import Rows, SqlError, SqliteRunner
from offlocal_supabase.sandbox.logs import search_logs
from offlocal_supabase.sandbox.state import CREATED_AT, SEED_SCRIPT, SandboxProject

type Handler = Callable[[SandboxProject, Request, Any], Any]

LOG_REQUESTS_PER_MINUTE = 10
_PATHS_WITHOUT_BRANCH_SUPPORT = ("", "/branches", "/types/typescript")
_DISK_BYTES = 8 * 2**30


def create_application(token: str, projects: dict[str, SandboxProject]) -> Starlette:
    async def list_projects(request: Request) -> Response:
        _authenticate(request, token)
        return JSONResponse(
            [_format_project(project) for project in projects.values() if not project.parent_ref]
        )

    async def get_branch(request: Request) -> Response:
        _authenticate(request, token)
        return JSONResponse(_format_branch_config(projects.get(request.path_params["ref"])))

    async def change_branch(request: Request) -> Response:
        _authenticate(request, token)
        return _change_branch(projects, request, await _parse_body(request))

    def build_route(
        method: str, path: str, handler: Handler, status: int = 200, version: str = "v1"
    ) -> Route:
        async def handle_request(request: Request) -> Response:
            _authenticate(request, token)
            project = projects.get(request.path_params["ref"])
            if not project or (project.parent_ref and path in _PATHS_WITHOUT_BRANCH_SUPPORT):
                raise HTTPException(404, "Project not found")
            if project.status == "INACTIVE" and path.startswith(("/database", "/health", "/types", "/adv")):
                raise HTTPException(400, "Project is paused")
            body = handler(project, request, await _parse_body(request))
            return Response(status_code=status) if body is None else JSONResponse(body, status)

        return Route(f"/{version}/projects/{{ref}}{path}", handle_request, methods=[method])

    async def format_error(_: Request, error: Any) -> Response:
        return JSONResponse({"message": error.detail}, error.status_code, error.headers)

    routes = [
        Route("/v1/projects", list_projects),
        Route("/v1/branches/{ref}", get_branch),
        Route("/v1/branches/{ref}", change_branch, methods=["DELETE"]),
        Route("/v1/branches/{ref}/merge", change_branch, methods=["POST"]),
        build_route("POST", "/restore", _restore_project),
        build_route("GET", "/database/migrations/{version}", _get_migration),
        build_route("POST", "/functions/deploy", _deploy_function, 201),
        build_route("DELETE", "/secrets", _delete_secrets),
        build_route("GET", "", _format_project),
        build_route("GET", "/health", _get_health),
        build_route("POST", "/database/query", _run_query, 201),
        build_route("GET", "/database/migrations", _list_migrations),
        build_route("POST", "/database/migrations", _apply_migration),
        build_route("GET", "/analytics/endpoints/logs", _query_logs),
        build_route("GET", "/advisors/{category}", _get_advisors),
        build_route("GET", "/functions", lambda project, *_: list(project.functions.values())),
        build_route("GET", "/functions/{slug}", _get_function),
        build_route("POST", "/advisors/run", _run_advisors, version="v2"),
        build_route("GET", "/readonly", _get_readonly_mode),
        build_route("GET", "/config/disk/util", _get_disk_usage),
        build_route("GET", "/secrets", _list_secrets),
        build_route("POST", "/secrets", _set_secrets, 201),
        build_route("GET", "/branches", _list_branches),
        build_route("POST", "/branches", partial(_create_branch, projects), 201),
        build_route("GET", "/types/typescript", _generate_types),
    ]
    return Starlette(routes=routes, exception_handlers={HTTPException: format_error})


def _authenticate(request: Request, token: str) -> None:
    if request.headers.get("authorization") != f"Bearer {token}":
        raise HTTPException(401, "Unauthorized")


async def _parse_body(request: Request) -> Any:
    """Return JSON, or for a multipart body each part's field name, file name and content."""
    body, content_type = await request.body(), request.headers.get("content-type", "")
    if not content_type.startswith("multipart/"):
        return json.loads(body) if body else None
    message = email.message_from_bytes(
        f"Content-Type: {content_type}\r\n\r\n".encode() + body, policy=email.policy.HTTP
    )
    return [
        (
            part.get_param("name", header="content-disposition"),
            part.get_filename(),
            part.get_payload(decode=True),
        )
        for part in message.walk()
        if not part.is_multipart()
    ]


def _restore_project(project: SandboxProject, *_: Any) -> None:
    if project.status != "INACTIVE":
        raise HTTPException(400, "Project is not paused")
    project.status = "ACTIVE_HEALTHY"


def _format_project(project: SandboxProject, *_: Any) -> dict[str, Any]:
    return {
        **dict.fromkeys(["id", "ref"], project.ref),
        **dict.fromkeys(["organization_id", "organization_slug"], "acme"),
        "name": project.name,
        "region": "eu-west-1",
        "created_at": CREATED_AT,
        "status": project.status,
        "database": {
            "host": f"db.{project.ref}.supabase.co",
            "version": "17.4.1",
            "postgres_engine": "17",
            "release_channel": "ga",
        },
    }


def _get_health(project: SandboxProject, request: Request, _: Any) -> Rows:
    return [
        {"name": name, "healthy": False, "status": "UNHEALTHY", "error": project.service_errors[name]}
        if name in project.service_errors
        else {"name": name, "healthy": True, "status": "ACTIVE_HEALTHY"}
        for name in request.query_params.getlist("services")
    ]


def _run_query(project: SandboxProject, _: Request, body: Any) -> Rows:
    if body["query"] == catalog.MIGRATION_SCRIPTS_QUERY:  # The history is kept outside the database.
        versions = sorted(project.migrations, reverse=True)[: body["parameters"][0]]
        return [
            {"version": version, "statements": project.migration_statements.get(version)}
            for version in versions
        ]
    try:
        return project.run_sql(body["query"], body.get("parameters", []), body.get("read_only") is True)
    except SqlError as error:
        raise HTTPException(400, f"Failed to run sql query: {error}") from None


def _list_migrations(project: SandboxProject, *_: Any) -> Rows:
    return [{"version": version, "name": name} for version, name in project.migrations.items()]


def _apply_migration(project: SandboxProject, request: Request, body: Any) -> None:
    key = request.headers.get("idempotency-key", "")
    if not key or key not in project.idempotency_keys:
        _run_query(project, request, body)
        project.idempotency_keys.add(key)
        version = str(int(max(project.migrations, default="0")) + 1)
        project.migrations[version] = body.get("name", "")
        project.migration_statements[version] = [body["query"]]


def _get_migration(project: SandboxProject, request: Request, _: Any) -> dict[str, Any]:
    if (version := request.path_params["version"]) not in project.migrations:
        raise HTTPException(404, "Migration not found")
    statements = project.migration_statements.get(version, [])
    return {"version": version, "name": project.migrations[version], "statements": statements}


def _change_branch(projects: dict[str, SandboxProject], request: Request, body: Any) -> Response:
    branch = projects.get(request.path_params["ref"])
    if not branch or not branch.parent_ref:
        raise HTTPException(404, "Branch not found")
    parent = projects[branch.parent_ref]
    if request.method == "POST":
        _merge_branch(branch, parent, body.get("migration_version"))
        return JSONResponse({"workflow_run_id": f"run-{branch.ref}", "message": "ok"}, 201)
    parent.branches = [record for record in parent.branches if record["project_ref"] != branch.ref]
    del projects[branch.ref]
    return JSONResponse({"message": "ok"})


def _merge_branch(branch: SandboxProject, parent: SandboxProject, last_version: str | None) -> None:
    for version in sorted(branch.migrations.keys() - parent.migrations.keys()):
        if version <= (last_version or version):
            statements = branch.migration_statements.get(version, [])
            parent.run_sql(";".join(statements), [], False)
            parent.migrations[version], parent.migration_statements[version] = (
                branch.migrations[version],
                statements,
            )
    parent.functions |= branch.functions


def _query_logs(project: SandboxProject, request: Request, _: Any) -> dict[str, Any]:
    project.log_request_times = [
        time for time in project.log_request_times if now() - time < timedelta(minutes=1)
    ]
    if len(project.log_request_times) >= LOG_REQUESTS_PER_MINUTE:
        reset_seconds = 60 - int((now() - project.log_request_times[0]).total_seconds())
        raise HTTPException(429, "Too Many Requests", {"X-RateLimit-Reset": str(reset_seconds)})
    project.log_request_times.append(now())
    params = request.query_params
    end = to_datetime(params.get("iso_timestamp_end") or now())
    start = to_datetime(params.get("iso_timestamp_start") or end - timedelta(minutes=1))
    if not timedelta(0) < end - start <= timedelta(hours=24):
        raise HTTPException(400, "The time range must be no more than 24 hours")
    try:
        return {"result": search_logs(project.logs, params["sql"], start, end)}
    except sqlite3.Error as error:
        return {"error": str(error)}


def _get_advisors(project: SandboxProject, request: Request, _: Any) -> dict[str, Any]:
    category = request.path_params["category"].upper()
    return {"lints": [_format_lint(lint) for lint in project.lints if lint["category"] == category]}


def _run_advisors(project: SandboxProject, _: Request, body: Any) -> dict[str, Any]:
    names = {lint["name"] for lint in body["data"]["attributes"]["lints"]} | {"advisor_check_unavailable"}
    lints = [_format_lint(lint) for lint in project.lints if lint["name"] in names]
    return {"data": {"type": "project_advisors", "attributes": {"lints": lints}}}


def _format_lint(lint: dict[str, str]) -> dict[str, Any]:
    return {
        **dict.fromkeys(["name", "cache_key"], lint["name"]),
        **dict.fromkeys(["description", "detail"], lint["detail"]),
        "title": lint["title"],
        "level": lint["level"],
        "facing": "EXTERNAL",
        "categories": [lint["category"]],
        "remediation": "https://supabase.com/docs/guides/database/database-linter",
    }


def _get_readonly_mode(project: SandboxProject, *_: Any) -> dict[str, Any]:
    return {"enabled": project.is_read_only, "override_enabled": False, "override_active_until": CREATED_AT}


def _get_disk_usage(project: SandboxProject, *_: Any) -> dict[str, Any]:
    used_bytes = int(_DISK_BYTES * project.disk_used_percent / 100)
    metrics = {
        "fs_size_bytes": _DISK_BYTES,
        "fs_used_bytes": used_bytes,
        "fs_avail_bytes": _DISK_BYTES - used_bytes,
    }
    return {"timestamp": iso(now()), "metrics": metrics}


def _get_function(project: SandboxProject, request: Request, _: Any) -> dict[str, Any]:
    if not (function := project.functions.get(request.path_params["slug"])):
        raise HTTPException(404, "Function not found")
    return function


def _deploy_function(project: SandboxProject, request: Request, parts: Any) -> dict[str, Any]:
    metadata = next(json.loads(content) for field, _, content in parts if field == "metadata")
    files = {path: content for field, path, content in parts if field == "file"}
    if metadata["entrypoint_path"] not in files:
        raise HTTPException(400, "Entrypoint path does not exist")
    slug, timestamp = request.query_params["slug"], int(now().timestamp() * 1000)
    previous = project.functions.get(
        slug, {"id": str(uuid.uuid5(uuid.NAMESPACE_URL, slug)), "version": 0, "created_at": timestamp}
    )
    project.function_files[slug] = files
    project.functions[slug] = previous | {
        "slug": slug,
        "name": metadata.get("name", slug),
        "status": "ACTIVE",
        "version": previous["version"] + 1,
        "updated_at": timestamp,
        "verify_jwt": metadata.get("verify_jwt", True),
        "entrypoint_path": metadata["entrypoint_path"],
        "source_sha256": hashlib.sha256(repr(sorted(files.items())).encode()).hexdigest(),
    }
    return project.functions[slug]


def _delete_secrets(project: SandboxProject, _: Request, names: Any) -> None:
    project.secrets = {name: value for name, value in project.secrets.items() if name not in names}


def _list_secrets(project: SandboxProject, *_: Any) -> Rows:
    return [
        {
            "name": name,
            "value": hashlib.sha256(value.encode()).hexdigest(),
            "updated_at": project.secret_update_times.get(name, CREATED_AT),
        }
        for name, value in project.secrets.items()
    ]


def _set_secrets(project: SandboxProject, _: Request, body: Any) -> None:
    project.secrets |= {secret["name"]: secret["value"] for secret in body}
    project.secret_update_times |= {secret["name"]: iso(now()) for secret in body}


def _list_branches(project: SandboxProject, *_: Any) -> Rows:
    if not project.branches:  # Creating the first branch turns branching on.
        raise HTTPException(422, "Preview branching is not enabled")
    return project.branches


def _format_branch_config(branch: SandboxProject | None) -> dict[str, Any]:
    if not branch or not branch.parent_ref:
        raise HTTPException(404, "Branch not found")
    return {
        "ref": branch.ref,
        "region": "eu-west-1",
        "status": branch.status,
        "postgres_version": "17.4.1",
        "postgres_engine": "17",
        "release_channel": "ga",
        "db_host": f"db.{branch.ref}.supabase.co",
        "db_port": 5432,
        "db_user": "postgres",
        "db_pass": f"sandbox-database-{branch.ref}",
        "jwt_secret": f"sandbox-signing-{branch.ref}",
    }


def _create_branch(
    projects: dict[str, SandboxProject], project: SandboxProject, _: Request, body: Any
) -> dict[str, Any]:
    number = next(project.branch_numbers)
    branch = {
        "id": str(uuid.UUID(int=number, version=4)),
        "name": body["branch_name"],
        "project_ref": f"{project.ref[:11]}branch"
        + "".join(chr(97 + int(digit)) for digit in f"{number:03}"),
        "parent_project_ref": project.ref,
        "region": "eu-west-1",
        "status": "CREATING_PROJECT",
        **dict.fromkeys(["is_default", "persistent", "with_data"], False),
        **dict.fromkeys(["created_at", "updated_at"], CREATED_AT),
        **({"git_branch": body["git_branch"]} if "git_branch" in body else {}),
    }
    project.branches.append(branch)
    ref = branch["project_ref"]
    projects[ref] = SandboxProject(ref, branch["name"], SqliteRunner(SEED_SCRIPT), parent_ref=project.ref)
    projects[ref].migrations = dict(project.migrations)
    return branch


def _generate_types(project: SandboxProject, *_: Any) -> dict[str, str]:
    lines = ["export type Database = {", "  public: {", "    Tables: {"]
    for table in project.run_sql(catalog.TABLES_QUERY, ["public", 1000, 0], True):
        columns = project.run_sql(catalog.TABLE_QUERY, ["public", table["name"]], True)[0]["columns"]
        types = {column["name"]: "number" if "int" in column["type"] else "string" for column in columns}
        row = "; ".join(f"{name}: {type_name}" for name, type_name in types.items())
        lines.append(f"      {table['name']}: {{ Row: {{ {row} }} }}")
    return {"types": "\n".join([*lines, "    }", "  }", "}", ""])}
