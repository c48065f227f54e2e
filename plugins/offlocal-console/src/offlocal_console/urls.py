"""The paths of pages that several modules link to."""

from urllib.parse import quote

from offlocal.services import Project, ProjectEnvironment

ENVIRONMENT_ROUTE = "/projects/{project}/{environment}"


def build_project_path(project: Project) -> str:
    return f"/projects/{quote(project.slug)}"


def build_environment_path(project_env: ProjectEnvironment) -> str:
    # An environment's name may contain a slash, so the path has its id.
    return f"{build_project_path(project_env.project)}/{project_env.environment.id}"
