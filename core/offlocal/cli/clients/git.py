"""Query the checkout's repository, and keep a config file from being committed."""

import os
import subprocess
from pathlib import Path

from offlocal.cli.clients.file_changes import FileChange

_EXCLUDE_COMMENT = b"# Added by `offlocal install`, because this file contains paths of this machine.\n"


def is_tracked(checkout: Path, path: Path) -> bool:
    return bool(_run_git(checkout, "ls-files", "--", str(path)))


def plan_exclusion(checkout: Path, path: Path, *, excluded: bool) -> FileChange | None:
    """Add `path` to .git/info/exclude, or remove the lines that an earlier call added."""
    if not (exclude_file := _run_git(checkout, "rev-parse", "--git-path", "info/exclude")):
        return None
    exclude_path = checkout / exclude_file
    content = exclude_path.read_bytes() if exclude_path.is_file() else b""
    lines = _EXCLUDE_COMMENT + f"/{path.relative_to(checkout).as_posix()}\n".encode()
    if excluded == (lines in content):
        return None
    if not excluded:
        return FileChange(exclude_path, content.replace(lines, b""))
    separator = b"\n" if content and not content.endswith(b"\n") else b""
    return FileChange(exclude_path, content + separator + lines)


def _run_git(checkout: Path, *arguments: str) -> str:
    """Return the output, which is empty if git is missing or fails."""
    try:
        result = subprocess.run(["git", "-C", str(checkout), *arguments], capture_output=True, check=True)
    except OSError, subprocess.CalledProcessError:
        return ""
    return os.fsdecode(result.stdout).strip()
