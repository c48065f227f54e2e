"""Remember the names that projects and environments had, because config.yaml may still use them."""

from collections import defaultdict
from collections.abc import Iterator

from offlocal.context import RequestContext
from offlocal.models.catalog import Catalog
from offlocal.models.records import Environment, Project, ProjectEnvironment

_MARKER_PREFIX = "former-name/"


def record_former_name(context: RequestContext, record: Project | Environment) -> None:
    """Call this in the transaction that renames `record`."""
    name = record.slug if isinstance(record, Project) else record.name.casefold()
    context.store.imports.add_if_new(f"{_MARKER_PREFIX}{record.id}/{name}")


def forget_reused_names(context: RequestContext) -> None:
    """After a person's `init`, a name that is in use again refers only to its new owner."""
    catalog = context.load_catalog()
    for marker, record_id, name in _iterate_markers(context):
        project_env = catalog.environments_by_id.get(record_id)
        if catalog.find_environment(project_env.project, name) if project_env else catalog.find_project(name):
            context.store.imports.delete(marker)


class FormerNames:
    def __init__(self, context: RequestContext, catalog: Catalog) -> None:
        self._catalog = catalog
        self._slugs: dict[str, list[str]] = defaultdict(list)
        self._environments: dict[str, list[ProjectEnvironment]] = defaultdict(list)
        for _, record_id, name in _iterate_markers(context):
            if project_env := catalog.environments_by_id.get(record_id):
                self._environments[name].append(project_env)
            elif project := catalog.find_project(record_id):
                self._slugs[name].append(project.slug)

    def list_current_names(
        self, slug: str | None, environment: str | None
    ) -> list[tuple[str | None, str | None]]:
        """Every project slug and environment name that these may refer to today. None matches any."""
        current_slugs = self._slugs.get(slug or "", [])
        # An agent can create a project under the former name, so that name then refers to both.
        keeps_slug = not current_slugs or self._catalog.find_project(slug or "")
        slugs = [*([slug] if keeps_slug else []), *current_slugs]
        renamed = [
            project_env
            for project_env in self._environments.get((environment or "").casefold(), [])
            if slug is None or project_env.project.slug in slugs
        ]
        vacated_slugs = {
            project_env.project.slug
            for project_env in renamed
            if not self._catalog.find_environment(project_env.project, environment or "")
        }
        return [
            *((slug, environment) for slug in slugs if slug not in vacated_slugs),
            *((project_env.project.slug, project_env.environment.name) for project_env in renamed),
        ]


def _iterate_markers(context: RequestContext) -> Iterator[tuple[str, str, str]]:
    for marker in sorted(context.store.imports.list_sources()):
        if marker.startswith(_MARKER_PREFIX):
            record_id, _, name = marker.removeprefix(_MARKER_PREFIX).partition("/")
            yield marker, record_id, name
