import json
from datetime import timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from offlocal.plugin import LogQuery, now, to_datetime
from offlocal_supabase.logs import _parse_log_line
from tests.plugins.supabase.helpers import stub_response


def read_logs(server, **arguments):
    return server.data("get_supabase_logs", **arguments)["logs"]


def get_requested_period(server):
    params = server.exchanges[-1][0].url.params
    return to_datetime(params["iso_timestamp_end"]) - to_datetime(params["iso_timestamp_start"])


def test_all_services_come_from_one_request_oldest_first(server):
    messages = [line["message"] for line in read_logs(server)]
    assert messages == ["[postgres] checkpoint complete", "[api] GET | 200 | /rest/v1/customers"]
    assert len(server.exchanges) == 1
    assert get_requested_period(server) == timedelta(hours=24)


def test_one_service_can_be_selected(server):
    assert [line["message"] for line in read_logs(server, service="postgres")] == [
        "[postgres] checkpoint complete"
    ]


def test_the_query_keeps_the_documented_shape(server):
    stub_response(server, "/logs", json={"result": [{"event_message": "a", "severity_text": "ERROR"}]})
    assert read_logs(server, service="storage")[0]["level"] == "error"
    assert "from logs where source = 'storage_logs' order by" in server.exchanges[0][0].url.params["sql"]


def test_a_longer_period_is_limited_to_a_day_with_a_limitation(server):
    assert "24 hours" in server.data("get_supabase_logs", since="7d")["limitation"]
    assert get_requested_period(server) == timedelta(hours=24)
    assert not server.data("get_supabase_logs", since="24h").get("limitation")


@pytest.mark.parametrize(("since", "count"), [("5m", 1), ("2999-01-01T00:00:00+02:00", 0)])
def test_since_narrows_the_period(server, since, count):
    assert len(read_logs(server, since=since)) == count


@pytest.mark.parametrize(
    ("source", "attributes", "level"),
    [
        ("edge_logs", {"response.status_code": "500"}, "error"),
        ("edge_logs", {"response.status_code": "404"}, "warn"),
        ("function_edge_logs", {"response.status_code": "546"}, "error"),
        ("auth_logs", {"status": "503", "level": "info"}, "error"),
        ("storage_logs", {"res.statusCode": "502"}, "error"),
        ("postgres_logs", {"parsed.error_severity": "FATAL"}, "error"),
        ("postgres_logs", {"parsed.error_severity": "WARNING"}, "warn"),
        ("function_logs", {"level": "error"}, "error"),
    ],
)
def test_an_error_line_with_info_severity_is_found_behind_newer_lines(
    server, staging, source, attributes, level
):
    staging.add_log_line(source, "the one", attributes, minutes_ago=3)
    for number in range(5):
        staging.add_log_line("edge_logs", f"fine {number}", {"response.status_code": "200"})
    [line] = read_logs(server, level=level, limit=2)
    assert (line["level"], line["message"][-7:]) == (level, "the one")


def test_searched_text_never_reaches_the_provider(server):
    assert len(read_logs(server, query="checkpoint", limit=1)) == 1
    assert "checkpoint" not in str(server.exchanges[0][0].url)


@pytest.mark.parametrize(
    "timestamp",
    [
        1_772_442_000_250_000,
        "1772442000250000",
        1_772_442_000_250,
        1_772_442_000_250_000_000,
        1_772_442_000.25,
        "2026-03-02 09:00:00.250000",
        "2026-03-02T09:00:00.25Z",
        "2026-03-02T10:00:00.250+01:00",
    ],
)
def test_each_form_of_timestamp_is_read(server, timestamp):
    stub_response(
        server, "/logs", json={"result": [{"timestamp": timestamp, "event_message": "a"}], "error": None}
    )
    assert read_logs(server)[0]["timestamp"] == "2026-03-02T09:00:00.250Z"


def test_a_line_with_an_unreadable_time_is_kept(server):
    stub_response(server, "/logs", json={"result": [{"timestamp": "soon", "event_message": "kept"}]})
    assert read_logs(server)[0]["message"].endswith("kept")


@pytest.mark.parametrize("error", ["too heavy", {"code": 400, "message": "too heavy", "errors": []}])
def test_an_error_inside_a_200_is_an_error(server, error):
    stub_response(server, "/logs", json={"result": None, "error": error})
    assert "too heavy" in server.call("get_supabase_logs")["error"]


def test_an_exhausted_quota_refers_to_billing(server):
    stub_response(server, "/logs", 402, json={"message": "Payment required"})
    assert "billing" in json.dumps(server.call("get_supabase_logs"))


def test_a_line_of_a_megabyte_gives_a_bounded_reply(server, staging):
    staging.add_log_line("postgres_logs", "word " * 200_000, {})
    reply = server.call("get_supabase_logs")
    assert reply["status"] == "ok"
    assert len(json.dumps(reply, separators=(",", ":"))) <= 16_000


@settings(derandomize=True, deadline=None, max_examples=60)
@given(timestamp=st.none() | st.integers() | st.floats() | st.text(), status=st.integers(100, 599))
def test_the_status_sets_the_level_whatever_the_timestamp(timestamp, status):
    line = _parse_log_line({"timestamp": timestamp, "severity_text": "INFO", "response_status": str(status)})
    assert line.level == {4: "warn", 5: "error"}.get(status // 100, "info")
    assert line.timestamp is None or line.timestamp.tzinfo


def test_a_deployment_has_no_supabase_logs(server):
    logs = server.hook("supabase", "offlocal_read_logs", "staging", query=LogQuery(deployment_id="dpl_1"))
    assert (logs.lines, server.exchanges) == ([], [])
    assert "no deployments" in logs.limitation


@pytest.mark.parametrize(
    ("source", "service"),
    [
        ("supavisor_logs", "pooler"),
        ("auth_audit_logs", "auth"),
        ("pg_upgrade_logs", "upgrade"),
        ("workflow_run_logs", "branching"),
    ],
)
def test_a_source_is_read_with_its_service_and_with_all_services(server, staging, source, service):
    staging.add_log_line(source, "max clients reached", {})
    for arguments in ({}, {"service": service}):
        assert read_logs(server, **arguments)[-1]["message"] == f"[{service}] max clients reached"


def test_no_more_than_ten_log_requests_are_sent_in_a_minute(server, monkeypatch):
    for _ in range(3):
        server.call("diagnose_environment")
    for _ in range(4):
        read_logs(server)
    reply = server.call("get_supabase_logs")
    assert "10 log requests a minute" in reply["error"]
    assert "seconds" in reply["suggested_next_step"]
    assert "10 log requests a minute" in json.dumps(server.call("diagnose_environment"))
    statuses = [
        response.status_code for request, response in server.exchanges if request.url.path.endswith("/logs")
    ]
    assert statuses == [200] * 10
    assert read_logs(server, environment="production")
    for module in ("rate_limit", "sandbox.api"):
        monkeypatch.setattr(f"offlocal_supabase.{module}.now", lambda: now() + timedelta(seconds=61))
    assert read_logs(server)


def test_requests_of_other_clients_give_an_error_with_the_wait(server, staging):
    staging.log_request_times += [now()] * 10
    assert "seconds" in server.call("get_supabase_logs")["suggested_next_step"]
    assert len(server.exchanges) == 1
