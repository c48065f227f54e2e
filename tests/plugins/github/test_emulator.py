import httpx
import pytest

from offlocal_github import provider
from tests.plugins.github.helpers import call_staging, get_data, get_requests
from tests.support.contracts import load_contract


@pytest.fixture
def github(emulator):
    headers = {"Authorization": f"Bearer {emulator.token}"}
    with httpx.Client(base_url=emulator.url("github"), headers=headers, trust_env=False) as client:
        yield client


@pytest.fixture
def map_repository(guarded, emulator, github):
    environ = {"GITHUB_TOKEN": emulator.token, "OFFLOCAL_GITHUB_API_URL": emulator.url("github")}
    server = guarded(provider, sandbox=False, environ=environ)

    def create_repository(name, private):
        github.post(
            "/user/repos", json={"name": name, "auto_init": True, "private": private}
        ).raise_for_status()
        server.map("github", "staging", {"repo": f"admin/{name}"}, kind="staging")
        return server

    return create_repository


def assert_valid_requests(server):
    assert server.exchanges
    for request in get_requests(server):
        load_contract("github").assert_valid_request(request)


def test_a_repository_is_read(map_repository):
    server = map_repository("plugin-read", private=True)
    assert get_data(server, "get_github_repo_context")["full_name"] == "admin/plugin-read"
    assert "plugin-read" in get_data(server, "get_github_repo_readme")["content"]
    assert [file["path"] for file in get_data(server, "list_github_repo_files")["files"]] == ["README.md"]
    assert "plugin-read" in get_data(server, "get_github_file", path="README.md")["content"]
    assert len(get_data(server, "list_github_commits")["commits"]) == 1
    assert get_data(server, "list_github_workflow_runs")["runs"] == []
    assert_valid_requests(server)


def test_issues_are_opened_paged_and_discussed(map_repository):
    server = map_repository("plugin-issues", private=True)
    numbers = [get_data(server, "create_github_issue", title=f"Bug {name}")["number"] for name in "abc"]
    first = get_data(server, "list_github_issues", limit=2)
    second = get_data(server, "list_github_issues", cursor=first["next_cursor"])
    assert sorted(issue["number"] for issue in first["issues"] + second["issues"]) == numbers
    get_data(server, "create_github_comment", number=numbers[0], body="日本語")
    assert get_data(server, "list_github_comments", number=numbers[0])["comments"][0]["body"] == "日本語"
    assert_valid_requests(server)


def test_a_pull_request_to_a_public_repository_waits_for_approval(map_repository, github):
    server, repo = map_repository("plugin-public", private=False), "/repos/admin/plugin-public"
    sha = get_data(server, "list_github_commits")["commits"][0]["sha"]
    github.post(f"{repo}/git/refs", json={"ref": "refs/heads/fix/typo", "sha": sha}).raise_for_status()
    change = {"message": "Add notes", "content": "aGkK", "branch": "fix/typo"}
    github.put(f"{repo}/contents/notes.txt", json=change).raise_for_status()
    approval = call_staging(server, "create_github_pull_request", title="Notes", head="fix/typo")
    assert github.get(f"{repo}/pulls").json() == []
    server.approve(approval["approval_id"])
    number = get_data(server, "create_github_pull_request", title="Notes", head="fix/typo")["number"]
    assert get_data(server, "get_github_pull_request", number=number)["head"] == "fix/typo"
    changes = get_data(server, "compare_github_commits", base="main", head="fix/typo")
    assert [file["path"] for file in changes["files"]] == ["notes.txt"]
    assert_valid_requests(server)
