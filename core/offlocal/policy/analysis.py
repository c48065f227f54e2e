"""Analyse policy without a call: predict a decision, or the effect of a rule or a mapping."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import product

from offlocal.context import RequestContext
from offlocal.models.enums import CAPABILITIES, DESTRUCTIVE_CAPABILITIES, Capability
from offlocal.models.records import LOCAL, ProjectEnvironment, Rule
from offlocal.policy.conditions import find_fact_warning
from offlocal.policy.decision import Decision, PolicyRequest, select_strictest
from offlocal.policy.evaluator import PolicyEvaluator
from offlocal.policy.rule_index import RuleIndex
from offlocal.policy.rules import evaluate_rules, matches_rule
from offlocal.registry.plugins import Hook, LoadedPlugin
from offlocal.targets.target import Target, build_targets

_MAX_LISTED_RULES = 5


def predict_decision(
    context: RequestContext,
    project_env: ProjectEnvironment,
    plugin: LoadedPlugin,
    capability: Capability,
    *,
    live: bool = False,
) -> Decision:
    """What the guard would decide there, as far as that is known without asking the provider."""
    catalog = context.load_catalog()
    decisions = [
        PolicyEvaluator(target, context.principal, skips_conditions=True).evaluate_static(
            [capability], live=live
        )
        for target in build_targets(catalog, context.app.registry, project_env, plugin)
    ]
    request = PolicyRequest(project_env, plugin.name, capability, live)
    rules = RuleIndex.from_catalog(catalog).find_candidates(request)
    decision = select_strictest(
        decisions or [evaluate_rules([rule for rule in rules if not rule.condition], request)]
    )
    # Only a real call has the arguments and facts that a condition reads.
    exceptions = [
        f"Rule {rule.id} ({rule.effect}) also applies when {rule.condition}."
        for rule in rules
        if rule.condition and (matches_rule(rule, request) or matches_rule(rule, replace(request, live=True)))
    ]
    return replace(decision, reason=" ".join([decision.reason, *exceptions[:_MAX_LISTED_RULES]]))


def restricts_other_mappings(target: Target) -> bool:
    """Whether removing this mapping could let a call that it now restricts run without a person."""
    rules, plugin = target.catalog.rules, target.plugin
    peer_environments = [
        peer.project_env
        for peer in target.list_peers()
        if peer.mapping.confirmed
        and (Hook.IDENTIFY_RESOURCE in plugin.hooks or peer.canonical_keys & target.canonical_keys)
    ]
    tool_lists = {(), *((rule.match["tool"],) for rule in rules if "tool" in rule.match)}
    # A rule that is temporary, or holds for some calls only, does not protect a peer in this mapping's place.
    peer_rules = [
        rule
        for rule in rules
        if rule.effect == "allow"
        or not (rule.condition or rule.expires_at or rule.origin == "invalid_config")
    ]
    for capability, live, tools in product(CAPABILITIES, (False, True), tool_lists):
        request = PolicyRequest(target.project_env, plugin.name, capability, live, tools)
        if evaluate_rules(rules, request).effect == "allow":
            continue
        peer_requests = (
            replace(request, project_env=project_env, is_provisional=True)
            for project_env in peer_environments
        )
        # An agent can read through any mapping that it makes, so a read needs no confirmed peer.
        if capability == "read" or any(
            evaluate_rules(peer_rules, peer).effect == "allow" for peer in peer_requests
        ):
            return True
    return False


def find_rule_warning(context: RequestContext, rule: Rule) -> str | None:
    """A warning if the rule matches no call, never takes effect, or is outranked somewhere."""
    if warning := find_fact_warning(rule.condition or ""):
        return warning
    decisions = list(_iterate_decisions(context, rule))
    if not decisions:
        return (
            "This rule matches no call: no current environment and installed action has this combination "
            f"of {', '.join(rule.match)}. Check it with `offlocal policy check`."
        )
    overriding = [decision for decision in decisions if decision.effect != rule.effect]
    if rule_ids := sorted(
        {decision.source for decision in overriding if decision.source.startswith("rule_")}
    ):
        names = ", ".join(rule_ids[:_MAX_LISTED_RULES])
        return f"This rule is outranked by {names}, which still decides where both match."
    if len(overriding) == len(decisions):
        return f"This rule has no effect. {overriding[0].reason} {_explain_default(overriding[0])}"
    return None


def find_ineffective_rules(context: RequestContext, rules: Iterable[Rule]) -> Iterator[tuple[Rule, str]]:
    """Yield each of `rules` that matches no call or never takes effect, with its warning."""
    catalog = context.load_catalog()
    awaits_init = bool(catalog.declared_mappings) or not catalog.projects
    for rule in rules:
        if rule.is_from_config and awaits_init:
            continue  # The environments that it is meant for may not exist yet.
        # Most rules take effect for the first call that they match, so this usually stops at once.
        is_effective = any(decision.effect == rule.effect for decision in _iterate_decisions(context, rule))
        if not is_effective and (warning := find_rule_warning(context, rule)):
            yield rule, warning


def _iterate_decisions(context: RequestContext, rule: Rule) -> Iterator[Decision]:
    rule_index = RuleIndex.from_catalog(context.load_catalog())
    for request in _iterate_matching_requests(context, rule):
        candidates = rule_index.find_candidates(request)
        # The question is about the calls that meet this rule's condition and no other rule's.
        rules = [other for other in candidates if other.id != rule.id and not other.condition]
        yield evaluate_rules([replace(rule, condition=None), *rules], request)


def _iterate_matching_requests(context: RequestContext, rule: Rule) -> Iterator[PolicyRequest]:
    """One request for each kind of call that is possible now and that the rule matches."""
    tool_name = rule.match.get("tool")
    call_kinds = {
        (provider, is_local, capability)
        for provider, is_local, capability in _list_call_kinds(context, rule)
        if rule.match.get("capability", capability) == capability
        if rule.match.get("provider", provider) == provider
    }
    catalog = context.load_catalog()
    project = catalog.find_project(rule.match.get("project", ""))
    environments = (
        *(catalog.list_environments(project) if project else catalog.environments_by_id.values()),
        LOCAL,
    )
    for project_env, (provider, is_local, capability) in product(environments, sorted(call_kinds)):
        request = PolicyRequest(
            project_env, provider, capability, rule.match.get("live", False), [tool_name or ""]
        )
        if (is_local or project_env is not LOCAL) and matches_rule(rule, request):
            yield request


def _list_call_kinds(context: RequestContext, rule: Rule) -> set[tuple[str, bool, Capability]]:
    """The provider, whether it is local, and the capability of each call that the rule is meant for."""
    actions = context.app.registry.list_actions()
    named_actions = [tool for tool in actions if tool.name == rule.match.get("tool")]
    call_kinds = set()
    for tool in named_actions or actions:
        assert tool.plugin is not None
        # Every action may read, if only to look something up.
        capabilities: set[Capability] = {"read", tool.action.capability, *tool.action.may_need}
        if "capability" not in rule.match:
            # Such a rule is not meant to lift a default block, and `live: false` is about changes.
            capabilities -= {
                *DESTRUCTIVE_CAPABILITIES,
                *(["read"] if rule.match.get("live") is False else []),
            }
            if named_actions and tool.action.capability != "read":
                capabilities = {tool.action.capability}
        call_kinds |= {(tool.plugin.name, tool.plugin.is_local, capability) for capability in capabilities}
    return call_kinds


def _explain_default(decision: Decision) -> str:
    if decision.source == "default:production":
        return "A change in production counts as live, so `live: false` does not cover it."
    if decision.source == "default:destructive":
        return "Only a rule that names this capability lifts that default."
    return "This rule cannot lift that default."
