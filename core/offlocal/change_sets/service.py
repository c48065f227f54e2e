"""`apply_change_set`: plan, ask once, start or resume the runner, and wait for it."""

import asyncio
import math
import time
from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta

import anyio

from offlocal.approvals.binding import compute_digest
from offlocal.approvals.service import ApprovalService
from offlocal.audit.recorder import AuditRecorder, AuditScope
from offlocal.change_sets.approval import (
    build_change_set_preview,
    build_change_set_request,
    format_summary,
    list_approval_reasons,
)
from offlocal.change_sets.definition import TOOL, ChangeSetDefinition
from offlocal.change_sets.lease import Lease
from offlocal.change_sets.pinning import pin_branches
from offlocal.change_sets.planning import PlannedStep, plan_steps
from offlocal.change_sets.release_values import resolve_handles
from offlocal.change_sets.responses import build_change_set_response, describe_state, load_change_set
from offlocal.change_sets.runner import ChangeSetRunner
from offlocal.context import RequestContext
from offlocal.guard.refusals import submit_request
from offlocal.guard.request import CallResult
from offlocal.models.approval import ApprovalStatus
from offlocal.models.change_set import ChangeSet, ChangeSetState, StepRecord, StepState
from offlocal.models.records import generate_id
from offlocal.responses import ToolResponse, build_ok_response
from offlocal.utils.times import create_timestamp, now, to_datetime

# The strictest clients abandon a call after a minute.
CLIENT_WAIT_SECONDS = 45
# After a longer interruption the systems may no longer be as the person saw them.
_RESUME_WINDOW = timedelta(hours=1)
_POLL_INTERVAL_SECONDS = 0.25
_DENIED_STATES = {StepState.PENDING: StepState.SKIPPED, StepState.RUNNING: StepState.UNKNOWN}


