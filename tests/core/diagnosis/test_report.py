import httpx
import pytest

from offlocal.responses import encode_json
from tests.plugins.vercel.incidents import load_incident
from tests.support.stack import PROVIDERS

FAULTS = [
    (provider.spec.name, name) for provider in PROVIDERS for name in provider.offlocal_build_sandbox().faults
]


def run_diagnosis(server, environment="staging"):
    reply = server.call("diagnose_environment", environment=environment)
    assert reply["status"] == "ok", reply
    assert len(encode_json(reply)) <= 6000
    return reply


def test_there_are_at_least_eight_faults():
    assert len(FAULTS) >= 8


@pytest.mark.parametrize("environment", ["staging", "production"])
def test_a_healthy_stack_yields_no_finding(server, environment):
    reply = run_diagnosis(server, environment)
    assert (reply["verdict"], reply["findings"], len(reply["read"])) == ("healthy", [], 5)
    assert "vercel" not in str(reply.get("limitations"))


@pytest.mark.parametrize(("provider", "name"), FAULTS)
def test_the_right_finding_comes_first_and_its_next_call_works(server, provider, name):
    fault = server.parts[provider].faults[name]
    fault.plant()
    first = run_diagnosis(server)["findings"][0]
    assert (first["provider"], first["kind"]) == (provider, fault.finding)
    assert first["evidence"]
    assert not server.changes
    next_call = first["next_call"]
    if "value_from" in next_call["arguments"]:
        assert "secret set" in server.call(next_call["tool"], **next_call["arguments"])["suggested_next_step"]
    else:
        assert server.call(next_call["tool"], **next_call["arguments"])["status"] == "ok"


def test_every_fault_at_once_still_fits_and_causes_lead(server):
    for provider, name in FAULTS:
        server.parts[provider].faults[name].plant()
    reply = run_diagnosis(server)
    assert len(reply["findings"]) >= 4
    assert reply["findings"][0]["kind"] in ("missing_variable", "database_paused")


def test_it_gives_the_commits_since_the_last_good_deployment_with_changes_and_notes(server):
    server.parts["vercel"].faults["build_failed"].plant()
    server.call("write_project_memory", environment="staging", note="Builds need 8 GB.")
    server.data("create_stripe_product", environment="staging", name="Gold")
    reply = run_diagnosis(server)
    assert reply["commits_since_last_good"][-1].startswith("9b72e04")
    assert "Gold" in reply["recent_changes"][0]
    assert reply["notes"] == ["agent (test-agent): Builds need 8 GB."]


def test_a_variable_that_no_error_names_is_no_finding(server):
    server.approved(
        "set_vercel_env_var", environment="production", key="SENTRY_DSN", value="https://example.com/1"
    )
    assert run_diagnosis(server)["verdict"] == "healthy"
    server.parts["vercel"].faults["build_failed"].plant()
    reply = run_diagnosis(server)
    assert [finding["kind"] for finding in reply["findings"]] == ["build_failed"]
    assert reply["variables_only_elsewhere"] == {"vercel": ["SENTRY_DSN"]}


@pytest.mark.parametrize(
    "host",
    ["api.vercel.com", "api.github.com", "api.stripe.com", "api.supabase.com", "backboard.railway.com"],
)
@pytest.mark.parametrize(
    "response", [{"status_code": 403, "json": {}}, {"status_code": 200, "text": "<html>"}]
)
def test_an_unread_source_makes_it_inconclusive(server, host, response):
    server.intercept(lambda request: httpx.Response(**response) if request.url.host == host else None)
    reply = run_diagnosis(server)
    assert (reply["verdict"], reply["findings"]) == ("inconclusive", [])
    assert all(line.split()[0].rstrip(":") in host for line in reply["unread"])
    assert len(reply["read"]) == 4
    assert not [name for name in reply["read"] if name in host]


@pytest.mark.parametrize("effect", ["block", "approval_required"])
def test_each_underlying_read_passes_the_guard(server, effect):
    server.rule(effect, provider="supabase", environment="production")
    reply = run_diagnosis(server)
    production = server.parts["supabase"].mappings["production"]["projectRef"]
    assert not [request for request, _ in server.exchanges if production in str(request.url)]
    assert reply["unread"][0].startswith("supabase in production")
    (entry,) = [entry for entry in server.audit() if entry["tool"] == "diagnose_environment"]
    assert entry["actionSummary"] == "Diagnosis: inconclusive"
    refused = [read for read in entry["details"]["reads"] if read["result"] == "not_executed"]
    assert [(read["provider"], read["environment"], read["policyDecision"]) for read in refused] == [
        ("supabase", "production", effect)
    ]


def test_an_empty_environment_is_not_called_healthy(server):
    server.call("add_environment", name="qa")
    assert run_diagnosis(server, "qa")["verdict"] == "inconclusive"


def test_a_diagnosis_is_one_audit_entry_with_its_verdict_and_its_failed_reads(server):
    server.parts["vercel"].faults["build_failed"].plant()
    server.intercept(lambda request: httpx.Response(403) if request.url.host == "api.stripe.com" else None)
    run_diagnosis(server)
    (entry,) = [entry for entry in server.audit() if entry["tool"] == "diagnose_environment"]
    assert entry["actionSummary"].startswith("Diagnosis: problems_found (vercel: ")
    reads = entry["details"]["reads"]
    assert {read["provider"] for read in reads} == set(server.parts)
    assert any("HTTP 403" in line for line in entry["details"]["unread"])


def test_the_branch_selects_the_preview_of_that_branch(server):
    log = [["stderr", "Type error: 'cart' is possibly 'null'."]]
    preview = {"target": "preview", "commit": "5e6f7a8b" * 5}
    deployments = [
        {**preview, "branch": "cart", "state": "ERROR", "minutes_ago": 20, "build_log": log},
        {**preview, "branch": "search", "state": "READY", "minutes_ago": 10},
    ]
    load_incident(server, {"vercel": {"deployments": deployments}})
    assert not server.call("diagnose_environment", environment="staging", branch="search")["findings"]
    (finding,) = server.call("diagnose_environment", environment="staging", branch="cart")["findings"]
    assert finding["evidence"][0] == log[0][1]
    assert log[0][1] in str(server.call(finding["next_call"]["tool"], **finding["next_call"]["arguments"]))


def test_the_audit_filter_finds_a_diagnosis_by_each_provider_that_it_read(server):
    server.call("add_environment", name="qa")
    for environment in ("qa", "staging"):
        run_diagnosis(server, environment)
    for provider in server.parts:
        entries = server.call("list_audit_log", provider=provider)["entries"]
        assert [entry["environment"] for entry in entries if entry["tool"] == "diagnose_environment"] == [
            "staging"
        ]
