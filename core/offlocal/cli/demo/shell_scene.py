"""The demo's last scene: the shell hook stops a provider's own program."""

import json
import os
import subprocess
from collections.abc import Mapping
from pathlib import Path

from offlocal.cli import output
from offlocal.cli.clients.hooks import is_hook_package_installed
from offlocal.errors import OfflocalError
from offlocal.registry.command_specs import load_command_specs
from offlocal.settings import Settings, find_executable

_SYSTEM_VARIABLES = ("PATH", "SYSTEMROOT")


def print_shell_scene(settings: Settings, variables: Mapping[str, str], checkout: Path) -> None:
    examples = [spec.example for spec in load_command_specs()[0].values() if spec.example]
    if not (examples and is_hook_package_installed()):
        return
    output.print_line("\nThe same policy covers the agent's shell", bold=True, fg="cyan")
    output.print_line(f"$ {examples[0]}", dim=True)
    event = {"cwd": str(checkout), "tool_name": "Bash", "tool_input": {"command": examples[0]}}
    environ = {name: os.environ[name] for name in _SYSTEM_VARIABLES if name in os.environ}
    environ |= {**variables, "OFFLOCAL_HOME": str(settings.home), "XDG_CACHE_HOME": str(settings.home)}
    answer = subprocess.run(
        [*find_executable("offlocal"), "hook", "claude-code"],
        input=json.dumps(event).encode(),
        env=environ,
        capture_output=True,
    ).stdout
    if not answer:
        raise OfflocalError("The shell hook should have stopped this command.", "Please report this.")
    output.print_line(json.loads(answer)["hookSpecificOutput"]["permissionDecisionReason"], fg="yellow")
