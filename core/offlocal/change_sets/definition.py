"""A change set as the caller defined it, with each step resolved to one action on one target."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from offlocal.change_sets.references import Reference, find_references
from offlocal.context import RequestContext
from offlocal.deployments.deploy import build_deploy_call, resolve_deploy_target
from offlocal.errors import OfflocalError
from offlocal.guard.actions import ActionCall, CoreArguments
from offlocal.models.change_set import ChangeSet, OnFailure, StepRecord
from offlocal.models.records import ProjectEnvironment
from offlocal.projects.config.adoption import refresh_policy
from offlocal.registry.plugins import Hook
from offlocal.registry.tools import ToolDefinition
from offlocal.targets.resolver import Resolver
from offlocal.targets.target import Target
from offlocal.utils.validation import validate_model

TOOL = "apply_change_set"
MAX_STEPS = 50


@dataclass(frozen=True)
class Step:
    index: int
    action: str
    """As the caller named it, which may be `deploy`."""
    call: ActionCall
    target: Target
    references: Mapping[str, Reference]

    @property
    def label(self) -> str:
        return f"Step {self.index + 1} ({self.action})"

    @property
    def is_deployment(self) -> bool:
        return self.call.tool.action.capability == "deploy" and Hook.LIST_RELEASES in self.target.plugin.hooks

    @property
    def is_promotion(self) -> bool:
        return self.call.tool.name == self.target.plugin.spec.promote_action

    def resolve_references(self, records: Sequence[StepRecord]) -> dict[str, Any]:
        """The referenced values that earlier steps have produced so far, by argument name."""
        values = {
            name: records[reference.step_index].outputs.get(reference.path)
            for name, reference in self.references.items()
            if records
        }
        return {name: value for name, value in values.items() if value is not None}

    async def reload_target(self, context: RequestContext) -> Target:
        """The target under the current rules. Raises if its mapping has changed."""
        return self.target.reload((await refresh_policy(context)).load_catalog())

    def replace_arguments(self, values: Mapping[str, Any]) -> ActionCall:
        return replace(self.call, arguments={**self.call.arguments, **values})


@dataclass(frozen=True)
class ChangeSetDefinition:
    project_env: ProjectEnvironment
    title: str
    """Masked."""
    steps: Sequence[Step]
    on_failure: OnFailure

    def get_identity(self) -> tuple[Any, ...]:
        """What must be the same for a call to be a repeat of this one."""
        steps = [
            (
                step.action,
                step.call.tool.name,
                step.target.component,
                step.call.arguments,
                step.call.core_arguments.value_from,
            )
            for step in self.steps
        ]
        return self.project_env.environment.id, self.title, self.on_failure, steps

    def list_unfinished_indexes(self, change_set: ChangeSet | None) -> list[int]:
        return change_set.list_unfinished_indexes() if change_set else list(range(len(self.steps)))

    def is_promoted_later(self, step: Step) -> bool:
        reference = Reference(step.index, "deployment_id")
        return any(other.is_promotion and reference in other.references.values() for other in self.steps)

    def list_output_paths(self, step_index: int) -> set[str]:
        references = (reference for step in self.steps for reference in step.references.values())
        return {reference.path for reference in references if reference.step_index == step_index}


def resolve_step(
    context: RequestContext,
    project_env: ProjectEnvironment,
    index: int,
    tool: ToolDefinition,
    arguments: dict[str, Any],
) -> Step:
    """`arguments` are decoded. Raises if the step is invalid in a way that needs no request to see."""
    resolver, slug, environment = Resolver(context), project_env.project.slug, project_env.environment.name
    references = find_references(arguments, index)
    routing = {
        name: arguments.pop(name)
        for name in (tool.core_arguments if tool.plugin else ("project", "environment"))
        if name in arguments
    }
    _reject_other_environment(resolver, project_env, routing)
    if tool.plugin:
        core_arguments = validate_model(
            CoreArguments,
            routing | {"project": slug, "environment": environment},
            subject=tool.name,
            noun="argument",
        )
        call = ActionCall(tool, arguments, core_arguments)
    elif tool.name == "deploy":
        options = dict(tool.parameters.validate({**arguments, "environment": environment}))
        if options["dry_run"] or not options["wait"]:
            raise OfflocalError(
                "A step takes neither dry_run nor wait.", "Every deployment is followed and verified."
            )
        deploy_target = resolve_deploy_target(
            context, slug, environment, options["provider"], options["component"]
        )
        call = build_deploy_call(deploy_target, slug, options["ref"])
    else:
        raise OfflocalError(f"{tool.name} cannot be a step.", "A step is a provider's action, or deploy.")
    assert call.tool.plugin is not None
    _reject_unsafe_references(call, references)
    target = resolver.resolve_target(call.tool.plugin, slug, environment, call.core_arguments.component)
    return Step(index, tool.name, call, target, references)


def _reject_other_environment(
    resolver: Resolver, project_env: ProjectEnvironment, routing: Mapping[str, Any]
) -> None:
    project = str(routing.get("project", project_env.project.slug))
    if (
        resolver.resolve_environment(project, str(routing.get("environment", project_env.environment.name)))
        != project_env
    ):
        raise OfflocalError(
            f"It names another environment than {project_env}.", "Use one change set for each environment."
        )


def _reject_unsafe_references(call: ActionCall, references: Mapping[str, Reference]) -> None:
    assert call.tool.plugin is not None
    # An argument that is named like a field of the mapping overrides that field.
    target_names = {*call.tool.plugin.spec.resource.model_fields, "target"}
    for name in references:
        if name in call.tool.parameters.sql_names:
            raise OfflocalError(
                f"'{name}' is SQL, so it cannot be a reference.", "The person must see the whole statement."
            )
        if name in target_names or name not in call.arguments:
            raise OfflocalError(
                f"'{name}' chooses the target, so it cannot be a reference.", "Give its value."
            )
