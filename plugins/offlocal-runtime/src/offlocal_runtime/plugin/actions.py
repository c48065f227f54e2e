"""The tools, and the reads behind the resources."""

from typing import Annotated, Any
from urllib.parse import quote

from pydantic import Field

from offlocal.plugin import Level, Limit, LineLimit, LogQuery, Logs, Since, Text
from offlocal_runtime.database.statements import prepare_read
from offlocal_runtime.plugin.apps import (
    query_all_processes,
    query_database,
    query_each_app,
    select_processes,
    to_dict,
)
from offlocal_runtime.plugin.client import call_tool, read_resource
from offlocal_runtime.plugin.declaration import AppName, RuntimeCall, provider
from offlocal_runtime.plugin.discovery import DiscoveryResult, Process
from offlocal_runtime.plugin.merging import collect_errors, collect_logs
lazy from offlocal.sql import mask_result_rows

type Result = dict[str, Any]
RowLimit = Annotated[int, Field(ge=1, le=1000)]


@provider.action(capability="read", untrusted=True, keywords="local dev server console output stdout")
async def get_logs(
    call: RuntimeCall,
    level: Level | None = None,
    text: Text | None = None,
    since: Since | None = None,
    until: Since | None = None,
    limit: LineLimit = 100,
    app: AppName | None = None,
) -> Logs:
    """Logs of the app running on this machine: this level and worse, containing text."""
    return await collect_logs(
        select_processes(call, app), LogQuery(since=since, limit=limit, level=level, text=text), until
    )


@provider.action(capability="read", untrusted=True, keywords="local exception traceback crash stack trace")
async def get_errors(
    call: RuntimeCall, since: Since | None = None, limit: Limit = 10, app: AppName | None = None
) -> Result:
    """Errors of the app running on this machine, grouped, with stack traces; most recent first."""
    result = await collect_errors(select_processes(call, app), since)
    return {**result, "errors": result["errors"][:limit], "total": len(result["errors"])}


@provider.action(
    capability="read",
    untrusted=True,
    keywords="local database sql select rows sqlite postgres mysql",
    narrow="Select fewer columns or rows.",
)
async def db_query(call: RuntimeCall, sql: Text, limit: RowLimit = 100, app: AppName | None = None) -> Result:
    """Run one read-only SQL statement on the local app's database. Tables: runtime_tables."""

    async def run_query(process: Process) -> Any:
        limited_sql = prepare_read(sql, process.dialect or "postgres", limit)
        # Only `attach` and `offlocal run` name a dialect. They add the LIMIT and report further rows.
        if process.dialect:
            return await call_tool(process, "db_query", sql=sql, limit=limit)
        return _mask_rows(limited_sql, await call_tool(process, "db_query", sql=limited_sql, limit=limit))

    return await query_database(select_processes(call, app), run_query)


def _mask_rows(statement: str, result: Any) -> Any:
    """Another server masks nothing, and may return its rows under any key."""
    if isinstance(result, dict):
        return {key: _mask_rows(statement, value) for key, value in result.items()}
    is_table = isinstance(result, list) and all(isinstance(row, dict) for row in result)
    return mask_result_rows(statement, result) if is_table else result


@provider.action(capability="read", untrusted=True, keywords="local routes endpoints uptime pid n+1 queries")
async def app_info(call: RuntimeCall, app: AppName | None = None) -> Result:
    """The local app's name, version, pid, uptime, routes and queries per request. Config: runtime_config."""
    return await collect_app_info(select_processes(call, app))


async def collect_app_info(discovery: DiscoveryResult) -> Result:
    replies = await query_all_processes(discovery, lambda process: call_tool(process, "app_info"))
    apps: dict[str, Result] = {}
    for process, response in replies.responses:
        info = {"name": process.name, "pid": process.pid, **to_dict(response)}
        if (newest := apps.setdefault(process.name, info)) is not info:
            newest["pids"] = [*newest.get("pids", [newest["pid"]]), info["pid"]]
            if queries := _merge_route_statistics(
                [*newest.get("queries_per_request", ()), *info.get("queries_per_request", ())]
            ):
                newest["queries_per_request"] = queries
    return replies.add_limitation(
        {"apps": list(apps.values())} if replies.has_multiple_apps else next(iter(apps.values()))
    )


def _merge_route_statistics(worker_statistics: list[Result]) -> list[Result]:
    routes: dict[str, Result] = {}
    for stats in sorted(worker_statistics, key=lambda route_stats: -route_stats["max_queries"]):
        merged = routes.get(stats["route"], {"requests": 0})
        routes[stats["route"]] = {**stats, **merged, "requests": merged["requests"] + stats["requests"]}
    return list(routes.values())


@provider.action(capability="read", listed=False, uri="config://current", keywords="settings variables")
async def runtime_config(call: RuntimeCall, app: AppName | None = None) -> Result:
    """The local app's configuration as it sees it, redacted, and its environment variables' names."""
    return await query_each_app(
        select_processes(call, app), lambda process: read_resource(process, "config://current")
    )


@provider.action(capability="read", listed=False, uri="flags://state", keywords="toggles switches")
async def runtime_flags(call: RuntimeCall, app: AppName | None = None) -> Result:
    """The local app's feature flags, and the environment that it runs as."""
    return await query_each_app(
        select_processes(call, app), lambda process: read_resource(process, "flags://state")
    )


@provider.action(capability="read", listed=False, uri="schema://tables", keywords="schema list")
async def runtime_tables(call: RuntimeCall, app: AppName | None = None) -> Result:
    """The tables and views in the local app's database."""
    return await query_database(
        select_processes(call, app), lambda process: read_resource(process, "schema://tables")
    )


@provider.action(capability="read", listed=False, uri="schema://table/{name}", keywords="schema describe")
async def runtime_table(
    call: RuntimeCall, name: Annotated[str, Field(min_length=1, max_length=200)], app: AppName | None = None
) -> Result:
    """The columns, keys and indexes of a table in the local app's database."""
    uri = f"schema://table/{quote(name, safe='')}"
    return await query_database(select_processes(call, app), lambda process: read_resource(process, uri))


@provider.action(capability="read", listed=False, untrusted=True, uri="logs://tail", keywords="follow live")
async def runtime_log_tail(call: RuntimeCall) -> Logs:
    """The local app's newest log lines. Subscribe to the resource to follow them."""
    return await collect_logs(select_processes(call), LogQuery(limit=50))
