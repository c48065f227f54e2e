"""Send one MCP request to one process, without proxies or redirects."""

import asyncio
import json
from collections.abc import Awaitable, Callable
from typing import Any

lazy import httpx2
lazy from mcp import Client, MCPError
lazy from mcp.client.streamable_http import streamable_http_client
lazy from mcp_types import CONNECTION_CLOSED

from offlocal.plugin import OfflocalError
from offlocal_runtime.plugin.discovery import Process

TIMEOUT_SECONDS = 20
_RESTART_HINT = "Start or restart the app, then call again."


class AppUnreachable(OfflocalError):
    """The process is running, but the server in its discovery file cannot be used."""


async def call_tool(process: Process, name: str, **requested_arguments: Any) -> Any:
    """Arguments that the server does not take are left out, so callers filter again themselves."""

    async def send_request(client: Client) -> str:
        tool = next(
            (candidate for candidate in (await client.list_tools()).tools if candidate.name == name), None
        )
        if tool is None:
            raise OfflocalError(f"The app '{process.name}' does not offer {name}.")
        declared = tool.input_schema.get("properties", {})
        arguments = {
            key: value
            for key, value in requested_arguments.items()
            if _accepts_value(declared.get(key), value)
        }
        if "limit" in arguments:
            arguments["limit"] = min(arguments["limit"], declared["limit"].get("maximum", arguments["limit"]))
        result = await client.call_tool(name, arguments)
        text = "\n".join(block.text for block in result.content if block.type == "text")
        if result.is_error:
            raise OfflocalError(text or f"The app failed at {name} and gave no reason.")
        return text if result.structured_content is None else json.dumps(result.structured_content)

    return await _run_exchange(process, send_request)


def _accepts_value(declared: Any, value: object) -> bool:
    if not isinstance(declared, dict) or value is None:
        return False
    return not (isinstance(value, str) and declared.get("type") in ("number", "integer"))


async def read_resource(process: Process, uri: str) -> Any:
    async def send_request(client: Client) -> str:
        return "\n".join(getattr(part, "text", "") for part in (await client.read_resource(uri)).contents)

    return await _run_exchange(process, send_request)


async def _run_exchange(process: Process, send_request: Callable[[Client], Awaitable[str]]) -> Any:
    rejected_statuses: list[int] = []

    async def check_status(response: httpx2.Response) -> None:
        if response.status_code in (401, 403) or 300 <= response.status_code < 400:
            rejected_statuses.append(response.status_code)
            raise httpx2.HTTPError("refused")

    http = httpx2.AsyncClient(
        headers={"Authorization": f"Bearer {process.token}"},
        event_hooks={"response": [check_status]},
        timeout=None,
        trust_env=False,
        verify=False,  # The URL is plain HTTP; this only avoids loading the certificates.
    )
    try:
        transport = streamable_http_client(process.url, http_client=http, max_sse_event_size=64 << 20)
        async with asyncio.timeout(TIMEOUT_SECONDS), http, Client(transport) as client:
            text = await send_request(client)
    except Exception as error:
        raise _translate_error(process, _unwrap_exception_group(error), rejected_statuses) from None
    try:
        return json.loads(text)
    except ValueError, RecursionError:
        return text


def _unwrap_exception_group(error: BaseException) -> BaseException:
    return _unwrap_exception_group(error.exceptions[0]) if isinstance(error, BaseExceptionGroup) else error


def _translate_error(process: Process, error: BaseException, rejected_statuses: list[int]) -> OfflocalError:
    process_label = f"'{process.name}' (pid {process.pid})"
    if rejected_statuses and rejected_statuses[0] < 400:
        return AppUnreachable(
            f"The server of {process_label} answered with a redirect, which is never followed.", _RESTART_HINT
        )
    if rejected_statuses:
        return AppUnreachable(
            f"The discovery file of {process_label} is stale: the server on its port refuses its token.",
            _RESTART_HINT,
        )
    if isinstance(error, OfflocalError):
        return error
    if isinstance(error, TimeoutError):
        return AppUnreachable(
            f"{process_label} did not answer within {TIMEOUT_SECONDS} s.", "Is it paused in a debugger?"
        )
    if isinstance(error, httpx2.TransportError) or getattr(error, "code", None) == CONNECTION_CLOSED:
        return AppUnreachable(
            f"The discovery file of {process_label} is stale: nothing answers on its port.", _RESTART_HINT
        )
    if isinstance(error, MCPError):
        return OfflocalError(error.message)
    return AppUnreachable(
        f"The server of {process_label} is not an MCP server ({type(error).__name__}).", _RESTART_HINT
    )
