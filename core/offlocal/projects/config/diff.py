"""List what `init` changed, by comparing snapshots of the store."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from typing import Self

from pydantic.alias_generators import to_snake

from offlocal.context import RequestContext
from offlocal.models.catalog import Catalog
from offlocal.models.enums import KINDS
from offlocal.models.records import Note, ResourceMapping, join_names
from offlocal.projects.config.adoption import is_applied
from offlocal.projects.rules import format_rule
from offlocal.utils.truncation import truncate_text

PROVIDER_CAUTION = "runs or contacts this, with the credentials that it names"
_MAX_NOTE_LENGTH = 80


class Verb(StrEnum):
    ADD = "add"
    CHANGE = "change"
    REMOVE = "remove"


@dataclass(frozen=True)
class Change:
    """Its field names are the keys of `offlocal init --json`."""

    verb: Verb
    what: str
    caution: str | None = None
    """Why a person should confirm this change."""


@dataclass(frozen=True)
class Snapshot:
    catalog: Catalog
    note_labels: dict[str, str]
    """By note id, oldest first."""
    provider_labels: dict[str, str]
    """By the name of a stored provider."""

    @classmethod
    def load(cls, context: RequestContext) -> Self:
        catalog = context.load_catalog()
        note_labels = {
            note.id: _format_note(project.slug, note)
            for project in catalog.projects
            for note in reversed(context.store.notes.list_by_project(project))
        }
        provider_labels = {
            record.name: context.app.factories.get_factory(record.kind).describe_definition(record.definition)
            if record.name in context.app.registry.plugins
            else "not loaded"
            for record in catalog.provider_definitions
        }
        return cls(catalog, note_labels, provider_labels)


def diff_snapshots(before: Snapshot, after: Snapshot) -> list[Change]:
    diff_functions = (_diff_projects, _diff_environments, _diff_mappings, _diff_rules)
    return [
        *_diff_providers(before.provider_labels, after.provider_labels),
        *[*diff(before.catalog, after.catalog) for diff in diff_functions],
        *_diff_notes(before.note_labels, after.note_labels),
    ]


def _diff_providers(old: dict[str, str], new: dict[str, str]) -> Iterator[Change]:
    for name in old:
        if name not in new:
            yield Change(Verb.REMOVE, f"provider {name}", "its policy no longer covers the server")
    for name, label in new.items():
        if old.get(name) != label:
            verb = Verb.CHANGE if name in old else Verb.ADD
            yield Change(verb, f"provider {name}: {label}", PROVIDER_CAUTION)


def _diff_projects(old: Catalog, new: Catalog) -> Iterator[Change]:
    for project in new.projects:
        if (previous := old.find_project(project.id)) is None:
            yield Change(Verb.ADD, f"project {project.slug}")
        elif previous != project:
            yield Change(Verb.CHANGE, f"project {project.slug}: name or description")


def _diff_environments(old: Catalog, new: Catalog) -> Iterator[Change]:
    for environment_id, project_env in new.environments_by_id.items():
        label, kind, branch = (
            f"environment {project_env}",
            project_env.environment.kind,
            project_env.environment.branch,
        )
        if environment_id not in old.environments_by_id:
            yield Change(Verb.ADD, f"{label} ({kind}{f', branch {branch}' if branch else ''})")
            continue
        previous = old.environments_by_id[environment_id].environment
        if previous.kind != kind:
            caution = "loosens policy" if KINDS.index(kind) < KINDS.index(previous.kind) else None
            yield Change(Verb.CHANGE, f"{label}: {previous.kind} -> {kind}", caution)
        if previous.branch != branch:
            transition = f"{previous.branch or '(none)'} -> {branch or '(none)'}"
            yield Change(Verb.CHANGE, f"{label}: branch {transition}", "changes what is deployed")


def _diff_mappings(old: Catalog, new: Catalog) -> Iterator[Change]:
    before, after = _index_mappings(old), _index_mappings(new)
    for label, mapping in before.items():
        if label not in after:
            caution = "its policy no longer covers the resource"
            yield Change(Verb.REMOVE, f"{label}: {_format_target(mapping)}", caution)
    for declared in old.declared_mappings:
        if declared not in new.declared_mappings and not is_applied(new, declared):
            caution = "its policy no longer covers the resource"
            yield Change(Verb.REMOVE, f"mapping {declared.describe()}, which was never applied", caution)
    for label, mapping in after.items():
        target = _format_target(mapping)
        if (previous := before.get(label)) is None:
            yield Change(
                Verb.ADD, f"{label}: {target}", "opens a resource to agents" if old.projects else None
            )
        elif _format_target(previous) != target:
            yield Change(
                Verb.CHANGE, f"{label}: {_format_target(previous)} -> {target}", "replaces a mapping"
            )
        elif previous.id != mapping.id:
            yield Change(Verb.CHANGE, f"{label}: {target}", "confirms an agent's mapping")


def _diff_rules(old: Catalog, new: Catalog) -> Iterator[Change]:
    old_ids, new_ids = {rule.id for rule in old.rules}, {rule.id for rule in new.rules}
    added_keys = {rule.get_content_key() for rule in new.rules if rule.id not in old_ids}
    for rule in old.rules:
        # A rule that was in force before the file was applied is replaced by the same rule.
        if rule.id not in new_ids and rule.get_content_key() not in added_keys:
            only_tightens = rule.effect == "allow"
            yield Change(
                Verb.REMOVE, f"rule {format_rule(rule)}", None if only_tightens else "loosens policy"
            )
    for rule in new.rules:
        if rule.id not in old_ids:
            only_tightens = rule.effect == "block" or rule.origin == "config"
            yield Change(
                Verb.ADD, f"rule {format_rule(rule)}", None if only_tightens else "may loosen policy"
            )


def _diff_notes(old: dict[str, str], new: dict[str, str]) -> Iterator[Change]:
    yield from (Change(Verb.REMOVE, label) for note_id, label in old.items() if note_id not in new)
    yield from (Change(Verb.ADD, label) for note_id, label in new.items() if note_id not in old)


def _index_mappings(catalog: Catalog) -> dict[str, ResourceMapping]:
    return {
        f"mapping {catalog.environments_by_id[mapping.environment_id]} {mapping.name}": mapping
        for mapping in catalog.mappings
    }


def _format_target(mapping: ResourceMapping) -> str:
    """Field names are spelled as in config.yaml."""
    fields = {**mapping.resource, **({"account": mapping.account} if mapping.account else {})}
    return ", ".join(f"{to_snake(name)}={value}" for name, value in fields.items()) or "this machine"


def _format_note(slug: str, note: Note) -> str:
    text = truncate_text(" ".join(note.note.split()), _MAX_NOTE_LENGTH)
    return f"note in {join_names(slug, note.environment)}: {text}"
