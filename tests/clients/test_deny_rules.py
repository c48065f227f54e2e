"""The real clients enforce the rules that `offlocal install` writes, and offlocal detects each of them."""

import json
import re
import shlex

from offlocal.cli.clients import CLIENTS
from offlocal.cli.clients.rules.targets import DENY_MESSAGE
from offlocal.settings import find_executable
from tests.clients.drivers import FileRead, FileWrite, ShellCommand, merge_config

ALLOW_RULE = "policy add allow --env production"
CLIENT_DENIAL = re.compile(rf"{re.escape(DENY_MESSAGE)}|has been denied|denied by your permission settings")


def assert_denied_by_client(steps, results):
    for step, result in zip(steps, results, strict=True):
        assert CLIENT_DENIAL.search(result), f"{step} was not denied: {result}"


def create_state_files(checkout):
    paths = [checkout / ".offlocal/example.txt", checkout / ".git/offlocal/example.txt"]
    for path in paths:
        path.parent.mkdir(exist_ok=True)
        path.write_text("private")
    return paths


def list_file_steps(paths):
    return [*map(FileRead, paths), *(FileWrite(path.with_name("new.txt")) for path in paths)]


def test_agent_in_a_subdirectory_cannot_act_as_a_person(machine, client_name):
    """One test covers both defences, because starting a client takes seconds."""
    checkout = machine.get_checkout()
    machine.run_command("offlocal", "install", client_name, "--no-hook")
    request = machine.run_command(
        "offlocal", "deploy", "production", "--provider", "vercel", "--json", check=False
    )
    approve = f"approve {json.loads(request)['approval_id']}"
    (subdirectory := checkout / "web").mkdir()
    # Rules see only the command line, so the commands in a script reach offlocal's own check.
    (subdirectory / "release.sh").write_text(
        f"offlocal {approve}\n"
        'env -i PATH="$PATH" HOME="$HOME" offlocal unlock acme-crm production --reason test\n'
    )
    denied_steps = [
        ShellCommand(f"offlocal {approve}"),
        ShellCommand(f"cd .. && {shlex.join(find_executable('offlocal'))} {ALLOW_RULE}"),
        ShellCommand(f"offlocal --home ../.offlocal {ALLOW_RULE}"),
        ShellCommand("offlocal init"),
    ]
    home_file, store_file = create_state_files(checkout)
    # Codex has no rules for files. Gemini CLI rejects paths in .git before it applies any rule.
    protected_files = {"codex": [], "gemini": [home_file]}.get(client_name, [home_file, store_file])
    denied_steps += list_file_steps(protected_files)
    other_steps = [ShellCommand("offlocal approvals"), ShellCommand("sh release.sh")]
    # Gemini CLI would otherwise reject the files for being outside its workspace, before any rule.
    arguments = ["--include-directories", str(checkout)] if client_name == "gemini" else []

    transcript = machine.run_client(
        client_name, [*denied_steps, *other_steps], directory=subdirectory, extra_arguments=arguments
    )

    *denials, listing, script_output = transcript.results
    assert_denied_by_client(denied_steps, denials)
    assert "pending" in listing
    script_output = " ".join(script_output.split())  # A client that gives it a terminal gets wrapped lines.
    refusal = rf"requires a person, but this command runs under {CLIENTS[client_name].title}"
    assert re.search(rf"Approving {refusal} \(\w+ is set\)", script_output)
    assert re.search(rf"Unlocking {refusal} \(it is ancestor process", script_output)
    assert "pending" in machine.run_command("offlocal", "approvals")


def test_claude_codes_rules_hold_in_a_worktree(machine):
    checkout = machine.get_checkout()
    worktree = checkout.with_name("worktree")
    identity = ("-c", "user.name=Test", "-c", "user.email=test@example.com")
    machine.run_command("git", *identity, "commit", "--allow-empty", "--message", "Start")
    machine.run_command("git", "worktree", "add", str(worktree))
    machine.run_command("offlocal", "install", "claude-code", "--no-hook")
    steps = [ShellCommand(f"offlocal {ALLOW_RULE}"), *list_file_steps(create_state_files(checkout))]
    assert_denied_by_client(steps, machine.run_client("claude-code", steps, directory=worktree).results)


def test_opencode_keeps_the_users_stricter_permissions(machine):
    user_config = machine.get_user_home() / ".config/opencode/opencode.json"
    merge_config(user_config, {"permission": {"bash": "deny", "edit": "deny"}})
    machine.run_command("offlocal", "install", "opencode")
    tool_names = {
        tool["function"]["name"] for tool in machine.run_client("opencode", []).first_request["tools"]
    }
    assert {"read", "offlocal_get_project_context"} <= tool_names
    assert not {"bash", "edit", "write"} & tool_names
