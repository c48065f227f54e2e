import asyncio
import json
import socket
import sys
import threading
from contextlib import contextmanager
from pathlib import Path

import pytest
import uvicorn

from offlocal.approvals.service import ApprovalService
from offlocal.auth.principal import Principal
from offlocal.context import RequestContext
from offlocal.responses import encode_json
from offlocal.settings import Settings
from offlocal.tools import call_tool, create_application
from tests.support.machine import machine as machine
from tests.support.waiting import wait_until

PROJECT_CONFIG = "projects:\n  acme:\n    environments: {development: , staging: , production: }\n"
STRING = {"type": "string"}


def build_tool(name, *, read_only=None, description="", required=(), **properties):
    schema = {"type": "object", "properties": {"fault": STRING, **properties}, "required": list(required)}
    annotations = {} if read_only is None else {"readOnlyHint": read_only}
    return {"name": name, "description": description, "inputSchema": schema, "annotations": annotations}


@contextmanager
def serve_application(app):
    """Yields the origin of an ASGI application on loopback."""
    server = uvicorn.Server(uvicorn.Config(app, log_level="critical", timeout_graceful_shutdown=1))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        origin = f"http://127.0.0.1:{listener.getsockname()[1]}"
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        try:
            wait_until(lambda: server.started)
            yield origin
        finally:
            server.should_exit = True
            thread.join()


class FakeServer:
    def __init__(self, directory):
        self.directory = directory
        directory.mkdir()
        self.command = [
            sys.executable,
            "-I",
            "-S",
            str(Path(__file__).with_name("fake_server.py")),
            str(directory),
        ]
        self.set_tools()

    def set_tools(self, *extra_tools):
        tools = [
            build_tool("get-Item", read_only=True, project_id=STRING),
            build_tool("create_item", project_id=STRING, environment=STRING, required=["project_id"]),
            build_tool("pause_branch", branch_id=STRING),
            build_tool("delete_item", project_id=STRING),
            *extra_tools,
        ]
        (self.directory / "tools.json").write_text(
            json.dumps([*{tool["name"]: tool for tool in tools}.values()])
        )

    def list_calls(self):
        path = self.directory / "calls.jsonl"
        return list(map(json.loads, path.read_text().splitlines())) if path.exists() else []


class Gateway:
    """A running server for the agent, and the command line for the person."""

    def __init__(self, machine):
        self.machine, self.runner, self._context = machine, asyncio.Runner(), None

    @property
    def context(self):
        if self._context is None:
            self._context = RequestContext(create_application(Settings.load()), Principal("agent"))
        return self._context

    def add(self, name, command, *options):
        return self.machine.run("upstream", "add", name, "--yes", *options, "--", *command).output

    def map(self, name, environment, *options, **resource):
        self.machine.run("map", name, environment, "--resource", json.dumps(resource), *options)

    def call(self, tool, /, **arguments):
        return json.loads(encode_json(self.runner.run(call_tool(self.context, tool, arguments))))

    def perform(self, action, environment, /, **arguments):
        return self.call("perform_action", action=action, environment=environment, arguments=arguments)

    def approve(self, reply):
        assert reply["status"] == "approval_required", reply
        ApprovalService(self.machine.context).approve(reply["approval_id"])

    def stop_server(self):
        if self._context:
            self.runner.run(self._context.app.close())
        self._context = None


@pytest.fixture
def gateway(machine, monkeypatch):
    monkeypatch.setenv("OFFLOCAL_TIMEOUT_SECONDS", "60")
    machine.apply_config(PROJECT_CONFIG)
    gateway = Gateway(machine)
    yield gateway
    gateway.stop_server()
    gateway.runner.close()


@pytest.fixture
def server(tmp_path):
    return FakeServer(tmp_path / "server")


@pytest.fixture
def pinned_gateway(gateway, server):
    gateway.add("fake", server.command)
    for environment in ("staging", "production"):
        gateway.map("fake", environment, arguments={"project_id": f"{environment}-id"})
    return gateway
