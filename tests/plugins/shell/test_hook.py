"""The installed `offlocal hook`: each client's format, its imports, and its failures."""

import json
import os
import subprocess
import sys

import pytest

from offlocal.settings import find_executable
from offlocal_shell import decision, hook
from offlocal_shell.hook import EventHandler
from tests.support.stack import get_minimal_environ

PLUGIN_SOURCE = """
from offlocal.plugin import CommandEffect, CommandSpec, CommandTarget, Program, Provider, Resource

provider = Provider("rocket", title="Rocket", resource=Resource)
effect = CommandEffect("launch", "deploy", CommandTarget("rocket", "a rocket"))
provider.commands(lambda: CommandSpec(programs=[Program(["rocketctl"], lambda invocation: [effect])]))


@provider.describe
async def describe_resource(call):
    return {}
"""


def run_hook(checkout, client, event_text, **variables):
    environ = get_minimal_environ() | checkout.environ | {"XDG_CACHE_HOME": os.environ["XDG_CACHE_HOME"]}
    command = [*find_executable("offlocal"), "hook", client]
    return subprocess.run(
        command, input=event_text, env=environ | variables, capture_output=True, text=True, check=True
    )


@pytest.mark.parametrize(
    ("client", "tool_name", "decision_keys"),
    [
        ("claude-code", "Bash", ("hookSpecificOutput", "permissionDecision")),
        ("codex", "Bash", ("hookSpecificOutput", "permissionDecision")),
        ("vscode", "run_in_terminal", ("hookSpecificOutput", "permissionDecision")),
        ("gemini", "run_shell_command", ("decision",)),
        ("opencode", "bash", ("decision",)),
        ("cursor", None, ("permission",)),
    ],
)
def test_each_client_gets_a_denial_or_nothing(checkout, client, tool_name, decision_keys):
    def build_event(command):
        fields = (
            {"tool_name": tool_name, "tool_input": {"command": command}}
            if tool_name
            else {"command": command}
        )
        return json.dumps({"cwd": str(checkout.directory), **fields})

    assert run_hook(checkout, client, build_event("ls")).stdout == ""
    answer = json.loads(run_hook(checkout, client, build_event("vercel --prod")).stdout)
    assert "apr_" in str(answer)
    for key in decision_keys:
        answer = answer[key]
    assert answer == "deny"


@pytest.mark.parametrize("command", ["git status", "npm test", "grep -r vercel .", "./check.sh"])
def test_an_unrelated_command_imports_nothing_slow(checkout, command):
    checkout.write_files({"check.sh": "#!/bin/sh\nnpm run lint\n"})
    run_hook(checkout, "codex", checkout.build_event("ls"))
    log = run_hook(checkout, "codex", checkout.build_event(command), PYTHONPROFILEIMPORTTIME="1").stderr
    modules = {line.rpartition("|")[2].strip() for line in log.splitlines()}
    assert "offlocal_shell.prefilter" in modules
    assert not modules & {
        "click",
        "pydantic",
        "importlib.metadata",
        "tree_sitter",
        "offlocal.plugin",
        "typing",
    }


def test_a_newly_installed_provider_is_checked_and_a_broken_one_is_denied(checkout, tmp_path):
    (site := tmp_path / "site").mkdir()
    variables = {"PYTHONPATH": str(site), "XDG_CACHE_HOME": str(tmp_path / "cache")}
    event = checkout.build_event("rocketctl launch")
    assert run_hook(checkout, "codex", event, **variables).stdout == ""
    (metadata := site / "rocket-1.dist-info").mkdir()
    (metadata / "METADATA").write_text("Name: rocket\nVersion: 1\n")
    (metadata / "entry_points.txt").write_text("[offlocal]\nrocket = rocket:provider\n")
    (site / "rocket.py").write_text(PLUGIN_SOURCE)
    assert "apr_" in run_hook(checkout, "codex", event, **variables).stdout
    (site / "rocket.py").write_text("raise ImportError")
    assert "failed to load: rocket" in run_hook(checkout, "codex", event, **variables).stdout


@pytest.mark.parametrize("variables", [{}, {"OFFLOCAL_TOOLS": "nonsense"}])
def test_after_a_failure_only_provider_commands_are_denied(checkout, variables):
    if not variables:
        (checkout.home / "offlocal.db").write_text("not a database" * 100)
    checkout.write_files({"ship.sh": "vercel deploy"})
    for command in ("vercel deploy", "sh ship.sh", "curl https://api.stripe.com/v1/charges"):
        assert "could not be checked" in checkout.find_denial_reason(command, **variables)
    for command in ("ls", "npm test", "git status", "curl https://example.com/$PAGE"):
        assert checkout.find_denial_reason(command, **variables) is None


@pytest.mark.parametrize(
    ("event_text", "is_denied"),
    [
        ("", False),
        ("[]", False),
        ('{"tool_input": {"command": "ls', False),
        ('{"tool_input": {"command": "ls\\nvercel --prod', True),
        ('{"tool_name": "Bash", "tool_input": {"command": ["vercel", "--prod"]}}', True),
        ('{"tool_name": "Write", "tool_input": {"content": "vercel --prod"}}', False),
    ],
)
def test_a_malformed_event_is_denied_only_if_it_names_a_provider(checkout, event_text, is_denied):
    assert bool(EventHandler("claude-code", event_text, checkout.environ).find_denial_reason()) == is_denied


@pytest.mark.parametrize(
    "command",
    [
        "echo 'unclosed; vercel --prod",
        "sh loop.sh",
        "(" * 3000 + "vercel" + " )" * 3000,
        "x" * 1_000_001 + "; vercel",
    ],
    ids=["syntax", "recursion", "nesting", "length"],
)
def test_a_provider_command_that_cannot_be_analysed_is_denied(checkout, command):
    checkout.write_files({"loop.sh": "vercel ls; sh loop.sh"})
    assert "could not be checked" in checkout.find_denial_reason(command)


def test_the_hook_answers_before_a_client_would_time_out(checkout):
    script = (
        f"import threading, {decision.__name__} as decision, {hook.__name__} as hook\n"
        "decision.decide_command = lambda *arguments: threading.Event().wait()\n"
        "hook.TIMEOUT_SECONDS = 0\n"
        "hook.run_hook('codex')"
    )
    output = subprocess.check_output(
        [sys.executable, "-c", script], input=checkout.build_event("vercel"), text=True
    )
    assert "no decision within" in output


def test_outside_any_project_only_a_persons_commands_are_denied_and_no_home_is_created(
    checkout, tmp_path_factory
):
    del checkout.environ["OFFLOCAL_HOME"]
    checkout.directory = tmp_path_factory.mktemp("other")
    (checkout.directory / ".git").mkdir()
    assert checkout.get_label("vercel --prod") == "allow"
    assert checkout.get_label("offlocal unlock acme production") == "block"
    assert [path.name for path in checkout.directory.rglob("*")] == [".git"]


def test_a_tools_own_working_directory_counts(checkout):
    checkout.write_files({"api/supabase/config.toml": "", "api/supabase/.temp/project-ref": "p" * 20})
    tool_input = {"command": "supabase db push", "workdir": "api"}
    event = json.dumps({"cwd": str(checkout.directory), "tool_name": "bash", "tool_input": tool_input})
    assert "acme/production" in EventHandler("opencode", event, checkout.environ).find_denial_reason()
