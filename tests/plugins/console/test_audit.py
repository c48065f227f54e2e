import csv
import io
import re
from dataclasses import replace
from datetime import timedelta

import pytest
from sqlalchemy import update

from offlocal.audit.queries import count_entries_by_hour
from offlocal.guard.shell_commands import ShellCommand, authorize_shell_command
from offlocal.models.audit import AuditFilter
from offlocal.plugin import CommandEffect, CommandTarget
from offlocal.store import schema
from offlocal.utils.times import iso, now
from offlocal_console.histogram import Histogram
from offlocal_vercel import provider as vercel
from tests.support.audit import append_entry, build_entry


@pytest.fixture
def harness(start_console):
    return start_console(sandbox=False)


def record_entry(harness, summary, result="success", *, hours_ago=0, **fields):
    entry = build_entry(harness.server.agent, "tool", summary, result, **fields)
    return append_entry(
        harness.app.database, replace(entry, timestamp=iso(now() - timedelta(hours=hours_ago))), durable=False
    )


def parse_summaries(page):
    return re.findall(r'entry-summary">([^<]*)', page)


def test_filters_narrow_the_list_the_chart_and_the_export_alike(harness, client):
    record_entry(harness, "old", hours_ago=30, project="a")
    record_entry(harness, "100% failed", "error", project="a", environment="staging", provider="vercel")
    record_entry(harness, "changed", project="b", change=True)
    for query, expected in {
        "": ["changed", "100% failed", "old"],
        "period=24h": ["changed", "100% failed"],
        "project=a&result=success": ["old"],
        "environment=staging&provider=vercel": ["100% failed"],
        "q=%25": ["100% failed"],
        "changes=1": ["changed"],
        "q=nothing": [],
    }.items():
        assert parse_summaries(client.get(f"/audit?{query}").text) == expected
        assert [
            item["actionSummary"] for item in client.get(f"/audit/export.json?{query}").json()
        ] == expected
        assert f"<strong>{len(expected)}</strong>Attempts" in client.get(f"/audit/timeline?{query}").text


def test_pages_and_exports_leave_no_entry_out(harness, client, monkeypatch):
    monkeypatch.setattr("offlocal.store.repositories.audit._BATCH_SIZE", 7)
    expected = [str(record_entry(harness, str(number)) - 1) for number in range(60)][::-1]
    first = client.get("/audit").text
    assert (
        parse_summaries(first)
        + parse_summaries(client.get("/audit?" + re.search(r"before=\d+", first)[0]).text)
        == expected
    )
    assert [item["actionSummary"] for item in client.get("/audit/export.json").json()] == expected


def test_a_spreadsheet_reads_every_cell_as_text(harness, client):
    expected = {item: f"'{item}" for item in ("=1+1", "+1", "-1", "@SUM(A1)", " =1", "＝1")}
    expected |= {"\t=1": "\t'=1", "部署\n=1": "部署\n'=1", "a;=1": "a;'=1", 'a","=1': 'a","=1', "a=1": "a=1"}
    for summary in expected:
        record_entry(harness, summary)
    rows = csv.DictReader(
        io.StringIO(client.get("/audit/export.csv").content.decode("utf-8-sig"), newline="")
    )
    assert [row["actionSummary"] for row in rows][::-1] == list(expected.values())


def test_verification_finds_an_edited_entry(harness, client):
    record_entry(harness, "one")
    record_entry(harness, "two")
    assert "intact: 2 entries" in client.post("/audit/verify").text
    with harness.app.database.transaction() as transaction:
        transaction.execute(update(schema.audit).where(schema.audit.c.seq == 2).values(summary="other"))
    assert "Entry 2 was edited" in client.post("/audit/verify").text


@pytest.mark.parametrize("hours_ago", [0, 23, 59, 60, 167, 720, 20_000, -5])
def test_the_chart_counts_each_attempt_once_in_the_bar_of_its_time(harness, hours_ago):
    record_entry(harness, "first", "error", hours_ago=hours_ago)
    record_entry(harness, "outcome", follows=record_entry(harness, "intent", "unknown"))
    histogram = Histogram(count_entries_by_hour(harness.person, AuditFilter()), None)
    assert histogram.totals == {"error": 1, "success": 1}
    assert 20 <= len(histogram.bars) <= 60
    (bar,) = (bar for bar in histogram.bars if bar.counts["error"])
    timestamp = harness.server.audit()[-1]["timestamp"]
    assert bar.start == max(item.start for item in histogram.bars if item.start <= timestamp)


def list_row_texts(client, query):
    summaries = re.findall(r"<summary>(.*?)</summary>", client.get("/audit", params={"q": query}).text, re.S)
    return [" ".join(re.sub(r"<[^>]*>", "", summary).split()) for summary in summaries]


def test_a_diagnosis_is_one_row_with_its_verdict(start_console):
    harness = start_console(vercel)
    client = harness.sign_in()
    harness.call_tool("diagnose_environment", environment="staging")
    harness.server.parts["vercel"].faults["missing_variable"].plant()
    title = harness.call_tool("diagnose_environment", environment="staging")["findings"][0]["title"]
    with_problems, healthy = list_row_texts(client, "diagnose_environment")
    assert f"Problems found Diagnosis vercel: {title} acme-crm" in with_problems
    assert "Healthy Diagnosis acme-crm" in healthy


def test_a_shell_entry_shows_the_command_and_the_decision(harness, client):
    effect = CommandEffect(
        summary="Deploy",
        capability="deploy",
        target=CommandTarget(provider="vercel", label="another project"),
    )
    command = ShellCommand(text="vercel --prod", directory="/app", effects=[effect])
    harness.server.approve(authorize_shell_command(harness.server.agent, command).approval_id)
    assert authorize_shell_command(harness.server.agent, command).status == "ok"
    permitted, _, refused = list_row_texts(client, "shell")
    assert "Left to the shell Shell vercel --prod" in permitted
    assert "Needs approval Shell vercel --prod" in refused
