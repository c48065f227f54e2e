"""The states, log samples, traffic, domains and events that the plugin gives to the core."""

from collections import Counter
from datetime import timedelta

import pytest

from offlocal.plugin import Weight, now
from offlocal.plugin.sandbox import NEW_COMMIT
from tests.plugins.vercel.helpers import BY_ID, PRODUCTION, check_health, stub_response
from tests.plugins.vercel.incidents import DOMAIN, load_incident

SECRET_NAME = "STRIPE_WEBHOOK_SECRET"


def check_incident(server, **section):
    load_incident(server, {"vercel": section})
    return check_health(server, "production")


def get_findings(health):
    return [(finding.kind, finding.weight) for finding in health.findings]


def build_deployment(minutes_ago, state="READY", **fields):
    return {"state": state, "minutes_ago": minutes_ago, "commit": f"{minutes_ago:040d}", **fields}


def build_log(message, count, minutes_ago):
    return {"level": "error", "message": message, "path": "/pay", "count": count, "minutes_ago": minutes_ago}


def read_traffic(server, environment="production"):
    return server.hook("vercel", "offlocal_read_traffic", environment, since=now() - timedelta(hours=40))


def test_the_baseline_is_healthy(server):
    health = check_incident(server)
    assert (health.findings, health.unread, health.limitations) == ([], [], [])


@pytest.mark.parametrize(
    ("fields", "expected_text"),
    [
        ({"state": "ERROR", "out_of_memory": True}, "out of memory"),
        ({"state": "BLOCKED", "block_code": "TEAM_ACCESS_REQUIRED"}, "not a member"),
        ({"state": "QUEUED"}, "stuck"),
        ({"staged": True}, "promote_vercel_deployment"),
    ],
)
def test_a_deployment_that_is_not_live_has_its_reason(server, fields, expected_text):
    [finding] = check_incident(server, deployments=[build_deployment(90, **fields)]).findings
    assert expected_text in f"{finding.title} {finding.evidence}"
    assert not finding.affects_traffic


def test_a_completed_rollback_is_no_finding(server):
    health = check_incident(
        server,
        deployments=[build_deployment(50), build_deployment(40, staged=True)],
        variables=[{"name": SECRET_NAME, "minutes_ago": 55}],
        logs=[build_log("Broken release", 20, 49) | {"until_minutes_ago": 31}],
        rollback_minutes_ago=30,
    )
    assert health.findings == []
    assert "Broken release" not in str(health.logs)
    assert "rolled back" in str(health.limitations)


@pytest.mark.parametrize(
    ("name", "logs", "expected_weight"),
    [
        (SECRET_NAME, [], Weight.WARNING),
        (SECRET_NAME, [build_log("Timeout {{n}}", 500, 2880)], Weight.WARNING),
        (SECRET_NAME, [build_log("Bad signature", 10, 38)], Weight.CAUSE),
        ("NEW_FLAG", [], None),
        ("NEW_FLAG", [build_log("NEW_FLAG is not set", 10, 300)], Weight.CAUSE),
    ],
)
def test_a_variable_that_changed_after_the_build(server, name, logs, expected_weight):
    health = check_incident(server, variables=[{"name": name, "minutes_ago": 40}], logs=logs)
    assert get_findings(health) == ([("variable_not_deployed", expected_weight)] if expected_weight else [])
    assert name in str(health.findings or health.limitations)


def test_the_next_call_for_a_changed_variable_removes_the_finding(server):
    [finding] = check_incident(server, variables=[{"name": SECRET_NAME, "minutes_ago": 40}]).findings
    server.approved(finding.next_action, environment="production", **finding.next_arguments)
    assert check_health(server, "production").findings == []


def test_splitting_a_record_for_staging_is_no_change_in_production(server):
    load_incident(server, {})
    server.approved("set_vercel_env_var", environment="staging", key=SECRET_NAME, value="another value")
    assert check_health(server, "production").findings == []


