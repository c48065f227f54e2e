"""Merges, releases and review comments."""

import json

import pytest

from offlocal.plugin.sandbox import GOOD_COMMIT, NEW_COMMIT
from offlocal_github import provider
from offlocal_github.sandbox.state import FEATURE_BRANCH, FEATURE_COMMIT, Issue
from tests.plugins.github.helpers import call_staging, get_data, stub_response

MERGE = "merge_github_pull_request"


@pytest.fixture(autouse=True)
def pull(server, state):
    state.branches |= {"staging": NEW_COMMIT, "topic": NEW_COMMIT}
    server.map("github", "staging", {"repo": "acme/crm", "branch": "staging"})
    state.issues.append(Issue(2, "Export contacts", head=FEATURE_BRANCH))
    return state.issues[-1]


@pytest.mark.parametrize("environment", ["staging", "production"])
@pytest.mark.parametrize(
    ("base", "status"), [("main", "approval_required"), ("staging", "ok"), ("topic", "ok")]
)
def test_the_base_branch_decides_whether_a_merge_needs_approval(server, pull, environment, base, status):
    pull.base = base
    assert server.call(MERGE, environment=environment, number=2)["status"] == status
    assert bool(pull.merge_commit) == (status == "ok")


def test_an_allow_rule_for_staging_does_not_reach_productions_branch(server):
    server.rule("allow", environment="staging")
    assert call_staging(server, MERGE, number=2)["status"] == "approval_required"


def test_a_block_on_production_deploys_holds_from_staging(server):
    server.rule("block", environment="production", capability="deploy")
    assert call_staging(server, MERGE, number=2)["status"] == "blocked"


def test_a_default_branch_that_no_environment_has_needs_approval(server):
    server.map("github", "production", {"repo": "acme/other"})
    assert call_staging(server, MERGE, number=2)["status"] == "approval_required"


@pytest.mark.parametrize("change", ["head", "base", "check"])
def test_an_approval_covers_only_what_was_shown(server, state, pull, change):
    server.map("github", "eu", {"repo": "acme/crm", "branch": "topic"}, kind="production")
    server.approve(call_staging(server, MERGE, number=2)["approval_id"])
    if change == "head":
        state.branches[FEATURE_BRANCH] = GOOD_COMMIT
    elif change == "base":
        pull.base = "topic"
    else:
        state.statuses[FEATURE_COMMIT] = {"audit": "failure"}
    assert call_staging(server, MERGE, number=2)["status"] == "approval_required"
    assert not server.changes


def test_the_preview_shows_failing_checks_and_the_request_names_the_head(server, state):
    state.statuses[FEATURE_COMMIT] = {"audit": "pending"}
    approval_id = call_staging(server, MERGE, number=2)["approval_id"]
    preview = server.preview(approval_id)
    assert (preview["failing_checks"], preview["other_checks"]) == (["CI"], ["audit (pending)"])
    server.approve(approval_id)
    state.statuses[FEATURE_COMMIT] = {"audit": "success"}
    assert get_data(server, MERGE, number=2)["sha"] == state.branches["main"]
    assert json.loads(server.changes[0].content) == {"sha": FEATURE_COMMIT, "merge_method": "merge"}
    assert "already merged" in call_staging(server, MERGE, number=2)["error"]


def test_a_draft_or_an_unexpected_head_is_rejected(server, pull):
    assert FEATURE_COMMIT in call_staging(server, MERGE, number=2, sha=GOOD_COMMIT)["error"]
    pull.draft = True
    assert "draft" in call_staging(server, MERGE, number=2)["error"]


def test_a_head_that_moves_during_the_request_is_explained(server, pull):
    pull.base = "staging"
    stub_response(server, "/pulls/2/merge", 409, "PUT", json={"message": "Head branch was modified"})
    assert "head moved" in call_staging(server, MERGE, number=2)["suggested_next_step"]


def test_a_release_is_pinned_to_the_commit_in_its_preview(server, state):
    assert call_staging(server, "create_github_release", tag="v1")["status"] == "approval_required"
    server.approved("create_github_release", environment="staging", tag="v1")
    assert state.releases[0]["target_commitish"] == state.tags["v1"] == NEW_COMMIT


def test_a_release_of_an_existing_tag_uses_that_tags_commit(server, state):
    state.tags["v1"] = GOOD_COMMIT
    assert "another commit" in call_staging(server, "create_github_release", tag="v1", ref="main")["error"]
    assert get_data(server, "create_github_release", tag="v1", draft=True)["commit"] == GOOD_COMMIT


def test_a_review_comment_and_its_reply_are_listed(guarded):
    server = guarded(provider)
    number = get_data(server, "create_github_pull_request", title="Export", head=FEATURE_BRANCH)["number"]
    comment = get_data(
        server, "create_github_review_comment", number=number, body="Why?", path="a.ts", line=3
    )
    get_data(server, "create_github_review_comment", number=number, body="Speed.", in_reply_to=comment["id"])
    _, reply = get_data(server, "list_github_review_comments", number=number)["comments"]
    assert (reply["path"], reply["line"], reply["in_reply_to"]) == ("a.ts", 3, comment["id"])
    assert (
        "path and line"
        in call_staging(server, "create_github_review_comment", number=number, body="?")["error"]
    )
