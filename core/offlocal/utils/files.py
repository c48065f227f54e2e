"""Read and write the files that people also edit."""

import json
import os
import shutil
import tempfile
from pathlib import Path

from offlocal.errors import OfflocalError


def read_text(path: Path, max_bytes: int) -> tuple[str, str]:
    """The text, and the encoding that it was saved in."""
    try:
        with path.open("rb") as file:
            data = file.read(max_bytes + 1)
    except OSError as error:
        raise OfflocalError(f"{path} cannot be read: {error.strerror}.", "Check the file.") from None
    return decode_text(data, str(path), max_bytes)


def decode_text(data: bytes, source: str, max_bytes: int) -> tuple[str, str]:
    if len(data) > max_bytes:
        raise OfflocalError(
            f"{source} is larger than {max_bytes:,} bytes.", "Check that it is the right file."
        )
    encoding = json.detect_encoding(data)
    try:
        return data.decode(encoding), encoding
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise OfflocalError(f"{source}, line {line}: this is not UTF-8 text.", "Save it as UTF-8.") from None


def write_atomically(path: Path, data: bytes) -> None:
    """A reader sees the old file or the new one. Symbolic links and permissions are preserved."""
    path = path.resolve()
    if path.exists() and not os.access(path, os.W_OK):
        raise OfflocalError(f"{path} is read-only.", "Make it writable and try again.")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=path.parent, prefix=".offlocal-") as directory:
            temporary_file = Path(directory) / path.name
            with temporary_file.open("wb") as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            if path.exists():
                shutil.copymode(path, temporary_file)
            temporary_file.replace(path)
    except OSError as error:
        raise OfflocalError(f"{path} cannot be written: {error.strerror}.", "It is unchanged.") from None
