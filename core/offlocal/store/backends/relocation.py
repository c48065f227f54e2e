"""Move a local store from the home directory into the data directory."""

import shutil
import sqlite3
from contextlib import closing, suppress
from pathlib import Path

from offlocal.store import schema
from offlocal.store.backends import LOCK_TIMEOUT_SECONDS
from offlocal.utils.home import AUDIT_LOG_FILE, create_home


def relocate_store(source: Path, temporary_path: Path, destination: Path) -> None:
    """The source stays locked until its copy is in place, so that no write falls between them."""
    with closing(sqlite3.connect(source, timeout=LOCK_TIMEOUT_SECONDS, isolation_level=None)) as lock:
        lock.execute("BEGIN IMMEDIATE")
        lock.execute("SELECT version FROM state")  # A damaged store fails here and stays where it is.
        with closing(sqlite3.connect(source)) as reader, closing(sqlite3.connect(temporary_path)) as writer:
            reader.backup(writer)
        for name in (AUDIT_LOG_FILE, "mapped"):
            if (path := source.with_name(name)).exists() and not path.is_symlink():
                shutil.move(path, destination.with_name(name))
        temporary_path.replace(destination)
        # A running server of an earlier release then refuses the old file instead of writing to it.
        lock.execute("UPDATE state SET version = ?", [schema.FORMAT_VERSION + 1])
        lock.execute("COMMIT")
    for suffix in ("", "-wal", "-shm", ".lock"):
        with suppress(OSError):  # Windows cannot delete a file that such a server has open.
            Path(f"{source}{suffix}").unlink(missing_ok=True)


def link_audit_log(home: Path, data_directory: Path) -> None:
    """Make `audit.log` readable in the home directory, where people and log shippers look for it."""
    link = home / AUDIT_LOG_FILE
    if home != data_directory and not link.exists(follow_symlinks=False):
        with suppress(OSError):  # Symbolic links need a privilege on Windows.
            create_home(home)
            link.symlink_to((data_directory / AUDIT_LOG_FILE).relative_to(home, walk_up=True))
