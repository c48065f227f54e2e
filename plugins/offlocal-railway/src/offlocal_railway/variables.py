"""Variables. No query here selects a value: Railway would return them all in plain text."""

from typing import Annotated

from pydantic import Field

from offlocal.plugin import (
    Cursor,
    Id,
    Limit,
    OfflocalError,
    OutOfScope,
    Plan,
    Secret,
    VariableName,
    quoted,
    suggest,
)
from offlocal_railway.api import PAGE_INFO, read_all_nodes, run_mutation, run_query
from offlocal_railway.declaration import Json, RailwayCall, omit_none, provider
from offlocal_railway.plans import build_plan
from offlocal_railway.target import Target, resolve_target

# Selecting serviceInstance makes Railway reject a service that exists only in other environments.
_VARIABLE_NAMES_QUERY = f"""query VariableNames(
  $projectId: String!, $environmentId: String!, $serviceId: String!, $after: String
) {{
  environment(id: $environmentId, projectId: $projectId) {{
    variables(first: 500, after: $after) {{
      edges {{ node {{ name serviceId «isSealed createdAt updatedAt» }} }} {PAGE_INFO}
    }}
  }}
  serviceInstance(environmentId: $environmentId, serviceId: $serviceId) {{ id }}
}}"""
_UPSERT_MUTATION = "mutation SetVariable($input: VariableUpsertInput!) { variableUpsert(input: $input) }"
_DELETE_MUTATION = "mutation DeleteVariable($input: VariableDeleteInput!) { variableDelete(input: $input) }"

Service = Annotated[Id | None, Field(description="if the mapping has none")]


@provider.action(capability="read", listed=False, keywords="environment variables config settings names")
async def list_railway_env_vars(
    call: RailwayCall, service_id: Service = None, limit: Limit = 100, cursor: Cursor | None = None
) -> Json:
    """Names of the Railway service's variables and of the shared ones. Never values."""
    target = await resolve_target(call, service_id)
    rows = [
        omit_none(
            name=variable["name"],
            sealed=variable.get("isSealed") or None,
            shared=not variable["serviceId"] or None,
        )
        for variable in await _read_variables(call, target)
    ]
    by_position = {f"{row['name']}{' shared' if 'shared' in row else ''}": row for row in rows}
    remaining_positions = sorted(position for position in by_position if position > (cursor or ""))
    return omit_none(
        **target.names,
        variables=[by_position[position] for position in remaining_positions[:limit]],
        next_cursor=remaining_positions[limit - 1] if len(remaining_positions) > limit else None,
    )


@provider.action(capability="env_change", may_need=("deploy",), keywords="environment variable config secret")
async def set_railway_env_var(
    call: RailwayCall,
    key: VariableName,
    value: Secret,
    service_id: Service = None,
    skip_deploys: bool = False,
) -> Plan:
    """Set a Railway service variable. Redeploys unless skip_deploys."""
    target = await resolve_target(call, service_id)
    if service_id and not call.resource.service_id:
        await _read_variables(call, target)  # A service that the caller chose must exist in this environment.
    effects = ["Takes effect with the next deployment." if skip_deploys else "Redeploys the service."]
    effects.append("Overwrites any current value.")
    if "${{" in value:
        effects.append("The value refers to other variables, and Railway fills in their values.")

    async def perform() -> Json:
        # The service is always named: without one, Railway writes a variable that all services share.
        change = target.ids | {"name": key, "value": value, "skipDeploys": skip_deploys}
        await run_mutation(call, _UPSERT_MUTATION, input=change)
        return target.names | {"name": key, "redeploys": not skip_deploys}

    async def estimate() -> Json:
        return {"replaces_a_value": key in _get_service_variable_names(await _read_variables(call, target))}

    return build_plan(
        call,
        target,
        f"Set {key} on {target}",
        perform,
        preview={"name": key},
        facts={"variable": key},
        side_effects=effects,
        needs=[] if skip_deploys else ["deploy"],
        check_with="list_railway_env_vars shows a new name, and get_railway_deployments a redeploy.",
        estimate=estimate,
    )


@provider.action(
    capability="delete",
    may_need=("env_change", "deploy"),
    listed=False,
    keywords="remove unset environment variable config",
)
async def delete_railway_env_var(call: RailwayCall, key: VariableName, service_id: Service = None) -> Plan:
    """Delete a variable of the Railway service."""
    target = await resolve_target(call, service_id)
    variables = await _read_variables(call, target)
    if key not in _get_service_variable_names(variables):
        if any(variable["name"] == key for variable in variables):
            raise OutOfScope(
                f"{quoted(key)} is shared by the whole environment, not a variable of {target}.",
                "A person deletes it in Railway's dashboard.",
            )
        raise OfflocalError(
            f"{target} has no variable {quoted(key)}.", suggest(key, _get_service_variable_names(variables))
        )

    async def perform() -> Json:
        await run_mutation(call, _DELETE_MUTATION, input=target.ids | {"name": key})
        return target.names | {"deleted": key}

    return build_plan(
        call,
        target,
        f"Delete {key} from {target}",
        perform,
        preview={"name": key},
        facts={"variable": key},
        side_effects=["The value is lost.", "May redeploy the service: Railway offers no way to skip that."],
        needs=["env_change", "deploy"],
        check_with=f"Look for {key} with list_railway_env_vars.",
    )


@provider.inventory("variables")
async def list_variable_names(call: RailwayCall) -> list[str]:
    """A shared variable reaches a service only through one of its own, so only those count."""
    return _get_service_variable_names(await call.once(read_mapped_variables))


async def read_mapped_variables(call: RailwayCall) -> list[Json]:
    return await _read_variables(call, await resolve_target(call))


async def _read_variables(call: RailwayCall, target: Target) -> list[Json]:
    async def read_page(after: str | None) -> Json:
        connection: Json = (await run_query(call, _VARIABLE_NAMES_QUERY, **target.ids, after=after))[
            "environment"
        ]["variables"]
        return connection

    variables = [{"serviceId": None} | variable for variable in await read_all_nodes(read_page)]
    return [variable for variable in variables if variable["serviceId"] in (None, target.service.id)]


def _get_service_variable_names(variables: list[Json]) -> list[str]:
    return sorted(variable["name"] for variable in variables if variable["serviceId"])
