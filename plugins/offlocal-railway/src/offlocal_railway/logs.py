"""The log actions."""

from typing import Annotated

from pydantic import Field

from offlocal.plugin import Id, LineLimit, LogLine, LogQuery, Logs, ProviderError, Since, together
from offlocal_railway.declaration import RailwayCall, omit_none, provider
from offlocal_railway.deployments import Deployment, read_deployment, read_history
from offlocal_railway.log_queries import LogKind, read_http_log, read_log_lines
from offlocal_railway.target import Target

_MAX_SEARCHED_LINES = 2000
_BUILD_LOG_STATUSES = ("BUILDING", "DEPLOYING", "FAILED")


@provider.logs
async def read_logs(call: RailwayCall, query: LogQuery) -> Logs:
    target, deployment, running = await select_deployment(call, query.deployment_id)
    if deployment is None:
        return _build_empty_logs(query, target)
    # The guard filters after masking, so a search needs more lines than it will show.
    is_search = bool(query.text or query.level)
    limit = _MAX_SEARCHED_LINES if is_search else query.limit
    kinds: list[LogKind] = ["build", "runtime"] if deployment.status in _BUILD_LOG_STATUSES else ["runtime"]
    failures: dict[LogKind, ProviderError] = {}

    async def read_log(kind: LogKind) -> list[LogLine]:
        try:
            return await read_log_lines(
                call, deployment, kind, limit, since=query.since, errors_only=query.level == "error"
            )
        except ProviderError as error:  # A service that runs an image has no build log.
            failures[kind] = error
            return []

    lines = [line for part in await together(*map(read_log, kinds)) for line in part]
    if failures and not lines:
        raise next(iter(failures.values()))
    notes = [f"Could not read the {kind} log: {error.message}" for kind, error in failures.items()]
    if running and running.id != deployment.id:
        notes.append(f"Deployment {running.id} is the one running; pass its id for its logs.")
    if is_search and len(lines) >= limit:
        notes.append(f"Only the newest {limit:,} lines were searched.")
    return _build_logs(query, lines, target, deployment, " and ".join(kinds), *notes)


@provider.action(capability="read", untrusted=True, keywords="runtime output errors crash stdout")
async def get_railway_logs(
    call: RailwayCall, deployment_id: Id | None = None, since: Since | None = None, limit: LineLimit = 100
) -> Logs:
    """Logs of a Railway deployment (default: latest), with its build if it failed."""
    return await read_logs(call, LogQuery(deployment_id=deployment_id, since=since, limit=limit))


@provider.action(
    capability="read", listed=False, untrusted=True, keywords="why did the build fail compile docker output"
)
async def get_railway_build_logs(
    call: RailwayCall, deployment_id: Id | None = None, limit: LineLimit = 100
) -> Logs:
    """The build log of a Railway deployment, by default the latest."""
    target, deployment, _ = await select_deployment(call, deployment_id)
    log_query = LogQuery(deployment_id=deployment_id, limit=limit)
    if deployment is None:
        return _build_empty_logs(log_query, target)
    return _build_logs(
        log_query, await read_log_lines(call, deployment, "build", limit), target, deployment, "build"
    )


@provider.action(
    capability="read",
    listed=False,
    untrusted=True,
    keywords="requests traffic access log status codes 500 502 404 slow latency",
)
async def get_railway_http_logs(
    call: RailwayCall,
    deployment_id: Id | None = None,
    since: Since | None = None,
    status: Annotated[int, Field(ge=100, le=599)] | None = None,
    limit: LineLimit = 100,
) -> Logs:
    """HTTP requests that reached a Railway deployment, by default the running one."""
    target, latest, running = await select_deployment(call, deployment_id)
    log_query = LogQuery(deployment_id=deployment_id, since=since, limit=limit)
    if (deployment := running or latest) is None:
        return _build_empty_logs(log_query, target)
    lines = await read_http_log(call, deployment, limit, since, status)
    return _build_logs(log_query, lines, target, deployment, "http")


async def select_deployment(
    call: RailwayCall, deployment_id: str | None
) -> tuple[Target, Deployment | None, Deployment | None]:
    """The deployment to read and, unless one was named, the one that is running."""
    if deployment_id:
        return *await read_deployment(call, deployment_id), None
    history = await call.once(read_history)
    latest = history.latest_started or history.running or history.find_newest()
    return history.target, latest, history.running


def _build_empty_logs(log_query: LogQuery, target: Target) -> Logs:
    return Logs(log_query, [], resource=target.names, limitation="There is no deployment yet.")


def _build_logs(
    log_query: LogQuery, lines: list[LogLine], target: Target, deployment: Deployment, kind: str, *notes: str
) -> Logs:
    if not lines:
        notes = (
            *notes,
            "No lines were found. Railway keeps logs for 3 days on Free, 7 on Hobby and 30 on Pro.",
        )
    resource = omit_none(
        **target.names,
        deployment_id=deployment.id,
        deployment_url=deployment.url,
        deployment_status=deployment.status,
        log=kind,
    )
    return Logs(log_query, lines, resource=resource, limitation=" ".join(notes) or None)
