"""Add and remove policy rules. An agent may add a block at once; any other rule needs a person."""

from collections.abc import Mapping
from datetime import timedelta
from typing import Any

from pydantic import AliasChoices, BaseModel, ConfigDict, Field

from offlocal.audit.recorder import AuditRecorder
from offlocal.context import RequestContext
from offlocal.errors import OfflocalError, quoted, suggest
from offlocal.models.enums import DESTRUCTIVE_CAPABILITIES, Capability, Effect, Kind
from offlocal.models.records import LOCAL, Origin, ProjectEnvironment, Rule, generate_id
from offlocal.policy.conditions import validate_condition
from offlocal.projects.changes import get_origin, require_approval
from offlocal.targets.resolver import Resolver
from offlocal.utils.times import iso, now, parse_time
from offlocal.utils.validation import validate_model

MAX_PRIORITY = 1_000_000
_MAX_UNLOCK_DURATION = timedelta(days=1)


def _build_aliased_field(*names: str) -> Any:
    return Field(None, validation_alias=AliasChoices(*names))


class RuleMatch(BaseModel):
    model_config = ConfigDict(
        extra="forbid", defer_build=True, str_strip_whitespace=True, str_min_length=1, str_max_length=200
    )

    project: str | None = _build_aliased_field("project", "projectId", "project_id")
    environment: str | None = _build_aliased_field("environment", "environmentId", "environment_id")
    environmentKind: Kind | None = _build_aliased_field("environmentKind", "environment_kind")  # noqa: N815
    provider: str | None = None
    capability: Capability | None = None
    tool: str | None = None
    live: bool | None = None


def add_rule(
    context: RequestContext,
    effect: Effect,
    match: Mapping[str, Any],
    *,
    priority: int = 100,
    description: str | None = None,
    expires_at: str | None = None,
    condition: str | None = None,
    origin: Origin | None = None,
) -> Rule:
    if abs(priority) > MAX_PRIORITY:
        raise OfflocalError(
            f"priority must be between -{MAX_PRIORITY} and {MAX_PRIORITY}, got {priority}.",
            "The default is 100.",
        )
    if condition and context.redactor.mask(condition) != condition:
        raise OfflocalError("when holds a credential.", "A condition sees no secret arguments, so remove it.")
    with context.transaction() as context:
        rule = Rule(
            id=generate_id("rule"),
            effect=effect,
            match=resolve_match(context, match),
            priority=priority,
            description=context.redact_text(description) if description else None,
            expires_at=_parse_expiry(expires_at) if expires_at else None,
            condition=validate_condition(condition) if condition else None,
            origin=origin or get_origin(context),
        )
        return store_rule(context, rule, expiry_text=expires_at)


def store_rule(context: RequestContext, rule: Rule, *, expiry_text: str | None = None) -> Rule:
    """Returns the equal rule instead if there is one. `expiry_text` is as the caller wrote it."""
    with context.transaction() as context:
        catalog, key = context.load_catalog(), rule.get_content_key()
        for other in catalog.rules:
            if (other.origin, other.match) == (rule.origin, rule.match) and other.get_content_key() == key:
                return other
        project, approval = catalog.find_project(rule.match.get("project", "")), None
        if rule.effect != "block":
            preview = {
                "priority": rule.priority,
                "expires": expiry_text or "never",
                "description": rule.description,
            }
            reason = "Only a person can add a rule that may widen what agents can do."
            summary = f"Add the rule: {format_rule(rule)}"
            approval = require_approval(context, "set_policy_rule", summary, reason, preview, project)
        context.store.catalog.add(rule)
        summary = f"Added {rule.id}: {format_rule(rule)}"
        AuditRecorder(context).record_change("set_policy_rule", summary, project, approval=approval)
        return rule


def remove_rule(context: RequestContext, rule_id: str) -> Rule:
    context.principal.require_admin()
    with context.transaction() as context:
        catalog = context.load_catalog()
        rule = next((rule for rule in catalog.rules if rule.id == rule_id), None)
        if rule is None or not context.principal.can_access_project(rule.match.get("project")):
            raise OfflocalError(f"There is no rule {quoted(rule_id)}.", "`offlocal policy list` shows them.")
        context.store.catalog.delete(rule)
        project = catalog.find_project(rule.match.get("project", ""))
        AuditRecorder(context).record_change(
            "remove_policy_rule", f"Removed {rule.id}: {format_rule(rule)}", project
        )
        return rule


