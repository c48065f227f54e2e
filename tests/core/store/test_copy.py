import json

import pytest
from click.testing import CliRunner

from offlocal.auth.tokens import authenticate_token
from offlocal.cli.main import offlocal
from offlocal.errors import OfflocalError, StoreError
from offlocal.store.copy import copy_store
from tests.support.stores import append_entries, dump_tables, populate_store


def run_copy_command(home, url):
    environ = {"OFFLOCAL_DATABASE_URL": url, "OFFLOCAL_TOKEN": None, "OFFLOCAL_PLUGINS": "none"}
    result = CliRunner().invoke(offlocal, ["store", "copy", "--json", "--home", str(home)], env=environ)
    return json.loads(result.stdout)


def test_every_row_arrives(sqlite_location, postgres_location, monkeypatch):
    monkeypatch.setattr("offlocal.store.copy._BATCH_SIZE", 3)
    source, target = sqlite_location.connect(), postgres_location.connect()
    secret = populate_store(source)
    assert not target.load_catalog().projects
    assert copy_store(source.store, target.store) == source.store.audit.verify_chain()
    assert all(dump_tables(source).values())
    assert dump_tables(target) == dump_tables(source)
    assert target.load_catalog() == source.load_catalog()
    assert authenticate_token(target.app.database, secret).name == "ci"


def test_the_command_copies_once_and_the_chain_continues(sqlite_location, postgres_location):
    populate_store(source := sqlite_location.connect())
    before = source.store.audit.verify_chain()
    assert run_copy_command(sqlite_location.home, postgres_location.url) == {
        "status": "ok",
        "entries": before.entries,
        "head": before.head,
    }
    assert "in use already" in run_copy_command(sqlite_location.home, postgres_location.url)["error"]
    after = postgres_location.connect().store.audit.verify_chain()
    assert (after.entries, after.problem, source.store.audit.verify_chain()) == (
        before.entries + 1,
        None,
        before,
    )


def test_the_command_names_what_is_missing(sqlite_location, postgres_location):
    assert "OFFLOCAL_DATABASE_URL is not set" in run_copy_command(sqlite_location.home, None)["error"]
    assert "There is no store" in run_copy_command(sqlite_location.home, postgres_location.url)["error"]
    assert not sqlite_location.home.exists()


def test_a_broken_chain_is_not_copied(sqlite_location, postgres_location):
    populate_store(source := sqlite_location.connect())
    sqlite_location.execute_sql("delete from audit where seq = 2")
    with pytest.raises(OfflocalError, match="Entry 2 was removed"):
        copy_store(source.store, postgres_location.connect().store)


def test_a_copy_that_fails_halfway_leaves_the_database_empty(sqlite_location, postgres_location):
    populate_store(source := sqlite_location.connect())
    before = dump_tables(target := postgres_location.connect())
    postgres_location.execute_sql("alter table notes add check (note = '')")
    with pytest.raises(StoreError):
        copy_store(source.store, target.store)
    assert dump_tables(target) == before
    assert append_entries(target, "first") == [1]
