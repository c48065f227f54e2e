"""Supabase's own security, performance and health checks."""

from collections.abc import Sequence
from typing import Any, Literal, get_args

from offlocal.plugin import Cursor, Limit, pick, together
from offlocal_supabase.pagination import paginate
from offlocal_supabase.plugin import ProjectCall, provider
from offlocal_supabase.responses import get_nested_field, require_list

Category = Literal["security", "performance"]

STATE_CHECKS = (
    "instance_db_down",
    "db_not_reachable",
    "db_connection_failing",
    "db_connection_limit_reached",
    "instance_alert_firing",
    "realtime_concurrent_users_near_limit",
)
_ERROR_RATE_CHECKS = (
    "log_data_api_error_rate_high",
    "log_auth_error_rate_high",
    "log_storage_error_rate_high",
    "log_edge_function_error_rate_high",
    "realtime_authorization_timeouts",
)
_LEVEL_ORDER = {"ERROR": 0, "WARN": 1}


@provider.action(
    capability="read",
    listed=False,
    untrusted=True,
    keywords="is my database secure vulnerabilities lint audit missing rls indexes slow exposed advice",
)
async def list_supabase_advisors(
    call: ProjectCall, category: Category | None = None, limit: Limit = 20, cursor: Cursor | None = None
) -> dict[str, Any]:
    """List security and performance problems that Supabase's advisors found, worst first."""
    lint_lists = await together(
        *(_read_lints(call, name) for name in ([category] if category else get_args(Category)))
    )
    lints = [lint for lint_list in lint_lists for lint in lint_list]
    return paginate(
        "advice", sorted(lints, key=lambda lint: _LEVEL_ORDER.get(lint.get("level", ""), 2)), limit, cursor
    )


async def _read_lints(call: ProjectCall, category: str) -> list[dict[str, Any]]:
    body = await call.http.get("/v1/projects/{}/advisors/{}", call.resource.project_ref, category)
    return [
        {"category": category, **pick(lint, "name", "level", "detail", "remediation")}
        for lint in require_list(body.get("lints"))
    ]


@provider.action(
    capability="read",
    listed=False,
    untrusted=True,
    keywords="database down unreachable connection limit exhausted too many connections high error rate",
)
async def list_supabase_health_advisors(call: ProjectCall) -> dict[str, Any]:
    """Run Supabase's health checks: database reachability, connection limit and error rates."""
    checks = [*STATE_CHECKS, *_ERROR_RATE_CHECKS]
    return {"advice": await run_health_checks(call, checks), "checks": checks}


async def run_health_checks(call: ProjectCall, names: Sequence[str]) -> list[dict[str, Any]]:
    """Return the lints that the named checks raise, worst first."""
    request = {"type": "project_advisors", "attributes": {"lints": [{"name": name} for name in names]}}
    body = await call.http.post(
        "/v2/projects/{}/advisors/run", call.resource.project_ref, json={"data": request}, read=True
    )
    lints = require_list(get_nested_field(body, "data", "attributes", "lints"))
    return [
        pick(lint, "name", "level", "title", "detail", "remediation", "observed_at")
        for lint in sorted(lints, key=lambda lint: _LEVEL_ORDER.get(lint.get("level", ""), 2))
    ]
