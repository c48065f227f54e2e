"""Detect that this process was started by a coding client's agent rather than by a person.

A terminal proves nothing, because clients can give their agent a pseudo-terminal.
"""

import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import PureWindowsPath

lazy import psutil

from offlocal.errors import OfflocalError

# Only variables that a client sets for its agent's commands. Editor extensions also set CLAUDECODE,
# CLAUDE_CODE_SSE_PORT, GEMINI_CLI_IDE_* and OPENCODE_CALLER in terminals that a person types in.
_MARKER_VARIABLES = {
    "CLAUDE_CODE_CHILD_SESSION": "Claude Code",
    "CODEX_THREAD_ID": "Codex",
    "CODEX_SANDBOX": "Codex",
    "GEMINI_CLI": "Gemini CLI",
    "OPENCODE": "opencode",
    "CURSOR_AGENT": "Cursor",
    "COPILOT_AGENT": "GitHub Copilot",
    "COPILOT_CLI": "GitHub Copilot",
}
# Case-sensitive: `Claude`, `Codex` and `OpenCode` are desktop applications with terminals for a person.
_PROGRAM_NAMES = {
    "claude": "Claude Code",
    "codex": "Codex",
    "gemini": "Gemini CLI",
    "opencode": "opencode",
    "cursor-agent": "Cursor",
    "copilot": "GitHub Copilot",
}
_SCRIPT_RUNTIMES = {"node", "nodejs", "bun"}


@dataclass(frozen=True)
class DetectedClient:
    title: str
    evidence: str


def reject_coding_client(operation: str) -> None:
    """Raise if this process runs under a coding client. `operation` starts the message, as in "Approving"."""
    if client := detect_coding_client():
        raise OfflocalError(
            f"{operation} requires a person, but this command runs under {client.title} ({client.evidence}).",
            f"The person must run it in a terminal window that {client.title} did not start.",
        )


def detect_coding_client() -> DetectedClient | None:
    """Check the ancestors too, so that unsetting a marker variable is not enough."""
    return detect_from_variables(os.environ) or _detect_from_ancestors()


def detect_from_variables(environ: Mapping[str, str]) -> DetectedClient | None:
    for variable, title in _MARKER_VARIABLES.items():
        if environ.get(variable):
            return DetectedClient(title, f"{variable} is set")
    return None


def identify_client(process_name: str, command_line: Sequence[str]) -> str | None:
    """Return the title of the coding client that a process runs, or None for any other program."""
    names = _list_program_names(process_name, command_line)
    return next((_PROGRAM_NAMES[name] for name in names if name in _PROGRAM_NAMES), None)


def _detect_from_ancestors() -> DetectedClient | None:
    for process in psutil.Process().parents():
        try:
            attributes = process.as_dict(["name", "cmdline"])  # None where access is denied.
        except psutil.NoSuchProcess:
            continue
        if title := identify_client(attributes["name"] or "", attributes["cmdline"] or []):
            return DetectedClient(title, f"it is ancestor process {process.pid}")
    return None


def _list_program_names(process_name: str, command_line: Sequence[str]) -> Iterator[str]:
    executables = [_parse_program_name(path) for path in (process_name, *command_line[:1])]
    yield from executables
    if _SCRIPT_RUNTIMES.intersection(executables):
        yield _parse_program_name(next((word for word in command_line[1:] if not word.startswith("-")), ""))


def _parse_program_name(path: str) -> str:
    # PureWindowsPath accepts both separators. npm starts opencode through a hidden link, `.opencode`.
    name = PureWindowsPath(path).name.removeprefix(".")
    return name.removesuffix(".exe").removesuffix(".js")
