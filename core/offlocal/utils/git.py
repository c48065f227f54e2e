"""Locate a checkout's git directories without running git."""

import os
from pathlib import Path


def find_git_root(start: Path) -> Path | None:
    """The nearest directory, from `start` upwards, that is the root of a git checkout."""
    return next((directory for directory in (start, *start.parents) if (directory / ".git").exists()), None)


def get_git_directory(root: Path) -> Path:
    """In a worktree or a submodule, `.git` is a file that points to this directory."""
    path = root / ".git"
    if not path.is_file():
        return path
    return (root / os.fsdecode(path.read_bytes()).removeprefix("gitdir:").strip()).resolve()


def get_common_directory(root: Path) -> Path:
    """The git directory that all worktrees of the repository share."""
    git_directory = get_git_directory(root)
    pointer = git_directory / "commondir"
    if not pointer.is_file():
        return git_directory
    return (git_directory / os.fsdecode(pointer.read_bytes()).strip()).resolve()


def get_main_worktree(root: Path) -> Path:
    common_directory = get_common_directory(root)
    return common_directory.parent if common_directory.name == ".git" else root
