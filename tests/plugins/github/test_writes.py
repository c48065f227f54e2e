import json

import pytest

from offlocal_github.sandbox import serializers
from tests.plugins.github.helpers import FAKE_TOKEN, call_staging, stub_response

LONG_TEXT = "".join(f"Line {number} of the report.\n" for number in range(2000))
WRITES = [
    ("create_github_issue", {"title": "Report", "body": LONG_TEXT}),
    ("create_github_comment", {"number": 1, "body": LONG_TEXT}),
    ("create_github_pull_request", {"title": "Report", "head": "feature/export", "body": LONG_TEXT}),
]


@pytest.fixture
def staging_only_server(server):
    """Only staging maps the sample repository."""
    server.map("github", "production", {"repo": "acme/other"}, kind="production")
    return server


@pytest.mark.parametrize(("action", "arguments"), WRITES)
def test_a_write_to_a_private_repository_of_staging_runs(staging_only_server, action, arguments):
    assert call_staging(staging_only_server, action, **arguments)["status"] == "ok"
    assert json.loads(staging_only_server.changes[0].content)["body"] == LONG_TEXT


@pytest.mark.parametrize(("action", "arguments"), WRITES)
def test_a_discussion_in_a_private_repository_skips_productions_default_but_not_its_rules(
    server, action, arguments
):
    server.map("github", "production", {"repo": "ACME/crm", "branch": "release"}, kind="production")
    assert call_staging(server, action, **arguments)["status"] == "ok"
    server.rule("block", environment="production", capability="write")
    assert call_staging(server, action, **arguments)["status"] == "blocked"


@pytest.mark.parametrize(("action", "arguments"), WRITES)
def test_a_public_write_shows_its_whole_text_to_a_person_whatever_the_rules(
    staging_only_server, state, action, arguments
):
    state.private = False
    staging_only_server.rule("allow", tool=action)
    reply = call_staging(staging_only_server, action, **arguments)
    assert reply["status"] == "approval_required"
    assert "public" in reply["reason"]
    assert json.dumps(LONG_TEXT) in json.dumps(staging_only_server.preview(reply["approval_id"]))
    assert staging_only_server.changes == []
    staging_only_server.approve(reply["approval_id"])
    assert call_staging(staging_only_server, action, **arguments)["status"] == "ok"
    assert len(staging_only_server.changes) == 1


def test_an_approval_does_not_survive_the_repository_going_public(server, state):
    server.rule("approval_required", capability="write")
    server.approve(call_staging(server, "create_github_issue", title="Report")["approval_id"])
    state.private = False
    assert call_staging(server, "create_github_issue", title="Report")["status"] == "approval_required"


def test_what_a_preview_would_hide_is_not_published(staging_only_server, state):
    created = call_staging(
        staging_only_server, "create_github_issue", title="Lo\U000e0041g", body=f"It used {FAKE_TOKEN} here"
    )
    assert (state.issues[-1].title, state.issues[-1].body) == ("Log", "It used [REDACTED] here")
    assert "secret" in created["data"]["note"]


def test_a_pull_request_goes_into_the_mapped_branch(staging_only_server):
    call_staging(staging_only_server, "create_github_pull_request", title="Export", head="feature/export")
    body = json.loads(staging_only_server.changes[0].content)
    assert body == {"title": "Export", "head": "feature/export", "base": "main", "draft": False}


def test_equal_head_and_base_fail_before_approval(server):
    assert "both" in call_staging(server, "create_github_pull_request", title="x", head="main")["error"]


@pytest.mark.parametrize("status", [403, 404])
def test_a_write_runs_after_failed_lookups_that_its_preview_reports(server, status):
    server.rule("approval_required", capability="write")
    for path in ("/commits", "/issues/1"):
        stub_response(server, path, status, json={})
    for action, arguments in [*WRITES[1:], ("dispatch_github_workflow", {"workflow": "ci.yml"})]:
        approval = call_staging(server, action, **arguments)["approval_id"]
        assert "GitHub does not show" in json.dumps(server.preview(approval))
        server.approve(approval)
        assert call_staging(server, action, **arguments)["status"] == "ok"


def test_a_rate_limited_lookup_is_an_error(server):
    stub_response(server, "/commits", 403, json={}, headers={"retry-after": "3600"})
    assert "rate" in call_staging(server, "dispatch_github_workflow", workflow="ci.yml")["error"]


@pytest.mark.parametrize(
    ("field", "value", "cause"), [("archived", True, "archived"), ("has_issues", False, "disabled")]
)
def test_an_issue_in_a_read_only_repository_fails_before_approval(server, state, field, value, cause):
    stub_response(server, "", json=serializers.serialize_repository(state) | {field: value})
    assert cause in call_staging(server, "create_github_issue", title="x")["error"]


def test_a_transferred_issue_is_not_followed_into_another_repository(staging_only_server):
    stub_response(
        staging_only_server,
        "/issues/1",
        301,
        headers={"location": "https://api.github.com/repos/acme/other/issues/9"},
    )
    reply = call_staging(staging_only_server, "create_github_comment", number=1, body="Hello")
    assert reply["status"] == "error"
    assert "moved" in str(reply)
    assert not any("other" in request.url.path for request, _ in staging_only_server.exchanges)
    assert staging_only_server.changes == []


def test_a_write_that_got_a_server_error_is_not_repeated(staging_only_server):
    stub_response(staging_only_server, "/issues", 502, method="POST", json={"message": "Server Error"})
    reply = call_staging(staging_only_server, "create_github_issue", title="Report")
    assert reply["status"] == "unknown"
    assert "list_github_issues" in str(reply)
    assert len(staging_only_server.changes) == 1