class ChangeSetService:
    def __init__(self, context: RequestContext, definition: ChangeSetDefinition) -> None:
        self._context, self._definition = context, definition
        self._digest = compute_digest(context, context.principal.requester, definition.get_identity())
        self._deadline = _compute_deadline(context)
        self._runner_task: asyncio.Task[None] | None = None

    async def preview(self) -> ToolResponse:
        context, indexes = self._context, range(len(self._definition.steps))
        await self._resolve_arguments(indexes)
        definition = self._definition
        planned_steps = await plan_steps(context, definition, None)
        if isinstance(planned_steps, CallResult):
            return self._respond(planned_steps)
        reasons = list_approval_reasons(context, definition, planned_steps, None)
        data = {
            "reason": " ".join(reasons) or "Every step is allowed.",
            "preview": build_change_set_preview(context, definition, planned_steps),
        }
        envelope = self._respond(CallResult(status="ok", effect="approval_required" if reasons else "allow"))
        fields = {name: value for name, value in envelope.items() if name != "status"} | {
            "dry_run": True,
            "data": data,
        }
        return build_ok_response(
            fields,
            context.redactor,
            context.app.settings.max_result_bytes,
            "Preview single steps with perform_action.",
        )

    async def apply(self) -> ToolResponse:
        change_set = await self._context.run_query(self._context.store.change_sets.find_latest, self._digest)
        if change_set is None or change_set.state is not ChangeSetState.RUNNING:
            started = await self._start(change_set)
            if isinstance(started, ToolResponse):
                return started
            change_set = started
        while change_set.state is ChangeSetState.RUNNING and time.monotonic() < self._deadline:
            # A live runner's lease also expires if a locked store delays its renewal.
            if change_set.is_interrupted and self._runner_task and self._runner_task.done():
                # Our runner stopped because the store failed, or it finished after the last read.
                change_set = await self._context.run_query(load_change_set, self._context, change_set.id)
                break
            if change_set.is_interrupted and not self._runner_task and not await self._resume(change_set):
                return await self.apply()
            change_set = await _wait_for_update(self._context, change_set, self._runner_task)
        return self._respond(await self._context.run_write(self._describe, change_set), change_set)

    async def _start(self, latest: ChangeSet | None) -> ChangeSet | ToolResponse:
        """Returns the change set once it runs, here or elsewhere, and otherwise the response."""
        paused = latest if latest and not latest.has_ended else None
        indexes = self._definition.list_unfinished_indexes(paused)
        await self._resolve_arguments(indexes)
        planned_steps = await plan_steps(self._context, self._definition, paused)
        owner = generate_id("runner")
        outcome = await self._context.run_write(self._commit_start, latest, indexes, planned_steps, owner)
        if isinstance(outcome, ChangeSet) and outcome.owner == owner:
            self._start_runner(Lease(outcome.id, owner))
        return outcome

    async def _resolve_arguments(self, indexes: Sequence[int]) -> None:
        definition = await resolve_handles(self._context, self._definition, indexes)
        self._definition = await pin_branches(self._context, definition, indexes)

    def _commit_start(
        self,
        latest: ChangeSet | None,
        indexes: Sequence[int],
        planned_steps: Sequence[PlannedStep] | CallResult,
        owner: str,
    ) -> ChangeSet | ToolResponse:
        with self._context.transaction() as context:
            current = context.store.change_sets.find_latest(self._digest)
            # A racing call may have started it while this one planned.
            if (
                current
                and current != latest
                and (
                    current.state is not ChangeSetState.PENDING_APPROVAL
                    or current.list_unfinished_indexes() != indexes
                )
            ):
                return current
            change_set = current if current and not current.has_ended else None
            if isinstance(planned_steps, CallResult):
                self._record(context, f"Refused: {format_summary(self._definition)}", planned_steps)
                return self._respond(planned_steps, change_set)
            change_set, refusal = self._authorize(context, change_set or self._create(context), planned_steps)
            if refusal:
                self._record(context, format_summary(self._definition), refusal)
                return self._respond(refusal, change_set)
            change_set = Lease(change_set.id, owner).acquire(context, change_set)
            summary = f"Started change set {change_set.id}: {format_summary(self._definition)}"
            self._record(
                context, summary, CallResult(status="ok", executed=True, approval_id=change_set.granted_id)
            )
        return change_set

    def _authorize(
        self, context: RequestContext, change_set: ChangeSet, planned_steps: Sequence[PlannedStep]
    ) -> tuple[ChangeSet, CallResult | None]:
        """Use the approval of exactly these plans. Returns the refusal if a person must decide first."""
        repository, service = context.store.change_sets, ApprovalService(context)
        reasons = list_approval_reasons(context, self._definition, planned_steps, change_set)
        request = build_change_set_request(context, self._definition, self._digest, planned_steps, reasons)
        approval = service.consume(request) if reasons else service.withdraw(request)
        # The agent must receive a denial even if a rule allows every step by now.
        if approval is None and (reasons or service.find_open(request)):
            refusal = submit_request(context, request)
            if refusal.status == "blocked":
                steps = [
                    replace(step, state=_DENIED_STATES.get(step.state, step.state))
                    for step in change_set.steps
                ]
                return repository.update(
                    change_set, state=ChangeSetState.FAILED, steps=steps, failure=refusal.message
                ), refusal
            return repository.update(change_set, approval_id=refusal.approval_id), refusal
        steps = list(change_set.steps)
        for planned in planned_steps:
            previous_id = steps[planned.step.index].previous_deployment_id
            steps[planned.step.index] = replace(planned.to_record(), previous_deployment_id=previous_id)
        approval_id = approval.id if approval else None
        return repository.update(
            change_set, steps=steps, approval_id=approval_id, granted_id=approval_id
        ), None

    def _create(self, context: RequestContext) -> ChangeSet:
        definition = self._definition
        change_set = ChangeSet(
            id=generate_id("cs"),
            digest=self._digest,
            requester=context.principal.requester,
            project=definition.project_env.project.slug,
            environment=definition.project_env.environment.name,
            title=definition.title,
            on_failure=definition.on_failure,
            state=ChangeSetState.PENDING_APPROVAL,
            steps=[StepRecord(action=step.action) for step in definition.steps],
            updated_at=create_timestamp(),
        )
        context.store.change_sets.add(change_set)
        return change_set

    async def _resume(self, change_set: ChangeSet) -> bool:
        """Take an interrupted change set over. Returns False if it needs a new approval first."""
        await self._resolve_arguments(change_set.list_unfinished_indexes())
        lease = Lease(change_set.id, generate_id("runner"))
        change_set = await self._context.run_write(self._commit_resume, lease)
        if change_set.owner == lease.owner:
            self._start_runner(lease)
        return change_set.state is not ChangeSetState.PENDING_APPROVAL

    def _commit_resume(self, lease: Lease) -> ChangeSet:
        with self._context.transaction() as context:
            change_set = load_change_set(context, lease.change_set_id)
            if not change_set.is_interrupted:
                return change_set
            if change_set.granted_id and now() - to_datetime(change_set.updated_at) > _RESUME_WINDOW:
                return context.store.change_sets.update(
                    change_set, state=ChangeSetState.PENDING_APPROVAL, owner=None
                )
            return lease.acquire(context, change_set)

    def _start_runner(self, lease: Lease) -> None:
        self._runner_task = self._context.app.start_background_task(
            ChangeSetRunner(self._context, self._definition, lease).run
        )

    def _describe(self, change_set: ChangeSet) -> CallResult:
        result = describe_state(self._context, change_set)
        request = self._context.store.approvals.find(result.approval_id) if result.approval_id else None
        if request and request.status is ApprovalStatus.PENDING:
            return replace(submit_request(self._context, request), executed=result.executed)
        return result

    def _record(self, context: RequestContext, summary: str, result: CallResult) -> None:
        scope = AuditScope.from_record(self._definition.project_env)
        AuditRecorder(context).record(
            TOOL,
            summary,
            result.audit_result,
            scope,
            decision=result.effect,
            error=result.message,
            approval_id=result.approval_id,
        )

    def _respond(self, result: CallResult, change_set: ChangeSet | None = None) -> ToolResponse:
        project_env = self._definition.project_env
        return build_change_set_response(
            self._context, project_env.project.slug, project_env.environment.name, result, change_set
        )


