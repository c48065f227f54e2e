"""The calls of one worker process. Each call carries a marker, by which its effects are counted."""

import random
import re
import sys
from contextlib import closing, suppress
from datetime import timedelta
from itertools import count

from offlocal.change_sets import lease, runner
from offlocal.errors import OfflocalError
from tests.faults.providers import create_server
from tests.faults.shell_hook import check_command
from tests.faults.upstreams import WRITE_ACTION

CHANGE_SET_TOOL, SHELL_TOOL = "apply_change_set", "shell"
TOOLS = ("read_box", "write_box", "pay_box", WRITE_ACTION, CHANGE_SET_TOOL, SHELL_TOOL)
STEP_ACTIONS = ("write_box", "pay_box", WRITE_ACTION)
DATABASE_REFS = {"staging": "s" * 20, "production": "p" * 20}
MARKER_PATTERN = re.compile(r"\b(?:staging|production)-[\d-]*\d")
LEASE_DURATION = timedelta(seconds=1)
"""Shorter than the default, so that interrupted change sets are taken over during the run."""
_RECORD_BYTES = 96
_RESPONSES_PER_RACE = 60


def count_responses(directory):
    return (directory / "responses").stat().st_size // _RECORD_BYTES


def read_responses(directory):
    """The tool, marker and status of each answered call."""
    return [tuple(line.split()) for line in (directory / "responses").read_text("utf-8").splitlines()]


def get_environment(marker):
    return marker.partition("-")[0]


def list_step_markers(marker):
    return [f"{marker}-{number}" for number in range(1, len(STEP_ACTIONS) + 1)]


def send_call(server, tool, marker):
    environment = get_environment(marker)
    if tool == SHELL_TOOL:
        url = f"postgresql://postgres@db.{DATABASE_REFS[environment]}.supabase.co/postgres"
        return check_command(server, f"psql {url} -c \"insert into items values ('{marker}')\"")
    if tool == CHANGE_SET_TOOL:
        steps = [
            {"action": action, "arguments": {"text": text}}
            for action, text in zip(STEP_ACTIONS, list_step_markers(marker), strict=True)
        ]
        reply = server.call(tool, environment=environment, title=marker, steps=steps)
        # The status `ok` claims success only for a change set that has ended.
        is_running = reply["status"] == "ok" and reply["change_set"]["state"] == "running"
        return reply | {"status": "running"} if is_running else reply
    return server.call(
        tool, environment=environment, **{"file_path" if tool == "read_box" else "text": marker}
    )


def run_worker(directory, url, seed):
    """Make calls until the stop file exists, and log each response.

    A staging marker is unique. All workers use the same production markers, so they race for each approval.
    """
    lease.LEASE_DURATION = runner.LEASE_DURATION = LEASE_DURATION
    random_source = random.Random(seed)
    with (
        closing(create_server(directory, url, timeout_seconds=60)) as server,
        (directory / "responses").open("ab", buffering=0) as responses,
    ):
        for number in count():
            if (directory / "stop").exists():
                return
            tool = random_source.choice(TOOLS)
            if tool != "read_box" and random_source.random() < 0.6:
                marker = f"production-{TOOLS.index(tool)}-{count_responses(directory) // _RESPONSES_PER_RACE}"
            else:
                marker = f"staging-{seed}-{number}"
            reply = send_call(server, tool, marker)
            responses.write(f"{tool} {marker} {reply['status']}".ljust(_RECORD_BYTES - 1).encode() + b"\n")
            if reply["status"] == "approval_required":
                with suppress(OfflocalError):  # Another process approved it first.
                    server.approve(reply["approval_id"])
            elif reply["status"] not in ("ok", "running"):
                sys.stderr.write(f"Unexpected reply to {tool} {marker}: {reply}\n")
