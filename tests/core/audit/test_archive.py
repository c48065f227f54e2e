"""Archiving keeps the whole chain verifiable."""

import gzip
from dataclasses import replace
from unittest import mock

import pytest

from offlocal.approvals.service import ApprovalService
from offlocal.audit.archive import archive_entries, find_archivable_entries
from offlocal.audit.archive_file import compute_file_digest
from offlocal.audit.export import export_entries
from offlocal.audit.recorder import AuditRecorder
from offlocal.audit.verification import verify_with_archives
from offlocal.errors import OfflocalError
from offlocal.guard.refusals import submit_request
from offlocal.models.audit import AuditFilter
from offlocal.models.enums import Role
from offlocal.store.copy import copy_store
from tests.support.stores import TEXT, append_entries, build_request, dump_tables, populate_store

OLD, CUTOFF, FUTURE = "2020-01-01T00:00:00.000Z", "2021-01-01T00:00:00.000Z", "2999-01-01T00:00:00.000Z"


@pytest.fixture
def directory(admin, tmp_path, monkeypatch):
    """The store has five old entries and two new ones. A file takes three."""
    monkeypatch.setattr("offlocal.audit.archive._MAX_ENTRIES_PER_FILE", 3)
    monkeypatch.setattr("offlocal.store.repositories.audit._BATCH_SIZE", 2)
    append_entries(admin, "a", "b", TEXT, "d", "e", timestamp=OLD, details='{"sql": "select 1"}')
    append_entries(admin, "f", "g")
    return tmp_path / "archives"


def run_archive(context, directory, before=CUTOFF):
    archives = archive_entries(context, find_archivable_entries(context, before), directory)
    return [directory / archive.file_name for archive in archives]


def assert_intact(context, entry_count, *directories):
    verification = verify_with_archives(context, directories)
    assert (verification.entries, verification.archived, verification.problem) == (entry_count, 0, None)


def test_old_entries_move_and_the_chain_verifies(admin, directory):
    paths = run_archive(admin, directory)
    assert sorted(directory.iterdir()) == paths and len(paths) == 2
    assert [entry.seq for entry in admin.store.audit.list_entries(AuditFilter(), 10)] == [9, 8, 7, 6]
    verification = admin.store.audit.verify_chain()
    assert (verification.entries, verification.archived, verification.problem) == (4, 5, None)
    assert_intact(admin, 9)
    assert run_archive(admin, directory) == []


def test_the_entries_that_record_archives_can_be_archived_elsewhere(admin, directory, tmp_path):
    run_archive(admin, directory)
    run_archive(admin, tmp_path / "other", FUTURE)
    assert_intact(admin, 11)


def test_an_old_time_after_a_new_one_stays_in_the_store(admin, directory):
    append_entries(admin, "h", timestamp=OLD)
    assert find_archivable_entries(admin, CUTOFF) == range(1, 6)


@pytest.mark.parametrize(
    ("tampering", "problem"),
    [
        ("delete from audit where seq = 6", "Entry 6 was removed."),
        ("delete from audit where seq = 9", "Entry 4 was removed."),
        ("delete from audit where seq > 7", "Entry 1 was removed."),
        ("update audit set details = 'x' where seq = 9", "Entry 1 was removed."),
        ("update audit set details = replace(details, 'archives', 'x') where seq = 9", "Entry 9 was edited."),
        (
            """update audit set details = replace(replace(details, '"last_seq":5', '"last_seq":6'), 'HASH_5',
            (select hash from audit where seq = 6)) where seq = 9; delete from audit where seq = 6""",
            "Entry 9 was edited.",
        ),
    ],
)
def test_a_changed_boundary_is_detected_without_the_files(
    store_location, admin, directory, tampering, problem
):
    tampering = tampering.replace("HASH_5", admin.store.audit.find_hash(5))
    run_archive(admin, directory)
    store_location.execute_sql(tampering)
    assert admin.store.audit.verify_chain().problem == problem


