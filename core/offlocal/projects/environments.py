"""Add, change and remove environments. Adding one that exists never changes it."""

import re
from collections.abc import Sequence
from dataclasses import replace

from offlocal.approvals.service import ApprovalService
from offlocal.audit.recorder import AuditRecorder
from offlocal.context import RequestContext
from offlocal.errors import OfflocalError, quoted
from offlocal.models.enums import Kind, kind_of
from offlocal.models.records import (
    Environment,
    Project,
    ProjectEnvironment,
    ResourceMapping,
    Rule,
    generate_id,
)
from offlocal.projects.changes import validate_name
from offlocal.projects.former_names import record_former_name
from offlocal.projects.mappings import update_mapping_markers
from offlocal.targets.resolver import Resolver
from offlocal.targets.target import Target
from offlocal.utils.home import CONFIG_FILE

# What `git check-ref-format` forbids in a branch name.
_INVALID_BRANCH_PATTERN = re.compile(r"[\x00-\x20\x7f~^:?*\[\\]|\.\.|@\{|//|/\.|^[-./]|[./]$|\.lock$")
_MAX_BRANCH_LENGTH = 250


def add_environment(
    context: RequestContext, project: Project, name: str, kind: Kind | None = None, branch: str | None = None
) -> tuple[ProjectEnvironment, bool]:
    """Return the environment, and whether it is new."""
    name = validate_name(context, name, "an environment")
    with context.transaction() as context:
        if existing := context.load_catalog().find_environment(project, name):
            return existing, False
        is_named_production = name.lower() in ("production", "prod")
        if not context.principal.is_admin and is_named_production and kind not in (None, "production"):
            raise OfflocalError(
                f"An environment named {name} is of the kind production.",
                "Leave kind out, or choose another name.",
            )
        environment = Environment(
            id=generate_id("env"),
            project_id=project.id,
            name=name,
            kind=kind or kind_of(name),
            branch=validate_branch(context, branch),
        )
        project_env = ProjectEnvironment(project, context.store.catalog.add(environment))
        AuditRecorder(context).record_change(
            "add_environment", f"Added {project_env} ({environment.kind})", project_env
        )
        return project_env, True


def rename_environment(
    context: RequestContext, project_env: ProjectEnvironment, name: str
) -> tuple[ProjectEnvironment, list[str]]:
    """Return the renamed environment and warnings for the person.

    Its kind stays, its rules and notes follow the new name, and open approval requests are revoked.
    """
    context.principal.require_admin()
    name = validate_name(context, name, "an environment")
    with context.transaction() as context:
        project_env = Resolver(context).resolve_environment(
            project_env.project.id, project_env.environment.id
        )
        project, environment = project_env.project, project_env.environment
        if name == environment.name:
            return project_env, []
        if context.load_catalog().find_environment(project, name) not in (None, project_env):
            raise OfflocalError(
                f"{project.slug} already has an environment {quoted(name)}.", "Choose another name."
            )
        renamed = ProjectEnvironment(project, replace(environment, name=name))
        _require_same_resources(context, project_env, renamed)
        warnings = _move_rules(context, project_env, name)
        context.store.notes.rename_environment(project, environment.name, name)
        ApprovalService(context).revoke_for_project(project.slug, environment.name)
        context.store.catalog.update(environment, name=name)
        record_former_name(context, environment)
        AuditRecorder(context).record_change(
            "rename_environment", f"Renamed {project_env} to {renamed}", renamed
        )
        if kind_of(name) == "production" != environment.kind:
            warnings.append(
                f"{renamed} is still of the kind {environment.kind}, which decides its default policy."
            )
        return renamed, warnings


def change_kind(context: RequestContext, project_env: ProjectEnvironment, kind: Kind) -> None:
    context.principal.require_admin()
    with context.transaction() as context:
        context.store.catalog.update(project_env.environment, kind=kind)
        summary = f"Changed {project_env} from {project_env.environment.kind} to {kind}"
        AuditRecorder(context).record_change("change_environment", summary, project_env)


