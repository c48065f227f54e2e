"""Deploy, cancel, restart and roll back."""

import asyncio
import re
from contextlib import suppress
from typing import Annotated

from pydantic import Field

from offlocal.plugin import Id, OfflocalError, Plan, ProviderError, quoted, together
from offlocal_railway.api import get_nodes, run_mutation
from offlocal_railway.declaration import Json, RailwayCall, omit_none, provider
from offlocal_railway.deployments import (
    COMMIT_PATTERN,
    HELD_STATUSES,
    PENDING_STATUSES,
    SERVING_STATUSES,
    STARTED_STATUSES,
    Deployment,
    DeploymentHistory,
    read_deployment,
    read_history,
    read_optional_history,
)
from offlocal_railway.plans import build_plan
from offlocal_railway.target import query_target, resolve_target

_DEPLOY_MUTATION = """mutation Deploy($environmentId: String!, $serviceId: String!, $commitSha: String) {
  serviceInstanceDeployV2(environmentId: $environmentId, serviceId: $serviceId, commitSha: $commitSha)
}"""
_REDEPLOY_MUTATION = "mutation Redeploy($id: String!) { deploymentRedeploy(id: $id) { id status } }"
_DEPLOY_LATEST_MUTATION = """mutation DeployLatest($environmentId: String!, $serviceId: String!) {
  serviceInstanceDeploy(environmentId: $environmentId, serviceId: $serviceId, latestCommit: true)
}"""
_BRANCHES_QUERY = """query Branches($projectId: String!, $environmentId: String!, $serviceId: String!) {
  deploymentTriggers(projectId: $projectId, environmentId: $environmentId, serviceId: $serviceId) {
    edges { node { branch } }
  }
}"""
_CANCEL_MUTATION = "mutation Cancel($id: String!) { deploymentCancel(id: $id) }"
_RESTART_MUTATION = "mutation Restart($id: String!) { deploymentRestart(id: $id) }"
_ROLLBACK_MUTATION = "mutation RollBack($id: String!) { deploymentRollback(id: $id) }"
_UNLISTED_NOTE = "Railway accepted it but does not list the new deployment yet. Call get_railway_deployments."
_LOOKUP_DELAYS_SECONDS = (0, 1, 3)
_DEPLOY_EFFECT = "Runs any pre-deploy command, such as migrations, then replaces the running deployment."


@provider.action(capability="deploy", keywords="deploy redeploy rebuild ship release")
async def create_railway_deployment(
    call: RailwayCall, deployment_id: Id | None = None, ref: str | None = None
) -> Plan:
    """Deploy the Railway service's current commit or the commit ref, or redeploy deployment_id."""
    if deployment_id and ref:
        raise OfflocalError("deployment_id and ref were both given.", "Give only one of them.")
    if deployment_id:
        return await _plan_redeploy(call, deployment_id)
    if ref:
        commit_sha = ref.strip().rpartition("@")[2].lower()
        if re.fullmatch(COMMIT_PATTERN, commit_sha):
            return await deploy_railway_commit(call, commit_sha)
        return await _plan_latest_commit(call, ref.strip().removeprefix("refs/heads/"))
    if (history := await read_optional_history(call)) is None:
        target = await resolve_target(call)
        history = DeploymentHistory(target, [], None, {}, lacks_repository=False, next_cursor=None)
        note = "The deployments could not be read, so Railway picks the commit, even a rolled-back one."
        return _plan_deploy(call, history, None, note)
    current = _find_current_deployment(history)
    # Naming the commit keeps a push that lands after the approval from being deployed under it.
    commit = current.commit if current and not history.lacks_repository else None
    if commit is None and history.rolled_back_ids and history.running:
        # Without a commit, Railway could pick the source that was rolled back.
        return await _plan_redeploy(call, history.running.id)
    return _plan_deploy(call, history, commit, "Newer commits are not fetched: give one as ref.")


@provider.action(capability="deploy", listed=False, keywords="ship release new latest code sha push")
async def deploy_railway_commit(
    call: RailwayCall, commit_sha: Annotated[str, Field(pattern=COMMIT_PATTERN)]
) -> Plan:
    """Build and deploy one commit of the Railway service's repository."""
    history = await read_history(call)
    if history.lacks_repository:
        raise OfflocalError(
            f"{history.target} is not connected to a repository.", "Use create_railway_deployment."
        )
    if any(
        deployment.status == "NEEDS_APPROVAL" and deployment.has_commit(commit_sha)
        for deployment in history.deployments
    ):
        raise _build_approval_error(f"Commit {commit_sha}")
    return _plan_deploy(call, history, commit_sha)


@provider.action(capability="deploy", listed=False, keywords="ship release newest head of branch pull source")
async def deploy_railway_latest_commit(call: RailwayCall) -> Plan:
    """Build and deploy the newest commit of the branch that the Railway service follows."""
    return await _plan_latest_commit(call, None)


