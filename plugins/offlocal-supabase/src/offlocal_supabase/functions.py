"""Edge functions."""

from collections.abc import Mapping
from typing import Annotated, Any

from pydantic import Field

from offlocal.plugin import Cursor, Limit, iso, pick
from offlocal_supabase.pagination import paginate
from offlocal_supabase.plugin import ProjectCall, provider
from offlocal_supabase.responses import require_list

Slug = Annotated[str, Field(pattern=r"^[A-Za-z0-9_\-]+$", max_length=200)]


def build_function_url(call: ProjectCall, slug: str) -> str:
    return f"https://{call.resource.project_ref}.supabase.co/functions/v1/{slug}"


async def read_functions(call: ProjectCall) -> list[dict[str, Any]]:
    return require_list(await call.http.get("/v1/projects/{}/functions", call.resource.project_ref))


@provider.action(capability="read", listed=False, keywords="edge functions serverless deno deployed")
async def list_supabase_functions(
    call: ProjectCall, limit: Limit = 50, cursor: Cursor | None = None
) -> dict[str, Any]:
    """List the project's edge functions."""
    functions = await read_functions(call)
    return paginate(
        "functions",
        sorted(map(format_function, functions), key=lambda function: function["slug"]),
        limit,
        cursor,
    )


@provider.action(capability="read", listed=False, keywords="edge function url version entrypoint jwt")
async def get_supabase_function(call: ProjectCall, slug: Slug) -> dict[str, Any]:
    """Show one edge function's version, settings and URL."""
    ref = call.resource.project_ref
    function = await call.http.get("/v1/projects/{}/functions/{}", ref, slug)
    return {
        **format_function(function),
        **pick(function, "entrypoint_path"),
        **_format_timestamp(function, "created_at"),
        "url": build_function_url(call, slug),
    }


def format_function(function: Mapping[str, Any]) -> dict[str, Any]:
    fields = pick(function, "slug", "name", "status", "version", "verify_jwt")
    return {**fields, **_format_timestamp(function, "updated_at")}


def _format_timestamp(function: Mapping[str, Any], field: str) -> dict[str, str]:
    return {field: iso(function[field])} if function.get(field) else {}
