"""A store that cannot be trusted is refused, never treated as empty."""

import os
import socket
import subprocess
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from sqlalchemy import text

from offlocal.errors import OfflocalError, StoreError
from tests.support.postgres import find_program_directory, get_process_account, running_postgres
from tests.support.stores import StoreLocation, append_entries, dump_tables, populate_store


def assert_store_refused(admin, cause):
    for operation in (admin.load_catalog, admin.store.get_state, lambda: append_entries(admin, "x")):
        with pytest.raises(StoreError, match=cause):
            operation()


@pytest.mark.parametrize(
    "damage",
    [lambda _: b"", lambda _: b"not a database\n" * 500, lambda content: content[: len(content) // 2]],
    ids=["empty", "another file", "cut short"],
)
def test_a_damaged_file_is_refused_and_left_as_it_is(sqlite_location, damage):
    populate_store(admin := sqlite_location.connect())
    admin.app.close_database()
    sqlite_location.file.write_bytes(damaged := damage(sqlite_location.file.read_bytes()))
    assert_store_refused(sqlite_location.connect(), "cannot be used")
    assert sqlite_location.file.read_bytes() == damaged


@pytest.mark.parametrize(
    "damage",
    [
        "drop table state",
        "delete from state",
        "update state set version = 0",
        "drop table state; drop table audit",
    ],
)
def test_damaged_tables_are_refused(store_location, admin, damage):
    populate_store(admin)
    store_location.execute_sql(damage)
    assert_store_refused(admin, "cannot be used")
    assert_store_refused(store_location.connect(), "cannot be used")


def test_unreadable_records_are_refused(store_location, admin):
    populate_store(admin)
    store_location.execute_sql("drop table rules")
    with pytest.raises(StoreError, match="rules"):
        store_location.connect().load_catalog()


def test_a_record_that_is_not_json_is_refused(sqlite_location):
    populate_store(sqlite_location.connect())
    sqlite_location.execute_sql("update rules set match = '{'")
    with pytest.raises(StoreError, match="cannot be used"):
        sqlite_location.connect().load_catalog()


def test_a_newer_store_is_refused_even_by_a_running_process(store_location, admin):
    populate_store(admin)
    store_location.execute_sql("update state set version = version + 1")
    assert_store_refused(admin, "newer offlocal")
    assert_store_refused(store_location.connect(), "newer offlocal")


def test_a_full_disk_loses_nothing_and_is_recoverable(store_location, admin):
    populate_store(admin)
    before = dump_tables(admin)
    if store_location.url:
        store_location.execute_sql(
            "create function no_room() returns trigger language plpgsql as "
            "$$ begin raise disk_full using message = 'the disk is full'; end $$; "
            "create trigger no_room before update on state execute function no_room()"
        )
    else:
        admin.store.fetch_all(text("pragma max_page_count = 1"))
    with pytest.raises(StoreError, match="disk is full"):
        append_entries(admin, "x" * 100_000)
    assert dump_tables(admin) == before
    if store_location.url:
        store_location.execute_sql("drop trigger no_room on state")
    append_entries(admin, "room again")
    assert admin.store.audit.verify_chain().problem is None


@contextmanager
def make_read_only(directory):
    """Root ignores permissions, so it becomes another user meanwhile."""
    for path in (*directory.rglob("*"), directory):
        path.chmod(0o555 if path.is_dir() else 0o444)
    user = os.geteuid()
    os.seteuid(user or 65534)
    try:
        yield
    finally:
        os.seteuid(user)


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX permissions")
def test_a_read_only_home_is_explained():
    with (
        TemporaryDirectory() as directory,
        StoreLocation(Path(directory, "used")) as used,
        StoreLocation(Path(directory, "new")) as new,
    ):
        populate_store(first := used.connect())
        first.app.close_database()
        contexts = used.connect(), new.connect()
        with make_read_only(Path(directory)):
            for admin in contexts:
                with pytest.raises(StoreError, match="writable"):
                    append_entries(admin, "x")


def test_a_read_only_database_is_explained(postgres_location):
    populate_store(postgres_location.connect())
    postgres_location.environ["OFFLOCAL_DATABASE_URL"] += "%20-cdefault_transaction_read_only%3Don"
    with pytest.raises(StoreError, match="read-only"):
        append_entries(postgres_location.connect(), "x")


def test_a_database_that_holds_other_tables_is_left_alone(postgres_location):
    postgres_location.execute_sql("create table projects (title text)")
    assert_store_refused(postgres_location.connect(), "already exists")


@pytest.mark.parametrize(
    "url", ["mysql://user:{}@127.0.0.1/db", "{}", "postgresql://user:{}@127.0.0.1:port/db"]
)
def test_a_bad_url_is_refused_without_being_shown(tmp_path, url):
    with (
        StoreLocation(tmp_path, url.format("hunter2")) as store_location,
        pytest.raises(OfflocalError, match="not a Postg") as error,
    ):
        store_location.connect().load_catalog()
    assert "hunter2" not in str(error.value)


def test_a_database_that_is_down_is_named_without_its_password(tmp_path):
    with socket.socket() as closed_port:
        closed_port.bind(("127.0.0.1", 0))
        url = f"postgresql://user:hunter2@127.0.0.1:{closed_port.getsockname()[1]}/team"
        with (
            StoreLocation(tmp_path, url) as store_location,
            pytest.raises(StoreError, match="'team' on 127") as error,
        ):
            store_location.connect().load_catalog()
    assert "hunter2" not in str(error.value)


def test_a_restart_of_the_database_fails_only_the_write_that_it_interrupts(tmp_path):
    with running_postgres() as server, StoreLocation(tmp_path, server.url) as store_location:
        reader, writer, interrupted = (
            store_location.connect(),
            store_location.connect(),
            store_location.connect(),
        )
        append_entries(writer, "before")
        ((data,),) = reader.store.fetch_all(text("show data_directory"))
        restart = [
            find_program_directory() / "pg_ctl",
            "-D",
            data,
            "-l",
            f"{data}/log",
            "--wait",
            "--mode=fast",
            "restart",
        ]
        with pytest.raises(StoreError), interrupted.transaction() as context:
            append_entries(context, "interrupted")
            subprocess.run(restart, cwd=data, check=True, stdout=subprocess.DEVNULL, **get_process_account())
        assert reader.store.audit.verify_chain().entries == 1
        assert append_entries(writer, "after") + append_entries(interrupted, "again") == [2, 3]
