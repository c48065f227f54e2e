"""A store that the last release wrote opens whole, on SQLite and on PostgreSQL."""

import subprocess
import sys
from datetime import UTC, datetime

import pytest
import time_machine

from offlocal.approvals.previews import describe_outcome
from offlocal.approvals.service import ApprovalService
from offlocal.store import schema
from tests.support import box_provider
from tests.support.calls import PRODUCTION, STAGING, assert_approval_required, get_status
from tests.support.stores import StoreLocation, describe_schema, dump_tables, read_dump

# The text of each request, with its status, use count and result.
EXPECTED_APPROVALS = {
    "expired": ("expired", 0, None),
    "approved and expired": ("expired", 0, None),
    "pending": ("pending", 0, None),
    "approved": ("approved", 0, None),
    "used": ("used", 1, "success"),
    "failed": ("used", 1, "error"),
    "denied": ("denied", 0, None),
    "denied and received": ("denied", 0, None),
    "revoked": ("revoked", 0, None),
    "revoked and received": ("revoked", 0, None),
    "superseded": ("superseded", 0, None),
    "revoked allowance": ("revoked", 1, "success"),
    "allowance": ("approved", 1, "success"),
    "token revoked": ("revoked", 0, None),
}


@pytest.fixture
def old_location(store_location):
    store_location.home.mkdir()
    store_location.execute_sql(read_dump("postgres" if store_location.url else "sqlite"))
    with time_machine.travel(datetime(2027, 1, 4, 12, 5, tzinfo=UTC)):
        yield store_location


@pytest.fixture
def server(guarded, old_location, no_retry_delays):
    environ = {"BOX_TOKEN": box_provider.TOKEN}
    server = guarded(box_provider.provider, sandbox=False, environ=environ)
    server.app.database = old_location.connect().store
    server.intercept(box_provider.BoxApi())
    return server


def load_approvals(context):
    service = ApprovalService(context)
    return {row.summary.partition(" ")[2]: service.get(row.id) for row in dump_tables(context)["approvals"]}


def test_it_gets_the_schema_of_a_new_store(old_location, tmp_path, request):
    url = old_location.url and request.getfixturevalue("postgres").create_database()
    with StoreLocation(tmp_path / "new", url) as new_location:
        assert describe_schema(old_location.connect()) == describe_schema(new_location.connect())


def test_every_row_is_kept_and_the_audit_chain_verifies(server, old_location):
    dump = read_dump("postgres" if old_location.url else "sqlite").replace('"', "")
    for name, rows in dump_tables(server.person).items():
        old_name = "unsettled" if name == "pending_writes" else name
        assert len(rows) == dump.count(f"INSERT INTO {old_name} "), name
    assert server.call("read_project_memory")["memory"][0]["note"] == "Größe 数据 🙂"
    assert get_status(server, "ship_box", **STAGING) == "blocked"
    assert server.app.database.audit.verify_chain().problem is None
    assert server.app.database.get_state().version == schema.FORMAT_VERSION


def test_each_approval_gets_its_true_status(server):
    approvals = load_approvals(server.person)
    assert {
        text: (request.status, request.use_count, request.result) for text, request in approvals.items()
    } == EXPECTED_APPROVALS
    assert {text for text, request in approvals.items() if request.is_allowance} == {
        "allowance",
        "revoked allowance",
    }
    assert (
        describe_outcome(approvals["revoked allowance"]) == "It was revoked by reviewer. It covered 1 call."
    )


def test_open_approvals_still_decide_their_calls(server):
    pending = load_approvals(server.person)["pending"].id
    assert assert_approval_required(server, "write_box", **PRODUCTION, text="pending") == pending
    server.approve(pending)
    for text in ("pending", "approved"):
        assert get_status(server, "write_box", **PRODUCTION, text=text) == "ok"
    assert get_status(server, "pay_box", **PRODUCTION, text="under the allowance") == "ok"
    assert server.call("write_box", **PRODUCTION, text="denied")["reason"].endswith("by reviewer: Not now")
    for text in ("approved", "used", "failed", "revoked", "denied and received", "approved and expired"):
        assert_approval_required(server, "write_box", **PRODUCTION, text=text)


def test_an_unknown_write_is_still_recognised(server):
    idempotency_keys = {row.id for row in dump_tables(server.person)["pending_writes"]}
    assert "may do it twice" in server.call("write_box", **STAGING, text="lost")["reason"]
    server.data("pay_box", **STAGING, text="lost")
    assert [
        change.headers["idempotency-key"].rpartition("-")[0] in idempotency_keys for change in server.changes
    ] == [True]


def test_alembic_is_imported_only_for_an_older_format(sqlite_location):
    code = (
        "import sys; from offlocal.settings import Settings; from offlocal.store.database import Database\n"
        "with Database(Settings.load(sys.argv[1], {})).transaction(): print('alembic' in sys.modules)"
    )
    sqlite_location.home.mkdir()
    sqlite_location.execute_sql(read_dump("sqlite"))
    homes = [sqlite_location.home, sqlite_location.home, sqlite_location.home.with_name("new")]
    outputs = [
        subprocess.check_output([sys.executable, "-c", code, home], text=True).strip() for home in homes
    ]
    assert outputs == ["True", "False", "False"]
