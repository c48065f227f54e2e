"""Read the parts of config.yaml that can only tighten policy. One invalid part does not hide the others."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from offlocal.errors import OfflocalError
from offlocal.models.enums import KINDS, Kind, kind_of
from offlocal.models.records import DeclaredMapping
from offlocal.projects.config.document import Document
from offlocal.projects.config.parser import MAX_RECORDS, MappingSection, RootSection
from offlocal.projects.config.policy import PolicySection, RuleConfig, parse_policy
from offlocal.projects.config.providers import omit_provider_sections
from offlocal.projects.config.sections import validate_section
from offlocal.projects.projects import build_slug
from offlocal.registry.tools import ToolRegistry
from offlocal.utils.choices import find_choice


@dataclass(frozen=True)
class Declarations:
    rules: tuple[RuleConfig, ...] = ()
    """Every rule but the allow rules, with the origin `config`."""
    mappings: tuple[DeclaredMapping, ...] = ()
    """Without ids."""
    error: str | None = None
    """Why some of the policy could not be read."""


def read_declarations(text: str, source: str, registry: ToolRegistry) -> Declarations:
    try:
        document = Document(text, source)
        if not isinstance(document.data, dict | None):
            raise document.build_error((), "Expected `projects:` or `policy:`.")
    except OfflocalError as error:
        return Declarations(error=error.message)
    data, error_message = document.data or {}, None
    try:
        # An error in another section does not matter here, but a misspelled `policy` does.
        own_data = {
            key: data[key]
            for key in omit_provider_sections(data)
            if key == "policy" or key not in RootSection.model_fields
        }
        section = validate_section(document, RootSection, own_data, ()).policy
        rules = list(parse_policy(document, section or PolicySection(), None))
    except OfflocalError as error:
        rules, error_message = list(_iterate_valid_rules(document, data.get("policy"))), error.message
    rules = [replace(rule, origin="config") for rule in rules if rule.effect != "allow"]
    mappings = list(_iterate_valid_mappings(document, data.get("projects"), registry))
    if len(rules) + len(mappings) > MAX_RECORDS:
        return Declarations(error=f"{source} has more than {MAX_RECORDS:,} rules and mappings.")
    return Declarations(tuple(rules), tuple(mappings), error_message)


def _iterate_valid_rules(document: Document, policy: object) -> Iterator[RuleConfig]:
    for key, items in _list_items(policy):
        for item in items if isinstance(items, list) else [items]:
            with suppress(OfflocalError):
                section = validate_section(document, PolicySection, {key: [item]}, ("policy",))
                yield from parse_policy(document, section, None)


def _iterate_valid_mappings(
    document: Document, projects: object, registry: ToolRegistry
) -> Iterator[DeclaredMapping]:
    for project_key, project in _list_items(projects):
        for name, environment in _list_items(dict(_list_items(project)).get("environments")):
            for provider, resource in _iterate_valid_resources(document, environment, registry):
                yield DeclaredMapping(
                    id="",
                    project=build_slug(project_key),
                    environment=name.strip(),
                    kind=_get_kind(name, environment.get("kind")),
                    provider=provider,
                    resource=resource,
                )


def _iterate_valid_resources(
    document: Document, environment: object, registry: ToolRegistry
) -> Iterator[tuple[str, dict[str, Any]]]:
    for key, blocks in _list_items(environment):
        provider = find_choice(key, registry.plugins)
        if provider is None or (plugin := registry.plugins[provider]).is_local:
            continue
        for block in blocks if isinstance(blocks, list) else [blocks]:
            fields = {
                name: value for name, value in _list_items(block) if name not in MappingSection.model_fields
            }
            with suppress(OfflocalError):
                yield provider, validate_section(document, plugin.spec.resource, fields, (key,)).fields()


def _get_kind(name: str, text: object) -> Kind:
    if text is None:
        return kind_of(name)
    return next((kind for kind in KINDS if kind == find_choice(str(text), KINDS)), "production")


def _list_items(value: object) -> list[tuple[str, Any]]:
    return list(value.items()) if isinstance(value, dict) else []
