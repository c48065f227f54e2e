"""The same query through offlocal and through Supabase's own server, the peer."""

from collections.abc import Mapping
from itertools import count

from benchmarks.stdio_client import StdioClient, build_node_command

_query_numbers = count()


def start_peer(api_url: str, variables: Mapping[str, str]) -> StdioClient:
    command = build_node_command("@supabase/mcp-server-supabase/dist/cli.js")
    return StdioClient([*command, "--api-url", api_url, "--content-api-url", api_url], variables)


def query_reference(client: StdioClient, row_count: int = 20) -> str:
    """For the peer and the baseline."""
    return client.call("execute_sql", project_id="a" * 20, query=_build_sql(row_count))


def query_offlocal(client: StdioClient, row_count: int = 20) -> str:
    return client.call("query_supabase", environment="staging", sql=_build_sql(row_count))


def _build_sql(row_count: int) -> str:
    # No two are alike, so that no cache answers.
    condition = f"id > {next(_query_numbers)}"
    return f"SELECT id, name, plan FROM customers WHERE {condition} ORDER BY id LIMIT {row_count}"
