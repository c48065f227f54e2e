import json

from tests.plugins.railway.helpers import build_log_row, get_newest_deployment, get_sent_variables


def get_messages(data):
    return [line["message"] for line in data["logs"]]


def test_the_extra_row_that_railway_sends_is_dropped(server, state):
    get_newest_deployment(state)["output"] = [build_log_row(word) for word in ("one", "two", "three", "four")]
    data = server.data("get_railway_logs", environment="staging", limit=2)
    assert get_messages(data) == ["three", "four"]
    assert data["logs"][0]["timestamp"] == "2026-08-21T10:00:00.123Z"


def test_no_more_than_railways_maximum_is_requested(server):
    server.data("get_railway_logs", environment="staging", limit=50_000)
    assert get_sent_variables(server, "Runtime")[0]["limit"] <= 5000


def test_a_failed_deployment_shows_its_build_and_names_the_running_one(server, state):
    serving = get_newest_deployment(state)["id"]
    state.push_commit("FAILED")
    data = server.data("get_railway_logs", environment="staging")
    assert data["resource"]["deployment_status"] == "FAILED"
    assert any("TS2339" in message for message in get_messages(data))
    assert serving in data["limitation"]
    assert server.data("get_railway_http_logs", environment="staging")["resource"]["deployment_id"] == serving


def test_a_queued_deployment_is_skipped(server, state):
    state.push_commit("QUEUED")
    assert "Listening on port 8080" in get_messages(server.data("get_railway_logs", environment="staging"))


def test_attributes_are_unquoted_kept_and_masked(server, state):
    attributes = {
        "level": '"error"',
        "stack": '"at main.js:3"',
        "user": "not json",
        "password": '"correct horse"',
    }
    get_newest_deployment(state)["output"] = [build_log_row("Login failed", None, **attributes)]
    [line] = server.data("get_railway_logs", environment="staging")["logs"]
    assert line["level"] == "error"
    details = json.loads(line["message"].removeprefix("Login failed "))
    assert details == {"stack": "at main.js:3", "user": "not json", "password": "[REDACTED]"}


def test_a_search_reads_further_back_and_never_reaches_railway(server, state):
    get_newest_deployment(state)["output"] = [
        build_log_row("needle"),
        *(build_log_row(f"hay {number}") for number in range(300)),
    ]
    reply = server.call("get_app_logs", environment="staging", query="needle", limit=5)
    assert '"message": "needle"' in json.dumps(reply)
    assert "needle" not in str(get_sent_variables(server, "Runtime")[0])


def test_a_huge_line_gives_a_bounded_reply(server, state):
    get_newest_deployment(state)["output"] = [build_log_row("word " * 200_000)]
    reply = json.dumps(server.call("get_railway_logs", environment="staging"))
    assert len(reply) < 16_000
    assert "truncated" in reply


def test_no_lines_and_no_deployment_are_explained(server, state):
    data = server.data("get_railway_logs", environment="staging", since="1m")
    assert "No lines" in data["limitation"]
    state.deployments.clear()
    assert "no deployment" in server.data("get_railway_logs", environment="staging")["limitation"]


def test_runtime_lines_do_not_displace_build_errors(server, state):
    state.push_commit("FAILED")
    get_newest_deployment(state)["output"] = [build_log_row(f"line {number}") for number in range(5)]
    assert "TS2339" in str(get_messages(server.data("get_railway_logs", environment="staging", limit=5)))


def test_http_logs_take_a_range_as_an_anchor_and_omit_client_addresses(server, state):
    state.push_commit("CRASHED")
    data = server.data("get_railway_http_logs", environment="staging", since="1h", status=502, limit=7)
    assert get_messages(data) == ["GET /contacts 502 12 ms Application failed to respond"]
    [variables] = get_sent_variables(server, "Requests")
    assert (variables["beforeLimit"], variables["afterLimit"], variables["filter"]) == (
        7,
        0,
        "@httpStatus:502",
    )
    assert variables["beforeDate"] < variables["end"]
    assert not any(b"srcIp" in request.content for request, _ in server.exchanges)
