"""`offlocal demo`: the real server and a real MCP connection, against a sandbox on loopback."""

import asyncio
import json
import logging
import signal
import tempfile
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import click
lazy import mcp

from offlocal.approvals.service import ApprovalService
from offlocal.auth.principal import Principal
from offlocal.cli import output
from offlocal.cli.audit import print_entries
from offlocal.cli.context import print_context
from offlocal.cli.demo.fake_providers import FakeProviders, write_sample_checkout
from offlocal.cli.demo.scenes import list_scenes, plant_demo_faults
from offlocal.cli.demo.server import serve_fake_providers
from offlocal.cli.demo.shell_scene import print_shell_scene
from offlocal.cli.diagnose import print_diagnosis
from offlocal.cli.previews import print_request
from offlocal.cli.providers import print_logs
from offlocal.cli.release import format_plan, print_steps
from offlocal.context import RequestContext
from offlocal.errors import OfflocalError
from offlocal.models.enums import Role
from offlocal.plugin.sandbox import PROJECT, Scene
from offlocal.responses import encode_json
from offlocal.settings import Settings
from offlocal.tools import create_application

_NEXT_STEPS = "\nTry your own agent on it: offlocal demo --serve\nSet up your own project:  offlocal init"
_RENDERERS: dict[str, Callable[[dict[str, Any]], None]] = {
    "get_project_context": print_context,
    "diagnose_environment": print_diagnosis,
    "plan_release": lambda reply: output.print_line("\n".join(format_plan(reply)) or "Nothing."),
    "apply_change_set": print_steps,
    "list_audit_log": print_entries,
}


@click.command("demo")
@click.option(
    "--serve",
    is_flag=True,
    help="Keep the fake providers running, and print an MCP config for your own agent.",
)
def demo_command(serve: bool) -> None:
    """Run a scripted agent on a sample project. It needs no account and no network."""
    with tempfile.TemporaryDirectory(prefix="offlocal-demo-", ignore_cleanup_errors=True) as directory:
        checkout = write_sample_checkout(Path(directory).resolve() / PROJECT)
        # An empty environment keeps the user's real tokens and store out of reach.
        settings = Settings.load(checkout / ".offlocal", environ={})
        app = create_application(settings)
        fake_providers = FakeProviders(app.registry.plugins.values())
        if not fake_providers.parts:
            raise OfflocalError("The demo needs a provider's plugin.", "The README says how to install them.")
        context = RequestContext(app, Principal("demo", Role.ADMIN))
        fake_providers.create_sample_project(context)
        app.close_database()
        plant_demo_faults(fake_providers)
        command = settings.server_command()
        with serve_fake_providers(fake_providers) as variables:
            if serve:
                _serve_until_interrupted(settings, command, variables)
            else:
                _run_demo(context, list_scenes(fake_providers), command, variables, checkout)
                print_shell_scene(settings, variables, checkout)
                output.print_line(_NEXT_STEPS, bold=True)


def _serve_until_interrupted(settings: Settings, command: list[str], variables: Mapping[str, str]) -> None:
    output.print_line(
        "The sandbox is running. Give your MCP client this config; its tokens are fake:\n", err=True
    )
    server = {"command": command[0], "args": command[1:], "env": variables}
    output.print_json({"mcpServers": {"offlocal-demo": server}}, indent=2)
    output.print_line(
        '\nThen ask your agent: "Why is staging broken? Fix it, then ship to production."', err=True
    )
    output.print_line(
        f"List approval requests with: {settings.format_command('approvals')}\nCtrl+C stops it.", err=True
    )
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt):
        while True:
            time.sleep(1)


def _run_demo(
    context: RequestContext,
    scenes: list[Scene],
    command: list[str],
    variables: Mapping[str, str],
    checkout: Path,
) -> None:
    async def run_scenes() -> Scene | None:
        server = mcp.StdioServerParameters(
            command=command[0], args=command[1:], env=dict(variables), cwd=checkout
        )
        results: dict[str, object] = {}
        async with mcp.Client(
            server, client_info=mcp.types.Implementation(name="demo agent", version="1")
        ) as client:
            for number, scene in enumerate(scenes, start=1):
                arguments = {
                    name: value for name, value in scene.step.resolve(results).items() if value is not None
                }
                if arguments.get("steps") == []:
                    continue  # None of the installed plugins has anything to release.
                output.print_line(f"\n[{number}/{len(scenes)}] {scene.title}", bold=True, fg="cyan")
                call_text = f"> {scene.step.action} {encode_json(arguments).decode()}"
                output.print_line(call_text, dim=True)
                content = (await client.call_tool(scene.step.action, arguments)).content[0]
                assert content.type == "text"
                reply = json.loads(content.text)
                if "change_set" in reply and reply["status"] == "approval_required":
                    _approve_release(context, reply["approval_id"])
                else:
                    _print_reply(scene.step.action, reply)
                if reply["status"] != scene.expect:
                    return scene
                results[scene.step.action] = reply.get("data", reply)
        return None

    # The SDK warns of every call to an action that is not in the default tool list.
    logging.getLogger("client").setLevel(logging.ERROR)
    output.print_line("A scripted agent works on Acme CRM over MCP, against local fake providers.")
    if failed_scene := asyncio.run(run_scenes()):
        raise OfflocalError(
            f"The scene '{failed_scene.title}' should have ended as {failed_scene.expect}.",
            "Please report this.",
        )


def _approve_release(context: RequestContext, approval_id: str) -> None:
    service = ApprovalService(context)
    print_request(service.get(approval_id))
    service.approve(approval_id)
    context.app.close_database()
    output.print_line(
        f"The demo approves it, as a person would with `offlocal approve {approval_id}`.", bold=True
    )


def _print_reply(action: str, reply: dict[str, Any]) -> None:
    if reply["status"] != "ok":
        output.print_failure(reply)
    elif action in _RENDERERS:
        _RENDERERS[action](reply)
    elif "logs" in reply["data"]:
        print_logs(reply)
    else:
        output.print_fields(reply["data"])
