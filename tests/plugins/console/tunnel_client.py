"""A fake of OpenAI's tunnel-client, with the flags and variables that the console uses.

`doctor` really connects to the profile's server. Nothing leaves the machine.
"""

import argparse
import json
import os
import shlex
import signal
import subprocess
import sys
from pathlib import Path
lazy import asyncio

lazy from offlocal.server.probe import probe_server

PROFILE_DIRECTORY = Path(os.environ["FAKE_TUNNEL_DIRECTORY"])
TARGETS = {"sample_mcp_stdio_local": "mcp_command", "sample_mcp_remote_no_auth": "mcp_server_url"}


def create_profile(arguments, path):
    if path.exists() and not arguments.force:
        sys.exit("profile already exists")
    assert getattr(arguments, TARGETS[arguments.sample])
    path.write_text(json.dumps(vars(arguments)), encoding="utf-8")


def check_profile(_, path):
    profile = json.loads(path.read_text(encoding="utf-8"))
    if profile["mcp_command"]:
        result = asyncio.run(probe_server(shlex.split(profile["mcp_command"]), env=os.environ))
    else:
        header = os.environ[os.environ["MCP_EXTRA_HEADERS"].removeprefix("Authorization: env:")]
        result = asyncio.run(
            probe_server(url=profile["mcp_server_url"], token=header.removeprefix("Bearer "))
        )
    sys.stdout.write(f"{result.steps} {result.tools}\n")
    sys.exit(not result.ok)


def run_tunnel(*_):
    child = subprocess.Popen([sys.executable, "-c", "import signal; signal.pause()"])
    output = f"pids {os.getpid()} {child.pid}\n{'x' * 100_000}\nusing {os.environ['CONTROL_PLANE_API_KEY']}\n"
    os.write(1, f"{output}variables {sorted(os.environ)}\n".encode())
    signal.pause()


parser = argparse.ArgumentParser(allow_abbrev=False)
commands = parser.add_subparsers(dest="command", required=True)
parsers = {name: commands.add_parser(name, allow_abbrev=False) for name in ("init", "doctor", "run")}
for subparser in parsers.values():
    subparser.add_argument("--profile", required=True)
for flag in ("--sample", "--tunnel-id", "--mcp-command", "--mcp-server-url"):
    parsers["init"].add_argument(flag)
parsers["init"].add_argument("--force", action="store_true")
parsers["doctor"].add_argument("--explain", action="store_true")
arguments = parser.parse_args()
{"init": create_profile, "doctor": check_profile, "run": run_tunnel}[arguments.command](
    arguments, PROFILE_DIRECTORY / f"{arguments.profile}.profile"
)
