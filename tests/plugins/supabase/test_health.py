from datetime import timedelta

import pytest

from offlocal.plugin import Weight, now
from tests.plugins.supabase.helpers import stub_response, write_file
from tests.plugins.supabase.incidents import load_incident
from tests.support.contracts import load_contract


def build_lint(name, category):
    return {"name": name, "category": category, "level": "ERROR", "title": name, "detail": name}


def check_health(server, environment="staging"):
    return server.hook("supabase", "offlocal_check_health", environment, since=now() - timedelta(hours=1))


def get_finding_kinds(server):
    return [(finding.kind, finding.weight) for finding in check_health(server).findings]


def test_a_healthy_project_yields_nothing(server):
    health = check_health(server)
    assert (health.findings, health.unread, health.limitations) == ([], [], [])


@pytest.mark.parametrize("name", ["paused_database", "unapplied_migration", "unhealthy_service", "full_disk"])
def test_each_fault_comes_first_in_a_diagnosis_of_staging_alone(server, name):
    fault = server.parts["supabase"].faults[name]
    fault.plant()
    assert server.call("diagnose_environment")["findings"][0]["kind"] == fault.finding
    assert not check_health(server, "production").findings


@pytest.mark.parametrize(
    ("status", "kind"),
    [("INACTIVE", "database_paused"), ("PAUSING", "database_paused"), ("RESTORING", "database_unavailable")],
)
def test_a_project_that_is_not_running_is_a_cause_and_gets_no_further_request(server, staging, status, kind):
    staging.status = status
    assert get_finding_kinds(server) == [(kind, Weight.CAUSE)]
    assert len(server.exchanges) == 1


def test_an_unhealthy_service_leads_to_its_logs(server, staging):
    staging.service_errors["db"] = "too many connections"
    [finding] = check_health(server).findings
    assert "too many connections" in finding.evidence
    assert server.data(finding.next_action, **finding.next_arguments)["logs"][0]["message"].startswith(
        "[postgres]"
    )


def test_an_unhealthy_project_is_reported_even_if_every_service_is_healthy(server, staging):
    staging.status = "ACTIVE_UNHEALTHY"
    assert get_finding_kinds(server) == [("service_unhealthy", Weight.FAILURE)]


def test_status_decides_rather_than_the_deprecated_flag(server):
    stub_response(server, "/health", json=[{"name": "auth", "healthy": True, "status": "UNHEALTHY"}])
    assert get_finding_kinds(server) == [("service_unhealthy", Weight.FAILURE)]


def test_a_source_that_fails_is_named_and_the_others_are_still_read(server, staging):
    staging.fail_auth_service()
    stub_response(server, "/logs", 403, json={"message": "Forbidden"})
    health = check_health(server)
    assert [source.partition(":")[0] for source in health.unread] == ["logs"]
    assert [finding.kind for finding in health.findings] == ["service_unhealthy"]


@pytest.mark.parametrize(
    ("error", "is_confirmed"),
    [
        ("deadlock detected", False),
        ('relation "public.payments" does not exist', False),
        ('relation "public.invoices" does not exist', True),
        ("column invoices.due_on does not exist", True),
        ('column "colour" of relation "invoices" does not exist', False),
    ],
)
def test_an_unapplied_file_is_a_finding_only_if_an_error_confirms_it(
    server, staging, checkout, error, is_confirmed
):
    write_file(
        checkout, "supabase/migrations/20260401000000_invoices.sql", "CREATE TABLE Invoices (due_on date);"
    )
    staging.add_log_line("postgres_logs", error, {"parsed.error_severity": "ERROR"})
    assert get_finding_kinds(server) == [("unapplied_migration", Weight.CAUSE)] * is_confirmed


def test_files_are_not_called_unapplied_when_the_history_is_unread(server, checkout):
    write_file(checkout, "supabase/migrations/20260302090000_create_customers.sql", "")
    stub_response(server, "/migrations", 403, json={"message": "Forbidden"})
    assert get_finding_kinds(server) == []


