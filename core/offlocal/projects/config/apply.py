"""Apply config.yaml to the store. Only records that came from the file are ever removed."""

import hashlib

from offlocal.context import RequestContext
from offlocal.models.enums import KINDS, kind_of
from offlocal.models.records import Project, ProjectEnvironment
from offlocal.projects import environments, mappings, notes, projects
from offlocal.projects.config.parser import Config, EnvironmentConfig, ProjectConfig
from offlocal.projects.config.providers import apply_providers
from offlocal.projects.config.rules import apply_rules
from offlocal.projects.former_names import forget_reused_names
from offlocal.utils.home import CONFIG_FILE


def apply_config(context: RequestContext, config: Config) -> None:
    with context.transaction() as context:
        apply_providers(context, config.document, config.providers)
        configured_ids: set[str] = set()
        for project_config in config.projects:
            with config.document.locate_errors(project_config.location):
                project = _apply_project(context, project_config)
            for environment_config in project_config.environments:
                with config.document.locate_errors(environment_config.location):
                    project_env = _apply_environment(context, project, environment_config)
                with config.document.locate_errors((*environment_config.location, "branch")):
                    _apply_branch(context, project_env, environment_config.branch)
                configured_ids |= _apply_mappings(context, config, project_env, environment_config)
            configured_ids |= _apply_notes(context, config, project, project_config)
        apply_rules(context, config.document, config.rules)
        _remove_stale_records(context, config, configured_ids)
        forget_reused_names(context)


def _apply_project(context: RequestContext, project_config: ProjectConfig) -> Project:
    slug, name, description = project_config.slug, project_config.name, project_config.description
    project, is_new = projects.create_project(context, name or slug, slug, description)
    name = context.redact_text(name or project.name)
    description = context.redact_text(description) if description else project.description
    if not is_new and (name, description) != (project.name, project.description):
        projects.update_project(context, project, name, description)
    return project


def _apply_environment(
    context: RequestContext, project: Project, environment_config: EnvironmentConfig
) -> ProjectEnvironment:
    name, kind = environment_config.name, environment_config.kind
    project_env, _ = environments.add_environment(context, project, name, kind)
    # An agent may have added this environment first, with a less strict kind than its name implies.
    kind = kind or max(kind_of(name), project_env.environment.kind, key=KINDS.index)
    if kind != project_env.environment.kind:
        environments.change_kind(context, project_env, kind)
    return project_env


def _apply_branch(context: RequestContext, project_env: ProjectEnvironment, text: str | None) -> None:
    """Without `branch` in the file, the stored branch is removed only if the file once set it."""
    stored_branch = project_env.environment.branch
    if branch := environments.validate_branch(context, text):
        context.store.imports.add_if_new(_build_branch_marker(project_env, branch))
    elif not stored_branch or (
        _build_branch_marker(project_env, stored_branch) not in context.store.imports.list_sources()
    ):
        return
    if branch != stored_branch:
        environments.change_branch(context, project_env, branch)


def _build_branch_marker(project_env: ProjectEnvironment, branch: str) -> str:
    digest = hashlib.sha256(branch.encode()).hexdigest()[:16]
    return f"{CONFIG_FILE}/branch/{project_env.environment.id}/{digest}"


def _apply_mappings(
    context: RequestContext,
    config: Config,
    project_env: ProjectEnvironment,
    environment_config: EnvironmentConfig,
) -> set[str]:
    mapping_ids = set()
    for mapping_config in environment_config.mappings:
        with config.document.locate_errors(mapping_config.location):
            mapping, _ = mappings.map_resource(
                context,
                project_env,
                mapping_config.provider,
                mapping_config.resource,
                account=mapping_config.account,
                component=mapping_config.component,
                origin="config",
            )
        mapping_ids.add(mapping.id)
    return mapping_ids


def _apply_notes(
    context: RequestContext, config: Config, project: Project, project_config: ProjectConfig
) -> set[str]:
    note_ids = set()
    for index, section in enumerate(project_config.notes):
        with config.document.locate_errors((*project_config.location, "memory", index)):
            note, _ = notes.write_note(
                context, project, section.environment, section.note, section.tags, author=CONFIG_FILE
            )
        note_ids.add(note.id)
    return note_ids


def _remove_stale_records(context: RequestContext, config: Config, configured_ids: set[str]) -> None:
    catalog = context.load_catalog()
    for mapping in catalog.mappings:
        if mapping.origin == "config" and mapping.id not in configured_ids:
            mappings.remove_mapping(context, mapping)
    for declared in catalog.declared_mappings:
        context.store.catalog.delete(declared)
    for project in catalog.projects:
        for note in context.store.notes.list_by_project(project):
            if note.author == CONFIG_FILE and note.id not in configured_ids:
                notes.remove_note(context, project, note.id)
