"""Plan steps through the guard without running them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

from offlocal.approvals.binding import compute_digest
from offlocal.audit.read_batch import record_read_batch
from offlocal.change_sets.definition import TOOL, ChangeSetDefinition, Step
from offlocal.context import RequestContext
from offlocal.errors import OfflocalError
from offlocal.guard.actions import ActionCall, build_call_redactor, prepare_action
from offlocal.guard.errors import map_exception
from offlocal.guard.pipeline import execute_call
from offlocal.guard.request import CallRequest, CallResult, Grant, PlanReview
from offlocal.models.change_set import ChangeSet, StepRecord
from offlocal.plugin import Call, Plan, together
from offlocal.redaction import Redactor
from offlocal.responses import encode_json
from offlocal.sql import find_secret_literals

type Precision = Literal["exact", "shape", "declared"]

_PLACEHOLDER = "(made by an earlier step)"


@dataclass(frozen=True)
class PlannedStep:
    step: Step
    review: PlanReview
    precision: Precision
    fingerprint: str
    preview: dict[str, Any]

    def to_record(self) -> StepRecord:
        summary = self.review.request.summary
        return StepRecord(
            action=self.step.action, summary=summary, fingerprint=self.fingerprint, precision=self.precision
        )


class _PlanningDelegation:
    """Makes the guard return a `PlanReview` for a dry run. It can start nothing."""

    tool = TOOL

    def claim(self, context: RequestContext, review: PlanReview) -> Grant | None:
        return None

    def record(self, context: RequestContext, result: CallResult, redactor: Redactor) -> None:
        raise AssertionError("A dry run is never claimed.")


async def plan_steps(
    context: RequestContext, definition: ChangeSetDefinition, change_set: ChangeSet | None
) -> list[PlannedStep] | CallResult:
    """Plan the unfinished steps concurrently. Returns the first refusal if any is blocked or invalid."""
    records = change_set.steps if change_set else ()
    steps = [
        _bind_known_values(definition.steps[index], records)
        for index in definition.list_unfinished_indexes(change_set)
    ]
    async with record_read_batch(context, TOOL, definition.project_env) as batch:
        batch.summary = f"Planned: {definition.title}"
        batch.details = {"steps": [_describe_attempt(context, step) for step in steps]}
        outcomes = await together(*(_plan_step(batch.context, definition, step) for step in steps))
    refusals = [
        replace(outcome, message=f"{step.label}: {outcome.message}")
        for step, outcome in zip(steps, outcomes, strict=True)
        if isinstance(outcome, CallResult)
    ]
    if refusals:
        return min(refusals, key=lambda result: result.status == "approval_required")
    return [outcome for outcome in outcomes if isinstance(outcome, PlannedStep)]


def compute_fingerprint(
    context: RequestContext,
    step: Step,
    review: PlanReview,
    precision: Precision,
    records: Sequence[StepRecord] = (),
) -> str:
    """Equal for two plans of a step if a person who saw one has seen the other, to that `precision`."""
    plan, mapping_id = review.plan, step.target.mapping.id
    if precision == "exact":
        return review.request.digest
    is_production = step.target.project_env.environment.kind == "production"
    placeholders = {
        str(value): str(step.references[name]) for name, value in step.resolve_references(records).items()
    }
    reach: tuple[Any, ...] = (
        plan.live,
        sorted(plan.touches),
        _restore_references(plan.content, placeholders),
    )
    if precision == "declared":
        # Only the declaration was shown, so the real plan may reach no further than its environment does.
        is_live = plan.live and not step.target.resource.is_live()
        reach = (not is_production and (is_live or not set(plan.touches) <= step.target.canonical_keys),)
    needs = sorted(set(plan.needs) - {step.call.tool.action.capability})
    return compute_digest(
        context, mapping_id, needs, plan.needs_approval, review.repeats_unknown_write, reach
    )


def _describe_attempt(context: RequestContext, step: Step) -> dict[str, Any]:
    """The step for the audit log, which keeps the arguments even of a step that is refused."""
    parameters, arguments = step.call.tool.parameters, dict(step.call.arguments)
    secrets = [
        literal
        for name in parameters.sql_names
        for literal in find_secret_literals(str(arguments.get(name, "")))
    ]
    # An unknown name may be a misspelling of the secret's.
    names = set(parameters.names) - {parameters.secret_name}
    arguments = {name: value for name, value in arguments.items() if name in names}
    redactor = context.app.credentials.build_redactor(*secrets) if secrets else context.redactor
    return {"action": step.action, "arguments": redactor.data(arguments)}


def _restore_references(content: Any, placeholders: Mapping[Any, str]) -> Any:
    """Put each reference back where its value stands, so that the rest of the content can be compared."""
    if isinstance(content, Mapping):
        return {key: _restore_references(value, placeholders) for key, value in content.items()}
    if isinstance(content, list | tuple):
        return [_restore_references(item, placeholders) for item in content]
    return placeholders.get(content, content) if isinstance(content, str) else content


def _bind_known_values(step: Step, records: Sequence[StepRecord]) -> Step:
    values = step.resolve_references(records)
    references = {name: reference for name, reference in step.references.items() if name not in values}
    return replace(step, call=step.replace_arguments(values), references=references)


async def _plan_step(
    context: RequestContext, definition: ChangeSetDefinition, step: Step
) -> PlannedStep | CallResult:
    call, placeholders = _substitute_unknown_values(context, definition, step)
    precision: Precision = "shape" if placeholders else "exact"
    result = await _run_dry(context, call)
    if result.status == "error" and step.references:
        # A reference is no valid id, so the plugin may be unable to plan with it.
        precision, result = "declared", await _run_dry(context, call, declared_step=step)
    if (review := result.review) is None:
        return result
    preview = {
        name: value
        for name, value in review.request.preview.items()
        if name not in ("project", "environment")
    }
    if precision == "declared":
        summary = f"{step.action}: {review.request.summary}"
        review = replace(review, request=replace(review.request, summary=summary))
    return PlannedStep(
        step, review, precision, compute_fingerprint(context, step, review, precision), preview | placeholders
    )


def _substitute_unknown_values(
    context: RequestContext, definition: ChangeSetDefinition, step: Step
) -> tuple[ActionCall, dict[str, str]]:
    """Return the call to plan, and how to show each value that only an earlier step will produce."""
    call, placeholders = step.call, {name: str(reference) for name, reference in step.references.items()}
    keyring_name, secret_name = call.core_arguments.value_from, call.tool.parameters.secret_name
    stored_names = (
        context.app.credentials.keyring.list_secret_names(definition.project_env.environment.id)
        if keyring_name
        else []
    )
    if keyring_name and secret_name and keyring_name not in stored_names:
        for earlier in definition.steps[: step.index]:
            if _may_store_secret(earlier.call, keyring_name):
                core_arguments = call.core_arguments.model_copy(update={"value_from": None})
                call = replace(
                    step.replace_arguments({secret_name: _PLACEHOLDER}), core_arguments=core_arguments
                )
                placeholders[secret_name] = (
                    f"(the secret that step {earlier.index + 1} keeps as {keyring_name})"
                )
    return call, placeholders


def _may_store_secret(call: ActionCall, keyring_name: str) -> bool:
    """An action that generates a secret takes the name to keep it under, and no secret of its own."""
    defaults = {name: field.default for name, field in call.tool.action.arguments.model_fields.items()}
    return not call.tool.parameters.secret_name and keyring_name in {**defaults, **call.arguments}.values()


async def _run_dry(
    context: RequestContext, call: ActionCall, declared_step: Step | None = None
) -> CallResult:
    call = replace(call, dry_run=True, delegation=_PlanningDelegation())
    try:
        if declared_step:
            target, request = declared_step.target, _build_declared_request(declared_step, call)
        else:
            target, request = prepare_action(context, call)
        return await execute_call(context, target, request, build_call_redactor(context, target, request))
    except OfflocalError as error:
        return map_exception(context, error, context.redactor)


def _build_declared_request(step: Step, call: ActionCall) -> CallRequest:
    """A request whose plan holds only what the action declares and the arguments say."""
    action, parameters = call.tool.action, call.tool.parameters
    unknown_names = {
        *step.references,
        *([parameters.secret_name] if parameters.secret_name and call.core_arguments.value_from else []),
    }
    parameters.validate_partially(call.arguments, unknown_names)
    arguments = {name: value for name, value in call.arguments.items() if name != parameters.secret_name}
    note = "The rest is looked up when the referenced values are known."

    async def build_plan(_: Call[Any]) -> Plan:
        formatted_arguments = action.format_arguments(arguments) if action.format_arguments else arguments
        preview = dict(formatted_arguments)
        if parameters.secret_name:
            preview[parameters.secret_name] = (
                f"(hidden{f', kept as {name}' if (name := call.core_arguments.value_from) else ''})"
            )
        summary = ", ".join(
            f"{name}={value if isinstance(value, str) else encode_json(value).decode()}"
            for name, value in formatted_arguments.items()
        )
        return Plan(summary or action.name, _refuse_to_perform, preview=preview, side_effects=[note])

    return CallRequest(
        tool=action.name,
        handler=build_plan,
        returns_plan=True,
        capability=action.capability,
        via=call.via,
        arguments=arguments,
        sql_texts=tuple(str(arguments[name]) for name in parameters.sql_names if name in arguments),
        project=call.core_arguments.project,
        dry_run=True,
        delegation=call.delegation,
    )


async def _refuse_to_perform() -> None:
    raise AssertionError("A declared plan is only shown.")
