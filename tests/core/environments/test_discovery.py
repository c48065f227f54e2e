"""The account and the components that discovery proposes for a linked project."""

import json

import pytest

from offlocal.tools import call_tool
from offlocal_vercel import provider as vercel

LINK = {"projectId": "prj_acmeweb", "orgId": "team_acme"}


def propose_staging(guarded, checkout, file_name, link, *, caller="person", **environ):
    (checkout / ".vercel").mkdir()
    (checkout / ".vercel" / file_name).write_text(json.dumps(link), encoding="utf-8")
    server = guarded(vercel, checkout=checkout, environ=environ)
    response = server.run(call_tool(getattr(server, caller), "discover_resources", {}))
    return response["proposal"]["environments"]["staging"]


@pytest.fixture
def token():
    return vercel.offlocal_build_sandbox().credentials["VERCEL_TOKEN"]


@pytest.mark.parametrize("caller", ["person", "agent"])
def test_a_linked_project_gets_the_only_account(guarded, tmp_path, token, caller):
    environ = {"VERCEL_TOKEN": "", "VERCEL_TOKEN__ALPHA": token}
    (resource,) = propose_staging(guarded, tmp_path, "project.json", LINK, caller=caller, **environ)
    assert (resource["account"], resource["resource"]["projectId"]) == ("alpha", "prj_acmeweb")


def test_a_linked_project_gets_the_account_that_lists_it(guarded, tmp_path, token):
    environ = {
        "VERCEL_TOKEN": "rejected-token",
        "VERCEL_TOKEN__ALPHA": "rejected-too",
        "VERCEL_TOKEN__BETA": token,
    }
    (resource,) = propose_staging(guarded, tmp_path, "project.json", LINK, **environ)
    assert resource["account"] == "beta"


def test_the_default_account_is_preferred_if_several_list_the_project(guarded, tmp_path, token):
    (resource,) = propose_staging(guarded, tmp_path, "project.json", LINK, VERCEL_TOKEN__ALPHA=token)
    assert "account" not in resource


def test_each_project_of_a_monorepo_becomes_a_component(guarded, tmp_path, token):
    projects = [{"id": f"prj_{name}", "name": name, "directory": f"apps/{name}"} for name in ("web", "admin")]
    link = {"orgId": "team_acme", "remoteName": "origin", "projects": projects}
    resources = propose_staging(
        guarded, tmp_path, "repo.json", link, VERCEL_TOKEN="", VERCEL_TOKEN__ALPHA=token
    )
    assert {
        (resource["component"], resource["resource"]["projectId"], resource["account"])
        for resource in resources
    } == {
        ("web", "prj_web", "alpha"),
        ("admin", "prj_admin", "alpha"),
    }
