"""The real `offlocal-mcp` process."""

import asyncio
import json
import os
import signal
import subprocess
import sys

import mcp
import mcp_types as types
import pytest

from offlocal.settings import find_executable
from tests.faults.clients import INITIALIZE_PARAMS, send_message
from tests.support.node import build_node_command
from tests.support.stack import get_minimal_environ, parse_reply, start_stack

NOISY_PLUGIN = """
import os
from offlocal.plugin import Provider, Resource

print("hello from an import")
os.write(1, b"and from below Python\\n")
provider = Provider("noisy", title="Noisy", resource=type("Thing", (Resource,), {}), local=lambda *_: True)

@provider.describe
async def describe(call):
    return {}

@provider.action(capability="read")
async def make_noise(call):
    "Print."
    print("hello from a call", flush=True)
    return {"made": True}
"""


@pytest.fixture
def stack(tmp_path):
    with start_stack(tmp_path) as stack:
        yield stack


def run_stdio_client(script, environ, cwd, errors=sys.__stderr__, **options):
    async def connect_and_run():
        command, *arguments = find_executable("offlocal-mcp")
        parameters = mcp.StdioServerParameters(command=command, args=arguments, env=environ, cwd=cwd)
        async with mcp.Client(mcp.stdio_client(parameters, errlog=errors), **options) as client:

            async def call(tool, /, **arguments):
                return parse_reply(await client.call_tool(tool, arguments))

            return await script(client, call)

    return asyncio.run(connect_and_run())


def test_a_new_user_sets_up_a_project_over_mcp_and_is_asked_before_production(stack, tmp_path, era):
    elicitations = []

    async def approve_request(_, params):
        elicitations.append(params.requested_schema["properties"]["approve"]["description"])
        return types.ElicitResult(action="accept", content={"approve": True})

    async def script(client, call):
        await client.list_tools()
        assert not (tmp_path / "new").exists()
        await call("create_project", name="My Shop")
        for name in ("staging", "production"):
            await call("add_environment", name=name)
            for provider in ("vercel", "supabase"):
                resource = dict(stack.fake_providers.parts[provider].mappings[name])
                await call("map_provider_resource", environment=name, provider=provider, resource=resource)
        assert (await call("get_app_logs", environment="staging"))["providers"][0]["data"]["logs"]
        assert (await call("query_supabase", environment="staging", sql="SELECT 1 AS n"))["data"]["rows"] == [
            {"n": 1}
        ]
        assert not elicitations
        for environment, elicitation_count in (
            ("staging", 1),
            ("staging", 1),
            ("production", 2),
            ("production", 3),
        ):
            assert (await call("create_vercel_deployment", environment=environment))["status"] == "ok"
            assert len(elicitations) == elicitation_count

    environ = stack.environ | {"OFFLOCAL_HOME": str(tmp_path / "new")}
    run_stdio_client(script, environ, stack.checkout, mode=era, elicitation_callback=approve_request)
    assert "confirms" in elicitations[0]


def test_noisy_and_broken_plugins_and_an_ascii_locale_leave_protocol_and_text_intact(tmp_path, era):
    (tmp_path / "noisy.py").write_text(NOISY_PLUGIN, encoding="utf-8")
    (info := tmp_path / "noisy-1.dist-info").mkdir()
    (info / "METADATA").write_text("Name: noisy\nVersion: 1\n", encoding="utf-8")
    (info / "entry_points.txt").write_text(
        "[offlocal]\nnoisy = noisy:provider\nbroken = absent:provider\n", encoding="utf-8"
    )
    ascii_locale = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    environ = (
        get_minimal_environ()
        | ascii_locale
        | {"PYTHONPATH": str(tmp_path), "OFFLOCAL_HOME": str(tmp_path / "home")}
    )
    note = "ステージングは毎晩リセット"

    async def script(_, call):
        assert (await call("make_noise"))["data"] == {"made": True}
        await call("create_project", name="日本語")
        await call("write_project_memory", note=note)
        return await call("read_project_memory")

    with (tmp_path / "stderr").open("w+", encoding="utf-8") as errors:
        assert run_stdio_client(script, environ, tmp_path, errors, mode=era)["memory"][0]["note"] == note
        errors.seek(0)
        stderr_text = errors.read()
    assert "'noisy' printed" in stderr_text
    assert "hello from a call" in stderr_text
    assert "'broken' was not loaded" in stderr_text
    assert "日本語" in (tmp_path / "home" / "audit.log").read_text(encoding="utf-8")
    listed = subprocess.check_output(
        [*find_executable("offlocal"), "memory", "--json"], env=environ, cwd=tmp_path
    )
    assert json.loads(listed.splitlines()[-1])["memory"][0]["note"] == note


