from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import anyio
import pytest
from sqlalchemy import text

from offlocal.errors import StoreError
from offlocal.models.audit import AuditFilter
from offlocal.models.enums import Role
from offlocal.models.records import Project
from offlocal.projects import projects
from offlocal.tools import call_tool, create_registry
from tests.support.stores import TEXT, append_entries, dump_tables, populate_store


def test_records_come_back_as_they_were_written(store_location, admin):
    populate_store(admin)
    other = store_location.connect()
    catalog = other.load_catalog()
    assert admin.load_catalog() == catalog
    (project,), (mapping,), (rule,) = catalog.projects, catalog.mappings, catalog.rules
    assert (project.description, mapping.resource) == (TEXT, {"projectId": TEXT})
    assert mapping.confirmed is True
    assert (rule.match, rule.priority) == ({"project": "acme-crm", "live": True}, -5)
    assert [note.tags for note in other.store.notes.list_by_text(project, TEXT)] == [["db"]]
    with other.store.transaction() as transaction:
        assert not transaction.imports.add_if_new("state.json")
    assert other.store.pending_writes.find("digest").id == "write"


def test_adding_a_record_hides_no_change_made_elsewhere(store_location, admin):
    projects.create_project(admin, "First")
    admin.load_catalog()
    projects.create_project(store_location.connect(), "Second")
    with admin.store.transaction() as transaction:
        transaction.catalog.add(Project(id="third", slug="third", name="Third"))
    assert [project.slug for project in admin.load_catalog().projects] == ["first", "second", "third"]


def test_a_change_elsewhere_is_seen_at_once(store_location, admin):
    assert not admin.load_catalog().projects
    project, _ = projects.create_project(store_location.connect(), "first")
    assert admin.load_catalog().projects == [project]
    with store_location.connect().store.transaction() as transaction:
        transaction.catalog.update(project, name="renamed")
    assert admin.load_catalog().projects[0].name == "renamed"


def test_removing_a_project_takes_what_it_owns(admin):
    populate_store(admin)
    with admin.store.transaction() as transaction:
        transaction.catalog.delete(transaction.catalog.load().projects[0])
    tables = dump_tables(admin)
    assert not any(tables[name] for name in ("projects", "environments", "mappings", "notes", "selections"))
    assert tables["audit"]


def test_a_failed_write_leaves_nothing(admin):
    append_entries(admin, "before")
    before = dump_tables(admin)
    with pytest.raises(ZeroDivisionError), admin.transaction() as context:
        projects.create_project(context, "never")
        assert context.load_catalog().projects
        context.call_after_commit(pytest.fail)
        raise ZeroDivisionError
    assert dump_tables(admin) == before
    assert not admin.load_catalog().projects


def test_a_write_cannot_go_on_after_one_of_its_steps_failed(admin):
    with pytest.raises(StoreError), admin.transaction() as context:
        append_entries(context, "first half")
        with suppress(StoreError):
            context.store.fetch_all(text("select * from nothing"))
        with suppress(StoreError):
            context.store.catalog.add(Project(id="p", slug="second-half", name=""))
    assert not admin.load_catalog().projects
    assert append_entries(admin, "next") == [1]


def test_reading_makes_no_local_store(sqlite_location):
    admin = sqlite_location.connect()
    admin.store.get_state()
    assert (admin.load_catalog().projects, admin.store.audit.verify_chain().entries) == ((), 0)
    assert not sqlite_location.home.exists()


@pytest.mark.parametrize("invalid_text", ["a\x00b", "a\ud800b"], ids=["nul", "lone surrogate"])
def test_text_that_a_database_cannot_hold_is_still_audited(admin, invalid_text):
    admin.app.registry = create_registry()
    projects.create_project(admin, "acme")
    calls = [
        (invalid_text, {}),
        ("list_environments", {"project": invalid_text}),
        ("list_projects", {invalid_text: 1}),
        ("write_project_memory", {"note": invalid_text, "tags": [invalid_text]}),
        ("create_project", {"name": invalid_text, "description": invalid_text}),
    ]
    for tool, arguments in calls:
        response = anyio.run(call_tool, admin.replace_principal(role=Role.AGENT), tool, arguments)
        assert "cannot be used" not in str(response)
        assert "unhandled" not in str(response)
    assert admin.store.audit.verify_chain().entries == 1 + len(calls)
    assert not admin.store.audit.list_entries(AuditFilter(text=f"{invalid_text}!"), 1)


def test_the_store_works_from_several_threads(admin):
    def create_and_read_project(index):
        project, _ = projects.create_project(admin, f"project-{index}")
        return admin.load_catalog().find_project(project.slug) == project

    with ThreadPoolExecutor(20) as executor:
        assert all(executor.map(create_and_read_project, range(60)))
    verification = admin.store.audit.verify_chain()
    assert (len(admin.load_catalog().projects), verification.entries, verification.problem) == (60, 60, None)


def test_another_thread_does_not_see_an_open_transaction(admin):
    with ThreadPoolExecutor(1) as executor, admin.transaction() as context:
        projects.create_project(context, "uncommitted")
        assert context.load_catalog().projects
        assert not executor.submit(admin.load_catalog).result(timeout=30).projects
    assert admin.load_catalog().projects
