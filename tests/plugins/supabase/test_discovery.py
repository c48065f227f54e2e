import asyncio
import json
from types import SimpleNamespace

import pytest

from offlocal.plugin import OfflocalError
from offlocal_supabase.discovery import find_linked_projects
from tests.plugins.supabase.helpers import write_file

FIRST_REF, SECOND_REF, THIRD_REF = "a" * 20, "b" * 20, "c" * 20


def find_links(checkout, **environ):
    # Without `http`, any request would fail the test.
    candidates = asyncio.run(find_linked_projects(SimpleNamespace(checkout=checkout, environ=environ)))
    return [
        (candidate.resource["projectRef"], candidate.name, candidate.environment) for candidate in candidates
    ]


def test_the_tokens_projects_are_proposed_for_the_environments_that_they_name(server, staging, production):
    candidates = server.hook("supabase", "offlocal_discover_resources")
    assert {candidate.environment: candidate.resource["projectRef"] for candidate in candidates} == {
        "staging": staging.ref,
        "production": production.ref,
    }


def test_an_unlinked_checkout_has_no_candidates(checkout):
    assert find_links(checkout) == []


@pytest.mark.parametrize("content", [FIRST_REF, f"{FIRST_REF}\r\n", f"\ufeff{FIRST_REF}\n"])
def test_a_linked_ref_without_a_name_is_proposed_for_production(checkout, content):
    write_file(checkout, "supabase/.temp/project-ref", content)
    assert find_links(checkout) == [(FIRST_REF, FIRST_REF, "production")]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_linked_project_gives_the_name(checkout, encoding):
    write_file(checkout, "supabase/.temp/project-ref", FIRST_REF)
    write_file(
        checkout,
        "supabase/.temp/linked-project.json",
        json.dumps({"ref": FIRST_REF, "name": "crm-qa"}).encode(encoding),
    )
    assert find_links(checkout) == [(FIRST_REF, "crm-qa", "staging")]


def test_the_variable_overrides_the_linked_ref(checkout):
    write_file(checkout, "supabase/.temp/project-ref", FIRST_REF)
    assert find_links(checkout, SUPABASE_PROJECT_ID=SECOND_REF) == [(SECOND_REF, SECOND_REF, "production")]


def test_the_config_gives_its_remotes_but_not_its_local_label(checkout):
    config = f'\ufeffproject_id = "{FIRST_REF}"\r\n[remotes.staging]\r\nproject_id = "{SECOND_REF}"\r\n'
    write_file(checkout, "supabase/config.toml", config + '[remotes.other]\nproject_id = "env(REF)"\n')
    assert find_links(checkout) == [(SECOND_REF, "staging", "staging")]


def test_the_newer_link_file_gives_its_project_and_branch(checkout):
    state = {
        "project": {"ref": FIRST_REF, "name": "crm"},
        "active_branch": {"ref": THIRD_REF, "name": "develop"},
    }
    write_file(checkout, ".supabase/project.json", json.dumps(state))
    assert find_links(checkout) == [(FIRST_REF, "crm", "production"), (THIRD_REF, "develop", "development")]


def test_text_that_is_no_ref_is_never_reported(checkout):
    write_file(checkout, "supabase/.temp/project-ref", "sbp_" + "0f" * 20)
    assert find_links(checkout) == []


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("supabase/config.toml", b"password = private", "TOML"),
        ("supabase/config.toml", b"remotes = 'private'", "shape"),
        (".supabase/project.json", b'["private"]', "shape"),
        (".supabase/project.json", b"private", "JSON"),
        ("supabase/.temp/project-ref", "private".encode("utf-16"), "UTF-8"),
    ],
)
def test_a_broken_link_file_is_named_but_not_quoted(checkout, name, content, cause):
    write_file(checkout, name, content)
    with pytest.raises(OfflocalError, match=f"{name}.*{cause}") as raised:
        find_links(checkout)
    assert "private" not in str(raised.value)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(("branch", "kind"), [("staging", "staging"), ("fix-login", "development")])
def test_the_stack_link_file_gives_its_project_and_branch(checkout, encoding, branch, kind):
    state = {"project": {"ref": FIRST_REF}, "active_branch": {"ref": SECOND_REF, "name": branch}}
    write_file(checkout, "supabase/.link.json", json.dumps(state).encode(encoding))
    assert find_links(checkout) == [(FIRST_REF, FIRST_REF, "production"), (SECOND_REF, branch, kind)]


@pytest.mark.parametrize("branch", [{"name": "trunk", "is_default": True}, {"name": "prod-eu"}])
def test_a_production_branch_is_not_proposed_for_development(checkout, branch):
    state = {"project": {"ref": FIRST_REF}, "active_branch": {"ref": SECOND_REF, **branch}}
    write_file(checkout, "supabase/.link.json", json.dumps(state))
    assert find_links(checkout) == [(FIRST_REF, FIRST_REF, "production")]


def test_a_linked_ref_that_differs_from_the_linked_project_is_its_branch(checkout):
    write_file(checkout, "supabase/.temp/project-ref", SECOND_REF)
    write_file(checkout, "supabase/.temp/linked-project.json", json.dumps({"ref": FIRST_REF, "name": "crm"}))
    assert find_links(checkout) == [(FIRST_REF, "crm", "production"), (SECOND_REF, SECOND_REF, "development")]
