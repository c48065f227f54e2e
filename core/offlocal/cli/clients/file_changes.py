"""Apply changes to several files, so that either all of them take effect or none does."""

from collections.abc import Iterable
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from pathlib import Path

from offlocal.errors import OfflocalError
from offlocal.utils.files import write_atomically


@dataclass(frozen=True)
class FileChange:
    path: Path
    content: bytes | None
    """None deletes the file."""


def apply_changes(changes: Iterable[FileChange]) -> None:
    with ExitStack() as rollback:
        for change in changes:
            try:
                _apply_change(change, rollback)
            except OSError as error:
                raise OfflocalError(
                    f"{change.path} cannot be changed: {error.strerror}.", "Nothing was changed."
                ) from None
        rollback.pop_all()


def _apply_change(change: FileChange, rollback: ExitStack) -> None:
    path = change.path
    original_content = path.read_bytes() if path.exists() else None
    for directory in reversed(path.parents):
        if not directory.exists():
            rollback.callback(_remove_empty_directory, directory)
    _write_or_delete(path, change.content)
    rollback.callback(_write_or_delete, path, original_content)


def _write_or_delete(path: Path, content: bytes | None) -> None:
    if content is None:
        path.unlink(missing_ok=True)
    else:
        write_atomically(path, content)


def _remove_empty_directory(directory: Path) -> None:
    with suppress(OSError):
        directory.rmdir()
