"""What an agent and a provider see of a store that cannot be used."""

import sqlite3
from contextlib import closing, contextmanager

import pytest
from sqlalchemy import Pool, event

from tests.faults.providers import run_scenario


@contextmanager
def simulate_full_disk():
    """The limit is per connection, so it is set on each one that the pool hands out."""

    def limit_pages(connection, *_):
        connection.execute("pragma max_page_count = 1")

    event.listen(Pool, "checkout", limit_pages)
    try:
        yield
    finally:
        event.remove(Pool, "checkout", limit_pages)


def corrupt_store(server):
    server.app.close_database()
    (server.app.settings.home / "offlocal.db").write_bytes(b"not a database\n" * 500)


def bump_store_version(server):
    with closing(sqlite3.connect(server.app.settings.home / "offlocal.db")) as store:
        store.executescript("update state set version = version + 1")


@pytest.mark.parametrize(
    ("fault", "cause"), [(corrupt_store, "cannot be used"), (bump_store_version, "newer")]
)
def test_nothing_is_sent_without_a_store(tmp_path, fault, cause):
    with run_scenario(tmp_path, "fine") as (server, api, _):
        fault(server)
        for tool in ("read_box", "write_box", "get_project_context"):
            assert cause in server.call(tool, environment="fine")["error"]
        assert not api.authorizations


def test_a_disk_that_fills_up_lets_no_write_out_unrecorded(tmp_path):
    with run_scenario(tmp_path, "fine") as (server, api, _):
        server.data("write_box", environment="fine")
        with simulate_full_disk():
            replies = [
                server.call("write_box", environment="fine", text=f"{index:0250}") for index in range(60)
            ]
        assert "disk is full" in replies[-1]["error"]
        write_count = 1 + sum(reply["status"] == "ok" for reply in replies)
        changes = [
            entry for entry in server.audit() if entry["tool"] == "write_box" and entry["result"] != "error"
        ]
        assert len(api.writes) == len(changes) == write_count > 0
        assert server.app.database.audit.verify_chain().problem is None
