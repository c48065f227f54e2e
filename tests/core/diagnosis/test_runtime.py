"""The limits between a fault and the baseline: crashes, persistent failures, redirects and rollbacks."""

import pytest

from tests.core.diagnosis.scoring import diagnose_incident


def build_series(count, minutes_ago, until_minutes_ago=0, **fields):
    return {"count": count, "minutes_ago": minutes_ago, "until_minutes_ago": until_minutes_ago, **fields}


def build_failures(message, *timing):
    return {
        "logs": [build_series(*timing, level="error", message=message, path="/cart")],
        "http": [build_series(*timing, status=500, method="GET", path="/cart")],
    }


def build_deployment(state, minutes_ago):
    return {"state": state, "minutes_ago": minutes_ago, "commit": "5e6f7a8b" * 5}


def list_finding_kinds(server, **incident):
    return [finding["kind"] for finding in diagnose_incident(server, incident)["findings"]]


@pytest.mark.parametrize(
    ("message", "minutes_ago", "deployments", "expected_kinds"),
    [
        ("panic: send on closed channel", 20, [], ["process_crashed"]),
        ("[ERROR] Worker (pid:9) was sent SIGKILL! Perhaps out of memory?", 20, [], ["process_crashed"]),
        ("panic: send on closed channel", 300, [], []),
        ("panic: send on closed channel", 20, [build_deployment("SUCCESS", 10)], []),
        ("http: panic serving 10.0.0.1:80: index out of range", 20, [], []),
        ("FATAL: terminating connection due to administrator command", 20, [], []),
    ],
)
def test_one_recent_crash_is_a_finding(server, message, minutes_ago, deployments, expected_kinds):
    logs = [build_series(1, minutes_ago, level="error", message=message)]
    assert list_finding_kinds(server, railway={"logs": logs, "deployments": deployments}) == expected_kinds


@pytest.mark.parametrize(
    ("message", "count", "until_minutes_ago", "expected_kinds"),
    [
        ("KeyError: 'currency'", 70, 0, ["persistent_errors"]),
        ("KeyError: 'currency'", 12, 0, []),
        ("KeyError: 'currency'", 200, 240, []),
        ("Error: read ECONNRESET", 70, 0, []),
        ("Error: read ECONNRESET", 250, 0, ["persistent_errors"]),
    ],
)
def test_a_route_that_has_failed_for_days_is_a_finding(
    server, message, count, until_minutes_ago, expected_kinds
):
    railway = build_failures(message, count, 2880, until_minutes_ago)
    assert list_finding_kinds(server, railway=railway) == expected_kinds


def test_a_failed_build_outranks_a_persistent_failure(server):
    railway = build_failures("KeyError: 'currency'", 100, 2880)
    vercel = {"deployments": [build_deployment("ERROR", 10)]}
    assert list_finding_kinds(server, railway=railway, vercel=vercel) == ["build_failed", "persistent_errors"]


def test_redirects_of_a_crawler_are_no_finding(server):
    http = [build_series(400, 10, status=307, method="GET", path="/account")]
    assert list_finding_kinds(server, vercel={"http": http}) == []


@pytest.mark.parametrize(("until_minutes_ago", "expected_kinds"), [(2.5, []), (0, ["errors_in_logs"])])
def test_errors_that_a_rollback_ended_are_no_finding(server, until_minutes_ago, expected_kinds):
    vercel = build_failures("TypeError: total is not a function", 200, 29, until_minutes_ago)
    vercel |= {"deployments": [build_deployment("READY", 30)], "rollback_minutes_ago": 2.5}
    assert list_finding_kinds(server, vercel=vercel) == expected_kinds
