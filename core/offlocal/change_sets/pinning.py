"""Pin each `deploy` step of a bare branch to that branch's newest commit."""

from collections.abc import Sequence
from dataclasses import replace

from offlocal.change_sets.definition import ChangeSetDefinition, Step
from offlocal.context import RequestContext
from offlocal.deployments.deploy import find_source_target, get_unpinned_branch, pin_branch
from offlocal.errors import OfflocalError, quoted
from offlocal.plugin import together


async def pin_branches(
    context: RequestContext, definition: ChangeSetDefinition, indexes: Sequence[int]
) -> ChangeSetDefinition:
    async def pin_step(step: Step) -> Step:
        if step.index not in indexes or "ref" in step.references:
            return step
        _reject_moving_branch(context, definition, step)
        return replace(step, call=await pin_branch(context, step.target, step.call))

    return replace(definition, steps=await together(*map(pin_step, definition.steps)))


def _reject_moving_branch(context: RequestContext, definition: ChangeSetDefinition, step: Step) -> None:
    """After a merge in the same change set, the pinned commit would be the one before the merge."""
    if not (branch := get_unpinned_branch(step.call)) or not (
        source := find_source_target(context, step.target)
    ):
        return
    for earlier in definition.steps[: step.index]:
        if earlier.target.mapping.id == source.mapping.id and not earlier.call.tool.action.read_only:
            raise OfflocalError(
                f"{step.label}: the branch {quoted(branch)} may move in step {earlier.index + 1}.",
                f"Give ref as branch@SHA, or as a reference such as ${{steps.{earlier.index + 1}.sha}}.",
            )
