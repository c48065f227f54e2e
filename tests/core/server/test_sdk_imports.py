import subprocess
import sys

SCRIPT = """
import sys
from offlocal.server.sdk_imports import import_stdio_sdk

import_stdio_sdk()
import offlocal.server.stdio

loaded = {"starlette", "uvicorn", "httpx2", "cryptography", "mcp.client.client"} & set(sys.modules)
assert not loaded, loaded
assert sys.get_lazy_imports() == "normal"

import anyio
from mcp import Client, StdioServerParameters
from mcp.client.oauth import OAuthApp
from mcp.client.streamable_http import streamable_http_client
from mcp.server import MCPServer

async def call_tool():
    server = MCPServer("upstream")
    server.add_tool(lambda: "pong", name="ping")
    async with Client(server) as client:
        print((await client.call_tool("ping", {})).content[0].text)

anyio.run(call_tool)
"""


def test_deferred_parts_of_the_sdk_load_on_first_use():
    assert subprocess.check_output([sys.executable, "-c", SCRIPT], text=True).strip() == "pong"
