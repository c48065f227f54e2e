"""Test a server as a client would: connect, list the tools and make a call."""

import tempfile
import time
from collections.abc import Mapping, Sequence
from contextlib import AsyncExitStack
from dataclasses import dataclass, field
from pathlib import Path
from typing import TextIO, cast

import anyio
import httpx2
from mcp import Client, StdioServerParameters
from mcp.client.stdio import stdio_client
from mcp.client.streamable_http import streamable_http_client
from mcp_types import Implementation, TextContent

from offlocal import __version__
from offlocal.http.network import create_http_client

_TOOL = "list_projects"


@dataclass(frozen=True)
class ProbeStep:
    name: str
    """`connect`, `list tools` or `call`."""
    ok: bool
    detail: str
    """May quote the server's stderr: redact it before it is shown."""
    milliseconds: int


@dataclass
class ProbeResult:
    steps: list[ProbeStep] = field(default_factory=list)
    """Ends with the first step that failed."""
    tools: list[str] = field(default_factory=list)
    _step_started_at: float = field(default_factory=time.monotonic, repr=False)

    @property
    def ok(self) -> bool:
        return all(step.ok for step in self.steps)

    def add_step(self, detail: str, *, ok: bool = True) -> None:
        started_at, self._step_started_at = self._step_started_at, time.monotonic()
        name = ("connect", "list tools", "call")[len(self.steps)]
        self.steps.append(ProbeStep(name, ok, detail, round((self._step_started_at - started_at) * 1000)))


async def probe_server(
    command: Sequence[str] = (),
    *,
    env: Mapping[str, str] | None = None,
    cwd: Path | None = None,
    url: str | None = None,
    token: str | None = None,
    timeout_seconds: float = 30,
) -> ProbeResult:
    """Connect to `command` over stdio, or to `url`. A failure is returned as a step and is not raised."""
    result = ProbeResult()
    error_statuses: list[int] = []

    async def record_error_status(response: httpx2.Response) -> None:
        if response.is_error:
            error_statuses.append(response.status_code)

    with tempfile.TemporaryFile("w+", encoding="utf-8", errors="replace") as stderr:
        try:
            with anyio.fail_after(timeout_seconds):
                async with AsyncExitStack() as stack:
                    if url:
                        http = create_http_client(
                            url,
                            httpx2.AsyncClient,
                            headers={"Authorization": f"Bearer {token}"} if token else {},
                            timeout=timeout_seconds,
                            event_hooks={"response": [record_error_status]},
                        )
                        transport = streamable_http_client(
                            url, http_client=await stack.enter_async_context(http)
                        )
                    else:
                        server = StdioServerParameters(
                            command=command[0], args=list(command[1:]), env=dict(env or {}), cwd=cwd
                        )
                        transport = stdio_client(server, errlog=cast(TextIO, stderr))
                    identity = Implementation(name="offlocal-probe", version=__version__)
                    await _run_steps(
                        await stack.enter_async_context(Client(transport, client_info=identity)), result
                    )
        except Exception as error:
            if len(result.steps) < 3:
                stderr.seek(0)
                details = [f"HTTP {status}" for status in error_statuses[-1:]] + stderr.read().splitlines()[
                    -1:
                ]
                result.add_step("; ".join([*details, _describe_error(error, timeout_seconds)]), ok=False)
    return result


async def _run_steps(client: Client, result: ProbeResult) -> None:
    server = client.server_info
    identity = f"{server.name} {server.version}, " if server else ""
    result.add_step(f"{identity}protocol {client.protocol_version}")
    result.tools = [tool.name for tool in (await client.list_tools()).tools]
    result.add_step(f"{len(result.tools)} tools")
    response = await client.call_tool(_TOOL, {})
    text = " ".join(block.text for block in response.content if isinstance(block, TextContent))
    result.add_step(text[:1000] if response.is_error else f"{_TOOL} answered", ok=not response.is_error)


def _describe_error(error: BaseException, timeout_seconds: float) -> str:
    while isinstance(error, BaseExceptionGroup):
        error = error.exceptions[0]
    if isinstance(error, TimeoutError):
        return f"no answer within {timeout_seconds:g} s"
    return str(error) or type(error).__name__
