"""The mapped project: its state and services."""

from offlocal.plugin import Cursor, Health, Limit, together
from offlocal_railway.api import PAGE_INFO, get_next_cursor, get_nodes, run_query
from offlocal_railway.declaration import Json, RailwayCall, omit_none, provider
from offlocal_railway.deployments import read_history
from offlocal_railway.target import read_project, resolve_environment, resolve_target

_SERVICES_QUERY = f"""query Services(
  $projectId: String!, $environmentId: String!, $first: Int!, $after: String
) {{
  environment(id: $environmentId, projectId: $projectId) {{
    serviceInstances(first: $first, after: $after) {{
      edges {{ node {{ serviceId serviceName deletedAt cronSchedule latestDeployment {{ status }} }} }}
      {PAGE_INFO}
    }}
  }}
}}"""


@provider.describe
async def describe_service(call: RailwayCall) -> Json:
    if (
        not call.resource.service_id
        and len((railway_environment := await resolve_environment(call)).services) != 1
    ):
        return {
            "project": railway_environment.project.name,
            "railway_environment": railway_environment.name,
            "services": [service._asdict() for service in railway_environment.services],
            "limitation": "The mapping needs a serviceId before deployments and logs can be read.",
        }
    health = Health()
    if not (history := await health.read("deployments", call.once(read_history))):
        await call.once(read_project)
        return (await resolve_target(call)).names | {"limitation": f"Could not read {health.unread[0]}"}
    latest, running = history.find_newest(), history.running
    return omit_none(
        **history.target.names,
        url=running and running.url,
        latest_deployment=latest and latest.summarize(),
        running_deployment=running.summarize() if running and running != latest else None,
    )


@provider.action(capability="read", keywords="overview status environments")
async def get_railway_project_context(call: RailwayCall) -> Json:
    """The mapped Railway project: environments, services, latest deployment."""
    _, railway_environment, state = await together(
        call.once(read_project), resolve_environment(call), describe_service(call)
    )
    return state | {
        "project_id": railway_environment.project.id,
        "environments": [environment._asdict() for environment in railway_environment.environments],
        "services": [service._asdict() for service in railway_environment.services],
    }


@provider.action(capability="read", listed=False, keywords="what is running workers databases cron apps")
async def list_railway_services(call: RailwayCall, limit: Limit = 50, cursor: Cursor | None = None) -> Json:
    """Services in the mapped Railway environment, with the status of each."""
    railway_environment = await resolve_environment(call)
    ids = {"projectId": railway_environment.project.id, "environmentId": railway_environment.id}
    data = await run_query(call, _SERVICES_QUERY, **ids, first=limit, after=cursor)
    page = data["environment"]["serviceInstances"]
    services = [
        omit_none(
            id=instance["serviceId"],
            name=instance["serviceName"],
            status=(instance.get("latestDeployment") or {}).get("status"),
            cron=instance.get("cronSchedule"),
        )
        for instance in get_nodes(page)
    ]
    return omit_none(
        railway_environment=railway_environment.name, services=services, next_cursor=get_next_cursor(page)
    )
