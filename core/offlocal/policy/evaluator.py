"""Evaluate policy for a target.

The result is the strictest decision among its environment's rules, the mandatory constraints, and the
rules of every environment that maps the same resource.
"""

from collections.abc import Awaitable, Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from offlocal.auth.principal import Principal
from offlocal.models.enums import Capability
from offlocal.models.records import Rule
from offlocal.plugin import Plan
from offlocal.policy.decision import Decision, PolicyRequest, combine_decisions, select_strictest
from offlocal.policy.peers import PeerIndex
from offlocal.policy.rule_index import RuleIndex
from offlocal.policy.rules import evaluate_rules, list_asking_rules, matches_rule
from offlocal.targets.target import Target

type _Risk = tuple[int, bool]

_SCOPE_KEYS = frozenset(("project", "environment", "environmentKind"))
UNCONFIRMED_MAPPING = Decision(
    "approval_required",
    "An agent made this mapping and no person has confirmed it yet. Approving confirms it.",
    "floor:unconfirmed",
)


@dataclass(frozen=True)
class PolicyEvaluator:
    target: Target
    principal: Principal
    tools: Sequence[str] = ()
    """The action, and the tool through which it was called."""
    provider_keys: frozenset[str] | None = None
    """The resource's other canonical keys, once the provider has been asked for them."""
    affects_environment: bool = True
    variables: Mapping[str, Any] = field(default_factory=dict)
    is_provisional: bool = False
    skips_conditions: bool = False
    """Predict the decision for a call that meets no rule's condition."""

    def evaluate_static(
        self, capabilities: Sequence[Capability], plan: Plan | None = None, *, live: bool = False
    ) -> Decision:
        """Decide from what is known so far, without asking the provider."""
        return self._evaluate(capabilities, plan, self._is_live(plan) or live)[0]

    async def evaluate(
        self,
        capabilities: Sequence[Capability],
        identify_resource: Callable[[], Awaitable[frozenset[str]]],
        plan: Plan | None = None,
    ) -> tuple[Decision, PolicyEvaluator]:
        """Return the decision, and an evaluator that remembers what the provider said."""
        live = self._is_live(plan)
        decision, risk = self._evaluate(capabilities, plan, live)
        if self.provider_keys is not None or not self._has_stricter_peer(capabilities, live, risk):
            return decision, self
        # The stricter mapping may be this same resource under another name. Only the provider knows.
        evaluator = replace(self, provider_keys=await identify_resource())
        return evaluator.evaluate_static(capabilities, plan), evaluator

    def list_asking_rules(self, capabilities: Sequence[Capability], plan: Plan) -> list[str]:
        """An allowance covers only calls that the same rules send for approval."""
        live = self._is_live(plan)
        targets = [self.target, *self._list_sharing_peers(plan), *self._list_unmapped_peers(capabilities)]
        return sorted(
            {
                *list_asking_rules(self._find_rules(request), request)
                for target in targets
                for request in self._build_requests(target, capabilities, live)
            }
        )

    def _is_live(self, plan: Plan | None) -> bool:
        return bool(plan and plan.live) or self.target.resource.is_live()

    def _evaluate(
        self, capabilities: Sequence[Capability], plan: Plan | None, live: bool
    ) -> tuple[Decision, _Risk]:
        """The decision, and the highest risk among the mappings that are known to be this resource."""
        target = self.target
        own_decision = self._evaluate_rules(target, capabilities, live)
        decisions, risk = [own_decision], _get_risk(target, own_decision)
        if self._can_be_restricted(capabilities):
            peers = self._evaluate_peers(capabilities, plan, live)
            strictest = max(peers, key=lambda pair: _get_risk(*pair), default=None)
            if strictest and _get_risk(*strictest) > risk:
                decisions.insert(0, self._inherit_decision(*strictest))
                risk = _get_risk(*strictest)
        if (
            plan
            and plan.needs_approval
            and not (plan.waivable and self._is_allowed_by_tool_rule(own_decision))
        ):
            decisions.insert(0, Decision("approval_required", plan.needs_approval, "floor:action"))
        is_read_only = set(capabilities) == {"read"}
        if not target.mapping.confirmed and (not is_read_only or target.mapping.account or live):
            decisions.append(UNCONFIRMED_MAPPING)
        return combine_decisions(decisions), risk

    def _can_be_restricted(self, capabilities: Sequence[Capability]) -> bool:
        return set(capabilities) != {"read"} or RuleIndex.from_catalog(self.target.catalog).restricts_reads

    def _list_sharing_peers(self, plan: Plan | None) -> list[Target]:
        target = self.target
        keys = target.canonical_keys.union(plan.touches if plan else (), self.provider_keys or ())
        peers = PeerIndex.from_target(target).find_sharing(keys)
        return [peer for peer in peers if peer.mapping.id != target.mapping.id]

    def _evaluate_peers(
        self, capabilities: Sequence[Capability], plan: Plan | None, live: bool
    ) -> Iterator[tuple[Target, Decision]]:
        """Each other target that is known to reach this resource, with its own decision."""
        for peer in self._list_sharing_peers(plan):
            yield peer, self._evaluate_rules(peer, capabilities, live)
        # Every development environment reaches the same machine, so a rule for one of them holds in all.
        for peer in self._list_unmapped_peers(capabilities):
            for request in self._build_requests(peer, capabilities, live):
                rules, own_request = (
                    self._find_rules(request),
                    replace(request, project_env=self.target.project_env),
                )
                shared_ids = {rule.id for rule in rules if matches_rule(rule, own_request)}
                # An agent could add one of these to outrank, and so hide, the peer's own rule.
                rules = [rule for rule in rules if rule.id not in shared_ids or not _needs_no_person(rule)]
                decision = evaluate_rules(rules, request)
                if any(rule.id == decision.source for rule in rules) and decision.source not in shared_ids:
                    yield peer, decision

    def _list_unmapped_peers(self, capabilities: Sequence[Capability]) -> list[Target]:
        """For a local provider, the unmapped environments that have a stricter rule for such a call."""
        if not self.target.plugin.is_local:
            return []
        cache, key = self.target.catalog.cache, self._build_cache_key("unmapped", capabilities)
        if key not in cache:
            cache[key] = [
                peer
                for peer in self.target.list_unmapped_peers()
                if any(
                    rule.effect != "allow" and not _SCOPE_KEYS.isdisjoint(rule.match)
                    for request in self._build_requests(peer, capabilities, live=False)
                    for rule in self._find_rules(request)
                )
            ]
        return [peer for peer in cache[key] if peer.canonical_keys & self.target.canonical_keys]

    def _has_stricter_peer(self, capabilities: Sequence[Capability], live: bool, risk: _Risk) -> bool:
        """Whether the decision would change if some other mapping turned out to be the same resource."""
        return self._can_be_restricted(capabilities) and any(
            _get_risk(peer, self._evaluate_rules(peer, capabilities, live)) > risk
            for peer in self._list_representative_peers(capabilities, live)
        )

    def _list_representative_peers(self, capabilities: Sequence[Capability], live: bool) -> list[Target]:
        """A few of the provider's mappings, among which is always one with the highest risk."""
        cache, key = self.target.catalog.cache, (*self._build_cache_key("representative", capabilities), live)
        if key not in cache:
            fixed_peers, varying_peers = [], {}
            for peer in PeerIndex.from_target(self.target).targets:
                requests = self._build_requests(peer, capabilities, live)
                rules = [*self._find_rules(request) for request in requests]
                if any(rule.condition or rule.expires_at for rule in rules):
                    varying_peers[peer.project_env.environment.kind, *map(_get_behavior, rules)] = peer
                else:
                    fixed_peers.append((peer, self._evaluate_rules(peer, capabilities, live)))
            fixed_peers.sort(key=lambda pair: _get_risk(*pair), reverse=True)
            cache[key] = [*(peer for peer, _ in fixed_peers[:1]), *varying_peers.values()]
        peers: list[Target] = cache[key]
        return peers

    def _build_cache_key(self, name: str, capabilities: Sequence[Capability]) -> tuple[object, ...]:
        options = (self.affects_environment, self.skips_conditions)
        return PolicyEvaluator, name, self.target.plugin.name, tuple(capabilities), tuple(self.tools), options

    def _evaluate_rules(self, target: Target, capabilities: Sequence[Capability], live: bool) -> Decision:
        requests = self._build_requests(target, capabilities, live)
        return select_strictest(evaluate_rules(self._find_rules(request), request) for request in requests)

    def _find_rules(self, request: PolicyRequest) -> list[Rule]:
        rules = RuleIndex.from_catalog(self.target.catalog).find_candidates(request)
        return [rule for rule in rules if not rule.condition] if self.skips_conditions else rules

    def _build_requests(
        self, target: Target, capabilities: Sequence[Capability], live: bool
    ) -> Iterator[PolicyRequest]:
        # `read` comes last, so that on a tie the reason names the change.
        for capability in sorted(capabilities, key=lambda capability: capability == "read"):
            yield PolicyRequest(
                target.project_env,
                target.plugin.name,
                capability,
                live,
                self.tools,
                self.affects_environment,
                self.variables,
                self.is_provisional,
            )

    def _is_allowed_by_tool_rule(self, decision: Decision) -> bool:
        rule = RuleIndex.from_catalog(self.target.catalog).rules_by_id.get(decision.source)
        return rule is not None and rule.effect == "allow" and rule.match.get("tool") == self.tools[0]

    def _inherit_decision(self, peer: Target, decision: Decision) -> Decision:
        if self.principal.can_access_project(peer.project_env.project.slug):
            return replace(
                decision, reason=f"This resource is also mapped to {peer.project_env}. {decision.reason}"
            )
        kind = peer.project_env.environment.kind
        reason = (
            f"This resource is also mapped to a {kind} environment of another project, whose policy applies."
        )
        return Decision(decision.effect, reason, "floor:shared", ("policy", "list"))


def _needs_no_person(rule: Rule) -> bool:
    return rule.effect == "block" or rule.origin in ("config", "invalid_config")


def _get_behavior(rule: Rule) -> tuple[object, ...]:
    """Equal for two rules that differ only in the project and the environment that they name."""
    match = frozenset(item for item in rule.match.items() if item[0] not in ("project", "environment"))
    return rule.effect, match, rule.priority, rule.condition, rule.expires_at, rule.origin


def _get_risk(target: Target, decision: Decision) -> _Risk:
    """Among decisions that need approval, production ranks higher, because the person must be told of it."""
    is_production = target.project_env.environment.kind == "production"
    return decision.strictness, decision.effect == "approval_required" and is_production
