"""The baseline: one unguarded tool on the SDK's MCPServer with httpx2."""

import os

import httpx2
from mcp.server import MCPServer

server = MCPServer("baseline", log_level="WARNING")
client = httpx2.AsyncClient(base_url=os.environ["OFFLOCAL_SUPABASE_API_URL"])


@server.tool(structured_output=False)
async def execute_sql(project_id: str, query: str) -> str:
    """Run SQL."""
    return (await client.post(f"/v1/projects/{project_id}/database/query", json={"query": query})).text


server.run()
