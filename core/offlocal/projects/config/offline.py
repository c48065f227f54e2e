"""A context whose catalog is config.yaml alone, as if `init` had applied it. It opens no store."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import override

from offlocal.application import Application
from offlocal.auth.principal import Principal
from offlocal.context import ProjectSelection, RequestContext
from offlocal.models.catalog import Catalog
from offlocal.models.enums import Role, kind_of
from offlocal.models.records import (
    DEFAULT_COMPONENT,
    Environment,
    Project,
    ProviderDefinition,
    ResourceMapping,
    Rule,
    generate_id,
)
from offlocal.projects.config.parser import Config, read_config_text
from offlocal.projects.rules import resolve_match


class _OfflineApplication(Application):
    catalog = Catalog()

    @override
    def load_catalog(self) -> Catalog:
        self.factories.synchronize(self.catalog)
        return self.catalog


@dataclass(frozen=True)
class _OfflineContext(RequestContext):
    @override
    def load_catalog(self) -> Catalog:
        return self.app.load_catalog()


def load_offline_context(app: Application, path: Path) -> RequestContext:
    """A rule's id is the file and line that define it."""
    offline_app = _OfflineApplication(app.settings, app.registry.copy())
    config = Config(read_config_text(path)[0], str(path), offline_app)
    offline_app.catalog = replace(
        _build_catalog(config, path.name),
        provider_definitions=[
            ProviderDefinition(
                id=generate_id("def"),
                kind=provider.kind,
                name=provider.name,
                definition=offline_app.factories.get_factory(provider.kind).build_definition(
                    provider.name, provider.section, None
                ),
                origin="config",
            )
            for provider in config.providers
        ],
    )
    context = _OfflineContext(
        offline_app, Principal("cli", Role.ADMIN), ProjectSelection(is_persistent=False)
    )
    for rule in config.rules:
        with config.document.locate_errors((*rule.location, "match")):
            resolve_match(context, rule.match)
    return context


def _build_catalog(config: Config, file_name: str) -> Catalog:
    projects, environments, mappings = [], [], []
    for project_config in config.projects:
        slug = project_config.slug
        project = Project(id=generate_id("proj"), slug=slug, name=project_config.name or slug)
        projects.append(project)
        for environment_config in project_config.environments:
            environment = Environment(
                id=generate_id("env"),
                project_id=project.id,
                name=environment_config.name.strip(),
                kind=environment_config.kind or kind_of(environment_config.name),
                branch=environment_config.branch,
            )
            environments.append(environment)
            mappings += [
                ResourceMapping(
                    id=generate_id("map"),
                    environment_id=environment.id,
                    provider=mapping.provider,
                    resource=mapping.resource,
                    component=None if mapping.component == DEFAULT_COMPONENT else mapping.component,
                    account=mapping.account,
                    origin="config",
                    confirmed=True,
                )
                for mapping in environment_config.mappings
            ]
    rules = [
        Rule(
            id=f"{file_name}:{config.document.get_line_number(rule.location)}",
            effect=rule.effect,
            match=rule.match,
            priority=rule.priority,
            condition=rule.condition,
            expires_at=rule.expires_at,
            origin=rule.origin,
        )
        for rule in config.rules
    ]
    return Catalog(projects, environments, mappings, rules)
