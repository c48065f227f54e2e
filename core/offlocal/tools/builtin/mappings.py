"""Tools for mappings."""

from typing import Annotated, Any

from pydantic import Field

from offlocal.context import RequestContext
from offlocal.projects.mappings import map_resource
from offlocal.responses.views import serialize_mapping
from offlocal.targets.resolver import Resolver
from offlocal.tools.builtin.declaration import Name, declare_tool
from offlocal.tools.listing import RESOURCE_FIELDS_PLACEHOLDER


@declare_tool("write", keywords="connect link attach set up")
def map_provider_resource(
    context: RequestContext,
    environment: Name,
    provider: Name,
    resource: Annotated[dict[str, Any], Field(description=RESOURCE_FIELDS_PLACEHOLDER)],
    project: Name | None = None,
    account: Name | None = None,
    component: Name | None = None,
) -> dict[str, Any]:
    """Tie a provider's resource to an environment."""
    resolver = Resolver(context)
    resolver.require_explicit_project(project)
    project_env = resolver.resolve_environment(project, environment)
    mapping, _ = map_resource(context, project_env, provider, resource, account=account, component=component)
    fields: dict[str, Any] = {"mapping": serialize_mapping(context.load_catalog(), mapping)}
    if not mapping.confirmed:
        fields["note"] = "Unconfirmed: its first change, or read of a named or live account, needs approval."
    return fields


@declare_tool()
def list_provider_mappings(context: RequestContext, project: Name | None = None) -> dict[str, Any]:
    """List a project's mappings."""
    resolver = Resolver(context)
    catalog = resolver.catalog
    return {
        "mappings": [
            serialize_mapping(catalog, mapping)
            for project_env in catalog.list_environments(resolver.resolve_project(project))
            for mapping in catalog.list_mappings(project_env)
        ]
    }


@declare_tool()
def get_provider_mapping(
    context: RequestContext,
    environment: Name,
    provider: Name,
    project: Name | None = None,
    component: Name | None = None,
) -> dict[str, Any]:
    """Show one mapping."""
    resolver = Resolver(context)
    target = resolver.resolve_target(
        context.app.registry.get_plugin(provider), project, environment, component
    )
    return {"mapping": serialize_mapping(resolver.catalog, target.mapping)}
