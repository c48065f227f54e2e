"""Plan a patch and apply it atomically."""

import os
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from anyio.to_thread import run_sync

from offlocal.plugin import OfflocalError, Plan, quoted, write_atomically
from offlocal_repo.changes import Change, compute_changes
from offlocal_repo.patch_history import PatchHistory, compute_digest, lock_repository
from offlocal_repo.repository import Repository
from offlocal_repo.status import read_status
from offlocal_repo.text import render_lines

LOCK_TIMEOUT_SECONDS = 10


def plan_patch(repository: Repository, patch: str) -> Plan:
    changes = compute_changes(repository, patch)
    _reject_dirty_tree(repository, changes)
    files = [change.summarize() for change in changes]

    async def perform() -> dict[str, Any]:
        async with lock_repository(repository, LOCK_TIMEOUT_SECONDS):
            await run_sync(_apply_changes, repository, changes)
        return {"applied": True, "files": files}

    return Plan(
        f"Patch {format_path_list([change.path for change in changes])}",
        perform,
        preview={"files": files, "patch": "\n".join(render_lines(patch, repository.redactor))},
        content=[
            str(repository.root),
            *(
                [change.path, compute_digest(change.before), compute_digest(change.after)]
                for change in changes
            ),
        ],
        check_with="Look for it with repo_git_diff.",
    )


def format_path_list(paths: list[str]) -> str:
    return ", ".join(paths[:5]) + (f" and {len(paths) - 5} more" if len(paths) > 5 else "")


def _reject_dirty_tree(repository: Repository, changes: list[Change]) -> None:
    if repository.settings.allow_dirty:
        return
    targets = {change.path for change in changes}
    if external_paths := PatchHistory(repository).find_external_changes(read_status(repository), targets):
        raise OfflocalError(
            f"The working tree is dirty. Not made by a patch: {format_path_list(external_paths)}.",
            "A person can commit or stash them, or restart the server with ALLOW_DIRTY_WORKTREE=true.",
        )


def _apply_changes(repository: Repository, changes: list[Change]) -> None:
    path = changes[0].path
    try:
        with ExitStack() as undo:
            undo.callback(PatchHistory(repository).save)
            # Recorded first, so that a test run needs approval even if the server crashes mid-patch.
            PatchHistory(repository).record_patch({change.path: change.after for change in changes})
            for change in changes:
                path = change.path
                _write_change(repository, change, undo)
            undo.pop_all()
    except OSError as error:
        raise OfflocalError(
            f"{quoted(path)} cannot be written: {error.strerror}.", "Nothing was changed."
        ) from None


def _write_change(repository: Repository, change: Change, undo: ExitStack) -> None:
    path = repository.root / repository.validate_path(change.path)
    if (path.read_bytes() if os.path.lexists(path) else None) != change.before:
        raise OfflocalError(
            f"{quoted(change.path)} changed after the patch was planned, so nothing was applied.",
            "Read it again.",
        )
    if change.before is not None and not os.access(path, os.W_OK):
        raise OfflocalError(f"{quoted(change.path)} is read-only, so nothing was applied.")
    for directory in reversed(path.parents):
        if not directory.exists():
            directory.mkdir()
            undo.callback(directory.rmdir)
    mode = None if change.before is None else path.stat().st_mode
    _set_content(path, change.after)
    if mode is not None:
        undo.callback(path.chmod, mode)
    undo.callback(_set_content, path, change.before)


def _set_content(path: Path, content: bytes | None) -> None:
    """Delete the file if `content` is None. Replacing a file leaves its other hard links unchanged."""
    if content is None:
        path.unlink()
    else:
        write_atomically(path, content)
