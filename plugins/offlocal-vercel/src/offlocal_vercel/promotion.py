"""Promotion and rollback: making another deployment serve traffic."""

from offlocal.plugin import Id, OfflocalError, OutOfScope, Plan, present, together
from offlocal_vercel.deploy import build_redeploy_source
from offlocal_vercel.deployment import Deployment
from offlocal_vercel.deployment_plan import ROLLED_BACK_NOTE, get_deploy_target, plan_deployment
from offlocal_vercel.history import read_history, read_production_history
from offlocal_vercel.plugin import provider
from offlocal_vercel.queries import read_deployment
from offlocal_vercel.resource import Json, VercelCall
from offlocal_vercel.scope import build_scope
from offlocal_vercel.targets import PRODUCTION, Target, find_project, get_impact, get_write_target

_VERIFY_STEP = "Call get_vercel_project_context and look at serving_production and last_switch."
_OLD_VARIABLES_NOTE = (
    "It runs with the variables that it was built with, so later changes to them will not apply. "
    "The database stays as it is."
)


@provider.action(
    capability="deploy", listed=False, keywords="go live ship staged preview build to production"
)
async def promote_vercel_deployment(call: VercelCall, deployment_id: Id) -> Plan:
    """Make a Vercel deployment serve production. A preview is rebuilt for it."""
    await _require_production(call)
    # Both plans below need the project and the history.
    deployment, history, _ = await together(
        read_deployment(call, deployment_id, None), call.once(read_production_history), find_project(call)
    )
    _require_built(deployment)
    if deployment.target != PRODUCTION:
        note = "It is built again, with production's variables."
        return await plan_deployment(call, build_redeploy_source(deployment, note))
    if history.is_serving(deployment):
        raise OfflocalError(f"{deployment.id} already serves production.", "Choose another deployment.")
    return await _plan_switch(
        call, "Promote", "/v10/projects/{}/promote/{}", deployment, [_OLD_VARIABLES_NOTE]
    )


@provider.action(
    capability="deploy",
    listed=False,
    keywords="undo revert the last release roll back previous version restore",
)
async def rollback_vercel_deployment(call: VercelCall, deployment_id: Id | None = None) -> Plan:
    """Roll the environment back to an earlier Vercel deployment, by default the previous one."""
    target = await get_deploy_target(call)
    deployment = await (
        read_deployment(call, deployment_id, target) if deployment_id else _find_previous(call, target)
    )
    if target != PRODUCTION:
        note = (
            "Vercel rolls back only production instantly, so this builds the earlier code again with the "
            "current variables. The database stays as it is."
        )
        return await plan_deployment(call, build_redeploy_source(_require_built(deployment), note))
    if deployment.state == "staged":
        raise OfflocalError(f"{deployment.id} has never served traffic.", "Use promote_vercel_deployment.")
    effects = [
        _OLD_VARIABLES_NOTE,
        "New pushes stay off the production domains until promote_vercel_deployment is used.",
        "A Hobby plan can go back one deployment only.",
    ]
    return await _plan_switch(
        call, "Roll back to", "/v1/projects/{}/rollback/{}", _require_built(deployment), effects
    )


async def _require_production(call: VercelCall) -> None:
    target = await get_write_target(call)
    if target != PRODUCTION:
        raise OutOfScope(
            f"This moves production traffic, and {call.environment.name} uses the {target.name} target.",
            "Name the production environment. To go back here, use rollback_vercel_deployment.",
        )


def _require_built(deployment: Deployment) -> Deployment:
    if not deployment.is_built:
        raise OfflocalError(
            f"{deployment.id} is {deployment.status}, so it cannot serve traffic.",
            "Choose a READY one from get_vercel_deployments.",
        )
    return deployment


async def _find_previous(call: VercelCall, target: Target) -> Deployment:
    """The last deployment that served before the serving one and was not rolled back."""
    history = await read_history(call, build_scope(call, target))
    if history.other_branches:
        raise OfflocalError(
            f"No branch is set for {call.environment.name}, and Vercel has previews of several: "
            f"{history.format_branches()}.",
            "Pass a deployment_id, or set `branch` in the Vercel mapping.",
        )
    ready = [item for item in history.active if item.state == "ready" or history.is_serving(item)]
    # Elsewhere a rollback is a rebuild, so what precedes the commit's first build is the previous code.
    serving_commit = history.serving.commit if history.serving and target != PRODUCTION else None
    serving_indexes = [
        index
        for index, item in enumerate(ready)
        if history.is_serving(item) or (serving_commit and item.commit == serving_commit)
    ]
    if serving_indexes and (older := ready[serving_indexes[-1] + 1 :]):
        return older[0]
    raise OfflocalError(
        f"No {target.name} deployment from before the serving one was found.",
        "Pass a deployment_id from get_vercel_deployments.",
    )


async def _plan_switch(
    call: VercelCall, verb: str, path: str, deployment: Deployment, effects: list[str]
) -> Plan:
    project, history = await together(find_project(call), call.once(read_production_history))
    serving = history.serving and history.serving.id
    is_rolled_back = deployment.id in history.rolled_back_ids or history.is_rolled_back_commit(
        deployment.commit
    )
    effects = [ROLLED_BACK_NOTE, *effects] if is_rolled_back else effects

    async def perform() -> Json:
        # A change set plans its rollback before it deploys, and its deployment may never go live.
        if history.is_serving(deployment):
            return {"deployment_id": deployment.id, "notes": ["It already serves production."]}
        response = await call.http.request("POST", path, project["id"], deployment.id, json={})
        progress = "queued behind a rolling release" if response.status == 202 else "requested"
        return present(
            deployment_id=deployment.id, replaces=serving, switch=progress, notes=[*effects, _VERIFY_STEP]
        )

    return Plan(
        f"{verb} {deployment.id} in Vercel production",
        perform,
        preview=present(vercel_project=project["name"], replaces=serving, rolled_back=is_rolled_back or None)
        | deployment.to_json(),
        side_effects=["Production traffic moves at once, without a build.", *effects],
        content={"project": project["id"], "to": deployment.id},
        check_with=_VERIFY_STEP,
        **await get_impact(call, [PRODUCTION]),
    )
