"""Projects, their environments and notes, and what the providers report about them."""

from collections.abc import Sequence
from typing import Any

from offlocal.context import RequestContext
from offlocal.models.enums import Kind
from offlocal.models.records import Note, Project, ProjectEnvironment
from offlocal.projects import environments, notes, projects
from offlocal.services.confirmation import ConfirmationRequired
from offlocal.services.tool_calls import call_environment_tool
from offlocal.targets.resolver import Resolver

_KIND_WARNING = (
    "The kind decides the default policy: changes outside production run without approval. "
    "It can also change which target a mapping selects."
)


class ProjectService:
    def __init__(self, context: RequestContext) -> None:
        self._context = context

    def list_projects(self) -> list[Project]:
        return Resolver(self._context).list_projects()

    def get_project(self, name: str) -> Project:
        return Resolver(self._context).resolve_project(name)

    def find_default_project(self) -> Project | None:
        return Resolver(self._context).find_selected_project() or next(iter(self.list_projects()), None)

    def create_project(self, name: str) -> tuple[Project, bool]:
        """Return the project, and whether it is new."""
        return projects.create_project(self._context, name)

    def update_project(
        self, project: Project, *, name: str, slug: str | None, description: str | None
    ) -> tuple[Project, list[str]]:
        """Return the project and warnings for the person."""
        warnings: list[str] = []
        with self._context.transaction() as context:
            if (name, slug) != (project.name, project.slug):
                project, warnings = projects.rename_project(context, project, name, slug)
            if description != project.description:
                projects.update_project(context, project, project.name, description)
        return project, warnings

    def remove_project(self, project: Project) -> None:
        projects.remove_project(self._context, project)

    def list_environments(self, project: Project) -> list[ProjectEnvironment]:
        return self._context.load_catalog().list_environments(project)

    def list_environment_names(self) -> list[str]:
        return sorted(
            {
                project_env.environment.name
                for project in self.list_projects()
                for project_env in self.list_environments(project)
            }
        )

    def get_environment(self, project: str, environment: str) -> ProjectEnvironment:
        return Resolver(self._context).resolve_environment(project, environment)

    def add_environment(self, project: Project, name: str, kind: Kind | None, branch: str | None) -> bool:
        """Return whether the environment is new."""
        return environments.add_environment(self._context, project, name, kind, branch)[1]

    def update_environment(
        self,
        project_env: ProjectEnvironment,
        *,
        name: str,
        kind: Kind,
        branch: str | None,
        is_acknowledged: bool = False,
    ) -> list[str]:
        """Apply all of the changes or none, and return warnings for the person."""
        with self._context.transaction() as context:
            if kind != project_env.environment.kind:
                if not is_acknowledged:
                    raise ConfirmationRequired(_KIND_WARNING)
                environments.change_kind(context, project_env, kind)
            if branch != project_env.environment.branch:
                environments.change_branch(context, project_env, branch)
            return environments.rename_environment(context, project_env, name)[1]

    def remove_environment(self, project_env: ProjectEnvironment) -> None:
        environments.remove_environment(self._context, project_env)

    def list_notes(self, project: Project, limit: int, cursor: str | None) -> tuple[list[Note], str | None]:
        """Return up to `limit` notes, newest first, and the cursor of the next page if there is one."""
        page = notes.read_notes(self._context, project, limit=limit + 1, cursor=cursor)
        return page[:limit], notes.format_cursor(page[limit - 1]) if len(page) > limit else None

    def add_note(self, project: Project, environment: str | None, text: str, tags: Sequence[str]) -> None:
        notes.write_note(self._context, project, environment, text, tags)

    def remove_note(self, project: Project, note_id: str) -> None:
        notes.remove_note(self._context, project, note_id)

    async def fetch_resources(self, project_env: ProjectEnvironment) -> list[dict[str, Any]]:
        """The `resources` of `get_project_context`, each with its live status."""
        reply = await call_environment_tool(self._context, "get_project_context", project_env)
        return list(reply["context"]["environments"][0]["resources"])

    async def diagnose_environment(self, project_env: ProjectEnvironment) -> dict[str, Any]:
        return await call_environment_tool(self._context, "diagnose_environment", project_env)
