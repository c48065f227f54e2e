import pytest

from offlocal.plugin.sandbox import NEW_COMMIT
from tests.plugins.github.helpers import call_staging, get_data, stub_response


def get_statuses(result):
    return [(check["name"], check["status"]) for check in result["checks"]]


def test_a_fine_grained_token_gets_workflow_runs_and_commit_statuses(server):
    result = get_data(server, "list_github_checks")
    assert get_statuses(result) == [("CI", "success"), ("Vercel", "success")]
    assert "cannot read check runs" in result["limitation"]


def test_a_classic_token_gets_check_runs_and_commit_statuses(server, state):
    state.has_fine_grained_token = False
    result = get_data(server, "list_github_checks")
    assert [check["name"] for check in result["checks"]] == ["lint", "test", "deploy", "Vercel"]
    assert "limitation" not in result


def test_a_failed_workflow_run_has_the_run_id_of_its_log(server):
    (check,) = get_data(server, "list_github_checks", ref="feature/export")["checks"]
    assert "expected 100 to be 120" in get_data(server, "get_github_job_log", run_id=check["run_id"])["log"]


def test_a_newer_run_replaces_a_failed_run(server, state):
    state.add_failed_run()
    state.add_run("main", NEW_COMMIT, "success")
    assert get_statuses(get_data(server, "list_github_checks")) == [("CI", "success"), ("Vercel", "success")]


def test_a_failure_on_a_later_page_of_statuses_is_listed_first(server, state):
    state.statuses[NEW_COMMIT] = {f"shard {index}": "success" for index in range(120)} | {"last": "error"}
    first_page = get_data(server, "list_github_checks", limit=100)
    second_page = get_data(server, "list_github_checks", cursor=first_page["next_cursor"])
    assert get_statuses(first_page)[0] == ("last", "error")
    assert len({name for name, _ in get_statuses(first_page) + get_statuses(second_page)}) == 122


@pytest.mark.parametrize(
    ("path", "name", "permission"),
    [("/commits/main/status", "CI", "Commit statuses: read"), ("/actions/runs", "Vercel", "Actions: read")],
)
def test_an_unreadable_source_is_a_limitation(server, path, name, permission):
    stub_response(server, path, 403, json={})
    result = get_data(server, "list_github_checks")
    assert get_statuses(result) == [(name, "success")]
    assert permission in result["limitation"]


def test_no_readable_source_is_an_error(server):
    for path in ("/commits/main/status", "/actions/runs"):
        stub_response(server, path, 403, json={})
    assert call_staging(server, "list_github_checks")["status"] == "error"


def test_an_unknown_ref_is_an_error(server):
    assert "404" in call_staging(server, "list_github_checks", ref="absent")["error"]
