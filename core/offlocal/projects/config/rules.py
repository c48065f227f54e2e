"""Store the rules that come from config.yaml."""

from collections.abc import Sequence

from offlocal.context import RequestContext
from offlocal.models.enums import CAPABILITIES
from offlocal.models.records import Rule, generate_id
from offlocal.projects.config.document import Document
from offlocal.projects.config.policy import RuleConfig
from offlocal.projects.rules import MAX_PRIORITY, remove_rule, resolve_match, store_rule
from offlocal.utils.truncation import truncate_text

_HOLD_PREFIX = "until the policy in {} can be read:"


def apply_rules(context: RequestContext, document: Document, rule_configs: Sequence[RuleConfig]) -> None:
    """Make the store's rules from the file equal to `rule_configs`. Only a person's `init` does this."""
    expected_keys = set()
    for rule_config in rule_configs:
        with document.locate_errors((*rule_config.location, "match")):
            resolve_match(context, rule_config.match)
        store_config_rule(context, rule_config)
        expected_keys.add((rule_config.origin, rule_config.get_content_key()))
    for rule in context.load_catalog().rules:
        if rule.is_from_config and (rule.origin, rule.get_content_key()) not in expected_keys:
            remove_rule(context, rule.id)


def store_config_rule(context: RequestContext, rule_config: RuleConfig) -> Rule:
    """Its names are stored as they are, so that it also holds for a project that is created later."""
    description = rule_config.description and truncate_text(
        context.redact_text(rule_config.description), 1000
    )
    rule = Rule(
        id=generate_id("rule"),
        effect=rule_config.effect,
        match=dict(rule_config.match),
        priority=rule_config.priority,
        condition=rule_config.condition,
        description=description,
        expires_at=rule_config.expires_at,
        origin=rule_config.origin,
    )
    return store_rule(context, rule)


def is_hold_for(rule: Rule, label: str) -> bool:
    return (rule.description or "").startswith(_HOLD_PREFIX.format(label))


def build_invalid_file_rules(label: str, cause: str) -> list[RuleConfig]:
    """`label` names the copy of the file that is invalid."""
    description = f"{_HOLD_PREFIX.format(label)} {cause}"
    return [
        RuleConfig(
            "approval_required",
            {"capability": capability},
            MAX_PRIORITY,
            description=description,
            origin="invalid_config",
        )
        for capability in CAPABILITIES
        if capability != "read"
    ]