def test_the_next_action_of_a_paused_project_restores_it(server, staging):
    staging.pause()
    [finding] = check_health(server).findings
    assert server.data(finding.next_action)["restore_started"]
    load_contract("supabase").assert_valid_request(server.changes[0])
    assert staging.status == "ACTIVE_HEALTHY"
    assert not server.data(finding.next_action)["restore_started"]
    assert len(server.changes) == 1


@pytest.mark.parametrize(
    ("section", "expected"),
    [
        ({"disk_used_percent": 85}, []),
        ({"disk_used_percent": 92}, [("disk_nearly_full", Weight.WARNING)]),
        ({"disk_used_percent": 96, "read_only": True}, [("database_read_only", Weight.CAUSE)]),
        ({"advisors": [build_lint("unused_index", "PERFORMANCE")]}, []),
        ({"advisors": [build_lint("db_not_reachable", "HEALTH")]}, [("db_not_reachable", Weight.CAUSE)]),
    ],
)
def test_disk_state_and_health_advisors(server, section, expected):
    load_incident(server, {"supabase": section})
    assert [
        (finding.kind, finding.weight) for finding in check_health(server, "production").findings
    ] == expected


@pytest.mark.parametrize("path", ["/readonly", "/config/disk/util", "/advisors/run"])
@pytest.mark.parametrize(("status", "is_unread"), [(402, False), (403, True), (200, True)])
def test_a_source_that_the_plan_lacks_is_a_limitation_and_a_failed_one_is_unread(
    server, path, status, is_unread
):
    stub_response(server, path, status, json={"message": "No"})
    health = check_health(server)
    assert (len(health.unread), len(health.limitations)) == (is_unread, not is_unread)


def build_series(message, level, count, minutes_ago):
    return {
        "source": "postgres_logs",
        "message": message,
        "level": level,
        "count": count,
        "minutes_ago": minutes_ago,
    }


def list_sampled_messages(health):
    return {line.message for sample in health.logs for line in sample.lines}


def test_many_info_lines_displace_no_error_and_cost_one_request(server, production):
    logs = [build_series("connection authorized", "log", 3000, 60), build_series("deadlock", "error", 1, 600)]
    load_incident(server, {"supabase": {"logs": logs}})
    health = check_health(server, "production")
    assert list_sampled_messages(health) == {"connection authorized", "deadlock"}
    assert [now() - sample.start > timedelta(hours=23) for sample in health.logs] == [True, False]
    assert len(production.log_request_times) == 1


def test_a_burst_of_errors_displaces_neither_the_baseline_nor_info_lines(server, production):
    logs = [
        build_series("timeout", "error", 2000, 60),
        build_series("duplicate key", "error", 24, 1400),
        build_series("reloading", "log", 1, 1),
    ]
    load_incident(server, {"supabase": {"logs": logs}})
    health = check_health(server, "production")
    assert list_sampled_messages(health) == {"timeout", "duplicate key", "reloading"}
    assert now() - health.logs[0].start < timedelta(minutes=31)
    assert len(production.log_request_times) == 3


def test_requests_are_counted_by_status_with_their_common_route(server, production):
    requests = [
        {"status": 401, "method": "GET", "path": "/rest/v1/orders", "count": 3000, "minutes_ago": 50},
        *(
            {"status": 500, "method": "POST", "path": f"/rest/v1/{name}", "count": 1, "minutes_ago": 5}
            for name in "ab"
        ),
    ]
    load_incident(server, {"supabase": {"http": requests, "traffic_until_minutes_ago": 120}})
    counts = server.data("get_supabase_request_counts", environment="production")
    assert counts["failures"] == [
        {"status": 401, "route": "GET /rest/v1/orders", "count": 3000},
        {"status": 500, "route": "POST /rest/v1/*", "count": 2},
    ]
    assert len(production.log_request_times) == 1


def test_events_name_recent_changes_without_values(server, staging):
    since = now() - timedelta(minutes=10)
    staging.migrations[f"{now() - timedelta(minutes=5):%Y%m%d%H%M%S}"] = "add_phone"
    server.data("set_supabase_secret", key="MAIL_KEY", value="a private value")
    events = server.hook("supabase", "offlocal_list_events", "staging", since=since)
    assert [event.kind for event in events] == ["migration", "variable"]
    assert events[1].summary == "Function secret MAIL_KEY was set"
