"""Mappings. A replaced mapping has a new id, so a change that names a stale id does nothing."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from offlocal.approvals.service import ApprovalService
from offlocal.context import RequestContext
from offlocal.errors import OfflocalError
from offlocal.models.records import DEFAULT_COMPONENT, ProjectEnvironment, ResourceMapping
from offlocal.projects.mappings import map_resource, remove_mapping
from offlocal.projects.shared_resources import find_shared_resource_warning
from offlocal.services.confirmation import ConfirmationRequired


@dataclass(frozen=True)
class MappingView:
    mapping: ResourceMapping
    warning: str | None


class MappingService:
    def __init__(self, context: RequestContext) -> None:
        self._context = context

    def list_mappings(self, project_env: ProjectEnvironment) -> list[MappingView]:
        return [
            self._build_view(mapping) for mapping in self._context.load_catalog().list_mappings(project_env)
        ]

    def list_provider_mappings(self, provider: str) -> list[tuple[ProjectEnvironment, ResourceMapping]]:
        catalog = self._context.load_catalog()
        return [
            (project_env, mapping)
            for project_env in catalog.environments_by_id.values()
            if self._context.principal.can_access_project(project_env.project.slug)
            for mapping in catalog.list_mappings(project_env, provider)
        ]

    def get_mapping(self, project_env: ProjectEnvironment, mapping_id: str) -> ResourceMapping:
        return _get_mapping(self._context, project_env, mapping_id)

    def save_mapping(
        self,
        project_env: ProjectEnvironment,
        provider: str,
        resource: Mapping[str, Any],
        *,
        account: str | None,
        component: str | None,
        replaced_id: str | None = None,
        is_acknowledged: bool = False,
    ) -> None:
        """Add a mapping, or replace the one with `replaced_id`. No other mapping is ever overwritten."""
        with self._context.transaction() as context:
            if replaced_id:
                component = _get_mapping(context, project_env, replaced_id).component
            elif any(
                (sibling.component or DEFAULT_COMPONENT) == (component or DEFAULT_COMPONENT)
                for sibling in context.load_catalog().list_mappings(project_env, provider)
            ):
                raise OfflocalError(
                    "This is mapped already.", "Edit that mapping, or name another component."
                )
            mapping, is_changed = map_resource(
                context,
                project_env,
                provider,
                resource,
                account=account,
                component=component or DEFAULT_COMPONENT,
            )
            if is_changed and not is_acknowledged:
                _reject_shared_resource(context, mapping)

    def confirm_mapping(
        self, project_env: ProjectEnvironment, mapping_id: str, *, is_acknowledged: bool = False
    ) -> None:
        with self._context.transaction() as context:
            mapping = _get_mapping(context, project_env, mapping_id)
            if not is_acknowledged:
                _reject_shared_resource(context, mapping)
            ApprovalService(context).confirm_mapping(mapping)

    def remove_mapping(self, project_env: ProjectEnvironment, mapping_id: str) -> None:
        with self._context.transaction() as context:
            remove_mapping(context, _get_mapping(context, project_env, mapping_id))

    def _build_view(self, mapping: ResourceMapping) -> MappingView:
        # A mapping that its plugin no longer accepts must still be listed, so that it can be corrected.
        with suppress(OfflocalError):
            return MappingView(mapping, find_shared_resource_warning(self._context, mapping))
        return MappingView(mapping, None)


def _get_mapping(
    context: RequestContext, project_env: ProjectEnvironment, mapping_id: str
) -> ResourceMapping:
    for mapping in context.load_catalog().list_mappings(project_env):
        if mapping.id == mapping_id:
            return mapping
    raise OfflocalError("This mapping was replaced or removed meanwhile.", "Open the project again.")


def _reject_shared_resource(context: RequestContext, mapping: ResourceMapping) -> None:
    if warning := find_shared_resource_warning(context, mapping):
        raise ConfirmationRequired(warning)
