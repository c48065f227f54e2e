"""From two symptoms to a patch and a passing test, over stdio, with the tools alone."""

import asyncio
import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from mcp import Client, StdioServerParameters

from tests import REPOSITORY_ROOT
from tests.plugins.runtime.support import connect_web_client, find_free_port, get_messages

SHOP = REPOSITORY_ROOT / "examples" / "shop"
TAX_TEST = "test_the_tax_rate_comes_from_the_environment"


def test_an_agent_finds_both_bugs_and_fixes_one(start_process, checkout):
    pytest.importorskip("offlocal_repo")
    shutil.copytree(
        SHOP, checkout, dirs_exist_ok=True, ignore=shutil.ignore_patterns("shop.db", "__pycache__")
    )
    author = [
        "-c",
        "user.name=Developer",
        "-c",
        "user.email=developer@example.com",
        "-c",
        "commit.gpgsign=false",
    ]
    for command in (["add", "."], [*author, "commit", "-qm", "The shop"]):
        subprocess.run(["git", *command], cwd=checkout, check=True)
    port = find_free_port()
    start_process(sys.executable, "-m", "uvicorn", "shop:app", "--env-file=demo.env", f"--port={port}")
    with connect_web_client(port) as web:
        assert len(web.get("/orders").json()) == 20
        assert web.post("/checkout/1").json()["tax"] == 0
        asyncio.run(diagnose_and_patch(checkout, web))


async def diagnose_and_patch(checkout, web):
    scripts = Path(sys.executable).parent
    variables = {
        "MCP_MODE": "test",
        "OFFLOCAL_PLUGINS": "repo,runtime",
        "VIRTUAL_ENV": sys.prefix,
        "PYTHON_KEYRING_BACKEND": "keyring.backends.null.Keyring",
    }
    server = StdioServerParameters(
        command=shutil.which("offlocal-mcp", path=scripts), cwd=checkout, env=variables
    )
    async with Client(server) as client:

        async def call_tool(tool, **arguments):
            reply = json.loads((await client.call_tool(tool, arguments)).content[0].text)
            assert reply["status"] == "ok", reply
            return reply.get("data", reply)

        listed = {tool.name for tool in (await client.list_tools()).tools}
        assert {"get_logs", "get_errors", "db_query", "app_info"} <= listed

        [finding] = (await call_tool("diagnose_environment"))["findings"]
        assert (finding["kind"], "GET /orders" in finding["title"]) == ("n_plus_one", True)
        assert "store.py:" in finding["evidence"][1]

        assert get_messages(await call_tool("get_logs", text="tax=")) == [
            "checkout order=1 subtotal=1250 tax=0"
        ]
        config = (await client.read_resource("config://current")).contents[0].text
        assert ('"tax_rate":0.0' in config, "DEMO_TAX_RATE" in config) == (True, True)
        assert "not-a-real-key" not in config
        assert "order_id" in (await client.read_resource("schema://table/items")).contents[0].text

        async with asyncio.timeout(60), client.listen(resource_subscriptions=["logs://tail"]) as changes:
            change = asyncio.ensure_future(anext(aiter(changes)))
            while not change.done():
                await asyncio.to_thread(web.post, "/checkout/2")
                await asyncio.wait([change], timeout=0.5)
        assert change.result().uri == "logs://tail"
        assert "order=2" in (await client.read_resource("logs://tail")).contents[0].text

        assert "settings.py" in json.dumps(await call_tool("repo_search_code", query="DEMO_TAXRATE"))
        assert TAX_TEST in json.dumps(await call_tool("repo_run_test", command_key="python_pytest"))
        line = '        tax_rate=float(os.environ.get("DEMO_TAXRATE", "0")),\n'
        fixed = line.replace("TAXRATE", "TAX_RATE")
        await call_tool(
            "repo_apply_patch", patch=f"--- a/settings.py\n+++ b/settings.py\n@@ -17 +17 @@\n-{line}+{fixed}"
        )
        result = json.dumps(await call_tool("repo_run_test", command_key="python_pytest"))
        assert ("1 failed, 1 passed" in result, TAX_TEST in result) == (True, False)
