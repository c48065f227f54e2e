"""Locate the home directory, which holds config.yaml, and the data directory, which holds the store."""

import os
from pathlib import Path

lazy import platformdirs

from offlocal.utils.git import find_git_root, get_common_directory, get_git_directory, get_main_worktree

HOME_NAME = ".offlocal"
STORE_FILE = "offlocal.db"
AUDIT_LOG_FILE = "audit.log"
CONFIG_FILE = "config.yaml"
STATE_FILE, MEMORY_FILE = "state.json", "memory.json"
"""The files of the TypeScript server, which `offlocal init` imports."""


def get_user_data_directory() -> Path:
    return platformdirs.user_data_path("offlocal", appauthor=False)


def find_home(start: Path) -> Path:
    """The nearest `.offlocal`, else a new one in the checkout, else the user's data directory."""
    nearest_home, root = _find_nearest_home(start), find_git_root(start)
    if root is None:
        return nearest_home or get_user_data_directory()
    main_worktree = get_main_worktree(root)
    if nearest_home is None:
        return _find_nearest_home(main_worktree) or main_worktree / HOME_NAME
    # A worktree has a copy of the directory as soon as config.yaml is committed, but no store.
    if nearest_home.is_relative_to(root) and not _has_own_store(nearest_home, root):
        return main_worktree / nearest_home.relative_to(root)
    return nearest_home


def find_data_directory(home: Path) -> Path:
    """Inside a checkout it is under `.git`, because `git clean -X` deletes ignored files anywhere else."""
    root = find_git_root(home)
    if root is None or ".git" in home.relative_to(root).parts:
        return home
    git_directory = get_git_directory(root) if _has_own_store(home, root) else get_common_directory(root)
    data_directory = _join_data_directory(git_directory, home, root)
    return data_directory if data_directory.exists() or os.access(git_directory, os.W_OK) else home


def create_home(home: Path) -> None:
    """Make the directory private to the user, and keep everything but the config out of git."""
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    home.chmod(0o700)
    ignore_file = home / ".gitignore"
    if not ignore_file.exists():
        ignore_file.write_text("*\n!config.yaml\n", encoding="utf-8")


def get_mapping_marker(data_directory: Path, provider: str) -> Path:
    """A file that exists while a local provider is mapped, so that listing tools needs no database."""
    return data_directory / "mapped" / provider


def get_console_url_file(home: Path) -> Path:
    """A running console touches this file every few seconds."""
    return home / "console.url"


def _find_nearest_home(start: Path) -> Path | None:
    homes = (directory / HOME_NAME for directory in (start, *start.parents))
    # `git clean` may have removed a home whose store still exists.
    return next((home for home in homes if home.is_dir() or _has_store(find_data_directory(home))), None)


def _has_own_store(home: Path, root: Path) -> bool:
    return _has_store(home) or _has_store(_join_data_directory(get_git_directory(root), home, root))


def _has_store(directory: Path) -> bool:
    return (directory / STORE_FILE).exists()


def _join_data_directory(git_directory: Path, home: Path, root: Path) -> Path:
    if home == root / HOME_NAME:
        return git_directory / "offlocal"
    return git_directory / "offlocal" / "homes" / home.relative_to(root)
