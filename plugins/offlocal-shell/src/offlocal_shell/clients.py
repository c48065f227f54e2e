"""Each coding client's event and answer. No answer ever allows a command: that is the client's decision."""

import json
import os
from pathlib import Path

# An editor can also load Claude Code's hooks. Two checks of one command would use an approval twice.
_SHELL_TOOLS = {
    "claude-code": ("Bash", "PowerShell", "Monitor"),
    "codex": ("Bash",),
    "gemini": ("run_shell_command",),
    "opencode": ("bash",),
    "cursor": (None, "Shell"),
    "vscode": ("run_in_terminal", "runTerminalCommand", "Bash"),
}
CLIENT_NAMES = tuple(_SHELL_TOOLS)


class ShellEvent:
    def __init__(self, command: str, directory: Path, session_directories: list[Path]) -> None:
        self.command, self.directory = command, directory
        self.session_directories = session_directories
        """Where the client was started, which can differ from where the command runs."""


def parse_event(client: str, text: str) -> ShellEvent | None:
    """Return None for a tool other than the shell. Raises if the event is malformed."""
    event = json.loads(text)
    if event.get("tool_name", _SHELL_TOOLS[client][0]) not in _SHELL_TOOLS[client]:
        return None
    tool_input = event.get("tool_input", event)  # Cursor has the command at the top level.
    if not isinstance(command := tool_input["command"], str):
        raise TypeError("the event's command is not a string")
    roots = [
        event.get("session_root_dir"),
        *event.get("workspace_roots", ()),
        os.environ.get("CLAUDE_PROJECT_DIR"),
    ]
    session_directories = [Path(root) for root in roots if root]
    base_directory = Path(event.get("cwd") or next(iter(session_directories), ".")).absolute()
    directory = base_directory / (tool_input.get("workdir") or tool_input.get("dir_path") or ".")
    return ShellEvent(command, directory.resolve(), [base_directory, *session_directories])


def format_denial(client: str, reason: str) -> str:
    answer: dict[str, object]
    if client in ("gemini", "opencode"):
        answer = {"decision": "deny", "reason": reason}
    elif client == "cursor":
        answer = {"permission": "deny", "user_message": reason, "agent_message": reason}
    else:
        decision = {"permissionDecision": "deny", "permissionDecisionReason": reason}
        answer = {"hookSpecificOutput": {"hookEventName": "PreToolUse", **decision}}
    return json.dumps(answer)
