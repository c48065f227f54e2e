import json
import shlex
import sqlite3
import subprocess
import sys
import sysconfig
from contextlib import closing
from types import SimpleNamespace

import click
import pytest

from offlocal.cli.main import main, offlocal
from offlocal.settings import find_executable
from tests.support.stack import get_minimal_environ

DEPLOY = ("deploy", "production", "--provider", "vercel", "--no-wait", "--json")
DROP = (
    "call",
    "query_supabase",
    "--args",
    '{"environment": "staging", "sql": "DROP TABLE customers"}',
    "--json",
)


def test_added_records_can_be_listed_and_removed(cli):
    cli("project", "create", "Side Shop")
    cli("project", "select", "side-shop")
    cli("env", "add", "pre-release", "--kind", "staging")
    assert "must name its own" in cli("map", "vercel", "pre-release", "projectId=shop", code=1)
    cli("map", "vercel", "pre-release", "-p", "side-shop", "--resource", '{"projectId": "shop"}')
    assert cli("mappings", "--json")["mappings"][0]["confirmed"] is True
    note = cli("memory", "add", "Ships on Fridays", "--json")["entry"]
    rule = cli("policy", "add", "block", "--provider", "vercel", "--json")["rule"]
    for group, output in (
        ("project", "side-shop"),
        ("env", "pre-release"),
        ("memory", "Fridays"),
        ("policy", rule["id"]),
    ):
        assert output in cli(group, "list")
    cli("memory", "remove", note["id"])
    cli("policy", "remove", rule["id"])
    cli("mappings", "remove", "vercel", "pre-release", "-p", "side-shop")
    assert [
        cli(group, "--json")[key] for group, key in (("memory",) * 2, ("policy", "rules"), ("mappings",) * 2)
    ] == [[]] * 3
    assert "--yes" in cli("env", "remove", "pre-release", code=1)
    cli("env", "remove", "pre-release", "--yes")
    cli("project", "remove", "side-shop", stdin="y\n")
    assert "side-shop" not in cli("project")


def test_approve_requires_confirmation_on_a_terminal_and_authorizes_one_call(cli):
    request = cli(*DEPLOY, code=3)["approval_id"]
    assert request in cli("approvals")
    assert "terminal" in cli("approve", request, code=1)
    assert "environment: production" in cli("approve", request, stdin="\n", code=1)
    cli(*DEPLOY, code=3)
    cli("approve", request, stdin="y\n")
    assert "not used yet" in cli("approvals", request)
    assert cli(*DEPLOY)["executed"] is True
    assert request not in cli("approvals")
    assert "status: used\nIt was approved by a person. The call ran and succeeded." in cli(
        "approvals", request
    )
    assert cli(*DEPLOY, code=3)["approval_id"] != request


def test_an_allowance_lasts_until_it_is_revoked(cli):
    request = cli(*DEPLOY, code=3)["approval_id"]
    assert "any arguments, for 1h" in cli("approve", request, "--for", "1h", stdin="y\n")
    cli(*DEPLOY)
    cli(*DEPLOY)
    assert cli("approvals").splitlines()[1].split()[:2] == [request, "allowance"]
    assert "Revoked the allowance" in cli("deny", request)
    assert "It covered 2 calls" in cli("approvals", request)
    assert cli(*DEPLOY, code=3)["executed"] is False


def test_the_agent_sees_why_it_was_denied(cli):
    cli("deny", cli(*DEPLOY, code=3)["approval_id"], "--reason", "Not on a Friday")
    assert "Not on a Friday" in cli(*DEPLOY, code=4)["reason"]
    assert [line.split()[4] for line in cli("audit").splitlines() if "Denied by" in line] == ["denied"]
    assert "was denied by" in cli("audit", "-n", "1")


@pytest.mark.skipif(sys.platform == "win32", reason="splits a POSIX command line")
@pytest.mark.parametrize(("quote_index", "subcommand"), [(1, "unlock"), (3, "policy")])
def test_the_commands_that_a_block_prints_work_unchanged(cli, stack, quote_index, subcommand):
    _, *arguments = shlex.split(cli(*DROP, code=4)["suggested_next_step"].split("`")[quote_index])
    assert arguments[0] == subcommand
    home = stack.environ.pop("OFFLOCAL_HOME")
    cli(*arguments, stdin="y\n")
    stack.environ["OFFLOCAL_HOME"] = home
    cli(*DROP, code=3)
    assert "REASON" not in cli("audit")


def test_unlock_requires_a_terminal_and_only_makes_blocks_approvable(cli):
    unlock = ("unlock", "acme-crm", "staging", "--for", "30m", "--reason", "bad import")
    cli(*unlock, code=1)
    cli(*DROP, code=4)
    cli(*unlock, stdin="y\n")
    cli(*DROP, code=3)
    assert "bad import" in cli("audit", "--search", "Unlocked")


def test_a_call_from_the_command_line_has_an_agents_rights(cli):
    cli("call", "set_policy_rule", "--args", '{"effect": "allow", "match": {}}', code=3)
    assert cli("policy", "--json")["rules"] == []