def change_branch(context: RequestContext, project_env: ProjectEnvironment, branch: str | None) -> None:
    context.principal.require_admin()
    branch = validate_branch(context, branch)
    with context.transaction() as context:
        context.store.catalog.update(project_env.environment, branch=branch)
        summary = (
            f"Set the branch of {project_env} to {branch}"
            if branch
            else f"Removed the branch of {project_env}"
        )
        AuditRecorder(context).record_change("change_environment", summary, project_env)


def remove_environment(context: RequestContext, project_env: ProjectEnvironment) -> None:
    context.principal.require_admin()
    names = (project_env.project.slug, project_env.environment.name)
    with context.transaction() as context:
        # Otherwise an agent could add an environment of the same name and inherit what was allowed here.
        for rule in context.load_catalog().rules:
            if (rule.match.get("project"), rule.match.get("environment")) == names:
                context.store.catalog.delete(rule)
        ApprovalService(context).revoke_for_project(*names)
        context.store.catalog.delete(project_env.environment)
        AuditRecorder(context).record_change("remove_environment", f"Removed {project_env}", project_env)
        update_mapping_markers(context)


def list_config_warnings(
    records: Sequence[Rule | ResourceMapping], old_name: str, new_name: str
) -> list[str]:
    """A warning if config.yaml declares any of the `records` that a rename affects."""
    if all(record.origin not in ("config", "config_rule") for record in records):
        return []
    return [
        f"{CONFIG_FILE} still says {old_name}. Change it to {new_name} there, "
        "or the next `offlocal init` will move its mappings and rules back to the old name."
    ]


def _require_same_resources(
    context: RequestContext, project_env: ProjectEnvironment, renamed: ProjectEnvironment
) -> None:
    """A mapping may select the provider's environment by the name of ours."""
    catalog, registry = context.load_catalog(), context.app.registry
    for mapping in catalog.list_mappings(project_env):
        if plugin := registry.plugins.get(mapping.provider):
            target = Target(catalog, registry, project_env, plugin, mapping)
            if (
                not plugin.is_local
                and target.canonical_keys != replace(target, project_env=renamed).canonical_keys
            ):
                raise OfflocalError(
                    f"The {mapping.name} mapping selects its resource by the name of {project_env}, "
                    "so a new name would select another resource.",
                    "Add the provider's own environment id to that mapping, then rename.",
                )


def _move_rules(context: RequestContext, project_env: ProjectEnvironment, name: str) -> list[str]:
    """Keep every rule that names the environment in force under `name`, and return warnings."""
    catalog, slug = context.load_catalog(), project_env.project.slug
    old_key, moved_rules, warnings = project_env.environment.name.casefold(), [], []
    for rule in catalog.rules:
        if rule.is_expired or rule.match.get("project", slug) != slug:
            continue
        key = rule.match.get("environment", "").casefold()
        match = {**rule.match, "project": slug, "environment": name}
        if key == old_key:
            moved_rules.append(rule)
            if "project" in rule.match:
                context.store.catalog.update(rule, match=match)
            elif key != name.casefold():
                # The original still applies to the other projects' environments of the old name.
                copy = context.store.catalog.add(replace(rule, id=generate_id("rule"), match=match))
                warnings.append(
                    f"Rule {rule.id} covers all projects, so it was copied as {copy.id} for {name}."
                )
        elif key == name.casefold():
            # An approval_required rule can outrank a block, so only a block is certain to tighten.
            if rule.effect != "block":
                raise OfflocalError(
                    f"Rule {rule.id} ({rule.effect}) covers every environment named {name}, "
                    f"so it could widen what agents may do in {project_env}.",
                    "Choose another name, or limit that rule to its project.",
                )
            warnings.append(
                f"Rule {rule.id} blocks calls in every environment named {name}, now this one too."
            )
    records: list[Rule | ResourceMapping] = [*moved_rules, *catalog.list_mappings(project_env)]
    return warnings + list_config_warnings(records, project_env.environment.name, name)


def validate_branch(context: RequestContext, text: str | None) -> str | None:
    branch = (text or "").strip().removeprefix("refs/heads/")
    if (
        len(branch) > _MAX_BRANCH_LENGTH
        or _INVALID_BRANCH_PATTERN.search(branch)
        or context.redact_text(branch) != branch
    ):
        raise OfflocalError(
            f"{quoted(text)} is not a valid git branch name.", "Use a name such as staging or release/2."
        )
    return branch or None
