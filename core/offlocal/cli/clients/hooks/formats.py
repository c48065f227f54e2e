"""The hook in each client's syntax. It goes in the user's own config, so it applies in every directory."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from offlocal.cli.clients.config_file import ConfigFile, read_config_text
from offlocal.cli.clients.definitions import Client
from offlocal.cli.clients.file_changes import FileChange
from offlocal.settings import find_executable, join_command

_HOOK_COMMAND = re.compile(r"""offlocal(?:\.exe)?["']? hook [\w-]+$""", re.IGNORECASE)
_OPENCODE_PLUGIN = """\
// Written by `offlocal install`. `offlocal uninstall opencode` deletes this file.
import { execFile } from "node:child_process"

const [program, ...programArguments] = COMMAND

export const offlocalShellHook = async ({ directory }) => ({
  "tool.execute.before": async ({ tool }, { args }) => {
    if (tool !== "bash") return
    const answer = await new Promise((resolve) => {
      const child = execFile(program, programArguments, (_, stdout) => resolve(stdout))
      child.stdin.on("error", () => {})
      child.stdin.end(JSON.stringify({ cwd: directory, tool_name: tool, tool_input: args }))
    })
    if (answer) throw new Error(JSON.parse(answer).reason)
  },
})
"""


@dataclass(frozen=True)
class SettingsHookFile:
    """A JSON file that may also have the user's own hooks."""

    path: Path
    event: str
    tool_name: str | None
    """The shell tool's name in an event."""
    matcher: str | None = None
    """If set, the client groups its hooks under a pattern of tool names."""
    required_settings: Mapping[str, Any] = field(default_factory=dict)

    def find_command(self) -> str | None:
        return next((command for _, command in self.list_hooks(ConfigFile(self.path))), None)

    def list_hooks(self, config: ConfigFile) -> Iterator[tuple[tuple[str | int, ...], str]]:
        """Yield the keys and the command of each of offlocal's hooks. A group with no other counts as one."""
        items = config.get("hooks", self.event)
        for index, item in enumerate(items if isinstance(items, list) else ()):
            group = item.get("hooks") if isinstance(item, dict) and self.matcher else [item]
            for inner_index, hook in enumerate(group if isinstance(group, list) else ()):
                if isinstance(hook, dict) and _HOOK_COMMAND.search(command := str(hook.get("command"))):
                    inner_keys = ("hooks", inner_index) if group and len(group) > 1 else ()
                    yield ("hooks", self.event, index, *inner_keys), command

    def plan_addition(
        self, command: Sequence[str], planned_changes: Sequence[FileChange]
    ) -> FileChange | None:
        config, command_line = ConfigFile(self.path, planned_changes), format_hook_command(command)
        if [existing for _, existing in self.list_hooks(config)] == [command_line]:
            return None
        self._remove_hooks(config)
        hook = {"type": "command", "command": command_line}
        item = {"matcher": self.matcher, "hooks": [hook]} if self.matcher else hook
        config.add_missing((), {**self.required_settings, "hooks": {self.event: [item]}})
        return config.get_change()

    def plan_removal(self, planned_changes: Sequence[FileChange]) -> FileChange | None:
        config = ConfigFile(self.path, planned_changes)
        if self._remove_hooks(config):
            config.remove_matching((), {"hooks": {self.event: []}})
        return config.get_change()

    def _remove_hooks(self, config: ConfigFile) -> bool:
        removed = False
        while hook := next(self.list_hooks(config), None):
            config.remove_item(hook[0])
            removed = True
        return removed


@dataclass(frozen=True)
class PluginHookFile:
    """opencode's hook is a JavaScript plugin in a file of its own."""

    path: Path
    tool_name: str = "bash"

    def find_command(self) -> str | None:
        match = re.search(r"programArguments\] = (\[.*\])", read_config_text(self.path)[0])
        return join_command(json.loads(match[1])) if match else None

    def plan_addition(
        self, command: Sequence[str], planned_changes: Sequence[FileChange]
    ) -> FileChange | None:
        text = _OPENCODE_PLUGIN.replace("COMMAND", json.dumps(command))
        return None if read_config_text(self.path)[0] == text else FileChange(self.path, text.encode())

    def plan_removal(self, planned_changes: Sequence[FileChange]) -> FileChange | None:
        return FileChange(self.path, None) if self.path.exists() else None


type HookFile = SettingsHookFile | PluginHookFile


def build_hook_command(client: Client) -> list[str]:
    return [*find_executable("offlocal"), "hook", client.name]


def format_hook_command(command: Sequence[str]) -> str:
    """Forward slashes work in every shell that a client may use on Windows, Git Bash included."""
    return join_command([Path(command[0]).as_posix(), *command[1:]])


def find_hook_file(client: Client) -> HookFile | None:
    """Return None for a client whose agent has no shell."""
    directory = client.get_user_directory()
    hook_files: dict[str, HookFile] = {
        "claude-code": SettingsHookFile(
            directory / "settings.json", "PreToolUse", "Bash", matcher="Bash|PowerShell|Monitor"
        ),
        "codex": SettingsHookFile(directory / "hooks.json", "PreToolUse", "Bash", matcher="Bash"),
        "gemini": SettingsHookFile(
            directory / "settings.json", "BeforeTool", "run_shell_command", matcher="run_shell_command"
        ),
        "opencode": PluginHookFile(directory / "plugins" / "offlocal-shell.js"),
        "cursor": SettingsHookFile(
            directory / "hooks.json", "beforeShellExecution", None, required_settings={"version": 1}
        ),
        "vscode": SettingsHookFile(
            Path.home() / ".copilot/hooks/offlocal.json", "PreToolUse", "run_in_terminal"
        ),
    }
    return hook_files.get(client.name)