def test_verify_finds_an_edited_entry(cli, stack):
    assert "intact" in cli("audit", "verify")
    with closing(sqlite3.connect(stack.context.app.settings.home / "offlocal.db")) as store, store:
        store.execute("UPDATE audit SET summary = 'nothing' WHERE seq = 3")
    assert "Entry 3 was edited" in cli("audit", "verify", code=1)


def test_read_commands_print_their_results(cli, stack):
    stack.fake_providers.parts["vercel"].faults["missing_variable"].plant()
    assert "ACTIVE_HEALTHY" in cli("context", "acme-crm", "--env", "staging")
    assert "DATABASE_URL" in cli("logs", "staging", "--level", "error")
    assert "1. vercel: DATABASE_URL" in cli("diagnose", "staging")
    assert "DATABASE_URL" in cli("compare", "staging", "production")
    assert "approval_required" in cli("deploy", "production", "--provider", "railway", "--dry-run")
    assert "approval_required" in cli("policy", "check", "vercel", "production", "deploy")
    assert "create_stripe_refund" in cli("actions", "refund")
    assert "projectRef" in cli("plugins")


def test_external_text_is_not_interpreted(cli):
    cli(
        "call",
        "write_project_memory",
        "--args",
        json.dumps({"note": "[red]x[/red] \x1b]0;title\x07 :smile:"}),
    )
    output = cli("memory")
    assert "[red]x[/red]" in output
    assert ":smile:" in output
    assert "\x1b" not in output


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("call", "list_projects", "--args", "{oops"), "not JSON"),
        (("call", "list_projects", "--args", "[]"), "JSON object"),
        (("call", "list_projects", "--args", '{"context": 1, "tool": 2}'), "no argument"),
        (("map", "vercle", "staging", "projectId=x"), "Did you mean 'vercel'"),
        (("map", "vercel", "staging", "x"), "FIELD=VALUE"),
        (("logs", "stagin"), "Did you mean 'staging'"),
        (("logs", "staging", "--since", "lately"), "15m"),
        (("approve", "apr_none"), "no request"),
        (("memory", "add", "caf\udce9"), None),
        (("contxt",), "Did you mean 'context'"),
    ],
)
def test_bad_input_names_its_cause(stack, arguments, cause):
    process = stack.run_cli(*arguments)
    assert "Traceback" not in process.stderr
    assert cause is None or (process.returncode != 0 and cause in process.stderr)


def test_every_command_has_help_and_the_overview_imports_no_large_library():
    context = click.Context(offlocal)
    for name in offlocal.list_commands(context):
        assert offlocal.get_command(context, name).help, name
    code = "import sys, atexit; atexit.register(lambda: print(*sys.modules)); import offlocal.__main__"
    modules = subprocess.check_output([sys.executable, "-c", code, "--help"], text=True).split()
    assert "Usage:" in modules
    assert not {"mcp", "pydantic", "rich", "sqlalchemy", "httpx2"} & set(modules)


def test_the_shell_can_complete_a_command():
    environ = get_minimal_environ() | {
        "_OFFLOCAL_COMPLETE": "bash_complete",
        "COMP_WORDS": "offlocal appr",
        "COMP_CWORD": "1",
    }
    assert subprocess.check_output(find_executable("offlocal"), env=environ, text=True).split() == [
        "plain,approvals",
        "plain,approve",
    ]


def test_windows_arguments_are_not_expanded(monkeypatch, capsys, tmp_path):
    monkeypatch.setattr(click.core, "os", SimpleNamespace(name="nt", environ={}))
    monkeypatch.setenv("TYPED", "expanded")
    monkeypatch.setattr(sys, "argv", ["offlocal", "plugin", "new", "$TYPED", "--into", str(tmp_path)])
    with pytest.raises(SystemExit):
        main()
    assert "'$TYPED' cannot be" in capsys.readouterr().err


def test_piped_arguments_are_decoded_and_limited_in_size(cli):
    arguments = ("call", "create_project", "--args", "-")
    for encoding in ("utf-8", "utf-8-sig", "utf-16"):
        assert (
            cli(*arguments, "--json", stdin='{"name": "Café"}'.encode(encoding))["project"]["name"] == "Café"
        )
    assert "larger than" in cli(*arguments, stdin=b" " * 20_000_000, code=2)


def test_branch_and_ref_reach_the_provider(cli):
    preview = cli("deploy", "staging", "--provider", "vercel", "--ref", "fix/login", "--dry-run")
    assert "fix/login" in preview
    assert "fix/login" in cli("diagnose", "staging", "--branch", "fix/login")
    assert "fix/login" in cli("logs", "staging", "--branch", "fix/login")


def test_a_suggested_command_is_short_only_where_that_form_works(cli, stack):
    stack.environ["PATH"] = sysconfig.get_path("scripts")
    deploy = ("deploy", "production", "--provider", "vercel")
    assert "`offlocal approve apr_" in cli(*deploy, stdin="", code=3)
    assert "--home" in cli(*deploy, code=3)
    home = stack.environ.pop("OFFLOCAL_HOME")
    assert "--home" in cli(*deploy, "--home", home, stdin="", code=3)
