"""`audit.log`: a copy of each finished attempt as a line of JSON."""

import logging
import os
from contextlib import nullcontext, suppress
from pathlib import Path

lazy from filelock import FileLock

from offlocal.models.audit import AuditEntry
from offlocal.responses import encode_json
from offlocal.utils.times import now

# POSIX makes one write in append mode atomic. Windows seeks and then writes, so it needs a lock.
_NEEDS_LOCK = os.name == "nt"
_LOCK_TIMEOUT_SECONDS = 5
_MAX_FILE_BYTES = 10_000_000


def append_to_mirror(path: Path, entry: AuditEntry) -> None:
    """The entry is already in the store, so a failure here is only a warning."""
    line = encode_json(entry.to_dict()) + b"\n"
    try:
        with FileLock(f"{path}.lock", timeout=_LOCK_TIMEOUT_SECONDS) if _NEEDS_LOCK else nullcontext():
            # If it cannot be rotated now, as when a reader has it open on Windows, the next append retries.
            with suppress(OSError):
                _rotate_if_full(path)
            with open(path, "ab", buffering=0, opener=_open_private_file) as file:
                file.write(line)
    except OSError as error:
        logging.getLogger("offlocal").warning("The audit mirror was not written: %s", error)


def _rotate_if_full(path: Path) -> None:
    """The file is only renamed, so a process that still has it open loses no line."""
    if path.stat().st_size < _MAX_FILE_BYTES:
        return
    with nullcontext() if _NEEDS_LOCK else FileLock(f"{path}.lock", timeout=0):
        rotated_path = path.with_stem(f"{path.stem}-{now():%Y%m%dT%H%M%S%f}Z")
        if path.stat().st_size >= _MAX_FILE_BYTES and not rotated_path.exists():
            path.rename(rotated_path)


def _open_private_file(path: str, flags: int) -> int:
    try:
        return os.open(path, flags, 0o600)
    except FileNotFoundError:
        Path(path).parent.mkdir(parents=True, exist_ok=True)
        return os.open(path, flags, 0o600)
