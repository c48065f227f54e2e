"""Serialize records for responses."""

from typing import Any

from offlocal.models.catalog import Catalog
from offlocal.models.records import Note, Project, ProjectEnvironment, ResourceMapping, Rule


def present(**fields: Any) -> dict[str, Any]:
    """The fields that are not empty."""
    return {name: value for name, value in fields.items() if value not in (None, [], {}, "")}


def serialize_project(project: Project) -> dict[str, Any]:
    return present(id=project.id, slug=project.slug, name=project.name, description=project.description)


def serialize_environment(project_env: ProjectEnvironment) -> dict[str, Any]:
    environment = project_env.environment
    return {
        "id": environment.id,
        "project": project_env.project.slug,
        "name": environment.name,
        "kind": environment.kind,
        **present(branch=environment.branch),
    }


def serialize_mapping(catalog: Catalog, mapping: ResourceMapping) -> dict[str, Any]:
    project_env = catalog.environments_by_id[mapping.environment_id]
    return {
        **present(id=mapping.id, project=project_env.project.slug, environment=project_env.environment.name),
        **present(provider=mapping.provider, component=mapping.component, account=mapping.account),
        "resource": dict(mapping.resource),
        "confirmed": mapping.confirmed,
    }


def serialize_rule(rule: Rule) -> dict[str, Any]:
    return {
        "id": rule.id,
        "effect": rule.effect,
        "match": dict(rule.match),
        "priority": rule.priority,
        **present(
            when=rule.condition, description=rule.description, expires_at=rule.expires_at, origin=rule.origin
        ),
    }


def serialize_note(note: Note) -> dict[str, Any]:
    created_at = note.created_at[:19] + "Z"
    return present(
        id=note.id,
        environment=note.environment,
        note=note.note,
        tags=note.tags,
        author=note.author,
        created_at=created_at,
    )
