"""Score `diagnose_environment` on labelled incidents (see cases/README.md), through the providers' sandboxes.

Usage: python -m tests.core.diagnosis.scoring FILE.jsonl [--verbose]
"""

import json
import tempfile
from collections import Counter
from pathlib import Path

import click

from offlocal.responses import encode_json
from offlocal.testing.server import GuardedServer
from tests.plugins.github import incidents as github
from tests.plugins.railway import incidents as railway
from tests.plugins.stripe import incidents as stripe
from tests.plugins.supabase import incidents as supabase
from tests.plugins.vercel import incidents as vercel
from tests.support.stack import PROVIDERS


def read_incidents(path):
    return [json.loads(line) for line in Path(path).read_text("utf-8").splitlines() if line.strip()]


def diagnose_incident(server, incident):
    for loader in (github, railway, stripe, supabase, vercel):
        loader.load_incident(server, incident)
    return server.call("diagnose_environment", environment="production")


def grade_reply(reply, expected):
    """`correct`, or the name of what is wrong with `reply`."""
    if reply["status"] != "ok":
        return "error"
    if expected is None:
        return "false_alarm" if reply["findings"] else "correct"
    if not reply["findings"]:
        return f"called_{reply['verdict']}"
    first = reply["findings"][0]
    values = [value for name, value in first.items() if not name.endswith("_call")]
    text = _normalize_text(json.dumps(values, ensure_ascii=False))
    if not any(_normalize_text(substring) in text for substring in expected["substrings"]):
        return "wrong_fact"
    return "correct" if first["provider"] in expected["providers"] else "wrong_provider"


def _normalize_text(text):
    return text.lower().replace("_", " ").replace('\\"', '"')


@click.command()
@click.argument("path", type=click.Path(exists=True, dir_okay=False))
@click.option("--verbose", is_flag=True, help="Print the findings of correct replies too.")
def score_file(path, verbose):
    grades, max_bytes = {"faults": Counter(), "controls": Counter()}, 0
    for incident in read_incidents(path):
        with tempfile.TemporaryDirectory() as directory:
            server = GuardedServer(*PROVIDERS, directory=Path(directory))
            try:
                reply = diagnose_incident(server, incident)
            finally:
                server.close()
        grade = grade_reply(reply, incident["expected"])
        grades["faults" if incident["expected"] else "controls"][grade] += 1
        max_bytes = max(max_bytes, len(encode_json(reply)))
        if verbose or grade != "correct" or reply.get("unread"):
            details = {name: reply[name] for name in ("error", "findings", "unread") if name in reply}
            click.echo(f"{grade}: {incident['id']}, expected {incident['expected']}\n  {json.dumps(details)}")
    for name, counts in grades.items():
        click.echo(f"{name}: {counts['correct']} of {counts.total()} correct {dict(counts)}")
    click.echo(f"largest reply: {max_bytes} bytes")


if __name__ == "__main__":
    score_file()