@pytest.mark.parametrize("index", [0, 1])
def test_an_edited_or_removed_file_is_detected(admin, directory, index):
    path = run_archive(admin, directory)[index]
    content = path.read_bytes()
    for edited_content in (
        content[:-9],
        gzip.compress(gzip.decompress(content).replace(b"select", b"delete")),
    ):
        path.write_bytes(edited_content)
        assert verify_with_archives(admin).problem == f"The archive file {path} was edited."
    path.unlink()
    assert f"{path} is missing" in verify_with_archives(admin).problem


def test_an_appended_entry_cannot_vouch_for_an_edited_file(admin, directory):
    path = run_archive(admin, directory)[1]
    (entry,) = admin.store.audit.list_entries(AuditFilter(), 1)
    previous_digest = compute_file_digest(path)
    path.write_bytes(gzip.compress(gzip.decompress(path.read_bytes()).replace(b"select", b"delete")))
    with admin.transaction() as context:
        details = entry.details.replace(previous_digest, compute_file_digest(path))
        context.store.audit.append(replace(entry, details=details))
    assert verify_with_archives(admin).problem == "Entry 4 was edited."


def test_moved_files_are_found_in_a_given_directory(admin, directory, tmp_path):
    run_archive(admin, directory)
    assert_intact(admin, 9, directory.rename(tmp_path / "moved"))


def test_a_broken_chain_is_not_archived(store_location, admin, directory):
    store_location.execute_sql("update audit set summary = 'x' where seq = 2")
    with pytest.raises(OfflocalError, match="Entry 2 was edited"):
        run_archive(admin, directory)
    assert len(dump_tables(admin)["audit"]) == 7 and not list(directory.iterdir())


@pytest.mark.parametrize(
    "target",
    ["os.fsync", "offlocal.audit.archive.compute_file_digest", f"{AuditRecorder.__module__}.AuditEntry"],
)
def test_an_interruption_loses_nothing(admin, directory, target):
    with mock.patch(target, side_effect=KeyboardInterrupt), pytest.raises(KeyboardInterrupt):
        run_archive(admin, directory)
    assert len(dump_tables(admin)["audit"]) == 7
    assert run_archive(admin, directory) == sorted(directory.iterdir())
    assert_intact(admin, 9)


def test_a_concurrent_archive_stops_the_other(admin, directory):
    entry_ids = find_archivable_entries(admin, CUTOFF)
    run_archive(admin, directory)
    with pytest.raises(OfflocalError, match="Another command"):
        list(archive_entries(admin, entry_ids, directory))
    assert_intact(admin, 9)


def test_a_concurrent_archive_does_not_fail_verification(admin, directory):
    verification = admin.store.audit.verify_chain(lambda *_: run_archive(admin, directory))
    assert (verification.archived, verification.problem) == (5, None)


def test_a_concurrent_archive_fails_an_export(admin, directory):
    with pytest.raises(OfflocalError, match="incomplete"):
        list(export_entries(admin, AuditFilter(), "csv", lambda *_: run_archive(admin, directory)))


@pytest.mark.parametrize("changes", [{"role": Role.AGENT}, {"projects": frozenset(["acme"])}])
def test_only_an_admin_of_all_projects_may_archive(admin, directory, changes):
    with pytest.raises(OfflocalError):
        list(archive_entries(admin.replace_principal(**changes), range(1, 3), directory))
    assert not directory.exists()


def test_approvals_and_unknown_writes_outlive_their_entries(sqlite_location, postgres_location, tmp_path):
    source, copy = sqlite_location.connect(), postgres_location.connect()
    populate_store(source)
    submit_request(source, build_request(source, "pending"))
    open_requests = ApprovalService(source).list_open()
    run_archive(source, tmp_path, FUTURE)
    assert open_requests and ApprovalService(source).list_open() == open_requests
    assert source.store.pending_writes.find("digest")
    copy_store(source.store, copy.store)
    assert_intact(copy, source.store.get_state().audit_seq)
