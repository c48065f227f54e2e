"""Tools that span providers. Their implementations are imported on first use."""

from datetime import timedelta
from typing import Annotated, Any

from pydantic import Field

from offlocal.context import RequestContext
from offlocal.plugin import Id, Level, LineLimit, LogQuery, Since
from offlocal.responses import ToolResponse
from offlocal.tools.builtin.declaration import Name, ShortText, declare_tool
from offlocal.utils.times import now
lazy from offlocal.deployments.deploy import deploy_and_wait
lazy from offlocal.deployments.verification import verify_environment
lazy from offlocal.diagnosis.report import build_diagnosis
lazy from offlocal.diagnosis.timeline import build_timeline
lazy from offlocal.environments.comparison import compare_resources
lazy from offlocal.environments.discovery import propose_project
lazy from offlocal.environments.logs import read_all_logs, read_latest_logs
lazy from offlocal.environments.overview import build_project_context

_DEFAULT_DIAGNOSIS_PERIOD = timedelta(hours=24)


@declare_tool(
    minimal=True, reaches_providers=True, keywords="overview status start", narrow="Pass environment."
)
async def get_project_context(
    context: RequestContext, project: Name | None = None, environment: Name | None = None
) -> dict[str, Any]:
    """Call first: resources, live state, what is allowed, notes."""
    return {"context": await build_project_context(context, project, environment)}


@declare_tool(minimal=True, reaches_providers=True, keywords="errors search output")
async def get_app_logs(
    context: RequestContext,
    environment: Name,
    project: Name | None = None,
    provider: Name | None = None,
    component: Name | None = None,
    deployment_id: Id | None = None,
    branch: Name | None = None,
    since: Since | None = None,
    limit: LineLimit = 100,
    level: Level | None = None,
    query: Name | None = None,
) -> ToolResponse:
    """Read every provider's logs."""
    log_query = LogQuery(deployment_id=deployment_id, since=since, limit=limit, level=level, text=query)
    return await read_all_logs(context, project, environment, provider, component, log_query, branch=branch)


@declare_tool(reaches_providers=True)
async def get_latest_deployment_logs(
    context: RequestContext,
    environment: Name,
    project: Name | None = None,
    provider: Name | None = None,
    component: Name | None = None,
) -> ToolResponse:
    """Read the latest deployment's logs."""
    return await read_latest_logs(context, project, environment, provider, component)


@declare_tool(
    minimal=True, reaches_providers=True, keywords="broken down wrong debug outage incident health site"
)
async def diagnose_environment(
    context: RequestContext,
    environment: Name,
    project: Name | None = None,
    branch: Name | None = None,
    since: Since | None = None,
) -> ToolResponse:
    """Why is it broken? Ranked findings with evidence."""
    return await build_diagnosis(
        context, project, environment, since or now() - _DEFAULT_DIAGNOSIS_PERIOD, branch
    )


@declare_tool(reaches_providers=True, keywords="difference drift diff staging production")
async def compare_environments(
    context: RequestContext, base: Name, other: Name, project: Name | None = None
) -> dict[str, Any]:
    """Show what differs: commits, variable names, migrations, products."""
    return await compare_resources(context, project, base, other)


@declare_tool("deploy", minimal=True, reaches_providers=True, keywords="ship publish")
async def deploy(
    context: RequestContext,
    environment: Name,
    project: Name | None = None,
    provider: Name | None = None,
    component: Name | None = None,
    ref: Annotated[Name, Field(description="branch, SHA or branch@SHA")] | None = None,
    wait: bool = True,
    dry_run: bool = False,
) -> ToolResponse:
    """Deploy, wait and verify."""
    return await deploy_and_wait(
        context, project, environment, provider, component, ref=ref, wait=wait, dry_run=dry_run
    )


@declare_tool(reaches_providers=True, keywords="probe url up smoke test health check")
async def verify_deployment(
    context: RequestContext,
    environment: Name,
    project: Name | None = None,
    provider: Name | None = None,
    component: Name | None = None,
    branch: Name | None = None,
    paths: list[ShortText] | None = None,
) -> dict[str, Any]:
    """Probe the deployed site."""
    return await verify_environment(context, project, environment, provider, component, branch, paths or ())


@declare_tool(reaches_providers=True, keywords="history what happened when incident post-mortem changes")
async def get_timeline(
    context: RequestContext,
    environment: Name,
    project: Name | None = None,
    since: Since | None = None,
    until: Since | None = None,
) -> dict[str, Any]:
    """List deploys, changes and errors in order."""
    since = since or (until or now()) - _DEFAULT_DIAGNOSIS_PERIOD
    return await build_timeline(context, project, environment, since, until)


@declare_tool(reaches_providers=True, keywords="set up find detect")
async def discover_resources(context: RequestContext) -> dict[str, Any]:
    """Propose a project from this checkout and the tokens."""
    return await propose_project(context)
