import os
import shlex

import pytest

from offlocal.cli.diagnose import print_diagnosis

ROUTING = {"project": "acme-crm", "environment": "staging"}


def render_finding(capsys, **fields):
    finding = {"provider": "vercel", "title": "A new error", "evidence": ["TypeError"], "fix": "Correct it."}
    print_diagnosis({**ROUTING, "verdict": "problems_found", "findings": [finding | fields]})
    return capsys.readouterr().out


def test_the_fix_and_its_prerequisite_are_printed_once(cli, stack):
    stack.fake_providers.parts["vercel"].faults["missing_variable"].plant()
    output = cli("diagnose", "staging")
    assert "Fix: Set DATABASE_URL in staging" in output
    assert output.count("secret set DATABASE_URL") == 1
    assert "perform_action" not in output


def test_symptoms_and_the_rollback_are_printed(capsys):
    call = {"tool": "perform_action", "arguments": {**ROUTING, "action": "roll_back", "arguments": {}}}
    output = render_finding(capsys, symptoms=["stripe: undelivered"], next_call=call, rollback_call=call)
    assert "Symptom at stripe: undelivered" in output
    assert "To roll back: offlocal call roll_back --args" in output


@pytest.mark.skipif(os.name == "nt", reason="shlex parses POSIX quoting only")
@pytest.mark.parametrize(
    ("tool", "arguments", "expected_command"),
    [
        ("get_app_logs", {**ROUTING, "provider": "vercel", "branch": "main"}, "logs"),
        ("get_timeline", ROUTING, "timeline"),
        ("get_project_context", ROUTING, "context"),
        (
            "compare_environments",
            {"project": "acme-crm", "base": "staging", "other": "production"},
            "compare",
        ),
        (
            "perform_action",
            {**ROUTING, "action": "get_supabase_logs", "arguments": {"service": "postgres"}},
            "call",
        ),
    ],
)
def test_the_next_command_works_as_printed(cli, capsys, tool, arguments, expected_command):
    output = render_finding(capsys, next_call={"tool": tool, "arguments": arguments})
    _, *command = shlex.split(output.partition("Next: ")[2])
    assert command[0] == expected_command
    assert cli(*command, "--json")["status"] == "ok"
