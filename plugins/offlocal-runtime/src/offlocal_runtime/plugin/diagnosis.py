"""The running app's hooks for the cross-provider tools."""

from datetime import datetime
from typing import Any

from offlocal.plugin import Finding, Health, LogLine, LogQuery, Logs, OfflocalError, Weight, iso, together
from offlocal_runtime.plugin.actions import collect_app_info
from offlocal_runtime.plugin.apps import build_not_running_error, select_processes
from offlocal_runtime.plugin.declaration import RuntimeCall, provider
from offlocal_runtime.plugin.merging import collect_errors, collect_logs

_MAX_FINDINGS = 3


@provider.describe
async def describe_apps(call: RuntimeCall) -> dict[str, Any]:
    discovery = select_processes(call)
    if not discovery.running:
        return {"running": False, "limitation": str(build_not_running_error(discovery))}
    pids: dict[str, list[int]] = {}
    for process in discovery.running:
        pids.setdefault(process.name, []).append(process.pid)
    return {"running": True, "apps": [{"name": name, "pids": pids[name]} for name in pids]}


@provider.logs
async def read_logs(call: RuntimeCall, query: LogQuery) -> Logs:
    if query.deployment_id:
        raise OfflocalError("An app on this machine has no deployments.", "Leave deployment_id out.")
    return await collect_logs(select_processes(call), query)


@provider.health
async def check_health(call: RuntimeCall, since: datetime) -> Health:
    discovery, health = select_processes(call), Health()
    errors, info = await together(
        health.read("errors", collect_errors(discovery, since)),
        health.read("queries", collect_app_info(discovery)),
    )
    groups = sorted((errors or {}).get("errors", ()), key=lambda error: -error["count"])
    errors_with_stack = [error for error in groups if "stack" in error][:_MAX_FINDINGS]
    health.findings += map(_build_exception_finding, errors_with_stack)
    health.errors += [
        LogLine(entry.get("last_seen"), "error", entry["message"])
        for entry in groups
        if entry not in errors_with_stack
    ]
    if limitation := (errors or {}).get("limitation"):
        health.unread.append(limitation)
    for app in (info or {}).get("apps", [info] if info else []):
        routes = app.get("queries_per_request", ())
        n_plus_one_routes = [
            entry for entry in routes if "repeated" in entry and entry["repeated"]["at"] >= iso(since)
        ]
        health.findings += map(_build_n_plus_one_finding, n_plus_one_routes[:_MAX_FINDINGS])
        if "command" in app:
            health.limitations.append(f"'{app['name']}' runs under offlocal run, which cannot count queries.")
    return health


def _build_exception_finding(error: dict[str, Any]) -> Finding:
    ended = error.get("process_ended")
    evidence = [error["message"], *([f"at {error['where']}"] if "where" in error else [])]
    return Finding(
        "app_ended_with_error" if ended else "app_exception",
        "The app ended just after an error" if ended else f"The app raised an error {error['count']} time(s)",
        weight=Weight.FAILURE if ended else Weight.SYMPTOM,
        evidence=evidence,
        next_action="get_errors",
    )


def _build_n_plus_one_finding(stats: dict[str, Any]) -> Finding:
    repeated = stats["repeated"]
    return Finding(
        "n_plus_one",
        f"{stats['route']} runs one query {repeated['times']} times in a request",
        weight=Weight.SYMPTOM,
        evidence=[repeated["sql"], *([f"at {repeated['where']}"] if repeated["where"] else [])],
        next_action="app_info",
    )
