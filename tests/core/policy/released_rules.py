"""The effect that a rule set had at 277f82e, which users' stored rules were written for. Never change it."""

EFFECTS = ("allow", "approval_required", "block")
DESTRUCTIVE_CAPABILITIES = ("delete", "destructive_sql")


def evaluate_released_rules(rules, kind, capability, live):
    values = {"environmentKind": kind, "capability": capability, "live": live}
    matching_rules = (
        rule for rule in rules if all(values[key] == value for key, value in rule.match.items())
    )
    ranked_rules = sorted(
        matching_rules, key=lambda rule: (rule.priority, EFFECTS.index(rule.effect)), reverse=True
    )
    effect = _evaluate_ranked(ranked_rules, kind, capability, live)
    if effect == "allow" and live and capability != "read":
        live_rules = [rule for rule in ranked_rules if rule.effect != "allow" or "live" in rule.match]
        return (
            "allow"
            if _evaluate_ranked(live_rules, kind, capability, live) == "allow"
            else "approval_required"
        )
    return effect


def _evaluate_ranked(ranked_rules, kind, capability, live):
    effects, is_destructive = [], capability in DESTRUCTIVE_CAPABILITIES
    for rule in ranked_rules:
        effects.append(rule.effect)
        is_require_approval = (rule.origin, rule.effect) == ("config", "approval_required")
        if not (is_require_approval or (is_destructive and "capability" not in rule.match)):
            return max(effects, key=EFFECTS.index)
    needs_approval = capability != "read" and (live or kind == "production")
    default = "block" if is_destructive else "approval_required" if needs_approval else "allow"
    return max([*effects, default], key=EFFECTS.index)
