"""Propose a project from the checkout's link files and what the tokens can list. It changes nothing."""

from dataclasses import dataclass, replace
from typing import Any

from offlocal.context import RequestContext
from offlocal.guard.pipeline import execute_read
from offlocal.plugin import Candidate, together
from offlocal.projects.projects import build_slug
from offlocal.registry.plugins import Hook
from offlocal.responses.views import present
from offlocal.targets.target import build_account_target

_ENVIRONMENTS = ("staging", "production")
_MAX_OTHER_RESOURCES = 15
_TIMEOUT_SECONDS = 10


@dataclass(frozen=True)
class DiscoveredResource:
    provider: str
    account: str | None
    candidate: Candidate

    def to_dict(self) -> dict[str, Any]:
        candidate = self.candidate
        return present(
            provider=self.provider,
            name=candidate.name,
            environment=candidate.environment,
            component=candidate.component,
            resource=dict(candidate.resource),
            account=self.account,
            source=candidate.source,
        )


async def propose_project(context: RequestContext) -> dict[str, Any]:
    context.principal.require_all_projects()
    resources, unread = await _discover_resources(context)
    name = context.app.settings.checkout.name
    linked_names = (
        resource.candidate.name.rpartition("/")[2] for resource in resources if resource.candidate.linked
    )
    slugs = {build_slug(name), *map(build_slug, linked_names)} - {""}
    groups = [
        [resource for resource in resources if resource.provider == provider]
        for provider in context.app.registry.plugins
    ]
    proposals = {
        environment: [*_select_resources(group, environment, slugs) for group in groups]
        for environment in _ENVIRONMENTS
    }
    proposed = [*selection for selection in proposals.values()]
    others = [
        *[resource for resource in group if resource not in proposed][:_MAX_OTHER_RESOURCES]
        for group in groups
    ]
    return {
        "proposal": {
            "name": name,
            "environments": {
                environment: [resource.to_dict() for resource in selection]
                for environment, selection in proposals.items()
            },
        },
        **present(other_resources=[resource.to_dict() for resource in others], unread=unread),
        "suggested_next_step": "Show this to the person. They accept it with `offlocal init`, or you call "
        "create_project, add_environment and map_provider_resource.",
    }


async def _discover_resources(context: RequestContext) -> tuple[list[DiscoveredResource], list[str]]:
    catalog, registry, sources = context.load_catalog(), context.app.registry, []
    for plugin in registry.plugins.values():
        if Hook.FIND_LINKED in plugin.hooks:
            sources.append((build_account_target(catalog, registry, plugin, None), plugin.find_linked))
        if Hook.DISCOVER_RESOURCES in plugin.hooks:
            for account in context.app.credentials.list_accounts(plugin.spec.credentials):
                # An agent reads a named account only through a mapping that a person has confirmed.
                if account is None or context.principal.is_admin:
                    sources.append(
                        (build_account_target(catalog, registry, plugin, account), plugin.discover_resources)
                    )
    results = await together(
        *(
            execute_read(context, target, "discover_resources", hook, timeout_seconds=_TIMEOUT_SECONDS)
            for target, hook in sources
        )
    )
    resources, unread = [], []
    for (target, _), result in zip(sources, results, strict=True):
        if result.status == "ok":
            resources += [
                DiscoveredResource(target.plugin.name, target.mapping.account, candidate)
                for candidate in result.value
            ]
        else:
            unread.append(f"{target.name}: {result.describe_failure()}")
    return [_assign_account(context, resource, resources) for resource in resources], unread


def _assign_account(
    context: RequestContext, resource: DiscoveredResource, resources: list[DiscoveredResource]
) -> DiscoveredResource:
    """A link file names no account. Use the one that lists the resource, else the only one there is."""
    if not resource.candidate.linked or resource.account:
        return resource
    accounts = context.app.credentials.list_accounts(
        context.app.registry.plugins[resource.provider].spec.credentials
    )
    fields = resource.candidate.resource.items()
    owners = {
        other.account
        for other in resources
        if other.provider == resource.provider and not other.candidate.linked
        if all(field in other.candidate.resource.items() for field in fields)
        or all(field in fields for field in other.candidate.resource.items())
    }
    candidates = owners or set(accounts)
    return replace(resource, account=candidates.pop()) if len(candidates) == 1 else resource


def _select_resources(
    resources: list[DiscoveredResource], environment: str, slugs: set[str]
) -> list[DiscoveredResource]:
    """What the checkout links to, else the one resource that is named like it. A tie proposes nothing."""
    suitable = [resource for resource in resources if resource.candidate.environment in (None, environment)]
    linked = [resource for resource in suitable if resource.candidate.linked]
    similar = [
        resource
        for resource in suitable
        if any(f"-{slug}-" in f"-{build_slug(resource.candidate.name)}-" for slug in slugs)
    ]
    for group in (linked, similar):
        matches = [resource for resource in group if resource.candidate.environment] or group
        components = {resource.candidate.component for resource in matches}
        if len(matches) == 1 or (matches and None not in components and len(components) == len(matches)):
            return matches
    return []
