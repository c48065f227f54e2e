import json

import httpx
import pytest

from offlocal.plugin import OfflocalError
from offlocal_vercel import provider
from offlocal_vercel.sandbox.state import NAME, PROJECT_ID, TEAM

REPOSITORY = {
    "orgId": "team_old",
    "projects": [
        {"id": "prj_root", "name": "root", "directory": "."},
        {"id": "prj_web", "name": "web", "directory": "apps/web", "orgId": "team_new"},
        {"id": "prj_twin", "name": "twin", "directory": "apps/web"},
        {"id": "prj_api", "name": "api", "directory": "apps/api"},
    ],
}


def write_link(directory, name, content, encoding="utf-8"):
    (directory / ".vercel").mkdir(parents=True, exist_ok=True)
    (directory / ".vercel" / name).write_text(json.dumps(content), encoding=encoding)


def get_resources(server, hook="offlocal_find_linked"):
    return [dict(item.resource) for item in server.hook("vercel", hook, None)]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_project_link_is_read_without_a_request(server, checkout, encoding):
    write_link(checkout, "project.json", {"projectId": "prj_a", "orgId": "team_a", "settings": {}}, encoding)
    assert get_resources(server) == [{"projectId": "prj_a", "teamId": "team_a"}]
    assert not server.exchanges


def test_the_two_variables_override_the_files_and_a_user_is_no_team(guarded, checkout):
    write_link(checkout, "project.json", {"projectId": "prj_a", "orgId": "team_a"})
    environ = {"VERCEL_PROJECT_ID": "prj_b", "VERCEL_ORG_ID": "user1"}
    assert get_resources(guarded(provider, checkout=checkout, environ=environ)) == [{"projectId": "prj_b"}]


@pytest.mark.parametrize(
    ("directory", "expected"),
    [
        ("apps/web/src", {"web": "team_new", "twin": "team_old"}),
        ("docs", {"root": "team_old"}),
        (".", {"root": "team_old", "web": "team_new", "twin": "team_old", "api": "team_old"}),
    ],
)
def test_a_repository_link_selects_the_most_nested_projects(guarded, checkout, directory, expected):
    (checkout / ".git").mkdir()
    write_link(checkout, "repo.json", REPOSITORY)
    write_link(checkout / directory, "project.json", {"settings": {}})
    resources = get_resources(guarded(provider, checkout=checkout / directory))
    assert {item["projectName"]: item["teamId"] for item in resources} == expected


@pytest.mark.parametrize("content", [[], {"projects": 3}, {"projects": [{"id": "a", "directory": 1}]}])
def test_a_damaged_link_file_is_named(server, checkout, content):
    write_link(checkout, "repo.json", content)
    with pytest.raises(OfflocalError, match=r"repo\.json"):
        get_resources(server)


def test_the_projects_of_each_team_are_listed(server):
    resource = {"projectId": PROJECT_ID, "projectName": NAME, "teamId": TEAM}
    assert get_resources(server, "offlocal_discover_resources") == [resource]


def test_projects_page_by_from_and_may_be_a_bare_list(server):
    def respond_with_page(request):
        if request.url.path == "/v2/teams":
            return httpx.Response(403, json={"error": {"code": "forbidden"}})
        if request.url.params.get("from") == "more":
            return httpx.Response(200, json=[{"id": "prj_b", "name": "b"}])
        page = {"projects": [{"id": "prj_a", "name": "a"}], "pagination": {"next": "more"}}
        return httpx.Response(200, json=page)

    server.intercept(respond_with_page)
    assert [item["projectId"] for item in get_resources(server, "offlocal_discover_resources")] == [
        "prj_a",
        "prj_b",
    ]


def test_broken_json_names_its_line(server, checkout):
    (checkout / ".vercel").mkdir()
    (checkout / ".vercel" / "project.json").write_bytes(b"{\n// note\n}")
    with pytest.raises(OfflocalError, match="line 2 is not valid JSON"):
        server.hook("vercel", "offlocal_find_linked")


@pytest.mark.parametrize(
    ("directory", "expected"), [(".", ["root", "web", "twin", "api"]), ("apps/api", [None])]
)
def test_each_project_of_a_monorepo_is_a_component(guarded, checkout, directory, expected):
    (checkout / ".git").mkdir()
    write_link(checkout, "repo.json", REPOSITORY)
    (checkout / directory).mkdir(parents=True, exist_ok=True)
    candidates = guarded(provider, checkout=checkout / directory).hook("vercel", "offlocal_find_linked")
    assert [candidate.component for candidate in candidates] == expected
