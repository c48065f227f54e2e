"""Evaluate the rules and the defaults for one capability in one environment."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from offlocal.models.enums import DESTRUCTIVE_CAPABILITIES, EFFECTS
from offlocal.models.records import Rule
from offlocal.policy.conditions import evaluate_condition
from offlocal.policy.decision import Decision, PolicyRequest, select_strictest
from offlocal.utils.home import CONFIG_FILE

_READ_DEFAULT = Decision("allow", "Reads are allowed by default.", "default:read")
_LIVE_DEFAULT = Decision(
    "approval_required", "This reaches a live target, which needs approval by default.", "default:live"
)
_PRODUCTION_DEFAULT = Decision(
    "approval_required", "Changes in production need approval by default.", "default:production"
)
_CHANGE_DEFAULT = Decision("allow", "Changes outside production are allowed by default.", "default:change")
_NEUTRAL_DEFAULT = Decision(
    "allow", "A write that changes no running system is allowed by default.", "default:change"
)
_EFFECT_VERBS = {"allow": "allows", "approval_required": "requires approval for", "block": "blocks"}


def evaluate_rules(rules: Sequence[Rule], request: PolicyRequest) -> Decision:
    ranked_rules = _rank_matching_rules(rules, request)
    decision = _evaluate_ranked(ranked_rules, request)
    if request.capability == "read":
        return decision
    if request.live and decision.effect == "allow":
        # Only an allow rule that matches `live: true` lifts the live default.
        live_rules = [rule for rule in ranked_rules if rule.effect != "allow" or "live" in rule.match]
        decision = _evaluate_ranked(live_rules, request)
        return decision if decision.effect == "allow" else _LIVE_DEFAULT
    if _is_implicitly_live(request):
        # Taking the stricter of both readings means that no rule ever allows more because of this.
        live_rules = _rank_matching_rules(rules, replace(request, live=True))
        return select_strictest([decision, _evaluate_ranked(live_rules, request)])
    return decision


def _is_implicitly_live(request: PolicyRequest) -> bool:
    """A change in a production environment counts as live, even if its provider does not say so."""
    is_production = request.project_env.environment.kind == "production"
    return is_production and request.capability != "read" and not request.live


def matches_rule(rule: Rule, request: PolicyRequest) -> bool:
    for key, value in rule.match.items():
        if (value.casefold() if key == "environment" else value) not in request.match_values[key]:
            return False
    return not rule.is_expired


def list_asking_rules(rules: Sequence[Rule], request: PolicyRequest) -> set[str]:
    """The ids of all rules that would send this request for approval, whatever their rank."""
    requests = [request, replace(request, live=True)] if _is_implicitly_live(request) else [request]
    ranked_rules = (*_rank_matching_rules(rules, reading) for reading in requests)
    return {rule.id for rule in ranked_rules if rule.effect == "approval_required"}


def restricts_reads(rules: Iterable[Rule]) -> bool:
    """Whether any of these rules can keep a read from being allowed."""
    return any(rule.effect != "allow" and rule.match.get("capability", "read") == "read" for rule in rules)


def _rank_matching_rules(rules: Iterable[Rule], request: PolicyRequest) -> list[Rule]:
    matching_rules = (
        rule for rule in rules if matches_rule(rule, request) and _meets_condition(rule, request)
    )
    return sorted(matching_rules, key=lambda rule: (rule.priority, EFFECTS.index(rule.effect)), reverse=True)


def _meets_condition(rule: Rule, request: PolicyRequest) -> bool:
    if rule.condition is None:
        return True
    if (result := evaluate_condition(rule.condition, request.known_variables)) is not None:
        return result
    if request.is_provisional:
        return rule.effect == "allow" or (rule.effect != "block" and request.capability != "read")
    return rule.effect != "allow"


def _evaluate_ranked(ranked_rules: Sequence[Rule], request: PolicyRequest) -> Decision:
    decisions = []
    for rule in ranked_rules:
        decisions.append(_build_rule_decision(rule, request))
        if not _only_tightens(rule, request):
            return select_strictest(decisions)
    return select_strictest([*decisions, _build_default_decision(request)])


def _only_tightens(rule: Rule, request: PolicyRequest) -> bool:
    """Whether the rules of lower rank, and the default, still count."""
    # Asking can be more permissive than a block beneath it, which takes a person's rule that truly matches.
    is_require_approval = rule.effect == "approval_required" and (
        rule.origin in ("config", "invalid_config")
        or (_is_undecided(rule, request) and not request.is_provisional)
    )
    return is_require_approval or (
        request.capability in DESTRUCTIVE_CAPABILITIES and "capability" not in rule.match
    )


def _is_undecided(rule: Rule, request: PolicyRequest) -> bool:
    return rule.condition is not None and evaluate_condition(rule.condition, request.known_variables) is None


def _build_rule_decision(rule: Rule, request: PolicyRequest) -> Decision:
    description = f" ({rule.description})" if rule.description else ""
    verb, condition = _EFFECT_VERBS[rule.effect], ""
    if rule.condition:
        condition = f" when {rule.condition}" + (
            ", which cannot be evaluated for this call" * _is_undecided(rule, request)
        )
    reason = f"Rule {rule.id}{description} {verb} {request.capability} in {request.project_env}{condition}."
    if rule.origin == "config" and rule.effect == "block":
        return Decision(
            "block", f"{reason} It comes from {CONFIG_FILE}, and must be removed there.", rule.id, ("init",)
        )
    return Decision(rule.effect, reason, rule.id, ("policy", "remove", rule.id))


def _build_default_decision(request: PolicyRequest) -> Decision:
    project, environment = request.project_env.project, request.project_env.environment
    if request.capability in DESTRUCTIVE_CAPABILITIES:
        return Decision(
            "block",
            f"{request.capability} is blocked by default.",
            "default:destructive",
            unblock_command=("unlock", project.slug, environment.name, "--for", "30m", "--reason", "REASON"),
            permanent_command=(
                *("policy", "add", "approval_required", "--project", project.slug, "--env", environment.name),
                *("--provider", request.provider, "--capability", request.capability),
            ),
        )
    if request.capability == "read":
        return _READ_DEFAULT
    if request.live:
        return _LIVE_DEFAULT
    if not request.affects_environment:
        return _NEUTRAL_DEFAULT
    return _PRODUCTION_DEFAULT if environment.kind == "production" else _CHANGE_DEFAULT
