"""Actions and hooks that return logs."""

from typing import Annotated

from pydantic import Field

from offlocal.plugin import (
    Id,
    LineLimit,
    LogQuery,
    Logs,
    ProviderError,
    Since,
    present,
    to_datetime,
    together,
)
from offlocal_vercel.deployment import Deployment
from offlocal_vercel.history import History, read_visible_history
from offlocal_vercel.log_streams import read_build_lines, read_live_lines
from offlocal_vercel.plugin import provider
from offlocal_vercel.queries import read_visible_deployment
from offlocal_vercel.resource import Json, VercelCall
from offlocal_vercel.runtime_logs import LIVE_LOGS_HINT, RuntimeLogs, read_runtime_logs
from offlocal_vercel.scope import Scope

# The live stream sends its headers only after its first poll, so a shorter wait would time out.
_MIN_STREAM_SECONDS = 3


@provider.logs
async def read_logs(call: VercelCall, query: LogQuery) -> Logs:
    """The latest deployment's build log, and the runtime logs of the environment's deployments."""
    history = await _read_selection(call, query.deployment_id)
    if not (deployment := next(iter(history.active or history.deployments), None)):
        return _build_empty_logs(call, query, history.scope, history.scope.format_no_deployment())
    build_lines, runtime = await together(
        read_build_lines(call, deployment), _try_read_runtime_logs(call, history, query)
    )
    # The build log stays contiguous, because redaction matches secrets that span adjacent lines.
    build_start = to_datetime(deployment.created_at or 0)
    earlier_count = sum(to_datetime(line.timestamp or 0) < build_start for line in runtime.lines)
    limitations = [history.get_branch_limitation(), *runtime.limitations]
    return Logs(
        query,
        [*runtime.lines[:earlier_count], *build_lines, *runtime.lines[earlier_count:]],
        resource=_build_resource(call, deployment),
        limitation=" ".join(filter(None, limitations)) or None,
    )


@provider.action(capability="read", untrusted=True, keywords="why did the build fail error output compile")
async def get_vercel_deployment_logs(call: VercelCall, deployment_id: Id, limit: LineLimit = 100) -> Logs:
    """Read a Vercel deployment's build log."""
    deployment = await read_visible_deployment(call, deployment_id)
    query = LogQuery(deployment_id=deployment_id, limit=limit)
    return Logs(query, await read_build_lines(call, deployment), resource=_build_resource(call, deployment))


@provider.action(capability="read", untrusted=True, keywords="why did the deploy fail errors build output")
async def get_vercel_logs(
    call: VercelCall, deployment_id: Id | None = None, since: Since | None = None, limit: LineLimit = 100
) -> Logs:
    """Read Vercel runtime logs and the latest build log."""
    return await read_logs(call, LogQuery(deployment_id=deployment_id, since=since, limit=limit))


@provider.action(
    capability="read",
    listed=False,
    untrusted=True,
    keywords="tail watch live stream serverless function request errors 500 crash console",
)
async def get_vercel_runtime_logs(
    call: VercelCall,
    deployment_id: Id | None = None,
    seconds: Annotated[int, Field(ge=1, le=30, description="How long to listen")] = 5,
    limit: LineLimit = 100,
) -> Logs:
    """Listen to a running Vercel deployment's runtime logs for a few seconds."""
    query = LogQuery(deployment_id=deployment_id, limit=limit)
    history = await _read_selection(call, deployment_id)
    if not (deployment := history.deployments[0] if deployment_id else history.serving):
        return _build_empty_logs(call, query, history.scope, "No deployment is serving traffic.")
    seconds = max(seconds, _MIN_STREAM_SECONDS)
    lines, reached_limit = await read_live_lines(call, deployment, seconds)
    coverage = (
        "The stream reached its limit"
        if reached_limit
        else f"Only lines from 10 s before this call to {seconds} s after it"
    )
    limitations = [
        history.get_branch_limitation(),
        f"{coverage}, so an empty result does not prove that there are no errors.",
        "For earlier lines, call get_vercel_logs.",
    ]
    resource = _build_resource(call, deployment)
    return Logs(query, lines, resource=resource, limitation=" ".join(filter(None, limitations)))


async def _read_selection(call: VercelCall, deployment_id: str | None) -> History:
    if not deployment_id:
        return await call.once(read_visible_history)
    deployment = await read_visible_deployment(call, deployment_id)
    return History(Scope(deployment.target), [deployment])


async def _try_read_runtime_logs(call: VercelCall, history: History, query: LogQuery) -> RuntimeLogs:
    """A failure becomes a limitation, so that the build log is still returned."""
    deployment_ids = [deployment.id for deployment in history.deployments if deployment.is_built]
    try:
        return await read_runtime_logs(call, deployment_ids, query.since, query.level)
    except ProviderError as error:
        return RuntimeLogs(limitations=[f"Past runtime logs were not read. {error.message} {LIVE_LOGS_HINT}"])


def _build_empty_logs(call: VercelCall, query: LogQuery, scope: Scope, limitation: str) -> Logs:
    return Logs(
        query, [], resource={"project": call.resource.project_id, **scope.to_json()}, limitation=limitation
    )


def _build_resource(call: VercelCall, deployment: Deployment) -> Json:
    return present(
        project=deployment.project_name or call.resource.project_id,
        deployment_id=deployment.id,
        deployment_url=deployment.url,
        deployment_status=deployment.status,
        target=deployment.target.name,
        branch=deployment.branch,
    )