@provider.action(capability="deploy", listed=False, keywords="stop abort kill running stuck queued build")
async def cancel_railway_deployment(call: RailwayCall, deployment_id: Id) -> Plan:
    """Cancel a Railway deployment that is queued, building or deploying."""
    target, deployment = await read_deployment(call, deployment_id)
    if deployment.status not in PENDING_STATUSES:
        raise OfflocalError(
            f"Deployment {deployment.id} is already {deployment.status}, so it cannot be cancelled.",
            "To undo it, use rollback_railway_deployment.",
        )

    async def perform() -> Json:
        await run_mutation(call, _CANCEL_MUTATION, id=deployment.id)
        return target.names | {"cancelled": deployment.id}

    return build_plan(
        call,
        target,
        f"Cancel deployment {deployment.id} of {target}",
        perform,
        preview={"deployment": deployment.summarize()},
        side_effects=["A pre-deploy command that has started, such as a migration, is not undone."],
        content={"deploymentId": deployment.id},
        check_with=f"Call get_railway_deployments and look at the status of {deployment.id}.",
    )


@provider.action(capability="deploy", listed=False, keywords="reboot bounce stuck hung crashed container")
async def restart_railway_deployment(call: RailwayCall, deployment_id: Id | None = None) -> Plan:
    """Restart the running Railway service without rebuilding it."""
    if deployment_id:
        target, deployment = await read_deployment(call, deployment_id)
    else:
        history = await read_history(call)
        if history.running is None:
            raise OfflocalError(
                f"{history.target} has no running deployment.", "Deploy it with create_railway_deployment."
            )
        target, deployment = history.target, history.running
    if deployment.status not in STARTED_STATUSES:
        raise OfflocalError(
            f"Deployment {deployment.id} is {deployment.status}, so there is nothing to restart.",
            "Leave deployment_id out to restart the running one.",
        )

    async def perform() -> Json:
        await run_mutation(call, _RESTART_MUTATION, id=deployment.id)
        return target.names | {"restarted": deployment.id}

    return build_plan(
        call,
        target,
        f"Restart {target}",
        perform,
        preview={"deployment": deployment.summarize()},
        side_effects=["Interrupts requests and jobs in progress. Nothing is rebuilt."],
        content={"deploymentId": deployment.id},
        check_with="Call get_railway_logs and look for a new start.",
    )


@provider.action(
    capability="deploy",
    may_need=("env_change",),
    listed=False,
    keywords="undo the last release revert roll back previous version bad deploy",
)
async def rollback_railway_deployment(
    call: RailwayCall,
    deployment_id: Annotated[Id | None, Field(description="to return to; default: the previous one")] = None,
) -> Plan:
    """Return the Railway service to an earlier deployment, with that deployment's variables."""
    if deployment_id:
        (_, deployment), history = await together(read_deployment(call, deployment_id), read_history(call))
    else:
        history = await read_history(call)
        deployment = _find_previous_deployment(history)
    # A change set plans its rollback while the deployment to return to is still active.
    if deployment.can_roll_back is False and deployment.status not in SERVING_STATUSES:
        raise _build_rollback_error(f"Railway cannot roll back to deployment {deployment.id}.")

    async def perform() -> Json:
        result = history.target.names | omit_none(rolled_back_to=deployment.id, commit=deployment.commit)
        if history.is_serving(deployment):
            return result | {"deployment_id": deployment.id, "note": "It is already serving."}
        await run_mutation(call, _ROLLBACK_MUTATION, id=deployment.id)
        created = await _find_created_deployment(call, history, deployment.commit)
        return result | ({"deployment_id": created.id} if created else {"note": _UNLISTED_NOTE})

    return build_plan(
        call,
        history.target,
        f"Roll {history.target} back to deployment {deployment.id}",
        perform,
        preview=omit_none(
            running=history.running and history.running.summarize(), back_to=deployment.summarize()
        ),
        side_effects=[
            "Also restores that deployment's variables, undoing later changes to them.",
            "Databases and volumes are not rolled back.",
            *_describe_rollback(history, deployment.commit),
        ],
        content={"deploymentId": deployment.id},
        needs=["env_change"],
    )


def _plan_deploy(call: RailwayCall, history: DeploymentHistory, commit: str | None, *notes: str) -> Plan:
    target = history.target

    async def perform() -> Json:
        ids = {"environmentId": target.railway_environment.id, "serviceId": target.service.id}
        created = await run_mutation(call, _DEPLOY_MUTATION, **ids, commitSha=commit)
        return target.names | omit_none(deployment_id=created, commit=commit)

    source = history.source | omit_none(commit=commit)
    # Without a commit Railway takes whatever is current, so a later deployment ends the approval.
    newest = None if commit or history.lacks_repository else history.find_newest(*HELD_STATUSES)
    return build_plan(
        call,
        target,
        f"Deploy {target}" + (f" at {commit[:7]}" if commit else ""),
        perform,
        preview=source | omit_none(running=history.running and history.running.summarize()),
        side_effects=[_DEPLOY_EFFECT, *_describe_rollback(history, commit), *notes],
        content=source | omit_none(after=newest and newest.id),
    )


