import html
import re

import httpx

from offlocal.projects import notes


def test_the_grid_and_the_diagnosis_show_what_the_provider_reports(harness, client):
    assert "Healthy" in client.get(f"{harness.get_environment_path('staging')}/diagnosis/report").text
    harness.server.parts["vercel"].faults["missing_variable"].plant()
    assert re.findall(r'pill (\w+)">(Error|Ready)<', client.get("/projects/acme-crm/live").text) == [
        ("error", "Error"),
        ("success", "Ready"),
    ]
    assert (
        "DATABASE_URL is set in production"
        in client.get(f"{harness.get_environment_path('staging')}/diagnosis/report").text
    )
    harness.server.intercept(lambda _: httpx.Response(403, json={"error": {"message": "No access"}}))
    assert client.get("/projects/acme-crm/live").text.count("Not read") == 2


def test_opening_a_project_obeys_policy(harness, client):
    harness.server.rule("block", capability="read")
    assert "Not read" in client.get("/projects/acme-crm/live").text
    assert "Inconclusive" in client.get(f"{harness.get_environment_path('staging')}/diagnosis/report").text
    assert harness.server.exchanges == []


def test_notes_are_written_and_removed(harness, client):
    client.post(
        "/projects/acme-crm/notes",
        data={"note": "Resets nightly", "environment": "staging", "tags": "db, seed"},
    )
    (note,) = notes.read_notes(harness.person, harness.get_environment("staging").project)
    assert (note.environment, note.tags, note.author) == ("staging", ["db", "seed"], "person (console)")
    client.post(f"/projects/acme-crm/notes/{note.id}/remove")
    assert "Resets nightly" not in client.get("/projects").text


def test_notes_are_paginated(harness, client):
    project = harness.get_environment("staging").project
    for index in range(52):
        notes.write_note(harness.person, project, None, f"note-{index}")
    first_page = client.get("/projects").text
    next_url = html.unescape(re.search(r'href="([^"]+)">Older<', first_page)[1])
    second_page = client.get(next_url).text
    first_indexes, second_indexes = (re.findall(r">note-(\d+)<", page) for page in (first_page, second_page))
    assert len(first_indexes) == 50
    assert sorted(map(int, first_indexes + second_indexes)) == list(range(52))
    assert ">Newest<" in second_page
    assert ">Older<" not in second_page


def test_an_environment_is_changed_whole_or_not_at_all_and_removed(harness, client):
    path, before = harness.get_environment_path("staging"), harness.get_environment("staging")
    fields = {"name": "qa", "kind": "development", "branch": "release/2"}
    assert "default policy" in client.post(f"{path}/settings", data=fields).json()["confirm"]
    fields["acknowledged"] = "1"
    assert "already has" in client.post(f"{path}/settings", data=fields | {"name": "production"}).text
    assert harness.get_environment("staging") == before
    client.post(f"{path}/settings", data=fields)
    environment = harness.get_environment("qa").environment
    assert (environment.kind, environment.branch) == ("development", "release/2")
    client.post(f"{path}/remove")
    assert environment.id not in harness.person.load_catalog().environments_by_id


def test_a_project_is_renamed_and_removed(harness, client):
    response = client.post(
        "/projects/acme-crm/settings", data={"name": "Shop", "slug": "store", "description": "New"}
    )
    (project,) = harness.person.load_catalog().projects
    assert (project.name, project.slug, project.description) == ("Shop", "store", "New")
    assert response.json() == {"location": "/projects/store"}
    client.post("/projects/store/remove")
    assert "No projects yet" in client.get("/projects").text


def test_the_grid_explains_how_to_install_a_provider_plugin(start_console):
    client = start_console(sandbox=False).sign_in()
    client.post("/projects", data={"name": "Shop"})
    assert "pip install" in client.get("/projects").text


def test_a_finding_shows_its_fix_and_no_tool_syntax(harness, client):
    harness.server.parts["vercel"].faults["missing_variable"].plant()
    finding = harness.call_tool("diagnose_environment", environment="staging")["findings"][0]
    page = html.unescape(client.get(f"{harness.get_environment_path('staging')}/diagnosis/report").text)
    assert finding["fix"] in page and finding["next_call"]["tool"] not in page
