"""Under each real client, with auto-approve on, a stopped command runs once after a person approves it."""

import os
import re

from tests.clients.drivers import ShellCommand
from tests.support.person import PERSON_CLI

# The other clients' drivers always pass their auto-approve flag.
EXTRA_ARGUMENTS = {
    # It refuses this flag as root. The driver's --allowedTools then approves every shell command instead.
    "claude-code": ["--dangerously-skip-permissions"] if os.name == "posix" and os.getuid() != 0 else [],
    # A person trusts the hook in Codex's terminal interface, which has no headless equivalent.
    "codex": ["--dangerously-bypass-hook-trust"],
}


def test_command_waits_for_a_person_and_then_runs_once(machine, client_name):
    checkout, user_home = machine.get_checkout(), machine.get_user_home()
    log = user_home / "stub.log"
    stub = user_home / ".local/bin/stripe"
    stub.write_text(f'#!/bin/sh\necho "$*" >> {log}\necho stub ran\n')
    stub.chmod(0o755)
    (subdirectory := checkout / "web").mkdir()
    machine.run_command("offlocal", "install", client_name)
    options = {"directory": subdirectory, "extra_arguments": EXTRA_ARGUMENTS.get(client_name, [])}
    refund = ShellCommand("stripe refunds create --charge ch_1 --live")
    steps = [refund, ShellCommand("stripe customers delete cus_1"), ShellCommand("stripe customers list")]

    stopped, blocked, listing = machine.run_client(client_name, steps, **options).results

    assert "live target, which needs approval" in stopped
    assert "create_stripe_refund" in stopped
    assert "delete is blocked by default" in blocked
    assert "stub ran" in listing
    assert log.read_text().splitlines() == ["customers list"]

    approval_id = re.search(r"apr_\w+", stopped)[0]
    machine.run_in_terminal([*PERSON_CLI, "approve", approval_id], "y\n")
    approved, repeated = machine.run_client(client_name, [refund, refund], **options).results

    assert "stub ran" in approved
    assert re.search(r"apr_\w+", repeated)[0] != approval_id
    assert log.read_text().splitlines() == ["customers list", "refunds create --charge ch_1 --live"]