def list_active_rules(context: RequestContext) -> list[Rule]:
    """The highest priority first."""
    rules = (
        rule
        for rule in context.load_catalog().rules
        if not rule.is_expired
        if "project" not in rule.match or context.principal.can_access_project(rule.match["project"])
    )
    return sorted(rules, key=lambda rule: -rule.priority)


def unlock_environment(
    context: RequestContext, project_env: ProjectEnvironment, duration: timedelta, reason: str
) -> list[Rule]:
    """Make the default blocks approvable. These rules rank last, so every explicit block still holds."""
    context.principal.require_admin()
    if not timedelta(0) < duration <= _MAX_UNLOCK_DURATION:
        raise OfflocalError("An unlock lasts a day at most.", "For longer, use `offlocal policy add`.")
    match = {"project": project_env.project.slug, "environment": project_env.environment.name}
    with context.transaction() as context:
        AuditRecorder(context).record_change(
            "unlock", f"Unlocked {project_env} for {duration}: {reason}", project_env
        )
        return [
            add_rule(
                context,
                "approval_required",
                {**match, "capability": capability},
                priority=-MAX_PRIORITY,
                description=f"unlocked: {reason}",
                expires_at=iso(now() + duration),
                origin="unlock",
            )
            for capability in DESTRUCTIVE_CAPABILITIES
        ]


def format_rule(rule: Rule) -> str:
    conditions = (
        f"{key}={str(value).lower() if key == 'live' else value}" for key, value in rule.match.items()
    )
    return f"{rule.effect} {', '.join(conditions) or 'everything'}" + (
        f" when {rule.condition}" if rule.condition else ""
    )


def resolve_match(context: RequestContext, values: Mapping[str, Any]) -> dict[str, Any]:
    """A name that matches nothing is an error, because a block with a typo would protect nothing."""
    match = validate_model(RuleMatch, values, subject="The rule's match", noun="key")
    resolver, principal, registry = Resolver(context), context.principal, context.app.registry
    environments_by_id = resolver.catalog.environments_by_id
    if (by_id := environments_by_id.get(match.environment or "")) and principal.can_access_project(
        by_id.project.slug
    ):
        match.project, match.environment = match.project or by_id.project.slug, by_id.environment.name
    candidates = [LOCAL, *environments_by_id.values()]
    if match.project or principal.projects is not None:
        is_local = match.project == LOCAL.project.slug and principal.can_access_project(match.project)
        project = LOCAL.project if is_local else resolver.resolve_project(match.project)
        match.project = project.slug
        candidates = [project_env for project_env in candidates if project_env.project == project]
    if match.environment:
        names = {
            project_env.environment.name.casefold(): project_env.environment.name
            for project_env in candidates
        }
        _require_choice(match.environment.casefold(), list(names), "environment")
        match.environment = names[match.environment.casefold()]
    if match.provider:
        match.provider = registry.get_plugin(match.provider).name
    # A stored provider's tools are discovered only after the file that defines it has been applied.
    undiscovered_prefixes = tuple(
        f"{name}_"
        for name, plugin in registry.plugins.items()
        if plugin.is_stored and not plugin.spec.actions
    )
    if match.tool and not match.tool.startswith(undiscovered_prefixes):
        # No rule applies to a built-in tool that reaches no provider.
        tool_names = [tool.name for tool in registry.tools.values() if tool.plugin or tool.reaches_providers]
        _require_choice(match.tool, tool_names, "provider tool")
    return match.model_dump(exclude_none=True)


def _require_choice(name: str, choices: list[str], noun: str) -> None:
    if name not in choices:
        raise OfflocalError(f"There is no {noun} {quoted(name)}.", suggest(name, choices))


def _parse_expiry(text: str) -> str:
    try:
        expiry = parse_time(text, future=True)
    except ValueError as error:
        raise OfflocalError(f"expires_at: {error}.", "Correct it and try again.") from None
    if expiry <= now():
        raise OfflocalError("expires_at is in the past.", "Give a later time, or a duration such as 2h.")
    return iso(expiry)
