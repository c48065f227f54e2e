import pytest

from offlocal.plugin import Commit
from offlocal.plugin.sandbox import GOOD_COMMIT, NEW_COMMIT
from offlocal_github.sandbox import serializers
from offlocal_github.sandbox.state import Issue
from tests.plugins.github.helpers import call_staging, get_data, get_requests, stub_response


def test_the_commits_hook_gives_those_after_the_base_oldest_first(server):
    result = server.hook(
        "github", "offlocal_list_commits", "staging", base=GOOD_COMMIT, head="feature/export"
    )
    assert result[0] == Commit(
        sha=NEW_COMMIT, message="Store invoices in the database", author="acme-developer"
    )
    assert [commit.message for commit in result[1:]] == ["Export contacts as CSV"]


def test_a_commit_without_an_account_shows_its_subject_and_name(server, state):
    state.commits[NEW_COMMIT] = "Subject\r\n\r\nA long body"
    stub_response(
        server, "/commits", json=[serializers.serialize_commit(state, NEW_COMMIT) | {"author": None}]
    )
    (commit,) = get_data(server, "list_github_commits")["commits"]
    assert (commit["message"], commit["author"]) == ("Subject", "Acme developer")


def test_compare_lists_files_and_gives_one_diff_on_request(server):
    changes = get_data(server, "compare_github_commits", base=GOOD_COMMIT)
    assert changes["files"] == [{"path": "src/db.ts", "status": "modified", "additions": 1, "deletions": 0}]
    diff = get_data(server, "compare_github_commits", base=GOOD_COMMIT, path="src/db.ts")
    assert "+export const sql" in diff["patch"]
    assert (
        get_data(server, "compare_github_commits", base=GOOD_COMMIT, path="src/")["files"] == changes["files"]
    )
    assert "not among" in call_staging(server, "compare_github_commits", base=GOOD_COMMIT, path="x")["error"]


@pytest.mark.parametrize("ref", ["other:main", "other:crm:main", "a...b", "../x", "main?x=1", "a b", " "])
def test_a_ref_cannot_name_another_repository(server, ref):
    assert call_staging(server, "compare_github_commits", base="main", head=ref)["status"] == "error"
    assert call_staging(server, "create_github_pull_request", title="x", head=ref)["status"] == "error"
    assert server.exchanges == []


def test_pages_lose_nothing_when_the_limit_changes(server, state):
    state.issues += [Issue(number, "Bug") for number in range(2, 6)]
    first = get_data(server, "list_github_issues", limit=3)
    second = get_data(server, "list_github_issues", limit=50, cursor=first["next_cursor"])
    assert [issue["number"] for issue in first["issues"] + second["issues"]] == [5, 4, 3, 2, 1]
    assert "next_cursor" not in second


def test_a_later_page_can_be_requested_in_smaller_parts(server, state):
    state.issues += [Issue(number, "Bug") for number in range(2, 13)]
    page, numbers = {}, []
    for limit in (4, 3, 1, 100):
        page = get_data(server, "list_github_issues", limit=limit, cursor=page.get("next_cursor"))
        assert len(page["issues"]) <= limit
        numbers += [issue["number"] for issue in page["issues"]]
    assert numbers == list(range(12, 0, -1))


def test_the_next_link_is_never_followed(server):
    stub_response(
        server, "/issues", json=[], headers={"link": '<https://example.com/issues?page=2>; rel="next"'}
    )
    get_data(server, "list_github_issues", cursor=get_data(server, "list_github_issues")["next_cursor"])
    assert [request.url.host for request in get_requests(server)] == ["api.github.com"] * 2


@pytest.mark.parametrize("action", ["list_github_issues", "find_github_files"])
def test_an_invalid_cursor_is_rejected(server, action):
    assert "cursor" in call_staging(server, action, cursor="https://example.com/?page=2")["error"]
    assert server.exchanges == []


def test_pull_requests_are_not_issues(server, state):
    state.issues.append(Issue(2, "Export", head="feature/export"))
    assert [issue["number"] for issue in get_data(server, "list_github_issues")["issues"]] == [1]
    assert get_data(server, "get_github_issue", number=2)["is_pull_request"] is True


def test_a_pull_request_from_a_deleted_fork_whose_mergeability_is_unknown(server, state):
    pull = serializers.serialize_pull_request(state, Issue(2, "Fix", head="main"))
    pull |= {"mergeable": None, "user": None, "head": pull["head"] | {"repo": None, "label": "other:main"}}
    stub_response(server, "/pulls/2", json=pull)
    result = get_data(server, "get_github_pull_request", number=2)
    assert result["head"] == "other:main"
    assert "mergeable" not in result
    assert "call again" in result["limitation"]
