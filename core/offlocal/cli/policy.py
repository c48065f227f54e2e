"""`offlocal policy` and `offlocal unlock`."""

from datetime import timedelta
from typing import Any

import click

from offlocal.cli import output
from offlocal.cli.common import (
    DefaultListGroup,
    LenientChoice,
    call_as_agent,
    parse_duration_option,
    project_option,
    require_confirmation,
    require_terminal,
    with_context,
)
from offlocal.cli.policy_files import export_command, test_command
from offlocal.context import RequestContext
from offlocal.models.enums import CAPABILITIES, EFFECTS, KINDS, Effect
from offlocal.policy.analysis import find_ineffective_rules, find_rule_warning
from offlocal.projects import rules
from offlocal.projects.config.adoption import remove_rule_unless_in_file
from offlocal.responses.views import present, serialize_rule
from offlocal.targets.resolver import Resolver

# A block prints the unlock command with this word, and people paste it unchanged.
_REASON_PLACEHOLDER = "REASON"
_DEFAULTS = (
    "Where no rule matches: delete and destructive_sql are blocked, reads are allowed, "
    "changes in production or to a live target need approval, and other changes are allowed."
)


@click.group("policy", cls=DefaultListGroup)
def policy_command() -> None:
    """List, add, remove, check, export and test rules."""


policy_command.add_command(export_command)
policy_command.add_command(test_command)


@policy_command.command("list")
@with_context
def list_rules(context: RequestContext) -> None:
    """List the rules in force, the highest priority first."""
    active_rules = rules.list_active_rules(context)
    warnings = {rule.id: warning for rule, warning in find_ineffective_rules(context, active_rules)}
    records = [serialize_rule(rule) | present(warning=warnings.get(rule.id)) for rule in active_rules]
    columns = ["id", "effect", "match", "when", "priority", "origin", "expires_at", "description"]
    output.print_list({"status": "ok", "rules": records}, "rules", columns, "No rules.")
    if not output.is_json_mode():
        for rule_id, warning in warnings.items():
            output.print_paragraph(f"\n{rule_id}: {warning}", fg="yellow")
        output.print_paragraph(f"\n{_DEFAULTS}", dim=True)


@policy_command.command("add")
@click.argument("effect", type=LenientChoice(EFFECTS))
@click.option("--project", "-p", metavar="SLUG")
@click.option("--env", "-e", "environment", metavar="NAME")
@click.option("--kind", "environment_kind", type=LenientChoice(KINDS))
@click.option("--provider", metavar="NAME")
@click.option("--capability", type=LenientChoice(CAPABILITIES))
@click.option("--tool", metavar="NAME")
@click.option("--live/--not-live", default=None, help="Only calls that do, or do not, reach a live target.")
@click.option(
    "--when", "condition", metavar="CEL", help="Only calls that meet this, as in 'facts.amount > 5000'."
)
@click.option(
    "--priority", default=100, show_default=True, help="The matching rule with the highest priority decides."
)
@click.option("--for", "expires_at", metavar="2h", help="A duration, or the ISO time at which it ends.")
@click.option("--description")
@with_context
def add_rule(
    context: RequestContext,
    effect: Effect,
    priority: int,
    expires_at: str | None,
    description: str | None,
    condition: str | None,
    **match: Any,
) -> None:
    """Add a rule. An option that you omit matches anything."""
    match = {name: value for name, value in match.items() if value is not None}
    rule = rules.add_rule(
        context,
        effect,
        match,
        priority=priority,
        description=description,
        expires_at=expires_at,
        condition=condition,
    )
    output.print_success(
        f"Added {rule.id}: {rules.format_rule(rule)}",
        **present(rule=serialize_rule(rule), warning=find_rule_warning(context, rule)),
    )


@policy_command.command("remove")
@click.argument("rule_id", metavar="ID")
@with_context
def remove_rule(context: RequestContext, rule_id: str) -> None:
    """Remove a rule."""
    rule = remove_rule_unless_in_file(context, rule_id)
    notice = " If config.yaml has it, `offlocal init` will add it again." * (rule.origin == "config_rule")
    output.print_success(f"Removed {rule.id}: {rules.format_rule(rule)}.{notice}", rule=serialize_rule(rule))


@policy_command.command("check")
@click.argument("provider")
@click.argument("environment", metavar="ENV")
@click.argument("capability", type=LenientChoice(CAPABILITIES))
@project_option
@click.option("--live", is_flag=True, help="For a call that reaches a live target.")
@with_context
def check_policy(context: RequestContext, **arguments: Any) -> None:
    """Show what policy would decide for a call, and why."""

    def render(reply: dict[str, Any]) -> None:
        decision = reply["decision"]
        click.echo(output.colorize(decision["effect"]))
        output.print_paragraph(decision["reason"])
        if command := decision.get("lifted_by"):
            output.print_line(f"To lift it, run:\n{command}")

    output.print_reply(call_as_agent(context, "check_policy", **arguments), render)


@click.command("unlock")
@click.argument("project")
@click.argument("environment", metavar="ENV")
@click.option(
    "--for", "duration", metavar="30m", default="30m", show_default=True, callback=parse_duration_option
)
@click.option("--reason", required=True, help="Recorded in the audit log.")
@with_context
def unlock_command(
    context: RequestContext, project: str, environment: str, duration: timedelta, reason: str
) -> None:
    """Make delete and destructive_sql approvable in ENV for a limited time.

    Each such call still needs an approval. This requires a terminal.
    """
    project_env = Resolver(context).resolve_environment(project, environment, allow_local=True)
    require_terminal("Unlocking")
    period = output.format_duration(duration)
    require_confirmation(
        f"Let agents ask to delete and to run destructive SQL in {project_env} for {period}?"
    )
    if reason.strip() in ("", _REASON_PLACEHOLDER):
        reason = "no reason given"
    unlock_rules = rules.unlock_environment(context, project_env, duration, reason)
    expiry = output.format_timestamp(unlock_rules[0].expires_at)
    warnings = dict.fromkeys(filter(None, (find_rule_warning(context, rule) for rule in unlock_rules)))
    output.print_success(
        f"Unlocked until {expiry} UTC. Each such call still needs your approval.",
        **present(rules=[serialize_rule(rule) for rule in unlock_rules], warning=" ".join(warnings)),
    )
