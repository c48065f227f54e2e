"""Change sets and an incident for the sandboxes of Supabase and Vercel."""

import httpx

from offlocal.plugin.sandbox import NEW_COMMIT

INCIDENT_ERROR = "TypeError: Cannot read properties of undefined (reading 'total')"
MIGRATION_SQL = """\
-- One row for each invoice
create table invoices (
  id bigint primary key,
  status text not null default 'draft',
  amount integer check (amount > 0)
);"""


def build_release(title="Release invoices", sql=MIGRATION_SQL, name="invoices", **arguments):
    steps = [
        {"action": "apply_supabase_migration", "arguments": {"name": name, "sql": sql}},
        {"action": "set_vercel_env_var", "arguments": {"key": "INVOICE_FORMAT", "value": "pdf"}},
        {"action": "deploy", "arguments": {"provider": "vercel"}},
    ]
    return {"environment": "production", "title": title, "steps": steps, "on_failure": "rollback"} | arguments


def apply_approved(harness, release):
    """Request `release`, approve it and run it. Return the `change_set` of the reply."""
    harness.server.approve(harness.call_tool("apply_change_set", **release)["approval_id"])
    return harness.call_tool("apply_change_set", **release)["change_set"]


def answer_probes(harness):
    """Answer each probe of the app with the `status_code` of the returned dictionary."""
    probe = {"status_code": 200}

    def answer_probe(request):
        if request.url.host.endswith((".example.com", ".vercel.app")):
            return httpx.Response(probe["status_code"])
        return None

    harness.server.intercept(answer_probe)
    return probe


def time_out_variable_writes(request):
    if request.method != "GET" and "/env" in request.url.path:
        raise httpx.ReadTimeout("No response", request=request)


def add_incident(harness, scale=1):
    """Add a production deployment two hours ago, after which a third of the requests fail."""
    state = harness.server.parts["vercel"].state
    previous = state.deployments[0]
    deployment = state.deploy("production", "main", NEW_COMMIT, minutes_ago=120)
    for index in range(1, 280 * scale):
        minutes_ago = index * 5 / scale
        serving = deployment if minutes_ago < 115 else previous
        is_failure = serving is deployment and index % 3 == 0
        state.add_request(serving, 500 if is_failure else 200, minutes_ago=minutes_ago)
        if is_failure:
            state.add_runtime_log(serving, "error", INCIDENT_ERROR, minutes_ago=minutes_ago)
        elif index % 5 == 0:
            state.add_runtime_log(serving, "info", "Listed 20 contacts", minutes_ago=minutes_ago)
