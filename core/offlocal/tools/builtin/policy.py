"""Tools for policy."""

from typing import Annotated, Any

from pydantic import Field

from offlocal.context import RequestContext
from offlocal.models.enums import Capability, Effect
from offlocal.policy.analysis import find_rule_warning, predict_decision
from offlocal.projects.rules import add_rule, list_active_rules
from offlocal.responses.views import present, serialize_rule
from offlocal.targets.resolver import Resolver
from offlocal.tools.builtin.declaration import Name, ShortText, declare_tool
from offlocal.tools.builtin.paging import build_page

_MATCH_DESCRIPTION = "project,environment,environmentKind,provider,capability,tool,live"


@declare_tool(keywords="allowed permission may can")
def check_policy(
    context: RequestContext,
    environment: Name,
    provider: Name,
    capability: Capability,
    project: Name | None = None,
    live: bool = False,
) -> dict[str, Any]:
    """Predict a policy decision."""
    plugin = context.app.registry.get_plugin(provider)
    project_env = Resolver(context).resolve_environment(project, environment, allow_local=plugin.is_local)
    decision = predict_decision(context, project_env, plugin, capability, live=live)
    command = (
        context.app.settings.format_command(*decision.unblock_command) if decision.effect == "block" else None
    )
    return {
        "decision": present(
            effect=decision.effect, reason=decision.reason, source=decision.source, lifted_by=command
        )
    }


@declare_tool()
def list_policy_rules(context: RequestContext, cursor: int = 0) -> dict[str, Any]:
    """List policy rules."""
    return build_page(context, "rules", list_active_rules(context), serialize_rule, cursor)


@declare_tool("write", keywords="forbid freeze permit")
def set_policy_rule(
    context: RequestContext,
    effect: Effect,
    match: Annotated[dict[str, Any], Field(description=_MATCH_DESCRIPTION)],
    when: Annotated[ShortText, Field(description="CEL on arguments, facts")] | None = None,
    description: ShortText | None = None,
    priority: int = 100,
    expires_at: Name | None = None,
) -> dict[str, Any]:
    """Add a rule. All but blocks need approval."""
    rule = add_rule(
        context,
        effect,
        match,
        priority=priority,
        description=description,
        expires_at=expires_at,
        condition=when,
    )
    return present(rule=serialize_rule(rule), warning=find_rule_warning(context, rule))
