"""The project's settings and paused state."""

from offlocal.plugin import Health, OutOfScope, Plan, present, together
from offlocal_vercel.deployment import Deployment
from offlocal_vercel.errors import ignore_not_found
from offlocal_vercel.history import History, read_production_history, read_visible_history
from offlocal_vercel.plugin import provider
from offlocal_vercel.resource import Json, VercelCall
from offlocal_vercel.scope import get_read_scope
from offlocal_vercel.targets import PRODUCTION, get_impact, get_read_target, get_write_target, read_project


@provider.describe
async def describe_project(call: VercelCall) -> Json:
    health = Health()
    project, history, scope = await together(
        call.once(read_project),
        health.read("deployments", call.once(read_visible_history)),
        get_read_scope(call),
    )
    return present(
        project=project["name"],
        framework=project.get("framework"),
        **scope.to_json(),
        paused=project.get("paused") or None,
    ) | (_describe_history(history) if history else {"limitation": f"Could not read {health.unread[0]}"})


def _describe_history(history: History) -> Json:
    latest = next(iter(history.active), None)
    return present(
        branch=history.scope.branch,
        serving_deployment=history.serving and _summarize_deployment(history.serving),
        latest_deployment=latest and _summarize_deployment(latest),
        rolled_back=sorted(history.rolled_back_ids),
        limitation=history.get_branch_limitation() if latest else history.scope.format_no_deployment(),
    )


def _summarize_deployment(deployment: Deployment) -> Json:
    return present(
        deployment_id=deployment.id,
        status=deployment.status,
        target=deployment.target.name,
        url=deployment.url,
        commit=deployment.commit and deployment.commit[:7],
        note=deployment.next_step,
    )


@provider.action(capability="read", keywords="settings framework repository production branch overview")
async def get_vercel_project_context(call: VercelCall) -> Json:
    """Get the Vercel project's settings and latest deployment."""
    description, write_target, read_target = await together(
        describe_project(call), get_write_target(call), get_read_target(call)
    )
    project = await call.once(read_project)
    link, switch = project.get("link") or {}, project.get("lastAliasRequest")
    owner = link.get("org") or link.get("owner") or link.get("projectNamespace")
    name = link.get("repo") or link.get("slug") or link.get("projectName")
    context = description | present(
        project_id=project["id"],
        changes_go_to=write_target.name,
        node_version=project.get("nodeVersion"),
        root_directory=project.get("rootDirectory"),
        repository=f"{owner}/{name}" if owner and name else None,
        production_branch=link.get("productionBranch"),
    )
    if read_target in (None, PRODUCTION):
        production = await ignore_not_found(call.once(read_production_history))
        context |= present(
            serving_production=production and production.serving and production.serving.id,
            last_switch=switch
            and present(
                type=switch.get("type"), to=switch.get("toDeploymentId"), status=switch.get("jobStatus")
            ),
        )
    return context


@provider.action(capability="deploy", listed=False, keywords="resume paused suspended 503 spend limit")
async def unpause_vercel_project(call: VercelCall) -> Plan:
    """Resume a paused Vercel project, so that production serves traffic again."""
    project, target = await together(call.once(read_project), get_write_target(call))
    if target != PRODUCTION:
        raise OutOfScope(
            f"Unpausing affects production, and {call.environment.name} uses the {target.name} target.",
            "Name the production environment.",
        )

    async def perform() -> Json:
        await call.http.request("POST", "/v1/projects/{}/unpause", project["id"])
        return {"project": project["name"], "paused": False}

    return Plan(
        f"Unpause the Vercel project {project['name']}",
        perform,
        preview={"vercel_project": project["name"], "paused": bool(project.get("paused"))},
        side_effects=[
            "Production serves traffic again, and its usage is billed even if a spend limit paused it.",
            "Vercel assigns the production domains to new deployments automatically again.",
        ],
        content={"project": project["id"]},
        check_with="Call get_vercel_project_context and look at paused.",
        **await get_impact(call, [PRODUCTION]),
    )
