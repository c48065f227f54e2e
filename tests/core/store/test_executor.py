"""A call that waits for the store holds up no other call."""

import asyncio
import sqlite3
from contextlib import closing
from types import NoneType
from unittest.mock import Mock

import anyio
import pytest

from offlocal.audit.recorder import AuditRecorder, AuditScope
from offlocal.errors import StoreError
from offlocal.tools import call_tool
from tests.support.calls import STAGING


@pytest.mark.parametrize("tool", ["read_box", "write_box", "write_project_memory", "nonsense"])
def test_other_calls_are_answered_while_sqlite_is_locked(server, tool):
    arguments = {"note": "A note."} if tool == "write_project_memory" else {}
    server.data("read_box", **STAGING)

    async def call_while_locked():
        with closing(sqlite3.connect(server.app.database.backend.name, isolation_level=None)) as connection:
            connection.execute("BEGIN IMMEDIATE")
            waiting_call = asyncio.create_task(call_tool(server.agent, tool, STAGING | arguments))
            for _ in range(20):
                assert (await call_tool(server.agent, "list_projects", {}))["status"] == "ok"
            assert not waiting_call.done()
        return await waiting_call

    assert server.run(call_while_locked())["status"] == ("error" if tool == "nonsense" else "ok")
    assert server.audit()[0]["tool"] == tool


def record_concurrently(context, count):
    async def record_entries():
        writes = [
            context.commit_in_group(
                lambda context: AuditRecorder(context).record("tool", "read", "success", AuditScope())
            )
            for _ in range(count)
        ]
        return await asyncio.gather(*writes, return_exceptions=True)

    return anyio.run(record_entries)


def test_concurrent_entries_share_a_transaction_in_postgres(postgres_location, monkeypatch):
    admin = postgres_location.connect()
    backend = admin.app.database.backend
    monkeypatch.setattr(backend, "lock_state", lock_state := Mock(wraps=backend.lock_state))
    assert record_concurrently(admin, 30) == [None] * 30
    assert (lock_state.call_count, admin.store.get_state().audit_seq) == (1, 30)


def test_a_failed_group_fails_each_of_its_callers(postgres_location):
    admin = postgres_location.connect()
    admin.store.get_state()
    postgres_location.execute_sql("drop table audit")
    assert [type(outcome) for outcome in record_concurrently(admin, 3)] == [StoreError] * 3


def test_a_write_that_raises_fails_only_its_own_caller(server, monkeypatch):
    def record_entry(context):
        AuditRecorder(context).record("tool", "read", "success", AuditScope())

    def record_and_raise(context):
        record_entry(context)
        raise ValueError("A bug.")

    async def commit_writes():
        writes = map(server.agent.commit_in_group, [record_entry, record_and_raise, record_entry])
        return await asyncio.gather(*writes, return_exceptions=True)

    monkeypatch.setattr(server.app.database.backend, "is_remote", True)  # Every write is queued.
    audit_seq = server.agent.store.get_state().audit_seq
    assert [type(outcome) for outcome in server.run(commit_writes())] == [NoneType, ValueError, NoneType]
    assert server.agent.store.get_state().audit_seq == audit_seq + 2
