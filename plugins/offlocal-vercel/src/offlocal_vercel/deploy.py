"""Starting and cancelling deployments."""

from dataclasses import replace
from typing import Annotated

from pydantic import Field

from offlocal.plugin import Id, OfflocalError, Plan, present, together
from offlocal_vercel.deployment import EXPLICIT_COMMIT_KEY, Deployment
from offlocal_vercel.deployment_plan import Source, get_deploy_target, plan_deployment
from offlocal_vercel.git import build_git_source
from offlocal_vercel.history import read_history
from offlocal_vercel.plugin import provider
from offlocal_vercel.queries import read_deployment
from offlocal_vercel.resource import Branch, Json, VercelCall
from offlocal_vercel.scope import build_scope, get_branch
from offlocal_vercel.targets import (
    PRODUCTION,
    Target,
    find_project,
    get_impact,
    get_write_target,
    read_project,
)
lazy from offlocal_vercel.upload.source import build_file_source


def build_redeploy_source(deployment: Deployment, note: str) -> Source:
    """`note` describes the rebuild. It is replaced for a prebuilt deployment, which is not rebuilt."""
    description = f"a new build of {deployment.id}"
    if deployment.is_prebuilt:
        description = f"the prebuilt output of {deployment.id}"
        note = (
            f"{deployment.id} is prebuilt, so Vercel reuses its output: the current variables and settings "
            f"will not apply, and it keeps those of its {deployment.target.name} build. To apply them, call "
            "create_vercel_deployment with ref, or run `vercel pull`, `vercel build` and "
            "`vercel deploy --prebuilt` again."
        )
    meta = {EXPLICIT_COMMIT_KEY: "1"} if deployment.has_explicit_commit else None
    return Source(
        description,
        present(deploymentId=deployment.id, meta=meta),
        present(
            rebuilds=deployment.id,
            branch=deployment.branch,
            commit=deployment.commit,
            commit_message=deployment.commit_message,
        ),
        notes=[note],
        commit=deployment.commit,
    )


@provider.action(capability="deploy", keywords="ship release redeploy rebuild publish branch commit preview")
async def create_vercel_deployment(
    call: VercelCall,
    name: str | None = None,
    deployment_id: Id | None = None,
    ref: Annotated[Branch | None, Field(description="branch, SHA or branch@SHA")] = None,
) -> Plan:
    """Deploy a git ref to Vercel, or rebuild a deployment (default: current)."""
    if deployment_id and ref:
        raise OfflocalError("deployment_id and ref exclude each other.", "Pass only one of them.")
    project, source = await together(find_project(call), _select_source(call, deployment_id, ref))
    if name and name not in (project["name"], project["id"]):
        note = f"The name was ignored: deployments go to the mapped project, {project['name']}."
        source = replace(source, notes=[*source.notes, note])
    return await plan_deployment(call, source)


async def _select_source(call: VercelCall, deployment_id: str | None, ref: str | None) -> Source:
    target = await get_deploy_target(call)
    if ref:
        return await build_git_source(call, ref)
    deployment = await (
        read_deployment(call, deployment_id, target)
        if deployment_id
        else _find_default_deployment(call, target)
    )
    if deployment:
        note = f"It builds the same code as {deployment.id}. For newer commits, pass ref."
        return build_redeploy_source(deployment, note)
    link = (await call.once(read_project)).get("link") or {}
    branch = (call.branch or link.get("productionBranch")) if target == PRODUCTION else get_branch(call)
    if link and branch:
        return await build_git_source(call, f"refs/heads/{branch}")
    raise OfflocalError(
        f"There is no {target.name} deployment to build again.",
        "Pass a branch as ref to create_vercel_deployment, or use upload_vercel_deployment.",
    )


async def _find_default_deployment(call: VercelCall, target: Target) -> Deployment | None:
    history = await read_history(call, build_scope(call, target))
    if history.other_branches:
        raise OfflocalError(
            f"No branch is set for {call.environment.name}, and Vercel has previews of several: "
            f"{history.format_branches()}.",
            "Pass one of them as ref, or set `branch` in the Vercel mapping.",
        )
    # A build that followed a rollback may still contain the rolled-back change.
    if history.is_rolled_back:
        return history.serving
    # A blocked or staged deployment waits for a person's decision, and a blocked one may be untrusted code.
    return next(
        (item for item in history.active if item.status != "BLOCKED" and item.state != "staged"), None
    )


@provider.action(
    capability="deploy", listed=False, keywords="deploy local files folder checkout uncommitted without git"
)
async def upload_vercel_deployment(
    call: VercelCall,
    directory: Annotated[str, Field(max_length=1000, description="Relative to the checkout")] = ".",
) -> Plan:
    """Deploy the checkout's files to Vercel, without ignored or secret ones."""
    source, target, _ = await together(
        build_file_source(call, directory), get_deploy_target(call), find_project(call)
    )
    # Without a branch, the upload would lack the branch's variables and be absent from its deployments.
    if branch := build_scope(call, target).branch:
        request = source.request | {"gitMetadata": {"commitRef": branch}}
        source = replace(source, request=request, preview=source.preview | {"branch": branch})
    return await plan_deployment(call, source)


@provider.action(capability="deploy", listed=False, keywords="stop abort kill running stuck build")
async def cancel_vercel_deployment(call: VercelCall, deployment_id: Id) -> Plan:
    """Cancel a Vercel deployment that is queued or building."""
    target = await get_write_target(call)
    deployment = await read_deployment(call, deployment_id, target)
    if deployment.is_built or deployment.state != "pending":
        raise OfflocalError(
            f"{deployment.id} is already {deployment.status}, so it cannot be cancelled.",
            "To undo it, use rollback_vercel_deployment in production, or deploy an earlier one again.",
        )

    async def perform() -> Json:
        return Deployment.from_json(
            await call.http.patch("/v12/deployments/{}/cancel", deployment.id)
        ).to_json()

    return Plan(
        f"Cancel the Vercel {target.name} deployment {deployment.id}",
        perform,
        preview=deployment.to_json(),
        side_effects=["The deployment that serves traffic now is not affected."],
        content=deployment.id,
        check_with=f"Call get_vercel_deployment_status for {deployment.id}.",
        **await get_impact(call, [target]),
    )
