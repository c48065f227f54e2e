import pytest

from offlocal.plugin import now
from offlocal.plugin.sandbox import GOOD_COMMIT, NEW_COMMIT
from offlocal.testing import Conformance
from offlocal_github import provider
from tests.plugins.github.helpers import REPO, get_data, get_requests, stub_response
from tests.support.contracts import load_contract
from tests.support.sparse import run_tour_with_fields, run_tour_with_minimal_responses


class TestConformance(Conformance):
    provider = provider


def test_requests_and_sandbox_responses_match_the_api_description(server, state):
    github = load_contract("github")
    server.tour(provider)
    state.has_fine_grained_token = False
    get_data(server, "list_github_checks")
    state.files["large.txt"] = b"0\n" * 2**20
    get_data(server, "get_github_file", path="large.txt", ref="feature/export")
    get_data(server, "list_github_commits", since="2026-01-01T00:00:00Z", path="src")
    get_data(server, "list_github_issues", labels=["bug"], state="all")
    server.hook("github", "offlocal_list_commits", "staging", base=GOOD_COMMIT, head=NEW_COMMIT)
    state.add_run("main", state.branches["main"], "failure")
    server.hook("github", "offlocal_list_events", "staging", since=now())
    server.hook("github", "offlocal_check_health", "staging", since=now())
    documented_exchanges = [
        pair for pair in server.exchanges if not pair[0].url.path.endswith("/logs/stored")
    ]
    assert len(documented_exchanges) > 30
    for request, response in documented_exchanges:
        github.assert_valid_request(request)
        github.assert_valid_response(request, response)


def test_requests_pin_the_api_version(server):
    get_data(server, "get_github_repo_context")
    (request,) = get_requests(server)
    assert str(request.url) == f"https://api.github.com{REPO}"
    assert request.headers["x-github-api-version"] == "2022-11-28"
    assert request.headers["accept"] == "application/vnd.github+json"


def replace_content(body):
    """No example holds valid base64: each has a placeholder or escaped newlines."""
    return body | {"content": "aGkK\n"} if isinstance(body, dict) and "content" in body else body


EXAMPLES = [
    ("", "", "get_github_repo_context", {}, "full_name", "octocat/Hello-World"),
    ("/readme", "", "get_github_repo_readme", {}, "path", "README.md"),
    ("/git/trees/{tree_sha}", "/git/trees/main", "find_github_files", {}, "ref", "main"),
    ("/commits", "", "list_github_commits", {}, "commits.0.message", "Fix all the bugs"),
    (
        "/compare/{basehead}",
        "/compare/a...main",
        "compare_github_commits",
        {"base": "a"},
        "files.0.path",
        "file1.txt",
    ),
    ("/pulls", "", "list_github_pull_requests", {}, "pull_requests.0.title", "Amazing new feature"),
    ("/pulls/{pull_number}", "/pulls/1", "get_github_pull_request", {"number": 1}, "base", "master"),
    ("/issues", "", "list_github_issues", {}, "issues", []),
    ("/issues/{issue_number}", "/issues/1", "get_github_issue", {"number": 1}, "labels", ["bug"]),
    (
        "/issues/{issue_number}/comments",
        "/issues/1/comments",
        "list_github_comments",
        {"number": 1},
        "comments.0.body",
        "Me too",
    ),
    ("/actions/runs", "", "list_github_workflow_runs", {}, "runs.0.status", "queued"),
    (
        "/actions/runs/{run_id}/jobs",
        "/actions/runs/7001/jobs",
        "get_github_workflow_run",
        {"run_id": 7001},
        "jobs.0.name",
        "build",
    ),
    (
        "/commits/{ref}/check-runs",
        "/commits/main/check-runs",
        "list_github_checks",
        {},
        "checks.0.status",
        "neutral",
    ),
]


@pytest.mark.parametrize(("template", "path", "action", "arguments", "field", "expected"), EXAMPLES)
def test_githubs_own_examples_are_read(server, template, path, action, arguments, field, expected):
    example = load_contract("github").get_examples("GET /repos/{owner}/{repo}" + template)[0]
    stub_response(server, path or template, json=replace_content(example["body"]))
    value = get_data(server, action, **arguments)
    assert "temp_clone_token" not in str(value)
    assert "download_url" not in str(value)
    for key in field.split("."):
        value = value[int(key) if key.isdigit() else key]
    assert value == expected


def test_every_example_of_contents_is_read(server):
    examples = load_contract("github").get_examples("GET /repos/{owner}/{repo}/contents/{path}")
    entry_types = set()
    for number, example in enumerate(examples):
        body = replace_content(example["body"])
        stub_response(server, f"/contents/{number}", json=body)
        kind = "dir" if isinstance(body, list) else body["type"]
        entry_types.add(kind)
        if isinstance(body, list):
            files = get_data(server, "list_github_repo_files", path=str(number))["files"]
            assert [file["path"] for file in files] == [entry["path"] for entry in body]
        elif kind != "dir":
            file = get_data(server, "get_github_file", path=str(number))
            assert file["content"] == "hi\n" if kind == "file" else kind in file["limitation"]
    assert entry_types == {"file", "dir", "symlink", "submodule"}


@pytest.mark.parametrize("nulls", [False, True])
def test_the_tour_works_on_minimal_valid_responses(guarded, nulls):
    replies = run_tour_with_minimal_responses(guarded, provider, nulls=nulls, keep={"conclusion", "content"})
    assert replies["get_github_file"]["content"].startswith("import postgres")
    assert "AssertionError" in replies["get_github_job_log"]["log"]
    assert replies["list_github_workflow_runs"]["runs"][0]["status"] == "failure"


def test_the_tour_works_on_responses_with_only_essential_fields(guarded):
    lists = "tree commits statuses context state check_runs workflow_runs jobs"
    fields = (
        "id number name title type path content sha commit message default_branch conclusion head base ref"
    )
    replies = run_tour_with_fields(guarded, provider, f"{lists} {fields}")
    assert replies["get_github_repo_readme"]["content"].startswith("# ")
    assert {entry["type"] for entry in replies["list_github_repo_files"]["files"]} == {"file", "dir"}
    assert "fork" not in replies["list_github_workflow_runs"]["runs"][0]
    assert "AssertionError" in replies["get_github_job_log"]["log"]
