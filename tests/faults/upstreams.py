"""The gateway's fake MCP server as an upstream of the guarded test server."""

from offlocal.services import Workspace
from offlocal_gateway.launch import build_launch
from offlocal_gateway.service import UpstreamService
from tests.plugins.gateway.conftest import STRING, FakeServer, build_tool

READ_ACTION, WRITE_ACTION = "fake_get-Item", "fake_create_item"


def add_upstream(server, directory, *variables):
    """Map it to staging and production, with every tool accepted. Returns the `FakeServer`."""
    fake_server = FakeServer(directory / "upstream")
    fake_server.set_tools(build_tool("create_item", project_id=STRING, text=STRING))
    service = UpstreamService(Workspace(server.person))
    launch = build_launch(fake_server.command, None, variables)
    upstream, _ = server.run(service.prepare_upstream("fake", launch))
    service.add_upstream("fake", upstream.accept_tools(upstream.propose_tools("fake")))
    for environment in ("staging", "production"):
        server.map("fake", environment, {"arguments": {"project_id": environment}})
    return fake_server
