"""Select the processes that a call addresses, and query them concurrently."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Any

from offlocal.plugin import OfflocalError, OutOfScope, each_outcome, quoted, suggest
from offlocal_runtime.plugin.client import AppUnreachable
from offlocal_runtime.plugin.declaration import RuntimeCall
from offlocal_runtime.plugin.discovery import DiscoveryResult, Process, discover_processes

_START_HINT = "Start the app with attach() in its code, or as `offlocal run -- COMMAND`, then call again."

type Query = Callable[[Process], Awaitable[Any]]


@dataclass
class Replies:
    responses: list[tuple[Process, Any]]
    failures: list[str]

    @property
    def has_multiple_apps(self) -> bool:
        return len({process.name for process, _ in self.responses}) > 1

    def add_limitation(self, result: dict[str, Any]) -> dict[str, Any]:
        return {**result, "limitation": " ".join(self.failures)} if self.failures else result


def select_processes(call: RuntimeCall, app: str | None = None) -> DiscoveryResult:
    discovery = discover_processes(call.checkout, call.environ)
    for process in discovery.running:
        call.redactor.add(process.token)
    if mapped_app := call.resource.app:
        discovery = _filter_by_app(discovery, mapped_app)
        if app and app != mapped_app and not _filter_by_app(discovery, app).running:
            raise OutOfScope(f"This environment is mapped to the app '{mapped_app}'.", "Leave `app` out.")
    selection = _filter_by_app(discovery, app) if app else discovery
    if discovery.running and not (selection.running or selection.ended):
        names = [process.name for process in discovery.running]
        raise OfflocalError(f"No running app is called {quoted(app)}.", suggest(app, names))
    return selection


def _filter_by_app(discovery: DiscoveryResult, app: str) -> DiscoveryResult:
    running = [process for process in discovery.running if app in (process.name, str(process.pid))]
    return DiscoveryResult(
        running, [entry for entry in discovery.ended if entry["name"] == app], discovery.problems
    )


def build_not_running_error(discovery: DiscoveryResult) -> OfflocalError:
    causes = [
        f"'{entry['name']}' has ended, and get_errors has its last errors." for entry in discovery.ended
    ]
    causes = [*causes, *discovery.problems][:3] or ["There is no .runtime-mcp.json in this checkout."]
    return OfflocalError(" ".join(["No app is running.", *causes]), _START_HINT)


async def query_all_processes(discovery: DiscoveryResult, query: Query) -> Replies:
    """Query every process of every app. Raise only if none responds."""
    if not discovery.running:
        raise build_not_running_error(discovery)
    results = await each_outcome(*map(query, discovery.running))
    replies = Replies([], [])
    errors: list[OfflocalError] = []
    for process, result in zip(discovery.running, results, strict=True):
        if isinstance(result, OfflocalError):
            errors.append(result)
            replies.failures.append(result.message)
        elif isinstance(result, Exception):
            raise result
        else:
            replies.responses.append((process, result))
    if not replies.responses:
        raise errors[0]
    return replies


async def query_each_app(discovery: DiscoveryResult, query: Query) -> dict[str, Any]:
    """Query one process per app, for data that all of its workers share."""
    names = sorted({process.name for process in discovery.running})
    if len(names) <= 1:
        return await _query_newest_process(discovery, query)
    results: dict[str, Any] = {}
    for name in names:
        try:
            results[name] = await _query_newest_process(_filter_by_app(discovery, name), query)
        except OfflocalError as error:
            results[name] = {"limitation": str(error)}
    return {"apps": results}


async def query_database(discovery: DiscoveryResult, query: Query) -> dict[str, Any]:
    """Require exactly one database: a test run may have attached with another one than the server's."""
    database_processes = [process for process in discovery.running if process.database] or discovery.running
    if len({process.database or process.name for process in database_processes}) > 1:
        choices = [
            f"{process.name} (pid {process.pid}{f', {process.database}' if process.database else ''})"
            for process in database_processes
        ]
        raise OfflocalError(
            f"More than one database is in use: {'; '.join(choices)}.", "Pass a name or pid as `app`."
        )
    return await _query_newest_process(
        DiscoveryResult(database_processes, discovery.ended, discovery.problems), query
    )


async def _query_newest_process(discovery: DiscoveryResult, query: Query) -> dict[str, Any]:
    """Query the newest process that responds. Behind a reloader, that one runs the current code."""
    failure = build_not_running_error(discovery)
    for process in discovery.running:
        try:
            return to_dict(await query(process))
        except AppUnreachable as error:
            failure = error
    raise failure


def to_dict(response: Any) -> dict[str, Any]:
    return response if isinstance(response, dict) else {"result": response}
