"""Parse and validate config.yaml."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from offlocal.application import Application
from offlocal.auth.credentials import normalize_account
from offlocal.errors import OfflocalError, quoted, suggest
from offlocal.models.enums import Kind
from offlocal.models.records import DEFAULT_COMPONENT
from offlocal.projects.config.document import Document, Location
from offlocal.projects.config.policy import PolicySection, parse_policy
from offlocal.projects.config.providers import extend_registry, omit_provider_sections, parse_providers
from offlocal.projects.config.sections import Section, validate_section
from offlocal.projects.projects import build_slug
from offlocal.registry.factories import list_factory_entry_points
from offlocal.utils.choices import find_choice
from offlocal.utils.files import read_text
from offlocal.utils.home import CONFIG_FILE

MAX_BYTES = 256_000
MAX_RECORDS = 1000


class NoteSection(Section):
    note: str
    environment: str | None = None
    tags: list[str] = []


class ProjectSection(Section):
    name: str | None = None
    description: str | None = None
    environments: dict[str, dict[str, Any] | None] = {}
    memory: list[NoteSection] = []


class RootSection(Section):
    projects: dict[str, Any] = {}
    policy: PolicySection | None = None


class EnvironmentSection(Section):
    """The keys of an environment that are not providers."""

    kind: Kind | None = None
    branch: str | None = None


class MappingSection(Section):
    """The keys of a mapping that are not fields of its resource."""

    account: str | None = None
    component: str = DEFAULT_COMPONENT


@dataclass(frozen=True)
class MappingConfig:
    location: Location
    provider: str
    component: str
    account: str | None
    resource: Mapping[str, Any]


@dataclass(frozen=True)
class EnvironmentConfig:
    location: Location
    name: str
    kind: Kind | None
    branch: str | None
    mappings: list[MappingConfig]


@dataclass(frozen=True)
class ProjectConfig:
    location: Location
    slug: str
    name: str | None
    description: str | None
    environments: list[EnvironmentConfig]
    notes: list[NoteSection]


def read_config_text(path: Path) -> tuple[str, str]:
    """The text and its encoding. Opening a pipe or a device could wait forever, so those are refused."""
    if not path.is_file():
        raise OfflocalError(f"{path} is not a readable file.", "Replace it with one.")
    return read_text(path, MAX_BYTES)


class Config:
    def __init__(self, text: str, source: str, app: Application) -> None:
        self.document = Document(text, source)
        if not isinstance(self.document.data, dict):
            raise self.document.build_error(
                (), "Expected `projects:` or `policy:`. Fill the file in, or delete it."
            )
        root = validate_section(
            self.document,
            RootSection,
            omit_provider_sections(self.document.data),
            (),
            list_factory_entry_points(),
        )
        app.load_catalog()
        self.providers = list(parse_providers(self.document, app.registry))
        self._registry = registry = extend_registry(
            self.document, app.registry, app.factories, self.providers
        )
        self.projects = [self._parse_project(key, data) for key, data in root.projects.items()]
        self._reject_duplicates("project", [(project.slug, project.location) for project in self.projects])
        self.rules = list(parse_policy(self.document, root.policy or PolicySection(), registry))
        if (record_count := self._count_records()) > MAX_RECORDS:
            raise self.document.build_error(
                (),
                f"The file has {record_count:,} projects, environments, mappings, notes and rules, and may "
                f"have {MAX_RECORDS:,}. Give each checkout a file of its own.",
            )

    @classmethod
    def load(cls, home: Path, app: Application) -> Self | None:
        path = home / CONFIG_FILE
        if path.exists():
            return cls(read_config_text(path)[0], str(path), app)
        if (yml_path := path.with_suffix(".yml")).exists():
            raise OfflocalError(f"{yml_path} is not read.", f"Rename it to {CONFIG_FILE}.")
        return None

    def _count_records(self) -> int:
        environments = [*project.environments for project in self.projects]
        return (
            sum(1 + len(project.notes) for project in self.projects)
            + sum(1 + len(environment.mappings) for environment in environments)
            + len(self.rules)
        )

    def _parse_project(self, key: str, data: object) -> ProjectConfig:
        location = ("projects", key)
        section = validate_section(self.document, ProjectSection, data, location)
        environments = [
            self._parse_environment(name, values or {}, (*location, "environments", name))
            for name, values in section.environments.items()
        ]
        self._reject_duplicates(
            "environment",
            [(environment.name.casefold(), environment.location) for environment in environments],
        )
        return ProjectConfig(
            location, build_slug(key), section.name, section.description, environments, section.memory
        )

    def _parse_environment(self, name: str, data: dict[str, Any], location: Location) -> EnvironmentConfig:
        own_keys = EnvironmentSection.model_fields
        section = validate_section(
            self.document, EnvironmentSection, {key: data.get(key) for key in own_keys}, location
        )
        mappings: list[MappingConfig] = []
        providers: list[tuple[str, Location]] = []
        for key, value in data.items():
            if provider := find_choice(key, self._registry.plugins):
                providers.append((provider, (*location, key)))
                mappings += self._parse_components(provider, value, (*location, key))
            elif key not in own_keys:
                suggestion = suggest(key, [*own_keys, *self._registry.plugins])
                raise self.document.build_error(
                    (*location, key),
                    f"Unknown key {quoted(key)}. {suggestion} A provider needs its plugin installed.",
                )
        self._reject_duplicates("provider", providers)
        return EnvironmentConfig(location, name, section.kind, section.branch or None, mappings)

    def _parse_components(self, provider: str, data: object, location: Location) -> list[MappingConfig]:
        if not isinstance(data, list):
            return [self._parse_mapping(provider, data, location)]
        mappings = [
            self._parse_mapping(provider, item, (*location, index)) for index, item in enumerate(data)
        ]
        self._reject_duplicates("component", [(mapping.component, mapping.location) for mapping in mappings])
        return mappings

    def _parse_mapping(self, provider: str, data: object, location: Location) -> MappingConfig:
        if not isinstance(data, dict | None):
            raise self.document.build_error(location, f"{quoted(provider)} must hold keys and values.")
        fields, own_keys = dict(data or {}), MappingSection.model_fields
        own_values = {key: fields.pop(key) for key in own_keys if key in fields}
        section = validate_section(self.document, MappingSection, own_values, location)
        resource_model = self._registry.plugins[provider].spec.resource
        resource = validate_section(
            self.document, resource_model, fields, location, extra_keys=own_keys
        ).fields()
        with self.document.locate_errors((*location, "account")):
            account = normalize_account(section.account) if section.account else None
        return MappingConfig(location, provider, section.component or DEFAULT_COMPONENT, account, resource)

    def _reject_duplicates(self, noun: str, entries: list[tuple[str, Location]]) -> None:
        seen_names = set()
        for name, location in entries:
            if name in seen_names:
                fix = "Give each block its own `component`." if noun == "component" else "Keep one."
                raise self.document.build_error(
                    location, f"The {noun} {quoted(name)} is defined twice. {fix}"
                )
            seen_names.add(name)
