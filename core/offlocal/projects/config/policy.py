"""Parse the `policy` section of config.yaml. It can be read even if the projects are not applied yet."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from pydantic import Field, model_validator

from offlocal.errors import quoted, suggest
from offlocal.models.enums import CAPABILITIES, Effect
from offlocal.models.records import Origin, build_content_key
from offlocal.policy.conditions import validate_condition
from offlocal.projects.config.document import Document, Location
from offlocal.projects.config.sections import Section, drop_null_fields
from offlocal.projects.projects import build_slug
from offlocal.projects.rules import MAX_PRIORITY, RuleMatch
from offlocal.registry.tools import ToolRegistry
from offlocal.utils.choices import find_choice
from offlocal.utils.home import CONFIG_FILE
from offlocal.utils.times import iso

DEFAULT_PRIORITY = 100
_PROVIDER_WILDCARDS = ("provider", "*")
_APPROVAL_PRIORITY, _BLOCK_PRIORITY = 100, 150


class RuleSection(Section):
    effect: Effect
    match: RuleMatch = Field(default_factory=RuleMatch)
    when: str | None = Field(None, description="A CEL expression over `arguments` and `facts`.")
    priority: int = Field(
        DEFAULT_PRIORITY, ge=-MAX_PRIORITY, le=MAX_PRIORITY, description="The highest wins."
    )
    description: str | None = None
    expires_at: str | None = Field(None, description="A date or an ISO time.")

    @model_validator(mode="before")
    @classmethod
    def _drop_null_fields(cls, data: Any) -> Any:
        """An unfinished line must not widen a rule that can loosen policy."""
        if isinstance(data, dict) and str(data.get("effect")).strip().lower() != "block":
            match = data.get("match")
            values = {key: data[key] for key in ("match", "when", "expires_at") if key in data}
            for key, value in (values | (match if isinstance(match, dict) else {})).items():
                if value is None or value == "":
                    raise ValueError(f"{quoted(key)} is empty. Give it a value, or remove the key")
        return drop_null_fields(cls, data)


class PolicySection(Section):
    require_approval: list[str] = Field(default=[], description="PROVIDER.CAPABILITY, in production.")
    block: list[str] = Field(default=[], description="PROVIDER.CAPABILITY, in every environment.")
    rules: list[RuleSection] = []


@dataclass(frozen=True)
class RuleConfig:
    effect: Effect
    match: Mapping[str, Any]
    priority: int
    condition: str | None = None
    expires_at: str | None = None
    description: str | None = field(default=None, compare=False)
    origin: Origin = field(default="config", compare=False)
    """What it becomes when a person applies the file."""
    location: Location = field(default=(), compare=False)

    def get_content_key(self) -> tuple[Any, ...]:
        return build_content_key(self.effect, self.match, self.priority, self.condition, self.expires_at)


def parse_policy(
    document: Document, section: PolicySection, registry: ToolRegistry | None
) -> Iterator[RuleConfig]:
    """Without `registry`, a rule may name a provider that is not installed."""
    for index, pattern in enumerate(section.require_approval):
        location = ("policy", "require_approval", index)
        match = {"environmentKind": "production", **_parse_pattern(document, pattern, location, registry)}
        description = f"{CONFIG_FILE}: require_approval {pattern}"
        yield RuleConfig(
            "approval_required", match, _APPROVAL_PRIORITY, description=description, location=location
        )
    for index, pattern in enumerate(section.block):
        location = ("policy", "block", index)
        match = _parse_pattern(document, pattern, location, registry)
        yield RuleConfig(
            "block", match, _BLOCK_PRIORITY, description=f"{CONFIG_FILE}: block {pattern}", location=location
        )
    for index, rule in enumerate(section.rules):
        yield _parse_rule(document, rule, ("policy", "rules", index))


def _parse_rule(document: Document, rule: RuleSection, location: Location) -> RuleConfig:
    match = rule.match.model_dump(exclude_none=True)
    if "project" in match and not match["project"].startswith("proj_"):
        match["project"] = build_slug(match["project"])
    if "provider" in match:
        match["provider"] = match["provider"].lower()
    with document.locate_errors((*location, "when")):
        condition = validate_condition(rule.when) if rule.when else None
    try:
        expires_at = iso(rule.expires_at) if rule.expires_at else None
    except ValueError, OverflowError:
        # A duration would start again each time that the file is read.
        text = "expires_at must be a date or an ISO time, as in 2027-03-01T00:00:00Z."
        raise document.build_error((*location, "expires_at"), text) from None
    origin: Origin = "config" if rule.effect == "block" else "config_rule"
    return RuleConfig(
        rule.effect, match, rule.priority, condition, expires_at, rule.description, origin, location
    )


def _parse_pattern(
    document: Document, pattern: str, location: Location, registry: ToolRegistry | None
) -> dict[str, str]:
    provider_text, _, capability_text = pattern.partition(".")
    providers = [*_PROVIDER_WILDCARDS, *(registry.plugins if registry else [provider_text.strip().lower()])]
    if not capability_text:
        cause = "Write PROVIDER.CAPABILITY, as in provider.delete."
    elif not (provider := find_choice(provider_text, providers)):
        cause = f"No provider {quoted(provider_text)} is installed. {suggest(provider_text, providers)}"
    elif not (capability := find_choice(capability_text, CAPABILITIES)):
        cause = f"There is no capability {quoted(capability_text)}. {suggest(capability_text, CAPABILITIES)}"
    else:
        return {
            **({} if provider in _PROVIDER_WILDCARDS else {"provider": provider}),
            "capability": capability,
        }
    raise document.build_error(location, f"{quoted(pattern)} is not a valid rule. {cause}")
