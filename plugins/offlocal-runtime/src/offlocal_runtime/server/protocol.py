"""The app's MCP server: four tools and five resources behind a bearer token."""

import asyncio
import hmac
import json
import socket
from collections.abc import Callable
from typing import Annotated, Any
from urllib.parse import unquote

import mcp_types as types
import uvicorn
from mcp import MCPError
from mcp.server import Server
from pydantic import BaseModel, Field, ValidationError
from starlette.responses import Response
from starlette.types import ASGIApp, Receive, Scope, Send

from offlocal.plugin import Level, OfflocalError, Since, Text, quoted, suggest
from offlocal_runtime.app_state import AppState
from offlocal_runtime.capture.recorder import MAX_GROUPS, MAX_LINES
from offlocal_runtime.server.handlers import RequestHandlers

type Query = Callable[[RequestHandlers], dict[str, Any]]


class GetLogs(BaseModel, extra="forbid"):
    """The app's log lines, oldest first."""

    level: Level = "debug"
    text: str = ""
    since: Since | None = None
    until: Since | None = None
    limit: Annotated[int, Field(ge=1, le=MAX_LINES)] = 100


class GetErrors(BaseModel, extra="forbid"):
    """Errors with their stack traces, grouped, the most recent first."""

    since: Since | None = None
    limit: Annotated[int, Field(ge=1, le=MAX_GROUPS)] = 10


class DbQuery(BaseModel, extra="forbid"):
    """Run one read on the app's database."""

    sql: Text
    limit: Annotated[int, Field(ge=1, le=1000)] = 100


class AppInfo(BaseModel, extra="forbid"):
    """Name, version, pid, uptime, routes and queries per request."""


_TOOLS: dict[str, tuple[type[BaseModel], Callable[..., dict[str, Any]]]] = {
    "get_logs": (GetLogs, RequestHandlers.get_logs),
    "get_errors": (GetErrors, RequestHandlers.get_errors),
    "db_query": (DbQuery, RequestHandlers.query_database),
    "app_info": (AppInfo, RequestHandlers.get_app_info),
}
_RESOURCES: dict[str, Query] = {
    "config://current": RequestHandlers.get_config,
    "flags://state": RequestHandlers.get_flags,
    "schema://tables": RequestHandlers.list_tables,
    "logs://tail": RequestHandlers.get_logs,
}
_TABLE_URI_PREFIX = "schema://table/"
_JSON_MIME_TYPE = "application/json"


def run_server(state: AppState, server_socket: socket.socket, token: str) -> None:
    app = _build_server(state, token).streamable_http_app(json_response=True, stateless_http=True)
    # Any logging option here would change the loggers of a host that runs on uvicorn too.
    config = uvicorn.Config(_require_token(token, app), log_config=None, http="h11", ws="none", workers=1)
    with asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as runner:
        runner.run(uvicorn.Server(config).serve([server_socket]))


def _require_token(token: str, app: ASGIApp) -> ASGIApp:
    expected = f"Bearer {token}".encode()

    async def authenticate(scope: Scope, receive: Receive, send: Send) -> None:
        authorization = dict(scope.get("headers", ())).get(b"authorization", b"")
        if scope["type"] == "lifespan" or hmac.compare_digest(authorization, expected):
            await app(scope, receive, send)
        else:
            await Response(status_code=401, headers={"WWW-Authenticate": "Bearer"})(scope, receive, send)

    return authenticate


def _build_server(state: AppState, token: str) -> Server[Any]:
    async def list_tools(*_: Any) -> types.ListToolsResult:
        hints = types.ToolAnnotations(read_only_hint=True)
        tools = [
            types.Tool(
                name=name,
                description=model.__doc__,
                input_schema=model.model_json_schema(),
                annotations=hints,
            )
            for name, (model, _handler) in _TOOLS.items()
        ]
        return types.ListToolsResult(tools=tools)

    async def call_tool(_: Any, params: types.CallToolRequestParams) -> types.CallToolResult:
        text, is_error = await asyncio.to_thread(
            _run_query, state, token, lambda handlers: _dispatch_tool(handlers, params)
        )
        return types.CallToolResult(content=[types.TextContent(text=text)], is_error=is_error)

    async def list_resources(*_: Any) -> types.ListResourcesResult:
        resources = [types.Resource(uri=uri, name=uri, mime_type=_JSON_MIME_TYPE) for uri in _RESOURCES]
        return types.ListResourcesResult(resources=resources)

    async def list_templates(*_: Any) -> types.ListResourceTemplatesResult:
        template = types.ResourceTemplate(
            uri_template=_TABLE_URI_PREFIX + "{name}", name="table", mime_type=_JSON_MIME_TYPE
        )
        return types.ListResourceTemplatesResult(resource_templates=[template])

    async def read_resource(_: Any, params: types.ReadResourceRequestParams) -> types.ReadResourceResult:
        text, is_error = await asyncio.to_thread(
            _run_query, state, token, lambda handlers: _dispatch_resource(handlers, params.uri)
        )
        if is_error:
            raise MCPError(types.INVALID_PARAMS, text)
        return types.ReadResourceResult(
            contents=[types.TextResourceContents(uri=params.uri, text=text, mime_type=_JSON_MIME_TYPE)]
        )

    return Server(
        "offlocal-runtime",
        on_list_tools=list_tools,
        on_call_tool=call_tool,
        on_list_resources=list_resources,
        on_list_resource_templates=list_templates,
        on_read_resource=read_resource,
    )


def _run_query(state: AppState, token: str, query: Query) -> tuple[str, bool]:
    """Return the result text and whether it is an error."""
    handlers = RequestHandlers(state, token)
    try:
        return json.dumps(query(handlers), ensure_ascii=False), False
    except OfflocalError as error:
        problem = str(error)
    except ValidationError as error:
        problem = "; ".join(
            f"{'.'.join(map(str, detail['loc']))}: {detail['msg']}" for detail in error.errors()
        )
    except Exception as error:
        problem = f"Reading from the app raised {type(error).__name__}: {error}"
    return handlers.redactor.text(problem), True


def _dispatch_tool(handlers: RequestHandlers, params: types.CallToolRequestParams) -> dict[str, Any]:
    if params.name not in _TOOLS:
        raise OfflocalError(f"There is no tool {quoted(params.name)}.", suggest(params.name, _TOOLS))
    model, handler = _TOOLS[params.name]
    return handler(handlers, **dict(model.model_validate(params.arguments or {})))


def _dispatch_resource(handlers: RequestHandlers, uri: str) -> dict[str, Any]:
    if uri.startswith(_TABLE_URI_PREFIX):
        return handlers.describe_table(unquote(uri.removeprefix(_TABLE_URI_PREFIX)))
    if uri not in _RESOURCES:
        raise OfflocalError(f"There is no resource {quoted(uri)}.", suggest(uri, _RESOURCES))
    return _RESOURCES[uri](handlers)
