"""LegacyImporter the TypeScript server's records, each at most once, without widening any permission."""

import hashlib
import json
import re
from collections import Counter
from collections.abc import Callable
from typing import Any

from pydantic import BaseModel

from offlocal.context import RequestContext
from offlocal.errors import OfflocalError, StoreError, quoted
from offlocal.models.enums import CAPABILITIES, EFFECTS, KINDS
from offlocal.models.records import DEFAULT_COMPONENT, LOCAL, Origin, Project, ProjectEnvironment
from offlocal.projects import environments, mappings, notes, projects, rules
from offlocal.projects.config.legacy import files as legacy
from offlocal.projects.config.legacy.accounts import AccountResolver
from offlocal.projects.config.legacy.files import Json, LegacyFiles
from offlocal.projects.config.parser import Config
from offlocal.projects.config.policy import RuleConfig
from offlocal.utils.choices import find_choice
from offlocal.utils.home import MEMORY_FILE, STATE_FILE
from offlocal.utils.validation import validate_model


class _OrphanedRecord(OfflocalError):
    """The record belongs to something that the file does not have, so it never had any effect."""


class LegacyImporter:
    def __init__(self, context: RequestContext, files: LegacyFiles, config: Config | None) -> None:
        self._context, self._files, self._config = context, files, config
        self._projects = {str(record.get("id")): record for record in files.state.projects}
        self._environments = {str(record.get("id")): record for record in files.state.environments}
        self._slug_counts = Counter(map(_get_slug, files.state.projects))
        self._name_counts = Counter(map(_get_name_key, files.state.environments))
        self._accounts = AccountResolver(files.state.connections)
        self._imported_sources = context.store.imports.list_sources()
        self._skipped_restrictions: list[Json] = []
        self.skipped_records: list[str] = []

    def import_records(self) -> list[str]:
        """Return the steps that a person has to take afterwards."""
        state = self._files.state
        self._import_all("project", state.projects, legacy.LegacyProject, self._add_project)
        self._import_all("environment", state.environments, legacy.LegacyEnvironment, self._add_environment)
        self._import_all("mapping", state.mappings, legacy.LegacyMapping, self._add_mapping)
        # Strictest first: a more permissive rule is safe only if the stricter ones were imported.
        for effect in (None, *EFFECTS[::-1]):
            group = [record for record in state.policy_rules if _get_effect(record) == effect]
            self._import_all("rule", group, legacy.LegacyRule, self._add_rule)
        self._import_all("note", self._files.notes, legacy.LegacyNote, self._add_note)
        open_request_count = sum(
            record.get("status") in ("pending", "approved") for record in state.pending_approvals
        )
        if open_request_count and self._context.store.imports.add_if_new(f"{STATE_FILE}/approvals"):
            self.skipped_records.append(
                f"{open_request_count} open approval request(s): the agent has to ask again."
            )
        return list(self._accounts.advice)

    def _import_all(
        self,
        noun: str,
        records: list[Json],
        model: type[BaseModel],
        import_record: Callable[[Any, Json], None],
    ) -> None:
        for record in records:
            name = str(record.get("id") or hashlib.sha256(json.dumps(record).encode()).hexdigest()[:12])
            if (source := f"{STATE_FILE}/{noun}/{name}") in self._imported_sources:
                continue
            try:
                import_record(validate_model(model, record, subject="It is malformed", noun="key"), record)
            except StoreError:
                raise
            except OfflocalError as error:
                label = record.get("slug") or record.get("name") or record.get("provider")
                self.skipped_records.append(f"{noun} {name}{f' ({label})' if label else ''}: {error.message}")
                if (
                    noun == "rule"
                    and _get_effect(record) != "allow"
                    and not isinstance(error, _OrphanedRecord)
                ):
                    self._skipped_restrictions.append(record)
            else:
                self._context.store.imports.add_if_new(source)

    def _add_project(self, parsed: legacy.LegacyProject, record: Json) -> None:
        self._require_unique(self._slug_counts[_get_slug(record)], "project")
        name, project_id = parsed.name or parsed.slug, self._get_reusable_id(str(record.get("id", "")))
        project, _ = projects.create_project(
            self._context, name, parsed.slug, parsed.description, project_id=project_id
        )
        if record.get("id") == self._files.state.selected_project_id:
            projects.select_project(self._context, project)

    def _get_reusable_id(self, legacy_id: str) -> str | None:
        """Prompts and scripts may use the id, so it is kept unless it also names another project."""
        is_taken = self._context.load_catalog().find_project(legacy_id) or legacy_id in (
            *self._slug_counts,
            LOCAL.project.id,
        )
        return legacy_id if re.fullmatch(r"[a-z0-9_-]{1,64}", legacy_id) and not is_taken else None

    def _add_environment(self, parsed: legacy.LegacyEnvironment, record: Json) -> None:
        self._require_unique(self._name_counts[_get_name_key(record)], "environment")
        environments.add_environment(
            self._context, self._resolve_project(parsed.project_id), parsed.name, parsed.kind
        )
        self._resolve_environment(str(record.get("id")))

    def _add_mapping(self, parsed: legacy.LegacyMapping, _: Json) -> None:
        project_env = self._resolve_environment(parsed.environment_id, parsed.project_id)
        plugin = self._context.app.registry.get_plugin(parsed.provider)
        fields, account = self._accounts.resolve_mapping(parsed, plugin.spec)
        resource = mappings.validate_resource(self._context, plugin, fields)
        if existing_mappings := self._context.load_catalog().list_mappings(project_env, plugin.name):
            if all((other.resource, other.account) != (resource, account) for other in existing_mappings):
                raise OfflocalError(f"{project_env} has another {plugin.name} mapping, which stays.")
            return
        # The TypeScript server copied config.yaml into its state. Such mappings keep the origin `config`.
        is_from_config = any(
            (mapping.provider, mapping.resource, mapping.component)
            == (plugin.name, resource, DEFAULT_COMPONENT)
            for project in (self._config.projects if self._config else [])
            for environment in project.environments
            if (project.slug, environment.name) == (project_env.project.slug, project_env.environment.name)
            for mapping in environment.mappings
        )
        origin: Origin = "config" if is_from_config else "person"
        mappings.map_resource(
            self._context, project_env, plugin.name, resource, account=account, origin=origin
        )

    def _add_rule(self, parsed: legacy.LegacyRule, record: Json) -> None:
        match = {key: value for key, value in parsed.match.items() if value is not None}
        # The TypeScript server compared values exactly, so correcting their spelling could widen this rule.
        if parsed.effect != "block" and not _has_exact_values(record):
            raise OfflocalError("Its effect, capability or environmentKind has an unknown value.")
        if self._config and RuleConfig(parsed.effect, match, parsed.priority) in self._config.rules:
            return
        if parsed.effect != "block" and (
            restriction := next(
                (record for record in self._skipped_restrictions if _may_override(record, parsed)), None
            )
        ):
            raise OfflocalError(
                f"It would allow more without the rule {restriction.get('id')}, which was not imported."
            )
        project_id, environment_id = match.pop("projectId", None), match.pop("environmentId", None)
        if "" in (project_id, environment_id):
            raise OfflocalError("Its match has an empty id.")
        if environment_id is not None:
            project_env = self._resolve_environment(str(environment_id), project_id)
            match |= {"project": project_env.project.slug, "environment": project_env.environment.name}
        elif project_id is not None:
            match["project"] = self._resolve_project(str(project_id)).slug
        rules.add_rule(
            self._context, parsed.effect, match, priority=parsed.priority, description=parsed.description
        )

    def _add_note(self, parsed: legacy.LegacyNote, _: Json) -> None:
        name = (
            self._resolve_environment(parsed.environment_id).environment.name
            if parsed.environment_id
            else None
        )
        project = self._resolve_project(parsed.project_id)
        notes.write_note(self._context, project, name, parsed.note, parsed.tags or (), author=MEMORY_FILE)

    def _resolve_project(self, legacy_id: str) -> Project:
        if (record := self._projects.get(legacy_id)) is None:
            raise _OrphanedRecord(f"The file has no project {quoted(legacy_id)}.")
        project = self._context.load_catalog().find_project(_get_slug(record))
        if project is None or self._slug_counts[_get_slug(record)] > 1:
            raise OfflocalError("Its project was not imported, or was removed.")
        return project

    def _resolve_environment(self, legacy_id: str, project_id: object = None) -> ProjectEnvironment:
        record = self._environments.get(legacy_id)
        if record is None or project_id not in (None, record.get("projectId")):
            raise _OrphanedRecord(f"The file has no environment {quoted(legacy_id)} in its project.")
        project = self._resolve_project(str(record.get("projectId")))
        project_env = self._context.load_catalog().find_environment(project, str(record.get("name")))
        if project_env is None or self._name_counts[_get_name_key(record)] > 1:
            raise OfflocalError("Its environment was not imported, or was removed.")
        if project_env.environment.kind != find_choice(str(record.get("kind")), KINDS):
            raise OfflocalError(
                f"{project_env} is of the kind {project_env.environment.kind} here, unlike in the file."
            )
        return project_env

    @staticmethod
    def _require_unique(count: int, noun: str) -> None:
        if count > 1:
            raise OfflocalError(f"Another {noun} in the file has the same name.")


def _get_slug(project: Json) -> str:
    return projects.build_slug(str(project.get("slug")))


def _get_name_key(environment: Json) -> tuple[str, str]:
    return str(environment.get("projectId")), str(environment.get("name")).strip().casefold()


def _get_effect(rule: Json) -> str | None:
    return rule["effect"] if rule.get("effect") in EFFECTS else None


def _has_exact_values(rule: Json) -> bool:
    return (
        rule["effect"] in EFFECTS
        and rule["match"].get("capability") in (None, *CAPABILITIES)
        and rule["match"].get("environmentKind") in (None, *KINDS)
    )


def _may_override(strict_rule: Json, permissive_rule: legacy.LegacyRule) -> bool:
    """Whether `strict_rule` may have decided a call that `permissive_rule` matches. True if uncertain."""
    priority, match = strict_rule.get("priority"), strict_rule.get("match")
    if isinstance(priority, int) and priority < permissive_rule.priority:
        return False
    if _get_effect(strict_rule) == permissive_rule.effect:
        return False
    pairs = match.items() if isinstance(match, dict) else ()
    return all(permissive_rule.match.get(key) in (None, value) for key, value in pairs if value)
