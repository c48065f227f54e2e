"""`plan_release`: the change set that brings one environment to what another runs. It changes nothing."""

from dataclasses import dataclass, field
from functools import partial
from itertools import takewhile
from typing import Any, get_args

from offlocal.audit.read_batch import record_read_batch
from offlocal.change_sets.references import Reference
from offlocal.context import RequestContext
from offlocal.environments.snapshot import ResourceSnapshot, list_unread_sources
from offlocal.errors import OfflocalError
from offlocal.guard.pipeline import execute_read
from offlocal.models.records import ProjectEnvironment
from offlocal.plugin import ReleasePlan, StepResult, together
from offlocal.plugin.spec import Layer
from offlocal.registry.plugins import Hook
from offlocal.responses.views import present
from offlocal.targets.resolver import Resolver
from offlocal.targets.target import Target

TOOL = "plan_release"
_VARIABLES = "variables"


@dataclass
class ReleaseProposal:
    source_env: ProjectEnvironment
    target_env: ProjectEnvironment
    steps: list[dict[str, Any]] = field(default_factory=list)
    manual_steps: list[str] = field(default_factory=list)
    unread: list[str] = field(default_factory=list)

    def add_step(self, target: Target, action: str, arguments: dict[str, Any]) -> None:
        component = present(component=target.get_routing().get("component"))
        self.steps.append({"action": action, "arguments": arguments | component})


@dataclass(frozen=True)
class _ResourcePair:
    source: ResourceSnapshot
    destination: ResourceSnapshot
    plan: ReleasePlan


async def propose_release(
    context: RequestContext, project: str | None, source: str, target: str
) -> ReleaseProposal:
    resolver = Resolver(context)
    source_env, target_env = (resolver.resolve_environment(project, name) for name in (source, target))
    if source_env == target_env:
        raise OfflocalError(
            "source and target are the same environment.",
            "Name two environments, such as staging and production.",
        )
    proposal = ReleaseProposal(source_env, target_env)
    destinations = {target.name: target for target in resolver.list_targets(target_env)}
    sources = [source for source in resolver.list_targets(source_env) if not source.plugin.is_local]
    sources.sort(key=lambda source: get_args(Layer).index(source.plugin.spec.layer))
    proposal.manual_steps += [
        f"Map {source.name} in {target_env}: only {source_env} has it."
        for source in sources
        if source.name not in destinations
    ]
    async with record_read_batch(context, TOOL, target_env) as batch:
        batch.summary = f"Planned a release from {source_env.environment.name}"
        pairs = await together(
            *(
                _read_pair(batch.context, source, destinations[source.name])
                for source in sources
                if source.name in destinations
            )
        )
    for pair in pairs:
        _add_plugin_steps(proposal, pair)
    variable_counts = [_add_variable_steps(context, proposal, pair) for pair in pairs]
    for pair, variable_count in zip(pairs, variable_counts, strict=True):
        _add_deploy_step(proposal, pair, has_new_variables=variable_count > 0)
    proposal.unread = list_unread_sources(
        [snapshot for pair in pairs for snapshot in (pair.source, pair.destination)], with_environment=True
    )
    return proposal


async def _read_pair(context: RequestContext, source: Target, destination: Target) -> _ResourcePair:
    snapshots = ResourceSnapshot(source), ResourceSnapshot(destination)
    loads = (
        snapshot.load(
            context, TOOL, releases=bool(source.plugin.spec.deploy_action), inventories=[_VARIABLES]
        )
        for snapshot in snapshots
    )
    plan, _ = await together(_read_plugin_plan(context, *snapshots), together(*loads))
    return _ResourcePair(*snapshots, plan)


async def _read_plugin_plan(
    context: RequestContext, source: ResourceSnapshot, destination: ResourceSnapshot
) -> ReleasePlan:
    plugin = source.target.plugin
    if not {Hook.EXPORT_STATE, Hook.PLAN_RELEASE} <= plugin.hooks.keys():
        return ReleasePlan()
    snapshot, result = source, await execute_read(context, source.target, TOOL, plugin.export_state)
    if result.status == "ok":
        snapshot = destination
        result = await execute_read(
            context, destination.target, TOOL, partial(plugin.plan_release, source=result.value)
        )
    if result.status != "ok":
        snapshot.unread.append(result.describe_failure())
    plan: ReleasePlan = result.value or ReleasePlan()
    return plan


