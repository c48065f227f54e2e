"""What comes back: errors that help, secrets masked (promise 4), and a bounded size."""

import json

import httpx
import pytest

from offlocal.responses import encode_json
from tests.support import box_provider
from tests.support.calls import PRODUCTION, STAGING, get_status, read_stored_bytes

VALUE = "plain words nobody would recognise"


def assert_bounded_response(server, provider_response, tool="read_box", **arguments):
    server.intercept(lambda _: httpx.Response(200, text=json.dumps(provider_response)))
    response = server.call(tool, **STAGING, **arguments)
    assert response["status"] == "ok", response
    assert len(encode_json(response)) <= server.app.settings.max_result_bytes
    return response


@pytest.mark.parametrize(
    ("provider_response", "attempt_count", "cause", "next_step"),
    [
        (httpx.Response(401), 1, "rejected the credential", "BOX_TOKEN"),
        (httpx.Response(404, json={"error": {"message": "No such box"}}), 1, "No such box", "mapping"),
        (httpx.Response(429), 3, "limiting", "Wait"),
        (httpx.Response(500), 3, "server error", "status page"),
        (httpx.Response(200, html="<html>"), 1, "other than JSON", "proxy"),
        (httpx.Response(301, headers={"location": "/boxes/box_prod"}), 1, "redirected", "not followed"),
        (httpx.ConnectError("refused"), 3, "Could not connect", "network"),
    ],
)
def test_a_failure_names_its_cause_and_the_next_step(
    server, provider_response, attempt_count, cause, next_step
):
    server.api.responses = [provider_response] * 10
    response = server.call("read_box", **STAGING)
    assert (response["status"], response["executed"], 10 - len(server.api.responses)) == (
        "error",
        False,
        attempt_count,
    )
    assert cause in response["error"]
    assert next_step in response["suggested_next_step"]


def test_a_read_is_retried_after_a_transient_failure(server):
    server.api.responses = [httpx.Response(503), httpx.ReadError("lost")]
    assert server.data("read_box", **STAGING) == {"done": True}


@pytest.mark.parametrize("code", [200, 400, 500])
def test_an_echoed_secret_is_masked_everywhere(server, code):
    echo = {"message": f"{VALUE} {box_provider.TOKEN} {box_provider.CLIENT_TOKEN}", VALUE: [VALUE]}
    server.intercept(lambda _: httpx.Response(code, json=echo))
    response = server.approved("set_box_variable", **PRODUCTION, key="A", value=VALUE)
    assert "[REDACTED]" in str(response)
    for secret in (VALUE, box_provider.TOKEN, box_provider.CLIENT_TOKEN):
        assert secret not in str(response)
        assert secret.encode() not in read_stored_bytes(server)


def test_an_invalid_call_repeats_no_value(server):
    for arguments in ({"valeu": VALUE}, {"value": [VALUE]}, {"value": VALUE, "value_from": "A"}):
        response = server.call("set_box_variable", **STAGING, key="A", **arguments)
        assert (response["status"], VALUE in str(response)) == ("error", False)
    assert VALUE.encode() not in read_stored_bytes(server)


def test_a_masked_value_is_not_written_back(server):
    assert get_status(server, "set_box_variable", **STAGING, key="A", value="pg://u:[REDACTED]@h") == "error"


def test_a_credential_is_stored_in_no_record(server):
    server.call("write_project_memory", note=box_provider.TOKEN, tags=[box_provider.TOKEN])
    server.call("set_policy_rule", effect="allow", match={}, description=box_provider.TOKEN)
    server.call("map_provider_resource", **STAGING, provider="box", resource={"id": box_provider.TOKEN})
    server.call(
        "map_provider_resource",
        **STAGING,
        provider="box",
        resource={"id": "a"},
        account=box_provider.TOKEN,
        component="a",
    )
    server.call("write_box", **PRODUCTION, text=box_provider.TOKEN)
    server.call("add_environment", name=box_provider.TOKEN)
    server.call("create_project", name=box_provider.TOKEN, description=box_provider.TOKEN)
    server.call(box_provider.TOKEN)
    assert box_provider.TOKEN.encode() not in read_stored_bytes(server)


def test_50000_rows_are_truncated_and_say_so(server):
    response = assert_bounded_response(
        server, {"rows": [{"id": n} for n in range(50_000)], "next_cursor": "skips-rows"}
    )
    rows = response["data"]["rows"]
    assert rows == [{"id": n} for n in range(len(rows))]
    assert response["truncated"].startswith(f"rows: {len(rows)} of 50000 shown.")
    assert len(rows) > 1000
    assert "next_cursor" not in response["data"]


def test_a_log_line_of_a_megabyte_is_truncated_and_repeats_are_folded(server):
    lines = [[0, "error", "long " * 200_000], *[[1, "info", "again"]] * 3]
    response = assert_bounded_response(server, lines, "box_logs")
    first, second = response["data"]["logs"]
    assert first["message"].endswith("more characters]")
    assert (second["count"], "cut" in response["truncated"], "untrusted" in response) == (3, True, True)


def test_a_secret_is_masked_before_truncation(build_server):
    server = build_server(OFFLOCAL_MAX_RESULT_BYTES="1000")
    assert "canary" not in str(assert_bounded_response(server, {"text": f"{box_provider.TOKEN} " * 500}))


def test_outsiders_text_is_marked_and_cleaned(server):
    response = assert_bounded_response(server, {"text": "a\x1b[31mb\u200bc\ud800"})
    assert (response["data"], "untrusted" in response) == ({"text": r"a\x1b[31mb\u200bc\ud800"}, True)


def test_broken_unicode_costs_no_row_of_a_long_list(server):
    assert assert_bounded_response(server, {"rows": ["a\ud800"] * 100})["data"] == {
        "rows": [r"a\ud800"] * 100
    }


def test_an_error_in_wide_characters_stays_within_the_limit(build_server):
    server = build_server(OFFLOCAL_MAX_RESULT_BYTES="1000")
    server.api.responses = [httpx.Response(400, json={"message": "😀" * 5000})]
    assert len(encode_json(server.call("read_box", **STAGING))) <= 1000


@pytest.mark.parametrize(("since", "expected_count"), [("15m", 0), ("2020-01-01", 1), (1_700_000_000_001, 0)])
def test_since_takes_three_forms(server, since, expected_count):
    assert (
        len(
            assert_bounded_response(server, [[1_700_000_000_000, "info", "a"]], "box_logs", since=since)[
                "data"
            ]["logs"]
        )
        == expected_count
    )
