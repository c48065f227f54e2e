"""`offlocal map` and `offlocal mappings`."""

from collections.abc import Callable
from typing import Any

import click

from offlocal.approvals.service import ApprovalService
from offlocal.cli import output
from offlocal.cli.common import (
    DefaultListGroup,
    parse_json_option,
    project_option,
    require_confirmation,
    with_context,
    yes_option,
)
from offlocal.context import RequestContext
from offlocal.errors import OfflocalError
from offlocal.models.records import DEFAULT_COMPONENT, ResourceMapping
from offlocal.projects import mappings
from offlocal.projects.shared_resources import find_shared_resource_warning
from offlocal.responses.views import present, serialize_mapping
from offlocal.targets.resolver import Resolver, build_unmapped_error


def _add_mapping_parameters(command: Callable[..., None]) -> Callable[..., None]:
    component_option = click.option(
        "--component", metavar="NAME", help="Distinguishes several mappings of mapping provider."
    )
    return click.argument("provider")(
        click.argument("environment", metavar="ENV")(project_option(component_option(command)))
    )


@click.command("map")
@_add_mapping_parameters
@click.argument("pairs", metavar="[FIELD=VALUE]...", nargs=-1)
@click.option("--resource", metavar="JSON", callback=parse_json_option, help="The fields as JSON.")
@click.option("--account", metavar="NAME", help="Use this account's credential and no other.")
@with_context
def map_command(
    context: RequestContext,
    provider: str,
    environment: str,
    pairs: tuple[str, ...],
    resource: dict[str, Any],
    project: str | None,
    **options: Any,
) -> None:
    """Map a provider's resource to an environment. `offlocal plugins` shows each provider's fields.

    \b
    offlocal map vercel staging projectId=acme-web
    offlocal map railway staging --resource '{"projectId": "..."}'
    """
    if not all("=" in pair for pair in pairs):
        raise OfflocalError("Each field must have the form FIELD=VALUE.", "For example: projectId=acme-web.")
    Resolver(context).require_explicit_project(project)
    project_env = Resolver(context).resolve_environment(project, environment)
    fields = resource | dict(pair.split("=", 1) for pair in pairs)
    mapping, is_changed = mappings.map_resource(context, project_env, provider, fields, **options)
    verb = "Mapped" if is_changed else "Already mapped:"
    output.print_success(
        f"{verb} {mapping.provider} in {project_env} to {output.format_value(mapping.resource)}.",
        mapping=serialize_mapping(context.load_catalog(), mapping),
        **present(warning=find_shared_resource_warning(context, mapping)),
    )


@click.group("mappings", cls=DefaultListGroup)
def mappings_command() -> None:
    """List, confirm and remove mappings."""


@mappings_command.command("list")
@project_option
@with_context
def list_mappings(context: RequestContext, project: str | None) -> None:
    """List a project's mappings."""
    catalog = context.load_catalog()
    project_envs = catalog.list_environments(Resolver(context).resolve_project(project))
    reply = {
        "status": "ok",
        "mappings": [
            serialize_mapping(catalog, mapping)
            for project_env in project_envs
            for mapping in catalog.list_mappings(project_env)
        ],
    }
    columns = ["environment", "provider", "component", "account", "resource", "confirmed"]
    output.print_list(reply, "mappings", columns, "Nothing is mapped. Run `offlocal map`.")


@mappings_command.command("confirm")
@_add_mapping_parameters
@yes_option
@with_context
def confirm_mapping(context: RequestContext, yes: bool, **selector: Any) -> None:
    """Confirm a mapping that an agent made."""
    mapping, label = _resolve_mapping(context, **selector)
    if warning := find_shared_resource_warning(context, mapping):
        output.print_line(warning, err=True, fg="yellow")
    require_confirmation(f"Confirm {label}?", yes=yes)
    ApprovalService(context).confirm_mapping(mapping)
    output.print_success(f"Confirmed {label}.")


@mappings_command.command("remove")
@_add_mapping_parameters
@with_context
def remove_mapping(context: RequestContext, **selector: Any) -> None:
    """Remove a mapping. Nothing changes at the provider."""
    Resolver(context).require_explicit_project(selector["project"])
    mapping, label = _resolve_mapping(context, **selector)
    mappings.remove_mapping(context, mapping)
    output.print_success(f"Removed {label}.")


def _resolve_mapping(
    context: RequestContext, provider: str, environment: str, project: str | None, component: str | None
) -> tuple[ResourceMapping, str]:
    """Needs no plugin, so that a mapping can be removed after its plugin was uninstalled."""
    catalog = context.load_catalog()
    project_env = Resolver(context).resolve_environment(project, environment)
    if not (candidates := catalog.list_mappings(project_env, provider.strip().lower())):
        raise build_unmapped_error(project_env, provider)
    matches = [
        mapping for mapping in candidates if component in (None, mapping.component or DEFAULT_COMPONENT)
    ]
    if len(matches) != 1:
        names = ", ".join(mapping.component or DEFAULT_COMPONENT for mapping in candidates)
        raise OfflocalError(
            f"{project_env} has no single {provider} mapping that matches.",
            f"Pass --component, mapping of: {names}.",
        )
    resource = output.format_value(matches[0].resource)
    return matches[0], f"{provider} {resource} in {project_env} ({project_env.environment.kind})"
