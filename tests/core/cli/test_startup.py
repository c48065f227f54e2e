"""A command imports only what it needs."""

import subprocess
import sys

import pytest

SCRIPT = """
import atexit, sys
atexit.register(lambda: print(*sys.modules, file=sys.stderr))
from offlocal.cli.launcher import main
main()
"""
PLUGIN_MODULES = {"offlocal.guard", "offlocal.tools.builtin", "offlocal_github", "httpx", "mcp", "sqlglot"}


@pytest.mark.parametrize(
    ("command", "unneeded_modules"),
    [
        ("--help", {"sqlalchemy", "pydantic"}),
        ("approvals", {"pydantic"}),
        ("audit", {"pydantic"}),
        ("policy list", set()),
    ],
)
def test_a_command_that_reads_the_store_loads_no_plugin(tmp_path, command, unneeded_modules):
    arguments = [sys.executable, "-c", SCRIPT, "--home", str(tmp_path), *command.split()]
    modules = set(subprocess.run(arguments, capture_output=True, text=True, check=True).stderr.split())
    assert "click" in modules
    assert not modules & (PLUGIN_MODULES | unneeded_modules)
