import json

import pytest
from pydantic import ValidationError

from offlocal_supabase import provider
from offlocal_supabase.plugin import Project
from tests.plugins.supabase.helpers import stub_response

VALUE = "correct horse " + "battery"


def test_the_resource_is_read_in_both_spellings():
    ref = "a" * 20
    assert Project.model_validate({"project_ref": f" {ref}\n"}) == Project.model_validate({"projectRef": ref})


@pytest.mark.parametrize("ref", ["acme-crm", "A" * 20, "a" * 19, "a" * 21, "../" + "a" * 17])
def test_anything_but_a_ref_is_refused(ref):
    with pytest.raises(ValidationError, match="20 lowercase letters"):
        Project.model_validate({"projectRef": ref})


def test_the_production_database_stays_production_under_another_name(server, production):
    server.map("supabase", "dev", {"projectRef": production.ref}, kind="development")
    reply = server.call("query_supabase", environment="dev", sql="INSERT INTO deals VALUES (3, 1, 1, 'won')")
    assert reply["status"] == "approval_required"


def test_the_mapped_project_is_listed_first(server, staging, production):
    projects = server.data("list_supabase_projects", environment="production")["projects"]
    assert [project["ref"] for project in projects] == [production.ref, staging.ref]


def test_the_context_survives_a_paused_project(server, staging):
    assert len(server.data("get_supabase_project_context")["services"]) == 5
    staging.pause()
    context = server.data("get_supabase_project_context")
    assert context["status"] == "INACTIVE"
    assert "service health" in context["limitation"]


@pytest.mark.parametrize(
    ("token", "expected_text"), [("", "SUPABASE_ACCESS_TOKEN"), ("another-token", "HTTP 401")]
)
def test_a_missing_or_wrong_token_is_named(guarded, token, expected_text):
    server = guarded(provider, environ={"SUPABASE_ACCESS_TOKEN": token})
    assert expected_text in server.call("list_supabase_projects", environment="staging")["error"]


@pytest.mark.parametrize(
    ("status", "response", "expected_text"),
    [
        (404, {"json": {"message": "Project not found"}}, "Project not found"),
        (429, {"json": {}, "headers": {"X-RateLimit-Reset": "58"}}, "58 seconds"),
        (500, {"json": {}}, "server error"),
        (200, {"html": "<html></html>"}, "other than JSON"),
        (200, {"json": {}}, "other than the list"),
    ],
)
def test_a_failure_names_its_cause(server, status, response, expected_text):
    stub_response(server, "/functions", status, **response)
    reply = server.call("list_supabase_functions")
    assert reply["status"] == "error"
    assert expected_text in json.dumps(reply)


def test_a_function_has_iso_times_and_its_settings(server):
    function = server.data("get_supabase_function", slug="send-welcome")
    assert (function["created_at"], function["verify_jwt"]) == ("2026-03-02T09:00:00.000Z", True)


@pytest.mark.parametrize("slug", ["../secrets", "x?ref=y", ".."])
def test_a_slug_cannot_leave_its_path(server, slug):
    assert server.call("get_supabase_function", slug=slug)["status"] == "error"
    assert not server.exchanges


def test_a_secret_is_set_and_only_its_name_comes_back(server, staging, production):
    server.data("set_supabase_secret", key="MAIL_API_KEY", value=VALUE)
    assert len(server.exchanges) == 1
    assert (staging.secrets["MAIL_API_KEY"], production.secrets.get("MAIL_API_KEY")) == (VALUE, None)
    reply = server.call("list_supabase_secrets")
    assert reply["data"]["names"] == ["MAIL_API_KEY", "MAIL_FROM"]
    assert server.exchanges[-1][1].json()[0]["value"] not in json.dumps(reply)


@pytest.mark.parametrize(("key", "replaces"), [("MAIL_FROM", True), ("NEW", False)])
def test_the_preview_shows_whether_a_secret_is_replaced(server, key, replaces):
    reply = server.call("set_supabase_secret", environment="production", key=key, value=VALUE)
    assert server.preview(reply["approval_id"])["replaces_a_value"] is replaces


def test_an_echoed_secret_is_masked(server):
    stub_response(server, "/secrets", 400, method="POST", json={"message": f"cannot store {VALUE}"})
    reply = server.call("set_supabase_secret", key="GREETING", value=VALUE)
    assert "cannot store" in reply["error"]
    assert VALUE not in json.dumps([reply, server.audit()], default=str)


@pytest.mark.parametrize(("key", "size"), [("SUPABASE_URL", 10), ("BIG", 24_577)])
def test_a_secret_that_supabase_would_refuse_is_not_sent(server, key, size):
    assert server.call("set_supabase_secret", key=key, value="z" * size)["status"] == "error"
    assert not server.exchanges


def test_a_branch_costs_money_so_it_needs_approval_even_in_staging(server):
    reply = server.call("create_supabase_branch", name="try")
    assert reply["status"] == "approval_required"
    assert "billed" in reply["reason"]
    created = server.approved("create_supabase_branch", name="try")["data"]
    assert server.data("list_supabase_branches")["branches"][0]["project_ref"] == created["project_ref"]


def test_advice_comes_worst_first_even_with_unknown_names(server):
    stub_response(server, "/security", json={"lints": [{"name": "brand_new", "level": "WARN"}]})
    stub_response(
        server,
        "/performance",
        json={"lints": [{"name": "a", "level": "INFO"}, {"name": "b", "level": "ERROR"}]},
    )
    assert [lint["name"] for lint in server.data("list_supabase_advisors")["advice"]] == [
        "b",
        "brand_new",
        "a",
    ]


def test_long_types_come_in_pages_that_concatenate_to_the_file(server):
    types = "".join(f'    column_{number}: "größe" | null\n' for number in range(1500))
    stub_response(server, "/typescript", json={"types": types})
    pages = [server.data("get_supabase_types")]
    while "next_cursor" in pages[-1]:
        pages.append(server.data("get_supabase_types", cursor=pages[-1]["next_cursor"]))
    assert len(pages) > 1
    assert "".join(page["types"] for page in pages) == types


@pytest.mark.parametrize("cursor", ["-1", "next", "²"])
def test_an_invalid_cursor_is_an_error(server, cursor):
    assert "not a cursor" in server.call("list_supabase_functions", cursor=cursor)["error"]
