"""An archive file: gzip-compressed JSON lines, a header and then one line for each entry."""

import gzip
import hashlib
import os
import tempfile
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import asdict
from itertools import batched
from pathlib import Path

from pydantic_core import from_json, to_json

from offlocal.models.audit import AuditArchive
from offlocal.store.audit_chain import CHAIN_FIELDS, BrokenChainError, ChainRow

_FORMAT_VERSION = 1
_COMPRESSION_LEVEL = 3
_BATCH_SIZE = 2000


def write_archive_file(
    path: Path, previous: AuditArchive | None, batches: Iterable[Sequence[ChainRow]]
) -> None:
    """The file appears under `path` only when it is complete, and is on disk on return."""
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".incomplete-") as directory:
        temporary_path = Path(directory) / path.name
        temporary_path.touch(mode=0o600)
        with temporary_path.open("wb") as file:
            # With a fixed `mtime`, two commands that archive the same entries write the same bytes.
            with gzip.GzipFile("", "wb", _COMPRESSION_LEVEL, file, mtime=0) as stream:
                header = {"format": _FORMAT_VERSION, "previous": previous and asdict(previous)}
                stream.write(to_json(header) + b"\n")
                for rows in batches:
                    stream.write(b"".join(map(_encode_row, rows)))
            file.flush()
            os.fsync(file.fileno())
        temporary_path.replace(path)
    for parent in (path.parent, path.parent.parent):
        _sync_directory(parent)


def compute_file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def read_previous_archive(path: Path) -> AuditArchive | None:
    with _open_archive(path) as stream:
        previous = from_json(stream.readline())["previous"]
        return AuditArchive.from_dict(previous) if previous else None


def iterate_archive_rows(path: Path) -> Iterator[list[ChainRow]]:
    with _open_archive(path) as stream:
        stream.readline()
        for lines in batched(stream, _BATCH_SIZE, strict=False):
            yield [tuple(map(dict(from_json(line)).get, CHAIN_FIELDS)) for line in lines]


def _encode_row(row: ChainRow) -> bytes:
    record = {name: value for name, value in zip(CHAIN_FIELDS, row, strict=True) if value is not None}
    return to_json(record) + b"\n"


@contextmanager
def _open_archive(path: Path) -> Iterator[gzip.GzipFile]:
    try:
        with gzip.GzipFile(path) as stream:
            yield stream
    except gzip.BadGzipFile, zlib.error, EOFError, ValueError, KeyError, TypeError:
        raise BrokenChainError(f"{path} is not a valid archive file.") from None


def _sync_directory(directory: Path) -> None:
    with suppress(PermissionError):  # Windows cannot open a directory.
        descriptor = os.open(directory, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