def test_listing_the_tools_loads_nothing_heavy(stack):
    code = (
        "import sys, offlocal.server.stdio\n"
        "from offlocal.settings import Settings\n"
        "from offlocal.tools import create_application, listing\n"
        "app = create_application(Settings.load())\n"
        "tools = listing.list_advertised_tools(app)\n"
        "assert len([listing.build_input_schema(app.registry, tool) for tool in tools]) > 40\n"
        "print(*sys.modules)"
    )
    environ = {name: value for name, value in stack.environ.items() if name != "OFFLOCAL_PLUGINS"}
    loaded = subprocess.check_output(
        [sys.executable, "-c", code], env=environ, cwd=stack.checkout, text=True
    ).split()
    assert "offlocal_vercel" in loaded
    assert not {"httpcore2", "sqlalchemy", "sqlglot", "gql", "graphql", "keyring", "yaml", "stamina"} & set(
        loaded
    )


def test_a_bad_setting_ends_with_its_cause(tmp_path):
    environ = get_minimal_environ() | {"OFFLOCAL_TOOLS": "minimum"}
    completed = subprocess.run(
        find_executable("offlocal-mcp"), env=environ, cwd=tmp_path, capture_output=True, text=True, input=""
    )
    assert (completed.returncode, completed.stdout) == (1, "")
    assert completed.stderr == "offlocal: OFFLOCAL_TOOLS cannot be 'minimum'. Did you mean 'minimal'?\n"


@pytest.mark.parametrize("protocol_era", ["legacy", "modern"])
def test_the_inspector_finds_every_schema_portable_and_calls_a_tool(stack, protocol_era):
    variables = stack.environ | {"OFFLOCAL_TOOLS": "all", "MCP_MODE": "test"}
    del variables["OFFLOCAL_PLUGINS"]
    environment_options = [
        argument for name, value in variables.items() for argument in ("-e", f"{name}={value}")
    ]
    inspector = [
        *build_node_command("mcp-inspector", min_node=22),
        "--cli",
        *find_executable("offlocal-mcp"),
        "--",
        *environment_options,
    ]

    def run_inspector(*arguments):
        command = [*inspector, "--protocol-era", protocol_era, "--format", "json", "--method", *arguments]
        completed = subprocess.run(
            command, env=stack.environ, cwd=stack.checkout, capture_output=True, encoding="utf-8", timeout=120
        )
        assert completed.returncode == 0, completed.stderr
        return json.loads(completed.stdout)

    listing = run_inspector("tools/list", "--strict")
    assert len(listing["result"]["tools"]) > 100
    assert not listing.get("schemaFindings")
    call_output = run_inspector(
        "tools/call", "--tool-name", "get_vercel_deployments", "--tool-arg", "environment=staging", "limit=1"
    )
    assert len(json.loads(call_output["result"]["content"][0]["text"])["data"]["deployments"]) == 1


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals")
@pytest.mark.parametrize(("signal_name", "exit_code"), [("SIGINT", 130), ("SIGTERM", 0), ("SIGHUP", 0)])
def test_a_signal_ends_an_idle_server_while_stdin_is_open(tmp_path, signal_name, exit_code):
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen(
        find_executable("offlocal-mcp"), env=get_minimal_environ(), cwd=tmp_path, text=True, **pipes
    ) as process:
        send_message(process, "initialize", INITIALIZE_PARAMS, id=0)
        assert "serverInfo" in process.stdout.readline()
        process.send_signal(getattr(signal, signal_name))
        assert (process.wait(60), process.stdout.read(), process.stderr.read()) == (exit_code, "", "")
