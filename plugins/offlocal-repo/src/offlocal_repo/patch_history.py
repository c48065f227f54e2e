"""Record which changes in a checkout came from patches, across restarts and between servers."""

import hashlib
import json
import os
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

lazy import filelock

from offlocal.plugin import OfflocalError, write_atomically
from offlocal_repo import git
from offlocal_repo.repository import Repository
from offlocal_repo.status import UNTRACKED, Status

_ABSENT = "absent"


def compute_digest(content: bytes | None) -> str:
    return _ABSENT if content is None else hashlib.sha256(content).hexdigest()


class PatchHistory:
    """Paths are relative to the git root, which servers with different roots share."""

    def __init__(self, repository: Repository) -> None:
        self._repository = repository
        self._state_path = _get_state_path(repository, ".json")
        try:
            state = json.loads(self._state_path.read_bytes())
            self._patched_digests: dict[str, str] = dict(state["patched"])
            self._test_artifacts: set[str] = set(state["left_by_tests"])
        except FileNotFoundError:
            self._patched_digests, self._test_artifacts = {}, set()
        except OSError, ValueError, KeyError, TypeError:
            raise OfflocalError(
                f"The patch history, {self._state_path}, is damaged.",
                "A person can review the working tree and then delete that file.",
            ) from None

    def find_external_changes(self, status: Status, targets: set[str]) -> list[str]:
        """Return the changed paths that no patch wrote. A test artifact counts only if it is in `targets`."""
        prefix = self._repository.prefix
        return [
            path
            for path, status_code in status.changes.items()
            if not (
                status_code == UNTRACKED and prefix + path in self._test_artifacts and path not in targets
            )
            and (
                prefix + path not in self._patched_digests
                or self._patched_digests[prefix + path] != self._compute_current_digest(prefix + path)
            )
        ]

    def find_unreviewed_files(self) -> dict[str, str]:
        """Return the current digest of each patched file that has not been committed or reverted."""
        if not self._patched_digests:
            return {}
        repository = self._repository
        from_git_root = ("-C", str(repository.git_root))
        status_arguments = (
            "status",
            "-z",
            "--porcelain",
            "--untracked-files=no",
            "--no-renames",
            "--ignore-submodules",
        )
        changed = {
            entry[3:]
            for entry in git.read_records(
                repository, *git.build_no_filter_options(repository), *status_arguments
            )
        }
        # git status omits ignored files and those marked assume-unchanged or skip-worktree.
        tracked_paths = {
            entry[2:]
            for entry in git.read_records(repository, *from_git_root, "ls-files", "-zv")
            if entry[0] == "H"
        }
        return {
            path: digest
            for path in sorted(self._patched_digests)
            if ((digest := self._compute_current_digest(path)) != _ABSENT and path not in tracked_paths)
            or path in changed
        }

    def record_patch(self, contents: dict[str, bytes | None]) -> None:
        prefix = self._repository.prefix
        self._patched_digests = {path: self._patched_digests[path] for path in self.find_unreviewed_files()}
        self._patched_digests |= {
            prefix + path: compute_digest(content) for path, content in contents.items()
        }
        self.save()

    def record_test_run(self, before: Status, after: Status) -> None:
        new_paths = {path for path, status_code in after.changes.items() if status_code == UNTRACKED} - set(
            before.changes
        )
        existing_paths = {
            path for path in self._test_artifacts if os.path.lexists(self._repository.git_root / path)
        }
        self._test_artifacts = existing_paths | {self._repository.prefix + path for path in new_paths}
        self.save()

    def save(self) -> None:
        state = {"patched": self._patched_digests, "left_by_tests": sorted(self._test_artifacts)}
        write_atomically(self._state_path, json.dumps(state).encode())

    def _compute_current_digest(self, path: str) -> str:
        absolute_path = self._repository.git_root / path
        if absolute_path.is_symlink() or not absolute_path.is_file():
            return "not a file" if os.path.lexists(absolute_path) else _ABSENT
        with absolute_path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()


@asynccontextmanager
async def lock_repository(repository: Repository, timeout_seconds: float) -> AsyncIterator[None]:
    """Serialise patches and tests, so that a test never runs a patch that its approval did not cover."""
    lock_path = _get_state_path(repository, ".lock")
    lock_path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    try:
        async with filelock.AsyncFileLock(lock_path, timeout=timeout_seconds):
            yield
    except filelock.Timeout:
        raise OfflocalError(
            "A test or a patch is running in this repository.", "Try again after it."
        ) from None


def _get_state_path(repository: Repository, suffix: str) -> Path:
    return repository.home / "repo" / (compute_digest(os.fsencode(repository.git_root))[:16] + suffix)
