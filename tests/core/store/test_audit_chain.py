from unittest import mock

import pytest

from offlocal.audit.recorder import AuditRecorder, AuditScope
from offlocal.models.audit import AuditFilter
from offlocal.store import schema
from offlocal.store.audit_chain import ChainVerifier
from tests.support.stores import TEXT, append_entries


@pytest.fixture
def audit_repository(admin, monkeypatch):
    monkeypatch.setattr("offlocal.store.repositories.audit._BATCH_SIZE", 2)
    append_entries(admin, *"abcde")
    verified = admin.store.audit.verify_chain()
    assert (verified.entries, verified.problem) == (5, None)
    return admin.store.audit


@pytest.mark.parametrize(
    ("tampering", "problem"),
    [
        ("update audit set summary = 'x' where seq = 5", "Entry 5 was edited."),
        ("delete from audit where seq = 1", "Entry 1 was removed."),
        ("delete from audit where seq = 3", "Entry 3 was removed."),
        ("delete from audit where seq > 3", "The entries after 3 were removed."),
        ("delete from audit", "The entries after 0 were removed."),
        ("delete from audit where seq = 4; update audit set seq = 4 where seq = 5", "Entry 4 was edited."),
        ("delete from audit where seq = 5; update state set audit_seq = 4", "Entry 4 was edited."),
        ("update state set audit_seq = 0", "The entries after 0 were not written by offlocal."),
    ],
)
def test_tampering_is_found(store_location, audit_repository, tampering, problem):
    store_location.execute_sql(tampering)
    assert audit_repository.verify_chain().problem == problem


def test_every_column_is_covered(store_location, audit_repository):
    store_location.execute_sql("create table kept as select * from audit")
    for name in set(schema.audit.c.keys()) - {"seq"}:
        edited = {"change": "true", "follows": 1}.get(name, "'x'")
        store_location.execute_sql(f"update audit set {name} = {edited} where seq = 2")
        assert audit_repository.verify_chain().problem == "Entry 2 was edited.", name
        store_location.execute_sql("delete from audit; insert into audit select * from kept")


def test_the_database_encodes_entries_as_the_hash_does(admin):
    append_entries(admin, TEXT, 'a\n\t\x01"/', "", "null", details='{"a": "é"}', change=True, follows=1)
    append_entries(admin, "a", "head")
    with mock.patch.object(
        ChainVerifier, "verify_rows", autospec=True, wraps=ChainVerifier.verify_rows
    ) as verify:
        admin.store.audit.verify_chain()
    assert verify.call_args_list[0].args[1][0].summary == "head"


def test_a_character_that_the_database_encodes_differently_verifies(admin):
    append_entries(admin, "a", "\x7f", "b", "c")
    verification = admin.store.audit.verify_chain()
    assert (verification.entries, verification.problem) == (4, None)


@pytest.mark.parametrize("assignment", ["tool = cast(tool as blob)", "change = 'x'"])
def test_a_changed_type_is_found(sqlite_location, assignment):
    append_entries(admin := sqlite_location.connect(), *"abc")
    sqlite_location.execute_sql(f"update audit set {assignment} where seq = 2")
    assert admin.store.audit.verify_chain().problem == "Entry 2 was edited."


def test_later_entries_do_not_hide_a_removal(store_location, admin, audit_repository):
    store_location.execute_sql("delete from audit where seq = 5")
    append_entries(admin, "later")
    assert audit_repository.verify_chain().problem == "Entry 5 was removed."


def test_entries_are_filtered_and_paged(admin):
    append_entries(admin, "100% done", "100 done", project="one", environment="staging")
    append_entries(admin, "Other", project="two", change=True)

    def list_sequence_numbers(**conditions):
        return [entry.seq for entry in admin.store.audit.list_entries(AuditFilter(**conditions), 10)]

    assert (
        list_sequence_numbers(),
        list_sequence_numbers(before_seq=3),
        list_sequence_numbers(changes_only=True),
    ) == ([3, 2, 1], [2, 1], [3])
    assert (
        list_sequence_numbers(text="0%"),
        list_sequence_numbers(text="OTHER"),
        list_sequence_numbers(environment="staging"),
    ) == ([1], [3], [2, 1])
    assert (
        list_sequence_numbers(projects=frozenset(["two"])),
        list_sequence_numbers(projects=frozenset()),
    ) == ([3], [])


def test_an_intent_shows_until_it_has_an_outcome(admin):
    audit_repository = admin.store.audit
    intent = AuditRecorder(admin).record("deploy", "Deploy", "unknown", AuditScope(), change=True).seq
    assert [entry.result for entry in audit_repository.list_entries(AuditFilter(), 10)] == ["unknown"]
    append_entries(admin, "Deploy", follows=intent)
    assert [entry.result for entry in audit_repository.list_entries(AuditFilter(), 10)] == ["success"]
