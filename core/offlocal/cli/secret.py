"""`offlocal secret`."""

import re

import click

from offlocal.audit.recorder import AuditRecorder
from offlocal.auth.keyring import build_secret_key
from offlocal.cli import output
from offlocal.cli.common import DefaultListGroup, env_option, project_option, with_context
from offlocal.cli.keyring_prompt import extra_arguments_parameter, read_secret, reject_extra_arguments
from offlocal.context import RequestContext
from offlocal.errors import OfflocalError, quoted
from offlocal.redaction import MASK
from offlocal.targets.resolver import Resolver

_SECRET_NAME = re.compile(r"[A-Za-z0-9_][A-Za-z0-9_.-]{0,99}")


@click.group("secret", cls=DefaultListGroup)
def secret_command() -> None:
    """Store values that agents set with `value_from`, and never see."""


@secret_command.command("set")
@click.argument("name")
@extra_arguments_parameter
@project_option
@env_option(required=True)
@with_context
def set_secret(
    context: RequestContext,
    name: str,
    extra_arguments: tuple[str, ...],
    project: str | None,
    environment: str,
) -> None:
    """Store a value for one environment. It is read from a hidden prompt or stdin."""
    reject_extra_arguments(extra_arguments or "=" in name)
    if not _SECRET_NAME.fullmatch(name) or context.redact_text(name) != name:
        raise OfflocalError(
            "NAME is not a valid secret name.", "Use up to 100 letters, digits and underscores."
        )
    Resolver(context).require_explicit_project(project)
    project_env = Resolver(context).resolve_environment(project, environment)
    value = read_secret(name)
    if MASK in value:
        raise OfflocalError(f"The value holds {MASK}, so it is a masked copy.", "Enter the real value.")
    context.app.credentials.keyring.set(build_secret_key(project_env.environment.id, name), value)
    AuditRecorder(context).record_change("set_secret", f"Stored a value under the name {name}", project_env)
    message = f"Stored {name} for {project_env} ({len(value)} characters). An agent passes it as value_from."
    output.print_success(message, name=name, length=len(value))


@secret_command.command("list")
@project_option
@env_option()
@with_context
def list_secrets(context: RequestContext, project: str | None, environment: str | None) -> None:
    """List the names of the stored values."""
    catalog, keyring = context.load_catalog(), context.app.credentials.keyring
    if environment:
        project_envs = [Resolver(context).resolve_environment(project, environment)]
    elif project:
        project_envs = catalog.list_environments(Resolver(context).resolve_project(project))
    else:
        project_envs = [*catalog.environments_by_id.values()]
    rows = [
        {"project": project_env.project.slug, "environment": project_env.environment.name, "name": name}
        for project_env in project_envs
        for name in keyring.list_secret_names(project_env.environment.id)
    ]
    empty = "No secret is stored. Run `offlocal secret set NAME --env ENV`."
    output.print_list({"status": "ok", "secrets": rows}, "secrets", ["project", "environment", "name"], empty)


@secret_command.command("remove")
@click.argument("name")
@project_option
@env_option(required=True)
@with_context
def remove_secret(context: RequestContext, name: str, project: str | None, environment: str) -> None:
    """Remove a stored value. Nothing changes at any provider."""
    keyring = context.app.credentials.keyring
    Resolver(context).require_explicit_project(project)
    project_env = Resolver(context).resolve_environment(project, environment)
    if (key := build_secret_key(project_env.environment.id, name)) not in keyring.list_names():
        raise OfflocalError(
            f"No secret {quoted(name)} is stored for {project_env}.", "Run `offlocal secret list`."
        )
    keyring.remove(key)
    AuditRecorder(context).record_change("remove_secret", f"Removed the value named {name}", project_env)
    output.print_success(f"Removed {name} from {project_env}.")
