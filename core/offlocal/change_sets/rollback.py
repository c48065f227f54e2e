"""Return a failed change set's deployments to what was serving before it."""

import time
from collections.abc import Collection, Sequence
from dataclasses import replace

import anyio

from offlocal.audit.read_batch import record_read_batch
from offlocal.change_sets.definition import TOOL, ChangeSetDefinition, Step
from offlocal.change_sets.delegations import RollbackDelegation
from offlocal.change_sets.lease import Lease, LeaseLost
from offlocal.context import RequestContext
from offlocal.environments.snapshot import find_serving_release
from offlocal.errors import OfflocalError, StoreError
from offlocal.guard.actions import ActionCall, execute_action
from offlocal.guard.pipeline import execute_read
from offlocal.models.change_set import StepRecord, StepState
from offlocal.plugin import Release

_TIMEOUT_SECONDS = 300


async def roll_back_deployments(
    context: RequestContext, definition: ChangeSetDefinition, lease: Lease
) -> list[str]:
    """Roll back in reverse order. Returns why any deployment could not be rolled back."""
    records = (await lease.read(context)).steps
    steps_by_mapping: dict[str, list[Step]] = {}
    for step in definition.steps:
        if step.is_deployment and _may_have_deployed(step, records[step.index]):
            steps_by_mapping.setdefault(step.target.mapping.id, []).append(step)
    problems = []
    for steps in reversed(steps_by_mapping.values()):
        try:
            if await _roll_back_target(context, lease, steps):
                for step in steps:
                    await lease.update_step(context, step.index, state=StepState.ROLLED_BACK)
        except LeaseLost, StoreError:
            raise
        except OfflocalError as error:
            problems.append(context.redactor.text(f"{steps[0].target.name} was not rolled back: {error}"))
    return problems


async def read_releases(context: RequestContext, step: Step) -> list[Release]:
    async with record_read_batch(context, TOOL, step.target.project_env) as batch:
        batch.summary = f"Read which {step.target.name} deployment is serving"
        return await _list_releases(batch.context, step)


def _may_have_deployed(step: Step, record: StepRecord) -> bool:
    if record.deployment_id or record.rollback_deployment_id or record.result.get("executed"):
        return True
    is_deploy_action = step.call.tool.name == step.target.plugin.spec.deploy_action
    return record.state is StepState.UNKNOWN or (is_deploy_action and record.state is StepState.SUCCEEDED)


async def _list_releases(context: RequestContext, step: Step) -> list[Release]:
    result = await execute_read(
        context, await step.reload_target(context), TOOL, step.target.plugin.list_releases
    )
    if result.status != "ok":
        raise OfflocalError(f"Could not read what is serving. {result.describe_failure()}")
    releases: list[Release] = result.value
    return releases


async def _roll_back_target(context: RequestContext, lease: Lease, steps: Sequence[Step]) -> bool:
    """`steps` are one target's deployments. Returns False if none of them replaced the earlier one."""
    step, records = steps[0], (await lease.read(context)).steps
    record, own_ids = records[step.index], {records[other.index].deployment_id for other in steps}
    if not record.rollback_deployment_id:
        releases = await read_releases(context, step)
        serving = find_serving_release(releases)
        if (serving.id if serving else None) == record.previous_deployment_id:
            if any(release.state == "pending" for release in releases[:1]):
                raise OfflocalError(f"{releases[0].id} is still being built, and may go live.", "Cancel it.")
            return False
        own_commits = {release.commit for release in releases if release.id in own_ids}
        if serving and None not in own_ids and serving.commit not in own_commits:
            raise OfflocalError(f"{serving.id} is serving, which this change set did not deploy.")
        own_ids.add(serving.id if serving else None)
        await _send_rollback(context, lease, step, record.previous_deployment_id)
    async with record_read_batch(context, TOOL, step.target.project_env) as batch:
        batch.summary = f"Followed the rollback of {step.target.name}"
        await _wait_for_rollback(batch.context, step, (await lease.read(context)).steps[step.index], own_ids)
    return True


async def _wait_for_rollback(
    context: RequestContext, step: Step, record: StepRecord, replaced_ids: Collection[str | None]
) -> None:
    deadline = time.monotonic() + _TIMEOUT_SECONDS
    while time.monotonic() < deadline:
        releases = await _list_releases(context, step)
        serving = find_serving_release(releases)
        if serving and serving.id in (record.rollback_deployment_id, record.previous_deployment_id):
            return
        # A rollback may create a deployment without returning its id. It has the previous one's commit.
        commits = [release.commit for release in releases if release.id == record.previous_deployment_id]
        if serving and serving.id not in replaced_ids and serving.commit in commits:
            return
        if any(
            release.id == record.rollback_deployment_id and release.state == "failed" for release in releases
        ):
            raise OfflocalError(f"The rollback's deployment {record.rollback_deployment_id} failed.")
        await anyio.sleep(step.target.plugin.spec.poll_seconds)
    raise OfflocalError(
        f"{record.previous_deployment_id} was not serving {_TIMEOUT_SECONDS} seconds after the rollback."
    )


async def _send_rollback(
    context: RequestContext, lease: Lease, step: Step, deployment_id: str | None
) -> None:
    action = step.target.plugin.spec.rollback_action
    if action is None or deployment_id is None:
        raise OfflocalError(
            "No deployment was serving before." if action else "Its plugin has no rollback action."
        )
    call = ActionCall(
        context.app.registry.get_tool(action), {"deployment_id": deployment_id}, step.call.core_arguments
    )
    response = await execute_action(
        await context.take_snapshot(),
        replace(call, delegation=RollbackDelegation(lease, step, deployment_id)),
    )
    if response["status"] == "approval_required":
        raise OfflocalError(
            f"This rollback needs its own approval: call {action} with deployment_id {deployment_id}."
        )
    if response["status"] not in ("ok", "unknown"):  # What is serving shows whether an unknown one ran.
        raise OfflocalError(str(response.get("error") or response.get("reason")))