async def report_change_set(context: RequestContext, change_set_id: str, *, wait: bool) -> ToolResponse:
    deadline = _compute_deadline(context)
    change_set = await context.run_query(load_change_set, context, change_set_id)
    while (
        wait
        and change_set.state is ChangeSetState.RUNNING
        and not change_set.is_interrupted
        and time.monotonic() < deadline
    ):
        change_set = await _wait_for_update(context, change_set, None)
    result = await context.run_query(describe_state, context, change_set)
    return build_change_set_response(context, change_set.project, change_set.environment, result, change_set)


async def _wait_for_update(
    context: RequestContext, change_set: ChangeSet, runner_task: asyncio.Task[None] | None
) -> ChangeSet:
    if runner_task and not runner_task.done():
        await asyncio.wait([runner_task], timeout=_POLL_INTERVAL_SECONDS)
    else:
        await anyio.sleep(_POLL_INTERVAL_SECONDS)
    updated = await context.run_query(load_change_set, context, change_set.id)
    for number, (earlier, step) in enumerate(zip(change_set.steps, updated.steps, strict=True), start=1):
        if context.report_progress and step.state is not earlier.state:
            # Progress must increase with each notification, so it is the time since the set was created.
            seconds = (now() - to_datetime(updated.created_at)).total_seconds()
            state = step.state.replace("_", " ")
            await context.report_progress(
                seconds, None, f"Step {number} of {len(updated.steps)} {state}: {step.summary}"
            )
    return updated


def _compute_deadline(context: RequestContext) -> float:
    return time.monotonic() + (CLIENT_WAIT_SECONDS if context.has_client_timeout else math.inf)
