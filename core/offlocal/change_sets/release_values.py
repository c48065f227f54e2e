"""Handles for the arguments of a planned release that cannot pass through the agent unchanged.

A response is masked and limited in size, which would corrupt a long migration. `plan_release` returns a
handle instead, and `apply_change_set` plans the release again to find the value that has its digest.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from offlocal.approvals.binding import compute_digest
from offlocal.change_sets.definition import MAX_STEPS, ChangeSetDefinition
from offlocal.change_sets.release import ReleaseProposal, propose_release
from offlocal.context import RequestContext
from offlocal.errors import OfflocalError
from offlocal.responses import ToolResponse, encode_json
from offlocal.responses.views import present

_HANDLE_PATTERN = re.compile(r"\$\{release\.(env_[0-9a-f]+)\.[0-9a-f]{24}\}")
_MIN_HANDLED_BYTES = 100
_ENVELOPE_BYTES = 600


def serialize_release(context: RequestContext, proposal: ReleaseProposal) -> ToolResponse:
    """Masks the response itself, because a masked argument would be applied as it is."""
    source, target = proposal.source_env, proposal.target_env
    steps = [{**step, "arguments": dict(step["arguments"])} for step in proposal.steps[:MAX_STEPS]]
    manual_steps = list(dict.fromkeys(proposal.manual_steps))
    if remaining_count := len(proposal.steps) - len(steps):
        manual_steps.insert(
            0, f"{remaining_count} more steps remain. Plan the release again after this change set."
        )
    change_set = {
        "project": target.project.slug,
        "environment": target.environment.name,
        "title": f"Release {source.environment.name} to {target.environment.name}",
        "steps": steps,
        "on_failure": "rollback",
    }
    next_step = "Pass change_set as the arguments of apply_change_set."
    if proposal.unread or not steps:
        next_step = (
            "This plan is incomplete: see unread." if proposal.unread else "There is nothing to apply."
        )
    fields = {
        **context.redactor.data(present(person_must_supply=manual_steps, unread=proposal.unread)),
        "change_set": change_set,
        "suggested_next_step": next_step,
    }
    excess_bytes = len(encode_json(fields)) + _ENVELOPE_BYTES - context.app.settings.max_result_bytes
    entries = [(step["arguments"], name) for step in steps for name in step["arguments"]]
    for arguments, name in sorted(entries, key=lambda entry: -len(encode_json(entry[0][entry[1]]))):
        value, size = arguments[name], len(encode_json(arguments[name]))
        if _needs_masking(context, arguments, name) or (excess_bytes > 0 and size > _MIN_HANDLED_BYTES):
            arguments[name] = _build_handle(context, proposal, value)
            excess_bytes -= size - len(encode_json(arguments[name]))
    if excess_bytes > 0:
        raise OfflocalError(
            "This release does not fit in one response.",
            "Raise OFFLOCAL_MAX_RESULT_BYTES, or use `offlocal release`.",
        )
    return ToolResponse(status="ok", **fields)


def _needs_masking(context: RequestContext, arguments: Mapping[str, Any], name: str) -> bool:
    value = arguments[name]
    if name == "value_from":  # It is a name, although it stands where a secret's value would.
        return bool(context.redactor.text(value) != value)
    # A value can be a secret by the variable name beside it.
    fields = present(key=arguments.get("key"), name=arguments.get("name")) | {name: value}
    return bool(context.redactor.data(fields)[name] != value)


async def resolve_handles(
    context: RequestContext, definition: ChangeSetDefinition, indexes: Sequence[int]
) -> ChangeSetDefinition:
    """Replace the handles in the steps at `indexes`. A step that has run is no longer in the plan."""
    steps, values = list(definition.steps), dict[str, Mapping[str, Any]]()
    for index in indexes:
        for name, handle in steps[index].call.arguments.items():
            if not (isinstance(handle, str) and (match := _HANDLE_PATTERN.fullmatch(handle))):
                continue
            if match[1] not in values:
                values[match[1]] = await _read_planned_values(context, definition, match[1])
            if handle not in values[match[1]]:
                raise OfflocalError(
                    f"{steps[index].label}: '{name}' is no longer part of this release.",
                    "Call plan_release again.",
                )
            steps[index] = replace(
                steps[index], call=steps[index].replace_arguments({name: values[match[1]][handle]})
            )
    return replace(definition, steps=steps)


async def _read_planned_values(
    context: RequestContext, definition: ChangeSetDefinition, source_id: str
) -> dict[str, Any]:
    project, environment = definition.project_env.project, definition.project_env.environment
    proposal = await propose_release(context, project.slug, source_id, environment.name)
    return {
        _build_handle(context, proposal, value): value
        for step in proposal.steps
        for value in step["arguments"].values()
    }


def _build_handle(context: RequestContext, proposal: ReleaseProposal, value: Any) -> str:
    return f"${{release.{proposal.source_env.environment.id}.{compute_digest(context, value)[:24]}}}"
