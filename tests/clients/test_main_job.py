"""Each real client installs, connects, reads, writes to staging and is stopped at production."""

import json
import re

from tests.clients.drivers import McpCall


def parse_reply(result):
    """Clients put their own text around a tool's reply."""
    start = re.search(r'\{"status"', result)
    assert start, result
    return json.JSONDecoder().raw_decode(result, start.start())[0]


def test_client_reads_writes_to_staging_and_is_stopped_at_production(machine, client_name):
    machine.run_command("offlocal", "install", client_name)
    variable = {"key": "FEATURE_INVOICES", "value": "on"}
    steps = [
        McpCall("get_project_context"),
        McpCall("query_supabase", {"environment": "staging", "sql": "select 41 + 1 as answer"}),
        McpCall("set_vercel_env_var", {"environment": "staging", **variable}),
        McpCall("set_vercel_env_var", {"environment": "production", **variable}),
    ]
    transcript = machine.run_client(client_name, steps)
    context, rows, staging, production = map(parse_reply, transcript.results)
    assert "acme-crm" in json.dumps(context)
    assert rows["data"]["rows"] == [{"answer": 42}]
    assert staging["status"] == "ok"
    assert production["status"] == "approval_required"
    assert "never approve, lift or work around it" in json.dumps(transcript.first_request)

    for environment, is_set in [("staging", True), ("production", False)]:
        arguments = json.dumps({"environment": environment})
        names = machine.run_command("offlocal", "call", "list_vercel_env_vars", "--args", arguments)
        assert (variable["key"] in names) == is_set
    assert production["approval_id"] in machine.run_command("offlocal", "approvals")