def test_misconfigured_dns_is_a_cause_only_for_its_own_environment(server):
    [finding] = check_incident(server, domain={"misconfigured": True}).findings
    assert (finding.kind, finding.weight) == ("dns_misconfigured", Weight.CAUSE)
    assert "CNAME cname.vercel-dns.com" in finding.fix
    assert check_health(server, "staging").findings == []


def test_an_unverified_extra_domain_is_a_warning_and_is_not_probed(server, state):
    load_incident(server, {})
    state.domains[:0] = [
        state.domains[0] | fields
        for fields in (
            {"name": "acme.vercel.app"},
            {"name": "new.example.com", "verified": False},
            {"name": "www.example.com", "redirect": DOMAIN},
        )
    ]
    assert get_findings(check_health(server, "production")) == [("domain_unverified", Weight.WARNING)]
    assert server.hook("vercel", "offlocal_list_domains", "production") == [DOMAIN, "acme.vercel.app"]


def test_a_preview_has_its_branchs_domain_or_its_own_url(server, state):
    assert server.hook("vercel", "offlocal_list_domains", "staging") == ["staging.example.com"]
    deployment = state.deploy(None, "feature", NEW_COMMIT)
    server.map("vercel", "staging", {**BY_ID, "branch": "feature"})
    assert server.hook("vercel", "offlocal_list_domains", "staging") == [deployment["url"]]


def test_a_full_page_covers_only_its_own_range_and_keeps_the_baseline(server):
    health = check_incident(server, logs=[build_log("Surge", 1000, 20), build_log("Constant", 288, 2880)])
    recent, *_, baseline = health.logs
    assert recent.start == recent.lines[0].timestamp > now() - timedelta(minutes=11)
    assert {line.message for line in baseline.lines} == {"GET /pay Constant"}


def test_a_short_retention_is_a_limitation(server, state):
    state.log_retention = timedelta(minutes=45)
    health = check_incident(server, logs=[build_log("Recent", 5, 10)])
    assert (len(health.logs[0].lines), health.unread) == (5, [])
    assert "baseline" in str(health.limitations)


@pytest.mark.parametrize("has_observability_plus", [True, False])
def test_traffic_counts_every_request_once(server, state, has_observability_plus):
    failures = {"status": 500, "method": "POST", "path": "/pay", "count": 900, "minutes_ago": 300}
    load_incident(server, {"vercel": {"http": [failures, failures | {"status": 503, "target": "preview"}]}})
    state.has_observability_plus = has_observability_plus
    totals = Counter()
    for count in (counts := read_traffic(server).counts):
        totals[count.status] += count.total
    assert (set(totals), totals[500]) == ({200, 500}, 900)
    assert 2399 <= totals[200] <= 2415
    assert any(count.detail == "POST /pay" for count in counts) == has_observability_plus
    assert {count.status for count in read_traffic(server, "staging").counts} == {503}


def test_traffic_starts_where_the_plans_retention_does(server, state):
    state.log_retention = timedelta(days=1)
    assert read_traffic(server).start > now() - timedelta(days=1)
    stub_response(server, "POST", "/metrics", {"error": {"message": "Upgrade"}}, 402)
    assert read_traffic(server).counts == []
    assert "plan does not include" in server.call("get_vercel_request_counts", environment="staging")["error"]


def test_events_name_variables_and_rollbacks_without_values(server):
    server.approved("set_vercel_env_var", environment="production", key="DATABASE_URL", value="another value")
    server.approved("rollback_vercel_deployment", environment="production")
    since = now() - timedelta(hours=1)
    assert [
        event.summary for event in server.hook("vercel", "offlocal_list_events", "production", since=since)
    ] == [
        "The variable DATABASE_URL was changed",
        "Production was rolled back to dpl_1",
    ]
    assert server.hook("vercel", "offlocal_list_events", "staging", since=since) == []


def test_a_paused_project_is_unpaused_only_from_production(server, state):
    state.project["paused"] = True
    [finding] = check_health(server, "production").findings
    assert server.call(finding.next_action, environment="staging")["status"] == "blocked"
    server.approved(finding.next_action, environment="production")
    assert (check_health(server, "production").findings, state.serving) == ([], PRODUCTION)
