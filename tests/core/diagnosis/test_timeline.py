import httpx
import pytest

from offlocal.plugin.sandbox import NEW_COMMIT
from tests.support.stack import PROVIDERS


@pytest.fixture
def server(guarded):
    return guarded(*PROVIDERS)


def get_timeline(server, **arguments):
    return server.call("get_timeline", environment="production", **arguments)


def test_every_source_comes_in_one_order(server):
    vercel = server.parts["vercel"].state
    deployment = vercel.deploy("production", "main", NEW_COMMIT, minutes_ago=15)
    for minutes_ago in range(1, 11):
        vercel.add_runtime_log(
            deployment, "error", "TypeError: invoice is undefined", minutes_ago=minutes_ago
        )
        vercel.add_request(deployment, 500, minutes_ago=minutes_ago)
    server.approved("set_vercel_env_var", environment="production", key="MAIL_HOST", value="mail.example.com")
    entry_count = len(server.audit())
    reply = get_timeline(server, since="18m")
    events = reply["events"]
    assert [event["time"] for event in events] == sorted(event["time"] for event in events)
    assert [event["kind"] for event in events if event["source"] == "vercel"] == [
        "deployment",
        "error",
        "variable",
    ]
    (approval,) = (event for event in events if event["kind"] == "approval")
    assert ("MAIL_HOST" in approval["summary"], approval["actor"]) == (True, "a person")
    assert sum(filter(None, reply["error_rate"][0]["failed"])) == 10
    assert len(server.audit()) == entry_count + 1


def test_until_leaves_later_events_out(server):
    kinds = {event["kind"] for event in get_timeline(server, since="2h", until="5m")["events"]}
    assert ("deployment" in kinds, "change" in kinds) == (True, False)


@pytest.mark.parametrize("arguments", [{"since": "1h", "until": "2h"}, {"since": "40d"}])
def test_an_empty_or_too_long_period_is_refused(server, arguments):
    assert ("since must be before until" in get_timeline(server, **arguments)["error"], server.exchanges) == (
        True,
        [],
    )


def test_an_unread_source_is_named(server):
    server.intercept(lambda request: httpx.Response(401) if "vercel" in request.url.host else None)
    assert {line.partition(":")[0] for line in get_timeline(server)["unread"]} == {"vercel"}


def test_a_long_timeline_keeps_the_newest_events(server):
    for number in range(200):
        server.parts["vercel"].state.add_variable(
            f"NAME_{number}", "value", ["production"], minutes_ago=300 - number
        )
    reply = get_timeline(server)
    summaries = " ".join(event["summary"] for event in reply["events"])
    assert ("NAME_199 " in f"{summaries} ", "NAME_0 " in summaries) == (True, False)
    assert "Pass until:" in reply["truncated"]
