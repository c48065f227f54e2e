"""Move the oldest entries out of the store, into archive files.

An entry of the chain records each move, so the point where the store's entries begin is hashed too.
"""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, replace
from pathlib import Path

from offlocal.audit.archive_file import compute_file_digest, write_archive_file
from offlocal.audit.recorder import AuditRecorder, AuditScope
from offlocal.audit.verification import verify_archive_file
from offlocal.context import RequestContext
from offlocal.errors import OfflocalError
from offlocal.models.audit import ARCHIVE_TOOL, AuditArchive
from offlocal.store.audit_chain import BrokenChainError, ChainRow, ChainVerifier

# One transaction deletes a file's entries, and every other writer waits for it.
_MAX_ENTRIES_PER_FILE = 100_000


def find_archivable_entries(context: RequestContext, before: str) -> range:
    """The ids of the store's oldest entries, up to the first one whose time is `before` or later."""
    context.principal.require_admin()
    context.principal.require_all_projects()
    latest = context.store.audit.find_latest_archive()
    return range(latest.last_seq + 1 if latest else 1, context.store.audit.find_first_seq_since(before))


def archive_entries(context: RequestContext, entry_ids: range, directory: Path) -> Iterator[AuditArchive]:
    """Yield each archive when its entries have left the store. An interruption keeps the rest there."""
    context.principal.require_admin()
    context.principal.require_all_projects()
    for start in range(0, len(entry_ids), _MAX_ENTRIES_PER_FILE):
        file_entry_ids = entry_ids[start : start + _MAX_ENTRIES_PER_FILE]
        previous = _require_previous_archive(context, file_entry_ids.start)
        try:
            archive = _write_archive(context, previous, file_entry_ids, directory)
        except BrokenChainError as error:
            _require_previous_archive(context, file_entry_ids.start)
            raise OfflocalError(
                f"The audit log fails verification. {error}",
                f"The entries from {file_entry_ids.start} on stay in the store. Compare it with a backup.",
            ) from None
        except OSError as error:
            raise OfflocalError(
                f"An archive file cannot be written in {directory}: {error.strerror}.",
                f"The entries from {file_entry_ids.start} on stay in the store. Pass another --directory.",
            ) from None
        _commit_archive(context, archive)
        yield archive


def _write_archive(
    context: RequestContext, previous: AuditArchive | None, entry_ids: range, directory: Path
) -> AuditArchive:
    first_seq, last_seq = entry_ids[0], entry_ids[-1]
    if (last_hash := context.store.audit.find_hash(last_seq)) is None:
        raise BrokenChainError(f"Entry {last_seq} was removed.")
    archive = AuditArchive(first_seq, last_seq, last_hash, str(directory), sha256="")
    path = directory / archive.file_name
    previous_hash = previous.last_hash if previous else ""

    def iterate_verified_rows() -> Iterator[Sequence[ChainRow]]:
        verifier = ChainVerifier(first_seq - 1, previous_hash)
        for rows in context.store.audit.iterate_chain_rows(last_seq):
            verifier.verify_rows(rows)
            yield rows
        if verifier.last_seq != last_seq:
            raise BrokenChainError(f"The entries after {verifier.last_seq} were removed.")

    write_archive_file(path, previous, iterate_verified_rows())
    # The file is about to become the only copy, so it is read back first.
    verify_archive_file(path, archive, ChainVerifier(first_seq - 1, previous_hash))
    return replace(archive, sha256=compute_file_digest(path))


def _commit_archive(context: RequestContext, archive: AuditArchive) -> None:
    with context.transaction() as context:
        _require_previous_archive(context, archive.first_seq)
        context.store.audit.delete_through(archive.last_seq)
        AuditRecorder(context).record(
            ARCHIVE_TOOL,
            f"Archived the audit entries {archive.first_seq} to {archive.last_seq} in {archive.file_name}",
            "success",
            AuditScope(),
            decision="allow",
            details={"archive": asdict(archive)},
            change=True,
        )


def _require_previous_archive(context: RequestContext, first_seq: int) -> AuditArchive | None:
    previous = context.store.audit.find_latest_archive()
    if (previous.last_seq if previous else 0) != first_seq - 1:
        raise OfflocalError("Another command archived entries meanwhile.", "Run this command again.")
    return previous
