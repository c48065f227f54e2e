"""Write the discovery files through which the plugin finds a running app.

`.runtime-mcp.json` in the working directory names the newest process. As workers and reloaders would
overwrite each other there, each also has `.runtime-mcp/PID/.runtime-mcp.json` at the checkout's root. The
file name is the same, so any rule that hides one of them from agents hides both.
"""

import json
import os
import sys
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

lazy import psutil

DISCOVERY_FILE = ".runtime-mcp.json"
DISCOVERY_DIRECTORY = ".runtime-mcp"
DIRECTORY_VARIABLE = "OFFLOCAL_RUNTIME_DIR"


def _find_git_root(start: Path) -> Path | None:
    # `offlocal.plugin.find_git_root` would import pydantic into the user's app.
    return next((directory for directory in (start, *start.parents) if (directory / ".git").exists()), None)


def is_running(pid: int) -> bool:
    if sys.platform == "win32":  # There, os.kill would end the process.
        return bool(psutil.pid_exists(pid))
    try:
        os.kill(pid, 0)
    except PermissionError:
        return True
    except OSError, OverflowError:
        return False
    return True


class Registration:
    def __init__(self) -> None:
        configured_directory = os.environ.get(DIRECTORY_VARIABLE)
        directory = Path(configured_directory).absolute() if configured_directory else Path.cwd()
        self._checkout = _find_git_root(directory)
        self._shared_path = directory / DISCOVERY_FILE
        self._processes_directory = (
            directory if configured_directory else self._checkout or directory
        ) / DISCOVERY_DIRECTORY

    def register(self, entry: Mapping[str, Any]) -> None:
        self._processes_directory.mkdir(mode=0o700, parents=True, exist_ok=True)
        (self._processes_directory / ".gitignore").write_text("*\n", encoding="utf-8")
        if self._checkout:
            with suppress(OSError):  # A worktree mounted without its repository has no exclude file.
                _exclude_from_git(self._checkout)
        self._remove_stale_entries()
        self._write_entry(self._process_path, entry)
        self._write_entry(self._shared_path, entry)

    def unregister(self, crash_report: Mapping[str, Any] | None) -> None:
        """Remove this process's files. `crash_report` is kept until an app starts again."""
        with suppress(OSError, ValueError, KeyError):
            if json.loads(self._shared_path.read_bytes())["pid"] == os.getpid():
                self._shared_path.unlink()
        if crash_report:
            self._write_entry(self._process_path, crash_report)
        else:
            _remove_process_directory(self._process_path.parent)

    @property
    def _process_path(self) -> Path:
        return self._processes_directory / str(os.getpid()) / DISCOVERY_FILE

    def _write_entry(self, path: Path, entry: Mapping[str, Any]) -> None:
        """Write atomically. Unlike `write_atomically`, create the file with mode 600 and follow no link."""
        self._process_path.parent.mkdir(mode=0o700, exist_ok=True)
        temporary_path = self._process_path.with_name("draft")
        temporary_path.unlink(missing_ok=True)
        with open(
            temporary_path, "x", encoding="utf-8", opener=lambda name, flags: os.open(name, flags, 0o600)
        ) as file:
            json.dump(entry, file)
        temporary_path.replace(path)

    def _remove_stale_entries(self) -> None:
        for directory in self._processes_directory.iterdir():
            if directory.name.isdecimal() and not is_running(int(directory.name)):
                _remove_process_directory(directory)


def _remove_process_directory(directory: Path) -> None:
    with suppress(OSError):  # Another worker may be doing the same.
        (directory / DISCOVERY_FILE).unlink(missing_ok=True)
        directory.rmdir()


def _exclude_from_git(checkout: Path) -> None:
    """Add the discovery file to `info/exclude`, so that no tracked file changes."""
    git_directory = checkout / ".git"
    if git_directory.is_file():
        git_directory = checkout / git_directory.read_text(encoding="utf-8").removeprefix("gitdir:").strip()
        if (commondir_path := git_directory / "commondir").is_file():
            git_directory /= commondir_path.read_text(encoding="utf-8").strip()
    (git_directory / "info").mkdir(exist_ok=True)
    with (git_directory / "info" / "exclude").open("a+b") as file:
        file.seek(0)
        if DISCOVERY_FILE.encode() not in file.read().split():
            file.write(f"\n{DISCOVERY_FILE}\n".encode())
