"""The repository that a call works in, and which of its files an agent may access."""

import os
import re
import stat
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from pathlib import Path, PureWindowsPath

from offlocal.plugin import Call, OfflocalError, OutOfScope, Resource, find_git_root, quoted
from offlocal.redaction import Redactor, is_sensitive_path, reveal_controls
from offlocal_repo.settings import Settings

_RESERVED_REPLY_BYTES = 400
# What is added to the audit log's name for a rotated file and for its lock file.
_ROTATION_SUFFIX_PATTERN = re.compile(r"-\d{8}t\d{12}z|\.lock(?=/$)")
_is_sensitive_path = lru_cache(maxsize=10_000)(is_sensitive_path)  # It depends on the path's text alone.


class RepoResource(Resource):
    root: str | None = None

    def label(self) -> str:
        return self.root or "REPO_ROOT"


@dataclass(frozen=True)
class Repository:
    root: Path
    """The directory that an agent can access: the checkout or one of its subdirectories."""
    git_root: Path
    home: Path
    settings: Settings
    environ: Mapping[str, str] = field(repr=False)
    redactor: Redactor
    max_page_bytes: int
    """The size limit for the text or list in one reply."""
    private_prefixes: tuple[str, ...]
    """offlocal's home directory and audit log, relative to `root` and each with a trailing slash."""
    _git_directory_cache: dict[str, bool] = field(default_factory=dict, repr=False)

    @classmethod
    def from_call(cls, call: Call[RepoResource]) -> Repository:
        settings = Settings.read(call.environ)
        configured_root = call.resource.root or call.environ.get("REPO_ROOT", "").strip() or "."
        root = (call.checkout / Path(configured_root).expanduser()).resolve()
        next_step = "Set REPO_ROOT, or the mapping's root, to a directory of a git checkout."
        if not root.is_dir():
            raise OfflocalError(f"The repository's root {root} is not a directory.", next_step)
        git_root = find_git_root(root)
        if git_root is None:
            raise OfflocalError(f"{root} is not in a git repository.", next_step)
        private_paths = [
            Path(path).expanduser().resolve() for path in (call.home, call.environ.get("AUDIT_LOG")) if path
        ]
        if any(map(root.is_relative_to, private_paths)):
            raise OutOfScope(f"The repository's root {root} is in offlocal's own data directory.", next_step)
        prefixes = tuple(
            path.relative_to(root).as_posix().casefold() + "/"
            for path in private_paths
            if path.is_relative_to(root)
        )
        max_page_bytes = min(settings.max_output_bytes, call.max_bytes - _RESERVED_REPLY_BYTES)
        return cls(root, git_root, call.home, settings, call.environ, call.redactor, max_page_bytes, prefixes)

    @cached_property
    def prefix(self) -> str:
        """The path from `git_root` to `root` with a trailing slash, or the empty string."""
        return "" if self.root == self.git_root else self.root.relative_to(self.git_root).as_posix() + "/"

    def is_hidden(self, path: str) -> bool:
        """Return whether agents may neither list, read nor write `path`."""
        checkout_path = self.prefix + path
        return (
            (bool(self.private_prefixes) and self._is_private(f"{path}/".casefold()))
            or _is_sensitive_path(checkout_path)
            or not _is_printable_path(path)
            or self._is_in_git_directory(checkout_path)
        )

    def validate_path(self, requested_path: str) -> str:
        """Return an agent's path as git writes it, or raise if it is not allowed. The root is ""."""
        if not _is_printable_path(requested_path):
            raise OfflocalError("The path contains a control, invisible or reserved character.")
        parts = [part for part in requested_path.replace("\\", "/").split("/") if part not in ("", ".")]
        if PureWindowsPath(requested_path).anchor or ".." in parts:
            raise OutOfScope(
                f"{quoted(requested_path)} is not a path inside the repository.",
                "Give it relative to the repository's root, without '..'.",
            )
        path = "/".join(parts)
        if path and self.is_hidden(path):
            raise OutOfScope(f"{quoted(path)} is a sensitive file.", "Ask a person for what you need of it.")
        if self.has_symlink(path):
            raise OutOfScope(f"{quoted(path)} is, or passes through, a symbolic link.", "Use the real path.")
        return path

    def has_symlink(self, path: str) -> bool:
        # realpath also resolves Windows junctions and short names, but leaves a link loop unchanged.
        absolute_path = self.root / path
        return Path(os.path.realpath(absolute_path)) != absolute_path or absolute_path.is_symlink()

    def read_text(self, path: str) -> str:
        """Read a path that `validate_path` returned."""
        absolute_path, max_bytes = self.root / path, self.settings.max_file_bytes
        try:
            metadata = absolute_path.lstat()
            if not stat.S_ISREG(metadata.st_mode):
                raise OfflocalError(
                    f"{quoted(path or '.')} is not a file.", "repo_list_files lists a directory."
                )
            if metadata.st_size > max_bytes:
                raise OfflocalError(
                    f"{quoted(path)} has {metadata.st_size} bytes, and MAX_FILE_BYTES is {max_bytes}.",
                    "A person can raise that setting.",
                )
            return decode_text(path, absolute_path.read_bytes())
        except FileNotFoundError:
            raise OfflocalError(
                f"There is no file {quoted(path)}.", "Find it with repo_list_files."
            ) from None
        except OSError as error:
            raise OfflocalError(f"{quoted(path)} cannot be read: {error.strerror}.") from None

    def _is_private(self, folded_path: str) -> bool:
        prefixes = self.private_prefixes
        return folded_path.startswith(prefixes) or _ROTATION_SUFFIX_PATTERN.sub("", folded_path).startswith(
            prefixes
        )

    def _is_in_git_directory(self, checkout_path: str) -> bool:
        """A git directory holds offlocal's store, and need not be named `.git` (`--separate-git-dir`)."""
        cache, directory = self._git_directory_cache, checkout_path
        while directory := directory.rpartition("/")[0]:
            if directory not in cache:
                entries = (self.git_root / directory / name for name in ("HEAD", "objects", "refs"))
                cache[directory] = all(map(os.path.lexists, entries))
            if cache[directory]:
                return True
        return False


def decode_text(path: str, content: bytes) -> str:
    try:
        if b"\0" not in content:
            return content.decode("utf-8")
    except UnicodeDecodeError:
        pass
    raise OfflocalError(
        f"{quoted(path)} is binary, or text in another encoding than UTF-8 (such as UTF-16 or Latin-1).",
        "If it is text, a person can save it as UTF-8.",
    )


def _is_printable_path(path: str) -> bool:
    if os.name == "nt" and ":" in path[2:]:  # A colon names an alternate data stream of another file.
        return False
    return path.isprintable() if path.isascii() else "\n" not in path and reveal_controls(path) == path
