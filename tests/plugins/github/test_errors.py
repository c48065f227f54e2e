import time

import httpx
import pytest

from offlocal_github import provider
from tests.plugins.github.helpers import call_staging, stub_response


def get_context(server):
    return call_staging(server, "get_github_repo_context")


@pytest.mark.parametrize(
    ("status", "response", "expected_texts"),
    [
        (401, {"json": {"message": "Bad credentials"}}, ["Bad credentials", "GITHUB_TOKEN"]),
        (404, {"json": {}}, ["404", "private repository"]),
        (301, {"headers": {"location": "https://api.github.com/repositories/1"}}, ["renamed"]),
        (409, {"json": {"message": "Git Repository is empty."}}, ["push a first commit"]),
        (500, {"text": "<html>"}, ["server error"]),
        (200, {"html": "<html>"}, ["other than JSON"]),
        (
            403,
            {
                "json": {},
                "headers": {
                    "x-accepted-github-permissions": "issues=write,contents=read; pull_requests=write"
                },
            },
            ["issues=write and contents=read or pull_requests=write"],
        ),
        (
            422,
            {
                "json": {
                    "message": "Validation Failed",
                    "errors": [{"field": "head", "code": "invalid"}, "No commits"],
                }
            },
            ["head: invalid; No commits"],
        ),
    ],
)
def test_an_error_names_its_cause_and_the_next_step(server, status, response, expected_texts):
    stub_response(server, "", status, **response)
    reply = get_context(server)
    assert reply["status"] == "error"
    assert [text for text in expected_texts if text not in str(reply)] == []


@pytest.mark.parametrize(
    ("status", "message", "headers"),
    [
        (403, "Slow down", {"retry-after": "120"}),
        (403, "", {"x-ratelimit-remaining": "0", "x-ratelimit-reset": str(int(time.time()) + 86_400)}),
        (403, "You have exceeded a secondary rate limit.", {"x-ratelimit-remaining": "4000"}),
        (429, "", {}),
    ],
)
def test_a_long_rate_limit_is_reported_as_such_and_not_retried(server, status, message, headers):
    headers = headers | {"x-accepted-github-permissions": "metadata=read"}
    stub_response(server, "", status, json={"message": message}, headers=headers)
    reply = str(get_context(server))
    assert "limiting the request rate" in reply
    assert "Try again in" in reply
    assert len(server.exchanges) == 1


def test_a_short_rate_limit_is_retried(server):
    responses = [httpx.Response(403, json={}, headers={"retry-after": "0"})]
    server.intercept(lambda _: responses.pop() if responses else None)
    assert get_context(server)["data"]["full_name"] == "acme/crm"
    assert len(server.exchanges) == 2


def test_a_missing_token_is_named_and_nothing_is_sent(guarded):
    server = guarded(provider, environ={"GITHUB_TOKEN": ""})
    assert "GITHUB_TOKEN" in str(get_context(server))
    assert server.exchanges == []


def test_an_echoed_token_is_masked(server):
    token = server.parts["github"].credentials["GITHUB_TOKEN"]
    stub_response(server, "", 422, json={"message": "Invalid", "errors": [f"saw {token} here"]})
    assert "saw [REDACTED] here" in get_context(server)["error"]