def _add_plugin_steps(proposal: ReleaseProposal, pair: _ResourcePair) -> None:
    first_number = len(proposal.steps) + 1
    for step in pair.plan.steps:
        arguments = {
            name: f"${{steps.{first_number + value.index}.{value.path}}}"
            if isinstance(value, StepResult)
            else value
            for name, value in step.arguments.items()
        }
        proposal.add_step(pair.destination.target, step.action, arguments)
    proposal.manual_steps += pair.plan.manual_steps


def _add_variable_steps(context: RequestContext, proposal: ReleaseProposal, pair: _ResourcePair) -> int:
    """A value never comes from the source, whose values belong to that environment."""
    target, project_env = pair.destination.target, proposal.target_env
    if _VARIABLES not in pair.source.names or _VARIABLES not in pair.destination.names:
        return 0
    names = sorted(pair.source.names[_VARIABLES] - pair.destination.names[_VARIABLES])
    setter = context.app.registry.find_variable_setter(target.plugin)
    stored_names = context.app.credentials.keyring.list_secret_names(project_env.environment.id)
    missing_names = []
    for name in names:
        if setter is None:
            proposal.manual_steps.append(f"Set {name} at {target.name}.")
            continue
        # The release's own deployment applies it. An earlier one would run the old code for nothing.
        options = {"skip_deploys": True} if "skip_deploys" in setter.parameters.names else {}
        is_generated = any(
            name in step["arguments"].values() and "value_from" not in step["arguments"]
            for step in proposal.steps
        )
        proposal.add_step(target, setter.name, {"key": name, "value_from": name, **options})
        if name not in stored_names and not is_generated:
            missing_names.append(name)
    if missing_names:
        command = context.app.settings.format_command(
            *("secret", "set", missing_names[0] if len(missing_names) == 1 else "NAME"),
            *("--project", project_env.project.slug, "--env", project_env.environment.name),
        )
        proposal.manual_steps.append(
            f"Store {', '.join(missing_names)} with `{command}`. "
            "For a value that is no secret, its step can take `value` instead."
        )
    return len(names)


def _add_deploy_step(proposal: ReleaseProposal, pair: _ResourcePair, *, has_new_variables: bool) -> None:
    target, release, current = (
        pair.destination.target,
        pair.source.serving_release,
        pair.destination.serving_release,
    )
    deploy_action = target.plugin.spec.deploy_action
    if not deploy_action or (pair.source.unread and not pair.source.releases):
        return
    if release is None or not release.commit:
        proposal.manual_steps.append(
            f"Deploy {target.name}: {proposal.source_env} serves no deployment that names a commit."
        )
    elif has_new_variables or current is None or current.commit != release.commit:
        if "ref" in target.registry.get_tool(deploy_action).parameters.names:
            # A branch can select a preview's domain and variables, so the source's own is not passed on.
            is_same_branch = release.branch and current and current.branch == release.branch
            ref = f"{release.branch}@{release.commit}" if is_same_branch else release.commit
            proposal.add_step(target, "deploy", {"provider": target.plugin.name, "ref": ref})
            _add_promotion_step(proposal, pair.destination)
        else:
            proposal.manual_steps.append(
                f"Deploy commit {release.commit} to {target.name}, whose plugin cannot deploy a given commit."
            )


def _add_promotion_step(proposal: ReleaseProposal, destination: ResourceSnapshot) -> None:
    """After a rollback, or with a staged build waiting, the new deployment may not go live by itself."""
    action = destination.target.plugin.spec.promote_action
    newer_releases = takewhile(
        lambda release: release is not destination.serving_release, destination.releases
    )
    if action and any(release.rolled_back or release.state == "staged" for release in newer_releases):
        reference = Reference(len(proposal.steps) - 1, "deployment_id")
        proposal.add_step(destination.target, action, {"deployment_id": str(reference)})
