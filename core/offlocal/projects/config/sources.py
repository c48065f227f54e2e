"""The copies of config.yaml whose stricter rules count: in the home, in this worktree, and in git's HEAD."""

import hashlib
import os
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
lazy import shutil
lazy import subprocess

from offlocal.errors import OfflocalError
from offlocal.registry.tools import ToolRegistry
from offlocal.settings import Settings
from offlocal.utils.files import decode_text
from offlocal.utils.git import find_git_root, get_main_worktree
from offlocal.utils.home import CONFIG_FILE
lazy from offlocal.projects.config.declarations import Declarations, read_declarations
lazy from offlocal.projects.config.parser import MAX_BYTES, read_config_text

_GIT_TIMEOUT_SECONDS = 5


@dataclass(frozen=True)
class FileVersion:
    path: Path
    label: str
    """Names the copy in messages, without a path of this machine."""
    signature: tuple[int, ...] | None
    """It changes with the file. None if there is no file."""


def list_file_versions(settings: Settings) -> tuple[FileVersion, ...]:
    """The home's copy comes first."""
    return tuple(
        FileVersion(path, label, _get_signature(path))
        for path, label in _list_paths(settings.home, settings.checkout)
    )


@lru_cache(maxsize=8)
def read_working_copy(version: FileVersion, registry: ToolRegistry, plugin_count: int) -> Declarations:
    """`plugin_count` only invalidates the cache, because a provider can be added while the process runs."""
    try:
        text = read_config_text(version.path)[0] if version.signature else ""
    except OfflocalError as error:
        return Declarations(error=error.message)
    return read_declarations(text, str(version.path), registry)


@lru_cache(maxsize=8)
def read_committed_copy(version: FileVersion) -> tuple[str, str] | None:
    """The file's text in HEAD, and the marker with which the store remembers having adopted that text."""
    root, git = find_git_root(version.path.parent), shutil.which("git")
    if root is None or git is None:
        return None
    command = [git, "-C", str(root), "cat-file", "blob", f"HEAD:{version.path.relative_to(root).as_posix()}"]
    try:
        data = subprocess.run(
            command,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            check=True,
            timeout=_GIT_TIMEOUT_SECONDS,
            env={"GIT_NO_LAZY_FETCH": "1", "SYSTEMROOT": os.environ.get("SYSTEMROOT", "")},
        ).stdout
        text = decode_text(data, CONFIG_FILE, MAX_BYTES)[0]
    except OSError, subprocess.SubprocessError, OfflocalError:
        return None
    return text, f"{CONFIG_FILE}/committed/{hashlib.sha256(data).hexdigest()[:32]}"


@lru_cache(maxsize=8)
def _list_paths(home: Path, checkout: Path) -> list[tuple[Path, str]]:
    paths = [(home / CONFIG_FILE, CONFIG_FILE)]
    # Worktrees share the main one's home, but each has its own copy of the committed files.
    main_worktree = get_main_worktree(checkout)
    if main_worktree != checkout and home.is_relative_to(main_worktree) and not home.is_relative_to(checkout):
        path = checkout / home.relative_to(main_worktree) / CONFIG_FILE
        paths.append((path, f"{CONFIG_FILE} of the worktree {checkout.name}"))
    return paths


def _get_signature(path: Path) -> tuple[int, ...] | None:
    try:
        status = path.stat()
    except FileNotFoundError, NotADirectoryError:
        return (0,) if path.is_symlink() else None
    except OSError as error:
        return (error.errno or 0,)
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns
