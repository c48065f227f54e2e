"""Resolve names within the caller's rights. A name never falls back to another environment or resource."""

from offlocal.context import RequestContext
from offlocal.errors import OfflocalError, quoted, suggest
from offlocal.models.enums import kind_of
from offlocal.models.records import LOCAL, Project, ProjectEnvironment
from offlocal.utils.home import CONFIG_FILE, STATE_FILE
lazy from offlocal.registry.plugins import Hook, LoadedPlugin
lazy from offlocal.targets.target import Target, build_targets

_MAX_LISTED_PROJECTS = 30


class Resolver:
    """Works on the catalog as it was when the resolver was created."""

    def __init__(self, context: RequestContext) -> None:
        self.catalog = context.load_catalog()
        self._context, self._principal = context, context.principal

    def list_projects(self) -> list[Project]:
        return [
            project for project in self.catalog.projects if self._principal.can_access_project(project.slug)
        ]

    def find_selected_project(self) -> Project | None:
        projects, selection = self.list_projects(), self._context.selection
        if len(projects) == 1:
            return projects[0]
        if not selection.is_persistent:
            return None
        project_id = selection.project_id or self._context.store.selections.find_project_id(
            self._principal.requester, as_of=selection.connected_at
        )
        return next((project for project in projects if project.id == project_id), None)

    def find_project(self, name: str | None) -> Project | None:
        project = self.catalog.find_project(name) if name else self.find_selected_project()
        return project if project and self._principal.can_access_project(project.slug) else None

    def resolve_project(self, name: str | None) -> Project:
        if project := self.find_project(name):
            return project
        slugs = [project.slug for project in self.list_projects()]
        if not slugs:
            raise self._build_no_project_error()
        if name:
            raise OfflocalError(f"There is no project {quoted(name)}.", suggest(name, slugs))
        raise self._build_ambiguous_project_error("There are several projects and none is selected.")

    def require_explicit_project(self, name: str | None) -> None:
        """A selection is a guess at what the caller means, which is not enough for a change."""
        if not name and len(self.list_projects()) > 1:
            raise self._build_ambiguous_project_error(
                "There are several projects, so a change must name its own."
            )

    def resolve_environment(
        self, project_name: str | None, name: str, *, allow_local: bool = False
    ) -> ProjectEnvironment:
        """With `allow_local`, this machine stands in for a development environment that is not set up."""
        if allow_local and self._refers_to_local(project_name, name):
            return LOCAL
        project = self.resolve_project(project_name)
        if project_env := self.catalog.find_environment(project, name):
            return project_env
        names = self._list_environment_names(project)
        raise OfflocalError(
            f"The project {project.slug} has no environment {quoted(name)}.",
            suggest(name, names) if names else "Add one with add_environment.",
        )

    def build_missing_environment_error(self, project_name: str | None) -> OfflocalError:
        project = self.find_project(project_name)
        names = ", ".join(self._list_environment_names(project) if project else ())
        return OfflocalError(
            "The argument 'environment' is required.",
            f"Choose from: {names}." if names else "get_project_context names them.",
        )

    def resolve_target(
        self, plugin: LoadedPlugin, project_name: str | None, environment: str | None, component: str | None
    ) -> Target:
        if environment:
            project_env = self.resolve_environment(project_name, environment, allow_local=plugin.is_local)
        elif plugin.is_local:
            project_env = self._resolve_local_environment(plugin, project_name)
        else:
            raise self.build_missing_environment_error(project_name)
        targets = self.require_provider_targets(project_env, plugin)
        matches = [target for target in targets if not component or target.component == component]
        if len(matches) == 1:
            return matches[0]
        cause = f"no component {quoted(component)}" if component else "several components"
        names = ", ".join(target.component for target in targets)
        raise OfflocalError(
            f"{plugin.name} has {cause} in {project_env}.", f"Pass component, one of: {names}."
        )

    def list_provider_targets(self, project_env: ProjectEnvironment, plugin: LoadedPlugin) -> list[Target]:
        return build_targets(self.catalog, self._context.app.registry, project_env, plugin)

    def require_provider_targets(self, project_env: ProjectEnvironment, plugin: LoadedPlugin) -> list[Target]:
        if targets := self.list_provider_targets(project_env, plugin):
            return targets
        raise build_unmapped_error(project_env, plugin.name)

    def list_targets(self, project_env: ProjectEnvironment, hook: Hook | None = None) -> list[Target]:
        """What is mapped there or in use on this machine, of the providers that implement `hook`."""
        settings = self._context.app.settings
        plugins = sorted(
            self._context.app.registry.plugins.values(),
            key=lambda plugin: (plugin.spec.log_order, plugin.name),
        )
        return [
            target
            for plugin in plugins
            if hook is None or hook in plugin.hooks
            if self.catalog.list_mappings(project_env, plugin.name)
            or (plugin.spec.local and plugin.spec.local(settings.environ, settings.checkout))
            for target in self.list_provider_targets(project_env, plugin)
        ]

    def select_targets(
        self,
        project_env: ProjectEnvironment,
        provider: str | None,
        component: str | None,
        hook: Hook,
        feature: str,
    ) -> list[Target]:
        """At least one target that implements `hook`. `feature` names that hook in error messages."""
        if provider:
            plugin = self._context.app.registry.get_plugin(provider)
            if hook not in plugin.hooks:
                raise OfflocalError(
                    f"{plugin.name} has no {feature}.", "Leave provider out, or name another."
                )
            targets = self.require_provider_targets(project_env, plugin)
        elif not (targets := self.list_targets(project_env, hook)):
            plugins = self._context.app.registry.plugins.values()
            names = [plugin.name for plugin in plugins if hook in plugin.hooks and not plugin.is_local]
            raise OfflocalError(
                f"No provider with {feature} has a mapping in {project_env}.",
                f"Map one with map_provider_resource: {', '.join(names) or 'none is installed'}.",
            )
        if matches := [target for target in targets if component in (None, target.component)]:
            return matches
        components = ", ".join(sorted({target.component for target in targets}))
        raise OfflocalError(
            f"{project_env} has no component {quoted(component)}.", f"Choose from: {components}."
        )

    def _refers_to_local(self, project_name: str | None, name: str) -> bool:
        local_slug = LOCAL.project.slug
        if project_name not in (None, local_slug) or not self._principal.can_access_project(local_slug):
            return False
        if not self.catalog.projects:
            return kind_of(name) == "development"
        return name == "local" and all(environment.name != name for environment in self.catalog.environments)

    def _resolve_local_environment(
        self, plugin: LoadedPlugin, project_name: str | None
    ) -> ProjectEnvironment:
        is_named = project_name and project_name != LOCAL.project.slug
        candidates = [
            project_env
            for project in ([self.resolve_project(project_name)] if is_named else self.list_projects())
            for project_env in self.catalog.list_environments(project)
            if self.catalog.list_mappings(project_env, plugin.name)
        ]
        if not candidates and self._principal.can_access_project(LOCAL.project.slug):
            return LOCAL
        if len(candidates) > 1:
            project = self.resolve_project(project_name)
            candidates = [project_env for project_env in candidates if project_env.project == project]
        if len(candidates) != 1:
            raise OfflocalError(
                f"{plugin.name} is not mapped in exactly one environment here.",
                "Pass project and environment.",
            )
        return candidates[0]

    def _list_environment_names(self, project: Project) -> list[str]:
        return [project_env.environment.name for project_env in self.catalog.list_environments(project)]

    def _build_no_project_error(self) -> OfflocalError:
        settings = self._context.app.settings
        for file_name in (CONFIG_FILE, STATE_FILE):
            if (settings.home / file_name).exists():
                return OfflocalError(
                    f"There is no project yet: {file_name} has not been applied.",
                    f"Ask a person to run `{settings.format_command('init')}`. "
                    "Do not create a project instead.",
                )
        return OfflocalError(
            "There is no project yet.", "Call discover_resources or create_project, or run `offlocal init`."
        )

    def _build_ambiguous_project_error(self, message: str) -> OfflocalError:
        slugs = ", ".join(project.slug for project in self.list_projects()[:_MAX_LISTED_PROJECTS])
        return OfflocalError(message, f"Pass project, one of: {slugs}.")


def build_unmapped_error(project_env: ProjectEnvironment, provider: str) -> OfflocalError:
    return OfflocalError(
        f"There is no {provider} mapping in {project_env}, and no other environment's is used instead.",
        "Add one with map_provider_resource or `offlocal map`.",
    )
