import csv
import io
import json
from pathlib import Path


def test_show_prints_the_whole_change(cli):
    sql = f"insert into customers (name) values ('{'x ' * 300}end-of-statement')"
    cli("call", "query_supabase", "--args", json.dumps({"environment": "production", "sql": sql}), code=3)
    (entry,) = cli("audit", "-n", "1", "--json")["entries"]
    assert "end-of-statement" not in cli("audit")
    assert sql in cli("audit", "show", str(entry["id"]))
    assert cli("audit", "show", str(entry["id"]), "--json")["entry"] == entry
    assert "no audit entry" in cli("audit", "show", "99999", code=1)


def test_since_and_until_limit_the_period(cli):
    entries = cli("audit", "--json")["entries"]
    assert entries
    assert cli("audit", "--since", "1h", "--until", "2999-01-01", "--json")["entries"] == entries
    assert cli("audit", "--until", "1h", "--json")["entries"] == []
    assert cli("audit", "--since", "2999-01-01", "--json")["entries"] == []
    assert "later than --until" in cli("audit", "--since", "1h", "--until", "2h", code=1)
    assert "ISO time" in cli("audit", "--since", "lately", code=2)


def test_archive_needs_a_person_and_verify_reads_its_files(cli):
    cli("memory", "add", "A note")
    assert "terminal" in cli("audit", "archive", "--yes", code=1)
    assert "No entry" in cli("audit", "archive", stdin="")
    assert "Nothing was changed" in cli("audit", "archive", "--before", "2999-01-01", stdin="n\n", code=1)
    reply = cli("audit", "archive", "--before", "2999-01-01", "--yes", "--json", stdin="")
    assert cli("audit", "verify", "--json")["entries"] == reply["archived"] + 1
    Path(*reply["files"]).unlink()
    assert "is missing" in cli("audit", "verify", code=1)
    assert f"{reply['archived']} archived entries were not read" in cli("audit", "verify", "--store-only")


def test_export_has_every_project_unless_one_is_named(cli):
    cli("project", "create", "other")
    cli("project", "select", "other")
    entries = cli("audit", "export", "--json")
    rows = list(csv.DictReader(io.StringIO(cli("audit", "export").removeprefix("\ufeff"))))
    assert [row["actionSummary"] for row in rows] == [entry["actionSummary"] for entry in entries]
    assert {entry.get("projectSlug") for entry in entries} > {"other"}
    assert cli("audit", "export", "-p", "other", "--json") == cli("audit", "-p", "other", "--json")["entries"]


def test_the_list_shows_a_waiting_calls_summary_once_with_its_request(cli):
    arguments = json.dumps({"environment": "production", "sql": "insert into customers (name) values ('a')"})
    approval_id = cli("call", "query_supabase", "--args", arguments, "--json", code=3)["approval_id"]
    text = cli("audit", "-n", "1")
    assert (text.count("insert into"), f"(needs approval: {approval_id})" in text) == (1, True)
