"""A checkout's store is under `.git`, an older one is moved there, and a replaced one is noticed."""

import json
import multiprocessing
import os
import shutil
import sqlite3
from contextlib import closing

import pytest

from offlocal.audit.recorder import AuditRecorder, AuditScope
from offlocal.errors import StoreError
from offlocal.projects import projects, rules
from offlocal.settings import Settings
from offlocal.utils.home import STORE_FILE, find_home
from tests.support import box_provider
from tests.support.calls import STAGING, get_status
from tests.support.checkouts import create_checkout, run_git
from tests.support.stores import StoreLocation, append_entries, read_dump

PROCESS_COUNT = 3
OLD_ENTRY_COUNT = read_dump("sqlite").count('INSERT INTO "audit"')

posix_only = pytest.mark.skipif(os.name == "nt", reason="Windows cannot delete a file that is open.")


@pytest.fixture
def checkout(tmp_path):
    return create_checkout(tmp_path / "main")


@pytest.fixture
def location(checkout):
    with StoreLocation(checkout / ".offlocal") as location:
        yield location


@pytest.fixture
def server(guarded, location):
    """A running server whose home is in the checkout."""
    server = guarded(box_provider.provider, sandbox=False, environ={"BOX_TOKEN": box_provider.TOKEN})
    server.app.settings = Settings.load(location.home, server.app.settings.environ)
    return box_provider.configure_server(server)


def write_old_store(home):
    home.mkdir(parents=True)
    with closing(sqlite3.connect(home / STORE_FILE)) as connection:
        connection.executescript(read_dump("sqlite"))
    (home / "audit.log").write_text('{"tool": "old"}\n', encoding="utf-8")


def list_slugs(directory):
    with StoreLocation(find_home(directory)) as location:
        return [project.slug for project in location.connect().load_catalog().projects]


def create_project_in(directory, name):
    with StoreLocation(find_home(directory)) as location:
        projects.create_project(location.connect(), name)


@pytest.mark.parametrize("flags", ["-fdX", "-ffdx"])
def test_git_clean_loses_nothing_and_a_running_server_sees_a_new_block(server, checkout, location, flags):
    server.data("write_box", **STAGING)
    assert ".offlocal" in run_git(checkout, "clean", flags)
    assert list_slugs(checkout) == ["acme-crm"]
    rules.add_rule(location.connect(), "block", {})
    assert get_status(server, "write_box", **STAGING) == "blocked"
    lines = (checkout / ".git" / "offlocal" / "audit.log").read_bytes().splitlines()
    assert [json.loads(line) for line in reversed(lines)] == server.audit()
    assert run_git(checkout, "status", "--porcelain") == ""


def test_an_old_store_is_moved_with_its_write_ahead_log_and_audit_log(tmp_path, checkout, location):
    write_old_store(source := tmp_path / "source")
    with closing(sqlite3.connect(source / STORE_FILE, isolation_level=None)) as connection:
        connection.execute("update projects set slug = 'only-in-the-wal'")
        shutil.copytree(source, location.home)  # As a process that was killed leaves it.
    assert b"only-in-the-wal" not in location.file.read_bytes()
    context = location.connect()
    assert [project.slug for project in context.load_catalog().projects] == ["only-in-the-wal"]
    AuditRecorder(context).record("new", "New", "success", AuditScope())
    assert not list(location.home.glob(f"{STORE_FILE}*"))
    run_git(checkout, "clean", "-fdX")
    lines = context.app.settings.audit_log.read_bytes().splitlines()
    assert [json.loads(line)["tool"] for line in lines] == ["old", "new"]
    verification = location.connect().store.audit.verify_chain()
    assert (verification.entries, verification.problem) == (OLD_ENTRY_COUNT + 1, None)
    with closing(sqlite3.connect(context.store.backend.name)) as connection:
        assert connection.execute("pragma journal_mode").fetchone() == ("wal",)


@posix_only
def test_a_running_server_of_the_last_release_finds_a_newer_format_after_the_move(location):
    write_old_store(location.home)
    with closing(sqlite3.connect(location.file, isolation_level=None)) as connection:
        assert connection.execute("select version from state").fetchall() == [(1,)]
        location.connect().load_catalog()
        assert connection.execute("select version > 1 from state").fetchall() == [(1,)]
    assert location.connect().store.audit.verify_chain().entries == OLD_ENTRY_COUNT


def test_a_damaged_old_store_stays_where_it_is(location):
    location.home.mkdir()
    location.file.write_bytes(content := b"not a database\n" * 500)
    for _ in range(2):
        with pytest.raises(StoreError, match="cannot be used") as error:
            location.connect().load_catalog()
    assert str(location.file) in str(error.value)
    assert location.file.read_bytes() == content


