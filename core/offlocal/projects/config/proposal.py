"""Render the result of resource discovery as config.yaml."""

from collections.abc import Mapping, Sequence
from typing import Any

import yaml
from pydantic.alias_generators import to_snake

from offlocal.models.enums import kind_of
from offlocal.models.records import LOCAL
from offlocal.projects.config.schema import SCHEMA_COMMENT
from offlocal.projects.projects import build_slug

_HEADER = "# Applied when a person runs `offlocal init`. It holds no secret, so commit it.\n"

type DiscoveredResource = Mapping[str, Any]


def render_config(proposal: Mapping[str, Any]) -> str:
    slug = build_slug(proposal["name"])
    environments = {
        name: {"kind": kind_of(name), **_group_by_provider(resources)}
        for name, resources in proposal["environments"].items()
    }
    project = {"name": proposal["name"] or "App", "environments": environments}
    config = {"projects": {"app" if slug in ("", LOCAL.project.slug) else slug: project}}
    return SCHEMA_COMMENT + _HEADER + yaml.safe_dump(config, sort_keys=False, allow_unicode=True)


def render_mapping_line(resource: DiscoveredResource) -> str:
    """The line that maps one resource, to paste under an environment."""
    text = yaml.safe_dump(
        _build_block(resource), default_flow_style=True, sort_keys=False, allow_unicode=True
    )
    return f"{resource['provider']}: {' '.join(text.split())}"


def _group_by_provider(resources: Sequence[DiscoveredResource]) -> dict[str, Any]:
    """Several resources of one provider become a list of components."""
    blocks_by_provider: dict[str, list[dict[str, Any]]] = {}
    for resource in resources:
        blocks_by_provider.setdefault(resource["provider"], []).append(_build_block(resource))
    return {
        provider: blocks if len(blocks) > 1 else blocks[0] for provider, blocks in blocks_by_provider.items()
    }


def _build_block(resource: DiscoveredResource) -> dict[str, Any]:
    fields = {to_snake(name): value for name, value in resource.get("resource", {}).items()}
    block = {"component": resource.get("component"), **fields, "account": resource.get("account")}
    return {key: value for key, value in block.items() if value is not None}
