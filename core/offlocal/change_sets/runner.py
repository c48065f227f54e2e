"""Run a change set's steps in order, in the background, for as long as this runner holds its lease."""

import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

import anyio

from offlocal.approvals.service import ApprovalService
from offlocal.audit.recorder import AuditRecorder, AuditScope
from offlocal.change_sets.approval import build_change_set_request, format_summary, list_approval_reasons
from offlocal.change_sets.definition import TOOL, ChangeSetDefinition, Step
from offlocal.change_sets.delegations import StepDelegation, describe_failure
from offlocal.change_sets.failure_notes import write_failure_note
from offlocal.change_sets.lease import LEASE_DURATION, Lease, LeaseLost
from offlocal.change_sets.planning import PlannedStep, plan_steps
from offlocal.change_sets.rollback import read_releases, roll_back_deployments
from offlocal.context import RequestContext
from offlocal.deployments.deploy import follow_deployment
from offlocal.environments.snapshot import find_serving_release
from offlocal.errors import OfflocalError, StoreError
from offlocal.guard.actions import build_call_redactor, prepare_action
from offlocal.guard.errors import map_exception
from offlocal.guard.pipeline import execute_call
from offlocal.guard.request import CallResult
from offlocal.models.change_set import ChangeSet, ChangeSetState, StepState
from offlocal.projects.config.adoption import refresh_policy
from offlocal.responses.views import present

_DEPLOYMENT_TIMEOUT_SECONDS = 1800
_PROMOTION_TIMEOUT_SECONDS = 300
_FAILED_STATES = (StepState.FAILED, StepState.UNKNOWN)


