"""Tools for projects and environments."""

from typing import Any

from offlocal.context import RequestContext
from offlocal.models.enums import Kind
from offlocal.models.records import Project
from offlocal.projects import environments, projects
from offlocal.responses.views import serialize_environment, serialize_project
from offlocal.targets.resolver import Resolver
from offlocal.tools.builtin.declaration import Name, ShortText, declare_tool
from offlocal.tools.builtin.paging import build_page

_UNCHANGED_NOTE = {"note": "It exists already and was left as it is."}
_NO_SESSION_WARNING = {
    "warning": "This connection has no session to keep a selection in. Pass project on each call."
}


@declare_tool(keywords="apps which projects")
def list_projects(context: RequestContext, cursor: int = 0) -> dict[str, Any]:
    """List projects."""
    resolver = Resolver(context)
    selected_project = resolver.find_selected_project()

    def serialize(project: Project) -> dict[str, Any]:
        names = [project_env.environment.name for project_env in resolver.catalog.list_environments(project)]
        return {**serialize_project(project), "selected": project == selected_project, "environments": names}

    return build_page(context, "projects", resolver.list_projects(), serialize, cursor)


@declare_tool("write", keywords="new set up offlocal")
def create_project(
    context: RequestContext, name: Name, slug: Name | None = None, description: ShortText | None = None
) -> dict[str, Any]:
    """Create a project."""
    project, is_new = projects.create_project(context, name, slug, description)
    return {"project": serialize_project(project), **({} if is_new else _UNCHANGED_NOTE)}


@declare_tool("write", keywords="switch choose use")
def select_project(context: RequestContext, project: Name) -> dict[str, Any]:
    """Select a project for reads."""
    selected_project = Resolver(context).resolve_project(project)
    projects.select_project(context, selected_project)
    warning = {} if context.selection.is_persistent else _NO_SESSION_WARNING
    return {"project": serialize_project(selected_project), **warning}


@declare_tool("write", keywords="new staging production")
def add_environment(
    context: RequestContext,
    name: Name,
    project: Name | None = None,
    kind: Kind | None = None,
    branch: Name | None = None,
) -> dict[str, Any]:
    """Add an environment."""
    owner = Resolver(context).resolve_project(project)
    project_env, is_new = environments.add_environment(context, owner, name, kind, branch)
    return {"environment": serialize_environment(project_env), **({} if is_new else _UNCHANGED_NOTE)}


@declare_tool()
def list_environments(context: RequestContext, project: Name | None = None) -> dict[str, Any]:
    """List environments."""
    resolver = Resolver(context)
    project_envs = resolver.catalog.list_environments(resolver.resolve_project(project))
    return {"environments": [serialize_environment(project_env) for project_env in project_envs]}
