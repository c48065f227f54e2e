"""Read the status of the working tree."""

from dataclasses import dataclass
from typing import Any

from offlocal_repo import git
from offlocal_repo.repository import Repository
from offlocal_repo.text import take_page

UNTRACKED = "??"


@dataclass(frozen=True)
class Status:
    branch: str
    changes: dict[str, str]
    """git's two-letter status code for each changed path, except hidden paths."""


def read_status(repository: Repository) -> Status:
    branch, *entries = git.read_records(
        repository,
        *git.build_no_filter_options(repository),
        *("status", "-z", "--porcelain", "--branch", "--untracked-files=all", "--no-renames"),
        # Looking into a submodule would run git under that repository's own configuration.
        *("--ignore-submodules=dirty", "--", "."),
    )
    changes: dict[str, str] = {}
    for entry in entries:
        if not repository.is_hidden(path := entry[3:].removeprefix(repository.prefix)):
            changes.setdefault(path, entry[:2])
    return Status(branch.removeprefix("## "), changes)


def get_status_page(repository: Repository, offset: int) -> dict[str, Any]:
    status = read_status(repository)
    entries = [f"{status_code} {path}" for path, status_code in status.changes.items()]
    page, has_more = take_page(entries[offset:], repository.max_page_bytes)
    result = {"branch": status.branch, "clean": not entries, "changes": page}
    return {**result, "total": len(entries), "next_cursor": str(offset + len(page))} if has_more else result


def summarize_repository(repository: Repository) -> dict[str, Any]:
    status = read_status(repository)
    mode = repository.settings.mode
    return {
        "root": str(repository.root),
        "mode": mode,
        "branch": status.branch,
        "changes": len(status.changes),
    }
