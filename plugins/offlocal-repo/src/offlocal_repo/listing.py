"""List the paths that git tracks or does not ignore, in sorted order."""

import os
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from heapq import merge
from itertools import groupby
from pathlib import Path

from offlocal.plugin import Globs
from offlocal_repo import git
from offlocal_repo.repository import Repository

_LIST_TRACKED = ("ls-files", "-z", "--cached", "--")
_LIST_UNTRACKED = ("ls-files", "-z", "--others", "--exclude-standard", "--")
_MAX_SCANNED_FILES = 1000  # Above this, starting git costs less than scanning in Python.

_index_cache: dict[Path, tuple[object, list[bytes]]] = {}


def parse_globs(repository: Repository, include: list[str] | None, exclude: list[str] | None) -> Globs:
    def iterate_known_paths() -> Iterator[str]:
        with stream_paths(repository, "", []) as names:
            yield from (os.fsdecode(name) for name in names if b"[" in name)

    return Globs(include, exclude, known_paths=iterate_known_paths())


@contextmanager
def stream_paths(repository: Repository, directory: str, pathspecs: list[str]) -> Iterator[Iterator[bytes]]:
    scope = pathspecs or [git.build_literal_pathspec(directory)]
    prefix = os.fsencode(f"{directory}/") if directory else b""
    index_path = repository.git_root / ".git" / "index"
    if not pathspecs and index_path.is_file():
        indexed = _read_index(repository, index_path)
        start, end = (bisect_left(indexed, bound) for bound in (prefix[:-1], prefix + b"\xff"))
        indexed = indexed[start:end]
        if len(indexed) <= _MAX_SCANNED_FILES and _is_fully_tracked(repository, prefix, indexed):
            yield _merge_paths(indexed, (), prefix)
            return
        # git takes longer to read a large index than to walk one directory.
        with git.stream_records(repository, *_LIST_UNTRACKED, *scope, with_index=not directory) as on_disk:
            yield _merge_paths(indexed, on_disk, prefix)
    else:
        # Each command's output is sorted, so only one page of it has to be read.
        with (
            git.stream_records(repository, *_LIST_UNTRACKED, *scope) as untracked,
            git.stream_records(repository, *_LIST_TRACKED, *scope) as tracked,
        ):
            yield _merge_paths(tracked, untracked, prefix)


def _is_fully_tracked(repository: Repository, prefix: bytes, indexed: list[bytes]) -> bool:
    """Return whether every file under `prefix` is in `indexed`. Then no ignore rule can change the list."""
    root, tracked_paths, pending_prefixes = os.fsencode(repository.root) + b"/", set(indexed), [prefix]
    try:
        while pending_prefixes:
            parent = pending_prefixes.pop()
            with os.scandir(root + parent) as entries:
                for entry in entries:
                    path = parent + entry.name
                    if not entry.is_dir(follow_symlinks=False):
                        if path not in tracked_paths:
                            return False
                    elif bisect_left(indexed, path + b"/") < bisect_left(indexed, path + b"/\xff"):
                        pending_prefixes.append(path + b"/")
                    elif entry.name != b".git":
                        return False
    except OSError:
        return False
    return True


def _merge_paths(tracked: Iterable[bytes], untracked: Iterable[bytes], prefix: bytes) -> Iterator[bytes]:
    return (name for name, _ in groupby(merge(tracked, untracked)) if (name + b"/").startswith(prefix))


def _read_index(repository: Repository, index_path: Path) -> list[bytes]:
    """Return the tracked paths. The cache is keyed by the index file, which git replaces at every change."""
    metadata = index_path.stat()
    version = metadata.st_ino, metadata.st_size, metadata.st_mtime_ns, metadata.st_ctime_ns
    if repository.root not in _index_cache or _index_cache[repository.root][0] != version:
        with git.stream_records(repository, *_LIST_TRACKED) as names:
            _index_cache[repository.root] = version, list(names)
    return _index_cache[repository.root][1]
