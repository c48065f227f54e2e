"""Evaluate policy for one effect of a shell command, whose target may be unmapped or undetermined."""

from dataclasses import dataclass, replace

from offlocal.context import RequestContext
from offlocal.models.catalog import Catalog
from offlocal.models.records import Environment, Project, ProjectEnvironment
from offlocal.plugin import CommandEffect
from offlocal.policy.decision import Decision, PolicyRequest, combine_decisions
from offlocal.policy.evaluator import PolicyEvaluator
from offlocal.policy.peers import list_declared_targets
from offlocal.policy.rules import evaluate_rules
from offlocal.targets.resolver import Resolver
from offlocal.targets.target import Target

SHELL_TOOL = "shell"
_UNMAPPED_ENVIRONMENT = Environment(id="unmapped", project_id="", name="unmapped", kind="production")
_NO_PROJECT = Project(id="unmapped", slug="unmapped", name="No project")
_TOKEN_LIMIT = Decision("block", "The target is in a project that this token cannot use.", "floor:token")


@dataclass(frozen=True)
class EffectDecision:
    effect: CommandEffect
    decision: Decision
    targets: list[Target]
    """The mappings that the effect may touch, the one with the strictest decision first."""


def list_mapped_targets(
    context: RequestContext, catalog: Catalog, provider: str | None = None
) -> list[Target]:
    """Every mapping of `provider`, or of all installed providers, in any project."""
    registry = context.app.registry
    return [
        Target(catalog, registry, catalog.environments_by_id[mapping.environment_id], plugin, mapping)
        for mapping in catalog.mappings
        if provider in (None, mapping.provider) and (plugin := registry.plugins.get(mapping.provider))
    ]


def evaluate_effect(context: RequestContext, effect: CommandEffect) -> EffectDecision:
    command_target, catalog = effect.target, context.load_catalog()
    candidates = list_mapped_targets(context, catalog, command_target.provider)
    if not command_target.is_certain and command_target.provider not in context.app.registry.plugins:
        # Only a database has no provider, and one that cannot be determined may be any mapped one.
        candidates = [
            target for target in list_mapped_targets(context, catalog) if target.plugin.spec.layer == "data"
        ]
    targets = [target for target in candidates if command_target.matches(target.resource, target.environment)]
    declared_targets = [
        target
        for target in list_declared_targets(catalog, context.app.registry, command_target.provider)
        if command_target.matches(target.resource, target.environment)
    ]
    if command_target.is_partial:
        # Without the other mappings, the evaluator finds no peer that shares only the rest of the resource.
        excluded_ids = {target.mapping.id for target in candidates} - {
            target.mapping.id for target in targets
        }
        mappings = [mapping for mapping in catalog.mappings if mapping.id not in excluded_ids]
        catalog = replace(catalog, mappings=mappings, declared_mappings=())
        targets = [replace(target, catalog=catalog) for target in targets]
    ranked = sorted(
        ((_evaluate_mapped(context, effect, target), target) for target in targets),
        key=lambda pair: (pair[0].strictness, pair[1].environment.kind == "production"),
        reverse=True,
    )
    decisions = [decision for decision, _ in ranked]
    decisions += [_evaluate_mapped(context, effect, target) for target in declared_targets]
    if not targets or not command_target.is_certain:
        decisions.append(_evaluate_unmapped(context, effect))
    if effect.needs_approval:
        decisions.insert(0, Decision("approval_required", effect.needs_approval, "floor:action"))
    accessible_targets = [
        target
        for _, target in ranked
        if context.principal.can_access_project(target.project_env.project.slug)
    ]
    return EffectDecision(effect, combine_decisions(decisions), accessible_targets)


def _list_tools(context: RequestContext, effect: CommandEffect) -> list[str]:
    """The tools that do the same job, so that a rule for one of them holds in the shell too."""
    plugin = context.app.registry.plugins.get(effect.target.provider)
    is_deployment = plugin and effect.action and effect.action == plugin.spec.deploy_action
    return [*filter(None, [effect.action]), *(["deploy"] if is_deployment else []), SHELL_TOOL]


def _evaluate_mapped(context: RequestContext, effect: CommandEffect, target: Target) -> Decision:
    if not context.principal.can_access_project(target.project_env.project.slug):
        return _TOKEN_LIMIT
    evaluator = PolicyEvaluator(
        target,
        context.principal,
        _list_tools(context, effect),
        affects_environment=effect.affects_environment,
    )
    decision = evaluator.evaluate_static([effect.capability, *effect.further_capabilities], live=effect.live)
    is_production = target.environment.kind == "production" or effect.live or target.resource.is_live()
    if effect.reveals_secrets and (is_production or not target.mapping.confirmed):
        reason = f"It reveals the secrets of {target.project_env}."
        return combine_decisions([Decision("approval_required", reason, "floor:secrets"), decision])
    return decision


def _evaluate_unmapped(context: RequestContext, effect: CommandEffect) -> Decision:
    """An unmapped resource may be anyone's production, so it is evaluated as that."""
    resolver, target = Resolver(context), effect.target
    project_env = ProjectEnvironment(resolver.find_selected_project() or _NO_PROJECT, _UNMAPPED_ENVIRONMENT)
    cause = "is not mapped" if target.is_certain else "cannot be determined"
    request = PolicyRequest(
        project_env,
        target.provider,
        effect.capability,
        effect.live,
        _list_tools(context, effect),
        effect.affects_environment,
    )
    decision = evaluate_rules(resolver.catalog.rules, request)
    if decision.source == "default:destructive":
        return Decision("block", f"{decision.reason} The target {cause}.", decision.source)
    is_harmless = effect.capability == "read" or (target.is_partial and not effect.affects_environment)
    if is_harmless and not effect.reveals_secrets:
        return decision
    reason = f"The target {cause}, so it may be production."
    floor = Decision("approval_required", reason, "floor:unmapped")
    return floor if decision.source.startswith("default:") else combine_decisions([floor, decision])
