"""The time that the gateway adds to an upstream call, beside what FastMCP's proxy adds by only forwarding."""

import json
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

from benchmarks.measurement import print_ratio, time_interleaved
from benchmarks.stdio_client import StdioClient, build_node_command
from offlocal.settings import find_executable

FASTMCP_REQUIREMENT = "fastmcp==4.2.12"
# A connected client makes the proxy reuse one session, which is its fastest configuration.
_PROXY_SOURCE = """
import asyncio, sys
from fastmcp import Client
from fastmcp.client.transports import StdioTransport
from fastmcp.server import create_proxy

async def main():
    async with Client(StdioTransport(sys.argv[1], sys.argv[2:])) as client:
        await create_proxy(client).run_async(show_banner=False, log_level="ERROR")

asyncio.run(main())
"""


def run(rounds: int) -> None:
    with tempfile.TemporaryDirectory() as name:
        directory = Path(name).resolve()
        command = [
            *build_node_command("@modelcontextprotocol/server-filesystem/dist/index.js"),
            str(directory),
        ]
        (path := directory / "note.txt").write_text("One line of text.\n" * 20)
        arguments, variables = {"path": str(path)}, _create_home(directory, command)
        with (
            StdioClient(command, {}) as upstream,
            StdioClient([_install_fastmcp(directory), "-c", _PROXY_SOURCE, *command], {}) as proxy,
            StdioClient(find_executable("offlocal-mcp"), variables, directory) as ours,
        ):
            routing = {"action": "files_read_text_file", "environment": "staging"}
            candidates = {
                "upstream": partial(upstream.call, "read_text_file", **arguments),
                "proxy": partial(proxy.call, "read_text_file", **arguments),
                "offlocal": partial(ours.call, "perform_action", **routing, arguments=arguments),
            }
            assert all("One line of text." in call() for call in candidates.values())
            samples = time_interleaved(candidates, rounds, repeats=50)
    added_by_offlocal, added_by_proxy = (
        [total - direct for total, direct in zip(samples[name], samples["upstream"], strict=True)]
        for name in ("offlocal", "proxy")
    )
    print_ratio("Time added to an upstream call", added_by_offlocal, added_by_proxy, "FastMCP's proxy", 1.0)


def _create_home(directory: Path, command: list[str]) -> dict[str, str]:
    config = {
        "upstreams": {"files": {"command": command}},
        "projects": {"app": {"environments": {"staging": {"files": {}}}}},
    }
    (home := directory / "home").mkdir()
    (home / "config.yaml").write_text(json.dumps(config), encoding="utf-8")
    subprocess.run(
        [*find_executable("offlocal"), "init", "--yes", "--home", home], check=True, capture_output=True
    )
    return {"OFFLOCAL_HOME": str(home)}


def _install_fastmcp(directory: Path) -> str:
    """In an environment of its own, so that it constrains none of our dependencies."""
    uv, environment = [sys.executable, Path(__file__).parents[1] / "dev.py", "uv"], directory / "fastmcp"
    subprocess.run(
        [*uv, "venv", "--quiet", "--no-project", "--python", sys.executable, environment], check=True
    )
    subprocess.run(
        [*uv, "pip", "install", "--quiet", "--python", environment, FASTMCP_REQUIREMENT], check=True
    )
    return str(environment / ("Scripts" if sys.platform == "win32" else "bin") / "python")
