"""`offlocal project`."""

import click

from offlocal.cli import output
from offlocal.cli.common import (
    DefaultListGroup,
    call_as_agent,
    require_confirmation,
    with_context,
    yes_option,
)
from offlocal.context import RequestContext
from offlocal.projects import projects
from offlocal.responses.views import present, serialize_project
from offlocal.targets.resolver import Resolver

_slug_option = click.option(
    "--slug", metavar="SLUG", help="The project's identifier. Default: built from NAME."
)


@click.group("project", cls=DefaultListGroup)
def project_command() -> None:
    """Create, list, select, rename and remove projects."""


@project_command.command("create")
@click.argument("name")
@_slug_option
@click.option("--description", help="Shown to agents.")
@with_context
def create_project(context: RequestContext, name: str, slug: str | None, description: str | None) -> None:
    """Create a project."""
    project, is_new = projects.create_project(context, name, slug, description)
    message = (
        f"Created {project.slug}. Next: offlocal env add staging -p {project.slug}"
        if is_new
        else f"{project.slug} already exists."
    )
    output.print_success(message, project=serialize_project(project))


@project_command.command("list")
@with_context
def list_projects(context: RequestContext) -> None:
    """List the projects."""
    columns = ["slug", "name", "environments", "selected"]
    reply = call_as_agent(context, "list_projects")
    while cursor := reply.pop("next_cursor", None):
        page = call_as_agent(context, "list_projects", cursor=cursor)
        reply = page | {"projects": reply["projects"] + page.get("projects", [])}
    output.print_list(reply, "projects", columns, "No project yet. Run `offlocal init`.")


@project_command.command("select")
@click.argument("name", metavar="PROJECT")
@with_context
def select_project(context: RequestContext, name: str) -> None:
    """Make a project the default for later commands and agents."""
    project = Resolver(context).resolve_project(name)
    projects.select_project(context, project)
    output.print_success(f"Selected {project.slug}.", project=serialize_project(project))


@project_command.command("rename")
@click.argument("old_name", metavar="PROJECT")
@click.argument("name")
@_slug_option
@with_context
def rename_project(context: RequestContext, old_name: str, name: str, slug: str | None) -> None:
    """Rename a project.

    Its rules and token limits follow the new slug. A new slug revokes its open approval requests.
    """
    project = Resolver(context).resolve_project(old_name)
    renamed, warnings = projects.rename_project(context, project, name, slug)
    output.print_success(
        f"Renamed {project.slug} to {renamed.name} ({renamed.slug}).",
        **present(project=serialize_project(renamed), warning="\n".join(warnings)),
    )


@project_command.command("remove")
@click.argument("name", metavar="PROJECT")
@yes_option
@with_context
def remove_project(context: RequestContext, name: str, yes: bool) -> None:
    """Remove a project from offlocal.

    Nothing changes at any provider, and the audit log keeps its entries.
    """
    project = Resolver(context).resolve_project(name)
    require_confirmation(f"Remove {project.slug} with its environments, mappings, rules and notes?", yes=yes)
    projects.remove_project(context, project)
    output.print_success(f"Removed {project.slug}.")
