"""The client that the conformance suite runs: `conformance_client.py CHECKOUT URL`.

It adds the URL as an upstream, signs in if asked to, and calls each tool through the guard.
"""

import json
import os
import sys
import tempfile
import webbrowser
from pathlib import Path

import httpx
from click.testing import CliRunner

from offlocal.cli.main import offlocal

SAMPLE_VALUES = {"number": 2, "integer": 2, "boolean": True, "array": [], "object": {}}


def run_command(*arguments, may_log_in=True):
    result = CliRunner().invoke(offlocal, [*arguments, "--json"], catch_exceptions=False)
    if result.exit_code and arguments[0] == "call" and may_log_in and "offlocal login" in result.output:
        run_command("login", "server")
        return run_command(*arguments, may_log_in=False)
    if result.exit_code:
        sys.exit(f"offlocal {' '.join(arguments)}: {result.output}")
    return json.loads(result.stdout)


def call_tools(url):
    run_command("project", "create", "acme")
    run_command("env", "add", "development")
    if not run_command("upstream", "add", "server", "--url", url, "--accept-defaults", "--yes")["tools"]:
        if os.environ["MCP_CONFORMANCE_SCENARIO"].startswith("auth/"):
            run_command("login", "server")
        run_command("upstream", "accept", "server", "--yes")
    run_command("map", "server", "development", "--resource", "{}")
    for tool in run_command("upstream", "list", "server")["tools"]:
        query = json.dumps({"query": tool["action"]})
        schema = run_command("call", "find_actions", "--args", query)["actions"][0]["schema"]
        types = {name: schema["properties"][name].get("type") for name in schema["required"]}
        arguments = {name: SAMPLE_VALUES.get(json_type, "development") for name, json_type in types.items()}
        run_command("call", tool["action"], "--args", json.dumps(arguments))


if __name__ == "__main__":
    sys.path.insert(0, sys.argv[1])
    webbrowser.open = lambda url: httpx.get(url, follow_redirects=True)
    with tempfile.TemporaryDirectory() as directory:
        os.environ.update(
            HOME=directory,
            XDG_DATA_HOME=directory,
            OFFLOCAL_HOME=str(Path(directory) / "home"),
            TEST_KEYRING=str(Path(directory) / "keyring"),
            PYTHON_KEYRING_BACKEND="tests.support.file_keyring.FileKeyring",
        )
        call_tools(sys.argv[2])
