from offlocal.plugin import now
from offlocal_supabase import provider
from tests.plugins.supabase.helpers import stub_response
from tests.plugins.vercel.minimal_responses import stub_minimal_responses


def test_minimal_valid_responses_are_enough(server):
    stub_minimal_responses(server, "supabase", status="ACTIVE_HEALTHY", name="MAIL_API_KEY")
    assert len(server.tour(provider)) == len(provider.spec.actions)
    assert not server.hook("supabase", "offlocal_check_health", "staging", since=now()).unread
    assert server.hook("supabase", "offlocal_discover_resources")


def test_names_that_supabase_allows_are_accepted(server):
    server.data("get_supabase_types", schemas="public, my-app")
    assert server.exchanges[-1][0].url.params["included_schemas"] == "public,my-app"
    branch = server.approved("create_supabase_branch", name="Größe #2", git_branch="fix/c++")["data"]
    assert (branch["name"], branch["git_branch"]) == ("Größe #2", "fix/c++")
    applied = server.data("apply_supabase_migration", name="notes v1.2", sql="CREATE TABLE notes (id int)")
    assert applied["file"].endswith("_notes v1.2.sql")


def test_the_deprecated_fields_alone_are_enough(server, staging):
    stub_response(server, "/projects", json=[{"id": staging.ref}])
    stub_response(server, staging.ref, json={"name": "acme"})
    stub_response(
        server, "/health", json=[{"name": "db", "healthy": True}, {"name": "auth", "healthy": False}]
    )
    assert server.data("list_supabase_projects")["projects"] == [{"ref": staging.ref}]
    assert server.data("get_supabase_project_context")["ref"] == staging.ref
    assert server.hook("supabase", "offlocal_discover_resources")[0].resource == {"projectRef": staging.ref}
    findings = server.hook("supabase", "offlocal_check_health", "staging", since=now()).findings
    assert [finding.title for finding in findings] == ["Supabase reports auth as unhealthy"]


def test_a_log_row_needs_only_its_message(server):
    rows = [{"event_message": "Ready"}, {"event_message": "Failed", "severity_text": "ERROR"}]
    stub_response(server, "/logs", json={"result": rows})
    (sample,) = server.hook("supabase", "offlocal_check_health", "staging", since=now()).logs
    assert {(line.level, line.message) for line in sample.lines} == {("info", "Ready"), ("error", "Failed")}


def test_a_function_needs_only_its_slug(server):
    stub_response(server, "/functions", json=[{"slug": "hello"}])
    stub_response(server, "/functions/hello", json={"slug": "hello"})
    assert server.data("list_supabase_functions")["functions"] == [{"slug": "hello"}]
    assert server.data("get_supabase_function", slug="hello")["url"].endswith("/hello")
