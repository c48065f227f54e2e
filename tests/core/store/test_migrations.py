import sys
from types import SimpleNamespace

import pytest
from sqlalchemy import text

from offlocal.approvals.binding import compute_digest
from offlocal.errors import StoreError
from offlocal.models.audit import AuditFilter
from offlocal.models.notes import NoteFilter
from offlocal.store import schema
from tests.support.stores import (
    TEXT,
    StoreLocation,
    append_entries,
    describe_schema,
    dump_tables,
    populate_store,
    read_dump,
)


def add_column(operations):
    operations.execute("alter table imports add column size integer not null default 1")


def double_size(operations):
    operations.execute("update imports set size = size * 2")


def add_migrations(monkeypatch, *upgrades):
    for version, upgrade in enumerate(upgrades, schema.FORMAT_VERSION + 1):
        module_name = f"offlocal.store.migrations.format_{version}"
        monkeypatch.setitem(sys.modules, module_name, SimpleNamespace(upgrade=upgrade))
        monkeypatch.setattr(schema, "FORMAT_VERSION", version)


def test_each_step_runs_once_and_in_order(store_location, admin, monkeypatch):
    populate_store(admin)
    add_migrations(monkeypatch, add_column, double_size)
    for later in (store_location.connect(), store_location.connect()):
        assert later.store.fetch_all(text("select size from imports")) == [(2,)]
        append_entries(later, "upgraded")
        assert later.store.audit.verify_chain().problem is None


def test_a_failed_step_leaves_the_old_format_whole(store_location, admin, monkeypatch):
    populate_store(admin)
    before = dump_tables(admin)
    with monkeypatch.context() as patched, pytest.raises(StoreError):
        add_migrations(patched, add_column, add_column)
        store_location.connect().load_catalog()
    assert dump_tables(store_location.connect()) == before
    with pytest.raises(StoreError, match="size"):
        admin.store.fetch_all(text("select size from imports"))


def test_a_store_of_format_1_opens_whole(sqlite_location, tmp_path):
    """Never regenerate the dump: if this fails, the change needs a module in `store/migrations`."""
    sqlite_location.home.mkdir()
    sqlite_location.execute_sql(read_dump("records"))
    admin = sqlite_location.connect()
    with StoreLocation(tmp_path / "new") as new:
        assert describe_schema(admin) == describe_schema(new.connect())
    catalog, store = admin.load_catalog(), admin.store
    assert [str(project_env) for project_env in catalog.environments_by_id.values()] == [
        "acme-crm/production"
    ]
    assert (catalog.mappings[0].resource, catalog.rules[0].priority) == ({"projectId": TEXT}, -5)
    assert [note.note for note in store.notes.list_by_project(catalog.projects[0])] == [TEXT]
    assert store.notes.count(catalog.projects[0], NoteFilter(query="GRÖSSE db", is_by_person=True)) == 1
    assert store.notes.list_by_text(catalog.projects[0], TEXT)
    assert [(token.name, token.projects) for token in store.tokens.list_all()] == [("ci", {"acme-crm"})]
    (approval,) = dump_tables(admin)["approvals"]
    assert store.approvals.find(approval.id).digest == compute_digest(admin, "local", "ship")
    assert store.audit.list_entries(AuditFilter(text="数据"), 10)[0].summary == TEXT
    assert append_entries(admin, "today") == [9]
    assert store.audit.verify_chain().problem is None