def append_after_barrier(homes, barrier):
    for home in homes:
        with StoreLocation(home) as location:
            context = location.connect()
            barrier.wait()
            if context.load_catalog().projects:
                append_entries(context, "after the move")


def test_racing_processes_move_a_store_once(tmp_path):
    homes = [create_checkout(tmp_path / str(index)) / ".offlocal" for index in range(5)]
    for home in homes:
        write_old_store(home)
    context = multiprocessing.get_context("spawn")
    barrier = context.Barrier(PROCESS_COUNT, timeout=30)
    processes = [
        context.Process(target=append_after_barrier, args=(homes, barrier)) for _ in range(PROCESS_COUNT)
    ]
    for process in processes:
        process.start()
    for process in processes:
        process.join(60)
    for home in homes:
        with StoreLocation(home) as location:
            verification = location.connect().store.audit.verify_chain()
        assert (verification.entries, verification.problem) == (OLD_ENTRY_COUNT + PROCESS_COUNT, None)


def test_worktrees_share_a_store_that_survives_their_removal(tmp_path, checkout):
    run_git(checkout, "worktree", "add", "-q", worktree := tmp_path / "worktree")
    create_project_in(worktree, "shared")
    for directory in (checkout, worktree):
        run_git(directory, "clean", "-fdX")
        assert list_slugs(directory) == ["shared"]
    run_git(checkout, "worktree", "remove", worktree)
    assert list_slugs(checkout) == ["shared"]


def test_a_worktrees_own_old_store_stays_separate(tmp_path, checkout):
    create_project_in(checkout, "main")
    run_git(checkout, "worktree", "add", "-q", worktree := tmp_path / "worktree")
    write_old_store(worktree / ".offlocal")
    assert list_slugs(worktree) == ["acme-crm"]
    run_git(worktree, "clean", "-fdx")
    assert (list_slugs(worktree), list_slugs(checkout)) == (["acme-crm"], ["main"])


def test_a_submodules_store_survives_cleaning(tmp_path, checkout):
    library = create_checkout(tmp_path / "library")
    run_git(checkout, "-c", "protocol.file.allow=always", "submodule", "add", "-q", library, "library")
    create_project_in(submodule := checkout / "library", "inner")
    create_project_in(checkout, "outer")
    for directory in (submodule, checkout):
        run_git(directory, "clean", "-fdX")
    assert (list_slugs(submodule), list_slugs(checkout)) == (["inner"], ["outer"])


def test_each_home_of_a_monorepo_keeps_its_own_store(checkout):
    write_old_store(checkout / "apps" / "web" / ".offlocal")
    (checkout / "apps" / "web" / "index.js").touch()
    create_project_in(checkout, "root")
    assert list_slugs(checkout / "apps" / "web") == ["acme-crm"]
    run_git(checkout, "clean", "-fdX")
    assert (list_slugs(checkout / "apps" / "web"), list_slugs(checkout)) == (["acme-crm"], ["root"])


@posix_only
@pytest.mark.parametrize("pattern", [STORE_FILE, "*"], ids=["the file", "everything"])
def test_a_running_server_notices_a_deleted_store(server, location, pattern):
    server.data("write_box", **STAGING)
    for path in server.app.settings.data_directory.glob(pattern):
        path.unlink()
    assert "no project" in server.call("write_box", **STAGING)["error"]
    assert len(server.changes) == location.connect().store.audit.verify_chain().entries == 1


@posix_only
def test_a_running_server_notices_a_store_that_another_process_created_anew(server, location):
    server.data("write_box", **STAGING)
    shutil.rmtree(server.app.settings.data_directory)
    projects.create_project(location.connect(), "Second")
    assert [project["slug"] for project in server.call("list_projects")["projects"]] == ["second"]
    server.call("create_project", name="Third")
    verification = location.connect().store.audit.verify_chain()
    assert (verification.entries, verification.problem) == (2, None)


@posix_only
@pytest.mark.parametrize("first_reader", ["server", "other process"])
def test_a_running_server_notices_a_restored_backup(server, location, tmp_path, first_reader):
    server.data("write_box", **STAGING)
    write_old_store(backup := tmp_path / "backup")
    (backup / STORE_FILE).replace(server.app.settings.data_directory / STORE_FILE)
    if first_reader == "other process":
        with pytest.raises(StoreError, match="was replaced"):
            location.connect().load_catalog()
    assert get_status(server, "ship_box", **STAGING) == "blocked"
    verification = location.connect().store.audit.verify_chain()
    assert (verification.entries, verification.problem) == (OLD_ENTRY_COUNT + 1, None)
