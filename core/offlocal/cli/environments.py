"""`offlocal env`."""

import click

from offlocal.cli import output
from offlocal.cli.common import (
    DefaultListGroup,
    LenientChoice,
    call_as_agent,
    project_option,
    require_confirmation,
    with_context,
    yes_option,
)
from offlocal.context import RequestContext
from offlocal.errors import OfflocalError
from offlocal.models.enums import KINDS, Kind
from offlocal.models.records import ProjectEnvironment
from offlocal.projects import environments
from offlocal.responses.views import present, serialize_environment
from offlocal.targets.resolver import Resolver
from offlocal.utils.home import CONFIG_FILE

_branch_option = click.option(
    "--branch", metavar="NAME", help="The git branch that it runs. Default: that of its repository's mapping."
)


@click.group("env", cls=DefaultListGroup)
def env_command() -> None:
    """Add, list, change, rename and remove environments."""


@env_command.command("add")
@click.argument("name")
@click.option("--kind", type=LenientChoice(KINDS), help="Default: inferred from NAME, else production.")
@_branch_option
@project_option
@with_context
def add_environment(
    context: RequestContext, name: str, kind: Kind | None, branch: str | None, project: str | None
) -> None:
    """Add an environment."""
    owner = Resolver(context).resolve_project(project)
    project_env, is_new = environments.add_environment(context, owner, name, kind, branch)
    label = _format_environment(project_env)
    output.print_success(
        f"Added {label}." if is_new else f"{label} already exists. `offlocal env set` changes it.",
        environment=serialize_environment(project_env),
    )


@env_command.command("list")
@project_option
@with_context
def list_environments(context: RequestContext, project: str | None) -> None:
    """List a project's environments."""
    reply = call_as_agent(context, "list_environments", project=project)
    empty = "No environment yet. Run `offlocal env add staging`."
    output.print_list(reply, "environments", ["project", "name", "kind", "branch"], empty)


@env_command.command("set")
@click.argument("name")
@click.option("--kind", type=LenientChoice(KINDS), help="It decides the default policy.")
@click.option("--branch", metavar="NAME", help="The git branch that it runs.")
@click.option(
    "--no-branch", "remove_branch", is_flag=True, help="Use the branch of its repository's mapping again."
)
@project_option
@yes_option
@with_context
def update_environment(
    context: RequestContext,
    name: str,
    kind: Kind | None,
    branch: str | None,
    remove_branch: bool,
    project: str | None,
    yes: bool,
) -> None:
    """Change an environment's kind or branch."""
    if branch and remove_branch:
        raise OfflocalError("--branch and --no-branch contradict each other.", "Pass one of them.")
    if not (kind or branch or remove_branch):
        raise OfflocalError("There is nothing to change.", "Pass --kind, --branch or --no-branch.")
    project_env = _resolve_for_change(context, project, name)
    environment = project_env.environment
    kind = kind or environment.kind
    branch = None if remove_branch else environments.validate_branch(context, branch) or environment.branch
    if KINDS.index(kind) < KINDS.index(environment.kind):
        question = f"Changing {project_env} from {environment.kind} to {kind} loosens its policy. Continue?"
        require_confirmation(question, yes=yes)
    with context.transaction() as context:
        if kind != environment.kind:
            environments.change_kind(context, project_env, kind)
        if branch != environment.branch:
            environments.change_branch(context, project_env, branch)
        project_env = context.load_catalog().environments_by_id[environment.id]
        is_configured = any(
            mapping.origin == "config" for mapping in context.load_catalog().list_mappings(project_env)
        )
    is_changed = project_env.environment != environment
    warning = (
        f"Change {CONFIG_FILE} too, or `offlocal init` may undo this."
        if is_changed and is_configured
        else None
    )
    output.print_success(
        f"{'Updated' if is_changed else 'Unchanged:'} {_format_environment(project_env)}.",
        **present(environment=serialize_environment(project_env), warning=warning),
    )


@env_command.command("rename")
@click.argument("name")
@click.argument("new_name")
@project_option
@with_context
def rename_environment(context: RequestContext, name: str, new_name: str, project: str | None) -> None:
    """Rename an environment.

    It keeps its kind, mappings, rules and notes. Its open approval requests are revoked.
    """
    project_env = _resolve_for_change(context, project, name)
    renamed, warnings = environments.rename_environment(context, project_env, new_name)
    output.print_success(
        f"Renamed {project_env} to {renamed}.",
        **present(environment=serialize_environment(renamed), warning="\n".join(warnings)),
    )


@env_command.command("remove")
@click.argument("name")
@project_option
@yes_option
@with_context
def remove_environment(context: RequestContext, name: str, project: str | None, yes: bool) -> None:
    """Remove an environment from offlocal.

    Nothing changes at any provider.
    """
    project_env = Resolver(context).resolve_environment(project, name)
    require_confirmation(f"Remove {project_env} with its mappings and rules?", yes=yes)
    environments.remove_environment(context, project_env)
    output.print_success(f"Removed {project_env}.")


def _resolve_for_change(context: RequestContext, project: str | None, name: str) -> ProjectEnvironment:
    resolver = Resolver(context)
    resolver.require_explicit_project(project)
    return resolver.resolve_environment(project, name)


def _format_environment(project_env: ProjectEnvironment) -> str:
    kind, branch = project_env.environment.kind, project_env.environment.branch
    return f"{project_env} ({kind}{f', branch {branch}' if branch else ''})"
