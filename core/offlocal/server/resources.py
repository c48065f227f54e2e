"""MCP resources. Each is a read tool under a URI, so it passes the guard like one."""

from collections.abc import Iterator
from typing import Any, NamedTuple
from urllib.parse import quote

import mcp_types as types
from mcp import MCPError
from mcp.shared.uri_template import UriTemplate

from offlocal.application import Application
from offlocal.context import RequestContext
from offlocal.errors import OfflocalError
from offlocal.responses import encode_json
from offlocal.targets.resolver import Resolver
from offlocal.tools import call_tool
from offlocal.tools.listing import is_in_use, list_available_tools

_JSON_MIME_TYPE = "application/json"


class _ResourceTemplate(NamedTuple):
    template: str
    tool: str
    description: str


_PROJECT_TEMPLATES = (
    _ResourceTemplate(
        "offlocal://{project}/context", "get_project_context", "Resources, live state and policy"
    ),
    _ResourceTemplate("offlocal://{project}/memory", "read_project_memory", "Notes from agents and people"),
)
_ENVIRONMENT_TEMPLATE = _ResourceTemplate(
    "offlocal://{project}/{environment}/context", "get_project_context", "The context of one environment"
)


def list_resources(context: RequestContext) -> types.ListResourcesResult:
    try:
        slugs = [project.slug for project in Resolver(context).list_projects()]
    except OfflocalError as error:
        raise MCPError(types.INTERNAL_ERROR, str(error)) from None
    entries = [
        (source.template.format(project=quote(slug)), source)
        for slug in slugs
        for source in _PROJECT_TEMPLATES
    ]
    entries += [
        (source.template, source)
        for source in _list_plugin_templates(context.app, only_in_use=True)
        if "{" not in source.template
    ]
    return types.ListResourcesResult(
        resources=[
            types.Resource(uri=uri, name=uri, description=source.description, mime_type=_JSON_MIME_TYPE)
            for uri, source in entries
        ]
    )


def list_templates(app: Application) -> types.ListResourceTemplatesResult:
    return types.ListResourceTemplatesResult(
        resource_templates=[
            types.ResourceTemplate(
                uri_template=source.template,
                name=source.template,
                description=source.description,
                mime_type=_JSON_MIME_TYPE,
            )
            for source in (
                *_PROJECT_TEMPLATES,
                _ENVIRONMENT_TEMPLATE,
                *_list_plugin_templates(app, only_in_use=True),
            )
            if "{" in source.template
        ]
    )


def resolve_uri(app: Application, uri: str) -> tuple[str, dict[str, Any]]:
    """Return the tool and the arguments that `uri` stands for."""
    for source in (
        *_PROJECT_TEMPLATES,
        _ENVIRONMENT_TEMPLATE,
        *_list_plugin_templates(app, only_in_use=False),
    ):
        if (arguments := UriTemplate.parse(source.template).match(uri)) is not None:
            return source.tool, dict(arguments)
    raise MCPError(types.INVALID_PARAMS, "There is no such resource. resources/list names them.")


async def read_resource(context: RequestContext, uri: str) -> types.ReadResourceResult:
    reply = await call_tool(context, *resolve_uri(context.app, uri))
    if reply["status"] != "ok":
        messages = [reply.get("error") or reply.get("reason"), reply.get("suggested_next_step")]
        raise MCPError(types.INVALID_PARAMS, " ".join(filter(None, messages)))
    return types.ReadResourceResult(
        contents=[
            types.TextResourceContents(uri=uri, text=encode_json(reply).decode(), mime_type=_JSON_MIME_TYPE)
        ]
    )


def _list_plugin_templates(app: Application, *, only_in_use: bool) -> Iterator[_ResourceTemplate]:
    for tool in list_available_tools(app):
        action, plugin = tool.action, tool.plugin
        if plugin and action.uri and action.read_only and (not only_in_use or is_in_use(app, plugin)):
            yield _ResourceTemplate(action.uri, action.name, action.description)
