"""Searching and paging notes, and which of them reach the agent's context."""

import pytest

from offlocal.auth.principal import Principal
from offlocal.context import RequestContext
from offlocal.projects.notes import format_cursor, read_notes, remove_note, write_note
from offlocal.projects.projects import create_project
from offlocal.tools import call_tool


def list_context_notes(server, **arguments):
    return [note["note"] for note in server.call("get_project_context", **arguments)["context"]["memory"]]


def test_a_persons_notes_stay_in_context_after_newer_ones(server):
    project = server.person.load_catalog().projects[0]
    persons_notes = [f"Rule {index}" for index in range(7)]
    for text in persons_notes:
        write_note(server.person, project, None, text)
    for index in range(20):
        server.call("write_project_memory", note=f"Observation {index}")
    expected = [*reversed(persons_notes), *(f"Observation {index}" for index in range(19, 14, -1))]
    assert list_context_notes(server) == list_context_notes(server, environment="production") == expected


def test_a_note_is_a_persons_even_if_an_agent_wrote_the_same_text_first(server):
    server.call("write_project_memory", note="Never deploy on Friday")
    write_note(server.person, server.person.load_catalog().projects[0], None, "Never deploy on Friday")
    for index in range(6):
        server.call("write_project_memory", note=f"Observation {index}")
    assert list_context_notes(server).count("Never deploy on Friday") == 1


def test_a_clients_name_does_not_make_its_notes_a_persons(server):
    agent = RequestContext(server.app, Principal("person (cli)"))
    for index in range(6):
        server.run(call_tool(agent, "write_project_memory", {"note": f"Observation {index}"}))
    assert len(list_context_notes(server)) == 5


@pytest.mark.parametrize(
    ("query", "expected_indexes"),
    [
        ("GRÖSSE", [0]),
        ("gro\u0308ße", [0]),
        ("σοφός", [1]),
        ("数据", [1]),
        ("ｄｂ 100%", [2]),
        ("invoices BILLING", [3]),
        ("invoices größe", []),
        ("%", [2]),
        ("_", [3]),
        ("\\", [3]),
        ("/", []),
        ("\0 \ud800", []),
        (" ", [3, 2, 1, 0]),
    ],
)
def test_search_ignores_case_and_has_no_wildcards(admin, query, expected_indexes):
    project, _ = create_project(admin, "acme")
    texts = ["Die Größe", "ΣΟΦΌΣ 数据库", "DB is 100% full", "Invoices in C:\\a_b"]
    for text in texts:
        write_note(admin, project, None, text, ["Billing"])
    assert [texts.index(note.note) for note in read_notes(admin, project, query=query)] == expected_indexes


def test_only_the_same_text_and_tags_are_a_duplicate(admin):
    project, _ = create_project(admin, "acme")
    text = "".join(map(chr, range(0x4E00, 0x4E00 + 3000)))  # Too long for an index entry in PostgreSQL.
    arguments = [(text, ()), (text, ()), (text, ["db"]), ("a", ()), ("A", ())]
    is_new = [write_note(admin, project, None, *item)[1] for item in arguments]
    assert is_new == [True, False, True, True, True]


def test_a_cursor_outlives_its_note(admin):
    project, _ = create_project(admin, "acme")
    oldest, newest = (write_note(admin, project, None, text)[0] for text in "ab")
    remove_note(admin, project, newest.id)
    assert read_notes(admin, project, cursor=format_cursor(newest)) == [oldest]


@pytest.mark.parametrize("padding_length", [0, 1500])
def test_pages_hold_every_note_once(server, padding_length):
    project = server.person.load_catalog().projects[0]
    expected_ids = [
        write_note(server.person, project, None, f"Note {index} {'x ' * padding_length}")[0].id
        for index in range(60)
    ][::-1]
    replies = [server.call("read_project_memory")]
    while cursor := replies[-1].get("next_cursor"):
        replies.append(server.call("read_project_memory", cursor=cursor))
    assert [note["id"] for reply in replies for note in reply["memory"]] == expected_ids
    assert len(replies) > 1 and not any("truncated" in reply for reply in replies)
    assert "cursor cannot be" in server.call("read_project_memory", cursor="50")["error"]