class ChangeSetRunner:
    def __init__(self, context: RequestContext, definition: ChangeSetDefinition, lease: Lease) -> None:
        self._context = replace(context, report_progress=None, open_transaction=None, snapshot=None)
        self._definition, self._lease = definition, lease

    async def run(self) -> None:
        """If it stops early, the lease is released or expires, and the same call resumes the change set."""
        try:
            async with anyio.create_task_group() as tasks:
                tasks.start_soon(self._renew_lease)
                await self._run_steps()
                tasks.cancel_scope.cancel()
        except* LeaseLost, StoreError:
            pass
        finally:
            with suppress(LeaseLost, StoreError):
                await self._context.run_write(self._lease.release, self._context)

    async def _renew_lease(self) -> None:
        while True:
            await anyio.sleep(LEASE_DURATION.total_seconds() / 4)
            with suppress(StoreError):  # A step cannot start without the lease, so a late renewal is safe.
                await self._context.run_write(self._lease.renew, self._context)

    async def _run_steps(self) -> None:
        for step in self._definition.steps:
            if (await self._lease.read(self._context)).failure:
                break
            if not await self._advance_step(step):
                return
            await self._context.run_write(self._store_failure, step)
        await self._finish()

    def _store_failure(self, step: Step) -> None:
        with self._lease.lock(self._context) as (context, change_set):
            if (record := change_set.steps[step.index]).state in _FAILED_STATES:
                error = record.result["error"].removeprefix(f"{step.label}: ")
                context.store.change_sets.update(change_set, failure=f"{step.label}: {error}")

    async def _advance_step(self, step: Step) -> bool:
        """Returns False if the change set now waits for a person."""
        try:
            if step.index in (await self._lease.read(self._context)).list_unfinished_indexes():
                result = await self._execute_step(step)
                if result.status == "approval_required":
                    if (refusal := await self._request_approval()) is None:
                        return False
                    result = refusal
                await self._fail_if_unfinished(step, result)
            if (await self._lease.read(self._context)).steps[step.index].state is StepState.VERIFYING:
                await self._verify_deployment(step)
        except LeaseLost, StoreError:
            raise
        except Exception as error:
            await self._fail_if_unfinished(step, map_exception(self._context, error, self._context.redactor))
        return True

    async def _execute_step(self, step: Step) -> CallResult:
        context, previous_id = await refresh_policy(self._context), None
        call = step.replace_arguments(await self._resolve_references(step))
        if step.is_promotion or (step.is_deployment and self._definition.on_failure == "rollback"):
            serving = find_serving_release(await read_releases(context, step))
            previous_id = serving.id if serving else None
        if step.is_promotion and previous_id and previous_id == call.arguments.get("deployment_id"):
            result = {"note": "It was already serving, so nothing was sent."}
            await self._lease.update_step(context, step.index, state=StepState.SUCCEEDED, result=result)
            return CallResult(status="ok")
        target, request = prepare_action(
            context,
            replace(call, delegation=StepDelegation(self._lease, self._definition, step, previous_id)),
        )
        if target.mapping.id != step.target.mapping.id:
            raise OfflocalError(
                f"The {target.name} mapping changed while the change set ran.",
                "Nothing was sent for this step.",
            )
        return await execute_call(context, target, request, build_call_redactor(context, target, request))

    async def _resolve_references(self, step: Step) -> dict[str, Any]:
        records = (await self._lease.read(self._context)).steps
        values = step.resolve_references(records)
        for name in step.references:
            if name not in values:
                raise OfflocalError(
                    f"{step.references[name]} is missing from that step's data, masked, or not a scalar.",
                    "Nothing was sent for this step.",
                )
        return values

    async def _fail_if_unfinished(self, step: Step, result: CallResult) -> None:
        """The delegation records a step that ran. This records one that was refused or interrupted."""
        state = (await self._lease.read(self._context)).steps[step.index].state
        if state is StepState.RUNNING:
            message = f"It was started, and its outcome is not on record. {result.describe_failure()}"
            result = CallResult(status="unknown", message=message.strip())
        if state in (StepState.PENDING, StepState.RUNNING, StepState.VERIFYING) and result.status != "ok":
            await self._lease.update_step(self._context, step.index, **describe_failure(result))

    async def _verify_deployment(self, step: Step) -> None:
        deployment_id = (await self._lease.read(self._context)).steps[step.index].deployment_id
        # A promotion takes effect a moment after it is accepted.
        timeout_seconds, polled_states = (
            (_PROMOTION_TIMEOUT_SECONDS, ["pending", "staged"])
            if step.is_promotion
            else (_DEPLOYMENT_TIMEOUT_SECONDS, ["pending"])
        )
        fields = await follow_deployment(
            self._context,
            await step.reload_target(self._context),
            {"deployment_id": deployment_id},
            time.monotonic() + timeout_seconds,
            polled_states,
        )
        data = fields.get("data", {})
        result = present(
            **{name: data.get(name) for name in ("url", "commit")},
            deployment_id=deployment_id,
            verdict=data.get("verification", {}).get("verdict"),
        )
        if data.get("state") == "ready" and "error" not in fields:
            state, result = StepState.SUCCEEDED, result | present(warning=fields.get("warning"))
        elif data.get("state") == "staged" and self._definition.is_promoted_later(step):
            state = StepState.SUCCEEDED
        else:
            state = StepState.UNKNOWN if data.get("state") in (None, "pending") else StepState.FAILED
            causes = (
                fields.get("error") or fields.get("warning"),
                *data.get("cause", ()),
                None if "error" in fields else fields.get("suggested_next_step"),
            )
            result |= {"status": "error", "error": " ".join(map(str, filter(None, causes)))}
        await self._lease.update_step(self._context, step.index, state=state, result=result)

    async def _request_approval(self) -> CallResult | None:
        """Ask about the remaining steps as they are now. Returns the refusal if they cannot be planned."""
        context = await self._context.take_snapshot()
        planned_steps = await plan_steps(context, self._definition, await self._lease.read(context))
        if not isinstance(planned_steps, CallResult):
            return await self._context.run_write(self._submit_request, planned_steps)
        if not planned_steps.approval_id:
            return planned_steps
        # The reads from which a step is planned need an approval of their own.
        await self._context.run_write(self._pause, self._context, planned_steps)
        return None

    def _submit_request(self, planned_steps: Sequence[PlannedStep]) -> CallResult | None:
        definition = self._definition
        with self._lease.lock(self._context) as (context, change_set):
            reasons = list_approval_reasons(context, definition, planned_steps, change_set)
            if not reasons:
                return CallResult(
                    status="error",
                    message="Its real plan needs an approval that could not be shown in advance.",
                    next_step="Call this action by itself.",
                )
            request = ApprovalService(context).submit(
                build_change_set_request(context, definition, change_set.digest, planned_steps, reasons)
            )
            self._pause(
                context,
                CallResult(status="approval_required", message=request.reason, approval_id=request.id),
            )
        return None

    def _pause(self, context: RequestContext, refusal: CallResult) -> None:
        with self._lease.lock(context) as (context, change_set):
            self._record(context, change_set, f"Paused change set {change_set.id}", refusal)
            self._lease.release(
                context, state=ChangeSetState.PENDING_APPROVAL, approval_id=refusal.approval_id
            )

    async def _finish(self) -> None:
        failure, problems = (await self._lease.read(self._context)).failure, []
        if failure:
            # The diagnosis comes first, while the evidence is still that of the broken release.
            with suppress(OfflocalError):
                await write_failure_note(self._context, self._definition, failure)
            if self._definition.on_failure == "rollback":
                problems = await roll_back_deployments(self._context, self._definition, self._lease)
        await self._context.run_write(self._store_outcome, failure, problems)

    def _store_outcome(self, failure: str | None, problems: Sequence[str]) -> None:
        with self._lease.lock(self._context) as (context, change_set):
            steps = [
                replace(step, state=StepState.SKIPPED) if step.state is StepState.PENDING else step
                for step in change_set.steps
            ]
            state, result = ChangeSetState.SUCCEEDED, CallResult(status="ok", executed=True)
            if failure:
                is_rolled_back = not problems and any(step.state is StepState.ROLLED_BACK for step in steps)
                state = ChangeSetState.ROLLED_BACK if is_rolled_back else ChangeSetState.FAILED
                names = dict.fromkeys(
                    step.target.name
                    for step in self._definition.steps
                    if steps[step.index].state is StepState.ROLLED_BACK
                )
                rollbacks = [f"{name} was rolled back." for name in names]
                result = CallResult(status="error", message=" ".join([failure, *rollbacks, *problems]))
            self._record(context, change_set, f"Change set {change_set.id} {state.replace('_', ' ')}", result)
            if approval := change_set.granted_id and context.store.approvals.find(change_set.granted_id):
                ApprovalService(context).record_result(approval, result.audit_result)
            self._lease.release(context, state=state, steps=steps, failure=result.message)

    def _record(self, context: RequestContext, change_set: ChangeSet, event: str, result: CallResult) -> None:
        AuditRecorder(context).record(
            TOOL,
            f"{event}: {format_summary(self._definition)}",
            result.audit_result,
            AuditScope.from_record(self._definition.project_env),
            error=result.message,
            approval_id=result.approval_id or change_set.granted_id,
        )
