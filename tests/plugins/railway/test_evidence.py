"""The states, log samples, traffic, domains and events that the plugin gives to the core."""

from collections import Counter
from datetime import timedelta

import httpx
import pytest

from offlocal.plugin import Weight, now
from offlocal_railway.sandbox.state import API, PRODUCTION, WORKER
from tests.plugins.railway.helpers import build_error_body, check_health, get_messages, stub_response
from tests.plugins.railway.incidents import BASELINE_COMMIT, DOMAIN, load_incident


def check_incident(server, **section):
    load_incident(server, {"railway": section})
    return check_health(server, "production")


def get_findings(health):
    return [(finding.kind, finding.weight) for finding in health.findings]


def build_deployment(minutes_ago, state="SUCCESS", **fields):
    return {"state": state, "minutes_ago": minutes_ago, "commit": f"{minutes_ago:d<40}", **fields}


def build_log(message, count, minutes_ago, level="error"):
    return {"level": level, "message": message, "count": count, "minutes_ago": minutes_ago}


def build_volume(used_mb):
    return {"volume": {"mount_path": "/data", "size_mb": 5000, "used_mb": used_mb}}


@pytest.mark.parametrize(
    ("section", "expected"),
    [
        ({}, []),
        ({"memory_gb": [[0, 0.88]]}, []),
        ({"memory_gb": [[30, 0.3], [28, 0.99], [25, 0.99], [24, 0.3]]}, []),
        ({"memory_gb": [[30, 0.99], [20, 0.99], [19, 0.3]], "deployments": [build_deployment(18)]}, []),
        ({"memory_gb": [[30, 0.5], [5, 0.995]]}, [("memory_limit", Weight.CAUSE)]),
        (
            {"memory_gb": [[30, 0.99], [28.5, 0.3], [20, 0.99], [18, 0.99], [16.5, 0.3]]},
            [("memory_limit", Weight.CAUSE)],
        ),
        (
            {
                "memory_gb": [[200, 0.3], [150, 0.99], [149, 0]],
                "deployments": [build_deployment(200, "CRASHED")],
            },
            [("memory_limit", Weight.CAUSE), ("crash_loop", Weight.FAILURE)],
        ),
        (build_volume(4000), []),
        (build_volume(4600), [("volume_full", Weight.WARNING)]),
        (build_volume(4950), [("volume_full", Weight.CAUSE)]),
        ({"domain": {"cname": "old.example.net"}}, [("dns_misconfigured", Weight.CAUSE)]),
        ({"domain": {"certificate_expires_in_days": 25}}, []),
        ({"domain": {"certificate_expires_in_days": 2}}, [("certificate_expiring", Weight.WARNING)]),
        ({"domain": {"certificate_expires_in_days": -1}}, [("certificate_invalid", Weight.CAUSE)]),
        ({"domain": {"certificate_error": "CAA record"}}, [("certificate_invalid", Weight.WARNING)]),
    ],
)
def test_states_are_classified_and_their_next_calls_work(server, section, expected):
    health = check_incident(server, **section)
    assert (get_findings(health), health.unread) == (expected, [])
    for finding in health.findings:
        server.data(finding.next_action, environment="production", **finding.next_arguments)


def test_a_domain_behind_a_cdn_and_another_services_volume_are_no_findings(server, state):
    load_incident(server, {"railway": {"domain": {"cname": ""}, **build_volume(5000)}})
    state.custom_domains[PRODUCTION, API][0]["status"]["cdnProvider"] = "DETECTED_CDN_PROVIDER_CLOUDFLARE"
    state.volumes[PRODUCTION][0]["serviceId"] = WORKER
    health = check_health(server, "production")
    assert health.findings == []
    assert DOMAIN in health.limitations[0]


@pytest.mark.parametrize("operation", ["Usage", "Domains", "LogSamples"])
def test_a_failed_source_is_unread(server, operation):
    stub_response(server, operation, json=build_error_body("Unknown field"))
    assert len(check_health(server).unread) == 1


def test_samples_span_deployments_and_a_full_page_covers_only_its_own_range(server):
    logs = [
        build_log("Surge", 2000, 20),
        build_log("Constant", 288, 2880),
        build_log("On stdout", 1, 1, "info"),
    ]
    recent, any_level, _, baseline = check_incident(
        server, logs=logs, deployments=[build_deployment(21)]
    ).logs
    assert recent.start > now() - timedelta(minutes=11)
    assert "On stdout" in get_messages(any_level.lines)
    assert {line.message for line in baseline.lines} == {"Constant"}


def test_failed_and_rolled_back_deployments_are_omitted_from_samples(server):
    deployments = [
        build_deployment(50, "FAILED", runtime_log=[["error", "Failed start"]]),
        build_deployment(40),
        build_deployment(20, commit=BASELINE_COMMIT),
    ]
    logs = [build_log("Broken release", 5, 39) | {"until_minutes_ago": 21}]
    health = check_incident(server, deployments=deployments, logs=logs)
    assert (health.findings, [line for sample in health.logs for line in sample.lines]) == ([], [])
    events = server.hook("railway", "offlocal_list_events", "production", since=now() - timedelta(hours=1))
    assert [event.summary for event in events] == ["api returned to commit 0a1b2c3"]


def test_traffic_counts_every_request_once(server):
    failures = {"status": 502, "method": "GET", "path": "/orders", "details": "connection refused"}
    load_incident(server, {"railway": {"http": [failures | {"count": 900, "minutes_ago": 300}]}})
    traffic = server.hook("railway", "offlocal_read_traffic", "production", since=now() - timedelta(hours=40))
    totals = Counter()
    for count in traffic.counts:
        totals[count.status] += count.total
    assert totals[502] == 900
    assert 2399 <= totals[200] <= 2415
    assert {count.detail for count in traffic.counts} == {None, "GET /orders: connection refused"}


def test_verified_custom_domains_come_first(server, state):
    generated = "api-production.up.railway.app"
    assert server.hook("railway", "offlocal_list_domains", "production") == [DOMAIN, generated]
    state.custom_domains[PRODUCTION, API][0]["status"]["verified"] = False
    assert server.hook("railway", "offlocal_list_domains", "production") == [generated]


def test_events_name_changed_variables(server):
    for key in ("NODE_ENV", "NEW_FLAG"):
        server.data("set_railway_env_var", environment="staging", key=key, value="enabled", skip_deploys=True)
    events = server.hook("railway", "offlocal_list_events", "staging", since=now() - timedelta(minutes=5))
    assert [event.summary for event in events] == [
        "The variable NODE_ENV was changed",
        "The variable NEW_FLAG was added",
    ]


def test_traffic_is_counted_when_the_http_log_cannot_be_read(server):
    server.intercept(
        lambda request: (
            httpx.Response(200, json=build_error_body("Unknown field"))
            if b"httpLogs" in request.content
            else None
        )
    )
    assert server.data("get_railway_request_counts", environment="staging")["requests_by_status"] == {
        "200": 2
    }
