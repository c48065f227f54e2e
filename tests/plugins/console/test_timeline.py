import html
import re
from dataclasses import replace

import httpx

from offlocal_console.labels import EVENT_KINDS
from offlocal_console.timeline_chart import TimelineChart
from tests.plugins.console.releases import INCIDENT_ERROR, add_incident
from tests.support.audit import append_entry, build_entry


def fetch_events_page(harness, client, **bounds):
    return client.get(f"{harness.get_environment_path('production')}/timeline/events", params=bounds)


def list_event_texts(response):
    rows = re.findall(r'<li id="event-\d+">(.*?)</li>', response.text, re.S)
    return [" ".join(html.unescape(re.sub(r"<[^>]*>", " ", row)).split()) for row in rows]


def test_events_are_listed_in_order_over_the_error_rate(harness, client):
    add_incident(harness)
    arguments = {"environment": "production", "key": "INVOICE_FORMAT", "value": "pdf"}
    client.post(f"/approvals/{harness.call_tool('set_vercel_env_var', **arguments)['approval_id']}/approve")
    harness.call_tool("set_vercel_env_var", **arguments)
    response = fetch_events_page(harness, client, since="3h")
    texts = list_event_texts(response)
    kinds = [text.split()[3] for text in texts]
    assert kinds[:2] == ["Deployment", "Error"] and INCIDENT_ERROR in texts[1]
    assert kinds[-3] == "Approval" and set(kinds[-2:]) == {"Variable", "Change"}
    assert texts[-3].endswith(harness.server.audit()[1]["approvedBy"])
    assert "7 of " in response.text and 'class="bar"' in response.text
    assert response.text.count('class="overlay') == 2


def test_events_are_shown_when_the_provider_cannot_be_read(harness, client):
    harness.server.approve(
        harness.call_tool("create_vercel_deployment", environment="production")["approval_id"]
    )
    harness.server.intercept(lambda _: httpx.Response(403, json={"error": {"message": "No access"}}))
    response = fetch_events_page(harness, client)
    assert "No error rate is available" in response.text and "Not read" in response.text
    assert "Approved: Deploy" in list_event_texts(response)[-1] and 'class="lane"' in response.text


def test_the_page_and_the_markdown_hold_more_events_than_an_agents_reply(harness, client):
    with harness.app.database.transaction() as transaction:
        for index in range(300):
            entry = build_entry(
                harness.server.agent,
                "deploy",
                f'Change {index} <img src="x">',
                "success",
                project="acme-crm",
                environment="production",
            )
            append_entry(transaction, replace(entry, change=True))
    assert "truncated" in harness.call_tool("get_timeline", environment="production")
    response = fetch_events_page(harness, client, since="1h")
    assert sum("<img" in text for text in list_event_texts(response)) == 300 and "<img" not in response.text
    path = f"{harness.get_environment_path('production')}/timeline/markdown"
    assert client.post(path, data={"since": "1h"}).json()["file_text"].count("`Change ") == 300


def test_invalid_bounds_are_explained(harness, client):
    for bounds in ({"since": "yesterday-ish"}, {"since": "1h", "until": "2h"}, {"since": "90d"}):
        response = fetch_events_page(harness, client, **bounds)
        assert response.status_code == 400 and "since" in response.text


def test_the_chart_groups_close_events_and_keeps_uncounted_intervals():
    events = [
        {"time": f"2027-01-01T{time}Z", "kind": kind, "summary": ""}
        for time, kind in [("01:00", "commit"), ("01:01", "commit"), ("05:00", "other"), ("09:00", "commit")]
    ]
    rate = {"source": "web", "counted": "requests", "requests": [None, 0, 10], "failed": [None, 0, 2]}
    chart = TimelineChart(
        {"since": "2027-01-01T00:00Z", "until": "2027-01-01T10:00Z", "events": events, "error_rate": [rate]}
    )
    assert {
        kind: [(marker.x, marker.count) for marker in markers] for kind, markers in chart.lanes.items()
    } == {
        "commit": [(10, 2), (90, 1)],
        "other": [(50, 1)],
    }
    [series] = chart.series
    assert ([bar.request_count for bar in series.bars], series.scale_maximum) == ([None, 0, 10], 0.25)


def test_each_kind_has_its_own_shape():
    assert len({kind.path for kind in EVENT_KINDS.values()}) == len(EVENT_KINDS)
