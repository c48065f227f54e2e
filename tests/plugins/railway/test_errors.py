import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from offlocal.plugin import Response
from offlocal_railway.errors import explain_error
from tests.plugins.railway.helpers import build_error_body, get_operation_names, stub_response


@pytest.mark.parametrize(
    ("status", "response", "cause"),
    [
        (400, {"json": build_error_body("Problem processing request")}, "Problem processing request"),
        (200, {"json": build_error_body("Two Factor Authentication Required")}, "second factor"),
        (403, {"json": build_error_body("Two Factor Authentication Required")}, "second factor"),
        (200, {"json": {"data": None}}, "neither data nor an error"),
        (200, {"html": "<h1>Maintenance</h1>"}, "other than JSON"),
        (401, {"text": ""}, "RAILWAY_TOKEN"),
        (404, {"text": "Not found"}, "404"),
        (500, {"html": "<h1>Oops</h1>"}, "server error"),
    ],
)
def test_a_failed_read_names_its_cause(server, status, response, cause):
    stub_response(server, "Deployments", status, **response)
    reply = server.call("get_railway_deployments", environment="staging")
    assert reply["status"] == "error"
    assert cause in str(reply)


@pytest.mark.parametrize(("headers", "advice"), [({}, "Wait"), ({"Retry-After": "1800"}, "1800 seconds")])
def test_a_rate_limited_request_is_not_retried(server, headers, advice):
    stub_response(server, "Deployments", 429, json=build_error_body("Rate limited"), headers=headers)
    reply = server.call("get_railway_deployments", environment="staging")
    assert "100 requests an hour" in reply["error"]
    assert advice in str(reply)
    assert get_operation_names(server).count("Deployments") == 1


@pytest.mark.parametrize(
    ("status", "body", "outcome"),
    [
        (200, build_error_body("Not Authorized"), "error"),
        (200, build_error_body("Deployment is not restartable"), "error"),
        (200, {"data": {"deploymentRestart": False}}, "error"),
        (200, build_error_body("Problem processing request"), "unknown"),
        (200, build_error_body("Not Authorized", path=["deploymentRestart", "id"]), "unknown"),
        (200, build_error_body("No such host db.railway.internal"), "error"),
        (200, build_error_body("Internal server error"), "unknown"),
        (200, {}, "unknown"),
        (502, build_error_body("Not Authorized"), "unknown"),
    ],
)
def test_a_failed_mutation_is_sent_once_and_never_reported_as_done(server, status, body, outcome):
    stub_response(server, "Restart", status, json=body)
    assert server.call("restart_railway_deployment", environment="staging")["status"] == outcome
    assert get_operation_names(server).count("Restart") == 1


@pytest.mark.parametrize("status", [200, 400, 500])
@pytest.mark.parametrize("message", ["Problem processing request", "Not Authorized", "Service not found"])
def test_an_error_has_the_trace_id_from_its_extensions(server, status, message):
    stub_response(
        server, "Deployments", status, json=build_error_body(message, extensions={"traceId": "7731"})
    )
    assert "(trace 7731)" in server.call("get_railway_deployments", environment="staging")["error"]


KEYS = st.sampled_from(["errors", "data", "message", "path", "extensions", "traceId"])
BODIES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=3),
    max_leaves=8,
)


@settings(derandomize=True, max_examples=150, deadline=None, database=None)
@given(BODIES)
def test_only_a_response_with_data_and_no_errors_passes(body):
    if error := explain_error(Response(200, {}, json.dumps(body).encode()), None):
        assert error.next_step
    else:
        assert isinstance(body["data"], dict)
        assert not body.get("errors")
