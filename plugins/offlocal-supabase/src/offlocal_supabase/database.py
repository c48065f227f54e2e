"""Send SQL to the mapped database through the Management API."""

from typing import Any

from offlocal.plugin import Response, run_cpu_bound
from offlocal_supabase.plugin import ProjectCall
from offlocal_supabase.responses import require_list
lazy from offlocal.sql import parse_exact_json

_QUERY_PATH = "/v1/projects/{}/database/query"


async def read_rows(call: ProjectCall, statement: str, *parameters: str | int) -> list[Any]:
    """Run one statement as Supabase's read-only user, under the API's statement timeout."""
    body: dict[str, Any] = {"query": statement, "read_only": True, "disable_statement_timeout": False}
    if parameters:
        body["parameters"] = parameters
    response = await call.http.request("POST", _QUERY_PATH, call.resource.project_ref, json=body, read=True)
    return require_list(await _parse_body(response))


async def run_script(call: ProjectCall, sql: str) -> list[Any]:
    """Run `sql` in one transaction, and return the rows of the last statement that had any."""
    response = await call.http.request("POST", _QUERY_PATH, call.resource.project_ref, json={"query": sql})
    return require_list(await _parse_body(response) or [])


async def _parse_body(response: Response) -> Any:
    try:
        return await run_cpu_bound(lambda: parse_exact_json(response.text), response.content)
    except ValueError, RecursionError:
        return response.data  # None for an empty body; otherwise it raises the standard error.
