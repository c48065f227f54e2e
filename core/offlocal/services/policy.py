"""The rules, and the decisions that they lead to."""

from collections.abc import Mapping
from dataclasses import dataclass

from offlocal.context import RequestContext
from offlocal.models.enums import CAPABILITIES, EFFECTS, KINDS, Effect
from offlocal.models.records import LOCAL, Project, ProjectEnvironment, Rule
from offlocal.policy.analysis import find_rule_warning, predict_decision
from offlocal.policy.decision import Decision
from offlocal.projects import rules
from offlocal.projects.config.adoption import remove_rule_unless_in_file
from offlocal.targets.resolver import Resolver


@dataclass(frozen=True)
class DecisionTable:
    project_env: ProjectEnvironment
    rows: Mapping[str, list[Decision]]
    """For each provider's title, one decision per capability, in the order of `CAPABILITIES`."""


class PolicyService:
    CAPABILITIES, EFFECTS, KINDS = CAPABILITIES, EFFECTS, KINDS
    MATCH_KEYS = tuple(rules.RuleMatch.model_fields)

    def __init__(self, context: RequestContext) -> None:
        self._context = context

    def predict_decisions(self, project: Project | None) -> list[DecisionTable]:
        """One table for each environment of `project`, and one for this machine."""
        environments = list(self._context.load_catalog().list_environments(project)) if project else []
        if self._context.principal.can_access_project(LOCAL.project.slug):
            environments.append(LOCAL)
        return [table for table in map(self._build_table, environments) if table.rows]

    def list_rules(self) -> list[Rule]:
        return rules.list_active_rules(self._context)

    def list_action_names(self) -> list[str]:
        return sorted(tool.name for tool in self._context.app.registry.list_actions())

    def find_rule_warning(self, rule: Rule) -> str | None:
        return find_rule_warning(self._context, rule)

    def add_rule(
        self,
        effect: Effect,
        match: Mapping[str, str],
        *,
        priority: int,
        description: str | None,
        expires_at: str | None,
        condition: str | None,
    ) -> Rule:
        return rules.add_rule(
            self._context,
            effect,
            match,
            priority=priority,
            description=description,
            expires_at=expires_at,
            condition=condition,
        )

    def remove_rule(self, rule_id: str) -> None:
        remove_rule_unless_in_file(self._context, rule_id)

    def _build_table(self, project_env: ProjectEnvironment) -> DecisionTable:
        """It has a row for each provider in use there, or else for each that could be mapped."""
        context, plugins = self._context, self._context.app.registry.plugins
        names = {target.plugin.name for target in Resolver(context).list_targets(project_env)}
        if not names and project_env is not LOCAL:
            names = {name for name, plugin in plugins.items() if not plugin.is_local}
        rows = {
            plugins[name].spec.title: [
                predict_decision(context, project_env, plugins[name], capability)
                for capability in CAPABILITIES
            ]
            for name in sorted(names)
        }
        return DecisionTable(project_env, rows)
