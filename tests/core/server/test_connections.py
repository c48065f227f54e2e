import mcp

from offlocal.server.build import build_server
from offlocal.server.connections import ConnectionRegistry


def test_state_and_pollers_end_with_the_connection(server):
    connections, mcp_contexts = ConnectionRegistry(), []

    def create_context(mcp_context):
        mcp_contexts.append(mcp_context)
        return server.agent

    async def run_client():
        mcp_server = build_server(
            server.app, create_context, allow_elicitation=False, connections=connections
        )
        async with mcp.Client(mcp_server, mode="legacy") as client:
            await client.list_tools()
            await client.call_tool("list_projects")
            return connections.get_state(mcp_contexts[0])

    state = server.run(run_client())
    assert len(state.pollers) == 1
    assert state.tasks.cancel_scope.cancel_called
    assert connections.get_state(mcp_contexts[0]) is None