async def _plan_latest_commit(call: RailwayCall, requested_branch: str | None) -> Plan:
    history, (target, data) = await together(read_history(call), query_target(call, _BRANCHES_QUERY))
    if history.lacks_repository:
        raise OfflocalError(f"{target} is not connected to a repository.", "Use create_railway_deployment.")
    branch = next((trigger["branch"] for trigger in get_nodes(data["deploymentTriggers"])), None)
    if requested_branch not in (None, branch):
        raise OfflocalError(
            f"ref must be a commit SHA{f' or the branch {branch}' if branch else ''}, got "
            f"{quoted(requested_branch)}: Railway's API deploys only the branch that the service follows.",
            "Give the SHA of its head commit as ref.",
        )

    async def perform() -> Json:
        ids = {"environmentId": target.railway_environment.id, "serviceId": target.service.id}
        await run_mutation(call, _DEPLOY_LATEST_MUTATION, **ids)
        if created := await _find_created_deployment(call, history, None):
            return target.names | omit_none(deployment_id=created.id, commit=created.commit)
        return target.names | {"note": _UNLISTED_NOTE}

    source = history.source | omit_none(branch=branch)
    # Railway lists a deployment for each push, so a push changes `content` and ends the approval.
    last_commit = history.find_last_new_commit()
    return build_plan(
        call,
        target,
        f"Deploy the newest commit of {branch or 'its branch'} to {target}",
        perform,
        facts=omit_none(branch=branch),
        preview=source
        | omit_none(last_known_commit=last_commit, running=history.running and history.running.summarize()),
        side_effects=[
            _DEPLOY_EFFECT,
            "Railway takes the branch's head when the build starts. To pin a commit, give its SHA as ref.",
            *_describe_rollback(history, last_commit),
        ],
        content=source | omit_none(last_commit=last_commit),
    )


async def _find_created_deployment(
    call: RailwayCall, previous: DeploymentHistory, commit: str | None
) -> Deployment | None:
    """Return the deployment that a mutation with a Boolean result created after `previous` was read."""
    known_ids = {deployment.id for deployment in previous.deployments}
    with suppress(ProviderError):  # The mutation succeeded, so a failed lookup must not report a failure.
        for delay in _LOOKUP_DELAYS_SECONDS:
            await asyncio.sleep(delay)
            for deployment in (await read_history(call)).deployments:
                has_other_commit = commit and deployment.commit and not deployment.has_commit(commit)
                if deployment.id not in known_ids and not has_other_commit:
                    return deployment
    return None


async def _plan_redeploy(call: RailwayCall, deployment_id: str) -> Plan:
    (target, deployment), history = await together(
        read_deployment(call, deployment_id), read_optional_history(call)
    )
    if deployment.status == "NEEDS_APPROVAL":
        raise _build_approval_error(f"Deployment {deployment.id}")
    if deployment.can_redeploy is False:
        raise OfflocalError(
            f"Railway cannot redeploy {deployment.id}, which is {deployment.status}.",
            "Leave deployment_id out to deploy the current commit.",
        )

    async def perform() -> Json:
        created = await run_mutation(call, _REDEPLOY_MUTATION, id=deployment.id)
        return target.names | omit_none(
            deployment_id=created["id"], status=created.get("status"), commit=deployment.commit
        )

    return build_plan(
        call,
        target,
        f"Redeploy {deployment.id} of {target}",
        perform,
        preview={"deployment": deployment.summarize()},
        side_effects=[_DEPLOY_EFFECT, *_describe_rollback(history, deployment.commit)],
        content={"deploymentId": deployment.id},
    )


def _find_previous_deployment(history: DeploymentHistory) -> Deployment:
    running = history.running
    for deployment in history.deployments:
        if deployment.id in history.rolled_back_ids:
            continue
        is_older = running is None or deployment.created_at < running.created_at
        if (
            is_older
            and deployment.can_roll_back is not False
            and deployment.status in (*SERVING_STATUSES, "REMOVED")
        ):
            return deployment
    raise _build_rollback_error(f"{history.target} has no recent deployment to return to.")


def _find_current_deployment(history: DeploymentHistory) -> Deployment | None:
    """Return the newest deployment that was neither held by Railway nor rolled back."""
    for deployment in history.deployments:
        is_rolled_back = deployment.id in history.rolled_back_ids or history.is_rolled_back(deployment.commit)
        if deployment.status not in HELD_STATUSES and not is_rolled_back:
            return deployment
    return history.running


def _describe_rollback(history: DeploymentHistory | None, commit: str | None) -> list[str]:
    if history and commit and history.is_rolled_back(commit):
        return [f"Commit {commit[:7]} was rolled back earlier; this deploys it again."]
    return []


def _build_rollback_error(message: str) -> OfflocalError:
    return OfflocalError(
        f"{message} Images are kept for 24 hours on the Free plan, 72 on Hobby and 120 on Pro.",
        "Rebuild an older one: create_railway_deployment with its deployment_id.",
    )


def _build_approval_error(subject: str) -> OfflocalError:
    return OfflocalError(
        f"{subject} waits for approval in Railway.", "A person approves it in the dashboard."
    )
