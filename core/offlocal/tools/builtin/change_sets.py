"""Tools for change sets and releases. Their implementations are imported on first use."""

from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field

from offlocal.context import RequestContext
from offlocal.errors import OfflocalError
from offlocal.models.change_set import OnFailure
from offlocal.redaction import reveal_controls
from offlocal.responses import ToolResponse
from offlocal.targets.resolver import Resolver
from offlocal.tools.builtin.declaration import Name, declare_tool
from offlocal.tools.decoding import decode_arguments
lazy from offlocal.change_sets.definition import MAX_STEPS, ChangeSetDefinition, resolve_step
lazy from offlocal.change_sets.release import propose_release
lazy from offlocal.change_sets.release_values import serialize_release
lazy from offlocal.change_sets.service import ChangeSetService, report_change_set


class StepArguments(BaseModel):
    model_config = ConfigDict(extra="forbid", defer_build=True)

    action: Name
    arguments: dict[str, Any] | None = None


@declare_tool(
    "write",
    may_need=("delete",),
    minimal=True,
    reaches_providers=True,
    keywords="release ship batch steps transaction",
)
async def apply_change_set(
    context: RequestContext,
    environment: Name,
    title: Name,
    steps: Annotated[list[StepArguments], Field(description="A value may be ${steps.1.id}")],
    project: Name | None = None,
    on_failure: OnFailure = "stop",
    dry_run: bool = False,
) -> ToolResponse:
    """Run several actions with one approval."""
    if not 1 <= len(steps) <= MAX_STEPS:
        raise OfflocalError(
            f"steps takes 1 to {MAX_STEPS} steps, got {len(steps)}.", "Split it into several change sets."
        )
    resolver = Resolver(context)
    resolver.require_explicit_project(project)
    project_env = resolver.resolve_environment(project, environment)
    resolved_steps = []
    for index, step in enumerate(steps):
        try:
            tool = context.app.registry.get_tool(step.action)
            resolved_steps.append(
                resolve_step(context, project_env, index, tool, decode_arguments(tool, step.arguments or {}))
            )
        except OfflocalError as error:
            raise type(error)(f"Step {index + 1}: {error.message}", error.next_step) from None
    definition = ChangeSetDefinition(
        project_env, reveal_controls(" ".join(context.redact_text(title).split())), resolved_steps, on_failure
    )
    service = ChangeSetService(context, definition)
    return await (service.preview() if dry_run else service.apply())


@declare_tool(keywords="release progress status steps")
async def get_change_set(context: RequestContext, id: Name, wait: bool = False) -> ToolResponse:
    """Show a change set."""
    return await report_change_set(context, id, wait=wait)


@declare_tool(reaches_providers=True, keywords="ship promote staging production")
async def plan_release(
    context: RequestContext, source: Name, target: Name, project: Name | None = None
) -> ToolResponse:
    """Propose a change set: source to target."""
    return serialize_release(context, await propose_release(context, project, source, target))
