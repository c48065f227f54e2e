"""The file system as a command would see it: the disk, under what its earlier parts would write."""

import hashlib
import json
import os
from collections.abc import Mapping, Sequence
from pathlib import Path

from offlocal_shell.errors import AnalysisError

UNKNOWN_TEXT = "\ufffc"
"""Equal to `offlocal.plugin.UNKNOWN_TEXT`, whose import takes longer than interpreting most commands."""
MAX_FILE_BYTES = 5_000_000


class VirtualFiles:
    def __init__(self) -> None:
        self.written: dict[Path, str | None] = {}
        """None marks a removed file."""
        self.digests: dict[Path, str] = {}
        """The SHA-256 of each file that an approval is bound to."""

    def read(self, path: Path, *, bind: bool = True) -> str | None:
        """`bind` is false for text that is only passed on, which may be a log that keeps changing."""
        path = normalize_path(path)
        if path in self.written:
            if bind and (text := self.written[path]) is not None:
                self.digests[path] = compute_digest(self.digests.get(path), text)
            return self.written[path]
        try:
            if not path.is_file():
                return None
            with path.open("rb") as file:
                data = file.read(MAX_FILE_BYTES + 1)
                if bind or len(data) > MAX_FILE_BYTES:
                    file.seek(0)
                    self.digests[path] = hashlib.file_digest(file, "sha256").hexdigest()
        except OSError, ValueError:
            return None
        if len(data) > MAX_FILE_BYTES:
            return UNKNOWN_TEXT
        return data.decode(json.detect_encoding(data), errors="replace").replace("\r\n", "\n")

    def write(self, path: Path, text: str | None) -> None:
        if text and len(text) > MAX_FILE_BYTES:
            raise AnalysisError(f"it writes more than {MAX_FILE_BYTES:,} characters to one file")
        self.written[normalize_path(path)] = text

    def merge(self, branches: Sequence[Mapping[Path, str | None]]) -> None:
        """Continue after one of `branches` was written. A file whose text differs between them is unknown."""
        changes = {path for branch in branches for path, _ in branch.items() - self.written.items()}
        for path in changes:
            original_text = self.read(path, bind=False)
            texts = {branch.get(path, original_text) for branch in branches} - {None}
            self.written[path] = UNKNOWN_TEXT if len(texts) > 1 else next(iter(texts), None)

    def exists(self, path: Path) -> bool:
        path = normalize_path(path)
        return self.written[path] is not None if path in self.written else os.path.exists(path)  # noqa: PTH110

    def list_matches(self, directory: Path, pattern: str) -> list[Path]:
        directory = normalize_path(directory)
        if (pattern_path := Path(pattern)).is_absolute():
            directory, pattern = Path(pattern_path.anchor), str(pattern_path.relative_to(pattern_path.anchor))
        paths = set(map(normalize_path, directory.glob(pattern)))
        paths.update(path for path in self.written if path.full_match(directory / pattern))
        return sorted(filter(self.exists, paths))


def compute_digest(*values: object) -> str:
    return hashlib.sha256(ascii(values).encode()).hexdigest()


def normalize_path(path: Path) -> Path:
    try:
        return path.resolve()
    except OSError, ValueError:
        return path
