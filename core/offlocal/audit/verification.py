"""Verify the audit log together with its archive files."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from offlocal.audit.archive_file import compute_file_digest, iterate_archive_rows, read_previous_archive
from offlocal.context import RequestContext
from offlocal.errors import OfflocalError
from offlocal.models.audit import AuditArchive, AuditVerification, ProgressCallback
from offlocal.settings import Settings
from offlocal.store.audit_chain import BrokenChainError, ChainVerifier


def get_default_directory(settings: Settings) -> Path:
    return settings.data_directory / "audit-archive"


def verify_with_archives(
    context: RequestContext, directories: Sequence[Path] = (), report_progress: ProgressCallback | None = None
) -> AuditVerification:
    """Verify from entry 1. Archive files are looked for in `directories`, then where they were written."""
    context.principal.require_all_projects()
    verification = context.store.audit.verify_chain(report_progress)
    if verification.problem or not verification.archived:
        return verification
    verifier, latest = ChainVerifier(), context.store.audit.find_latest_archive()
    try:
        for archive, path in reversed(_locate_archives(context.app.settings, latest, directories)):
            if archive.last_seq <= verification.archived:  # A newer one was written during this command.
                verify_archive_file(path, archive, verifier)
            if report_progress:
                report_progress(
                    verification.entries + verifier.last_seq, verification.entries + verification.archived
                )
    except BrokenChainError as error:
        return replace(verification, problem=str(error))
    except OSError as error:
        raise OfflocalError(f"The archive file {error.filename} cannot be read: {error.strerror}.") from None
    return AuditVerification(verification.archived + verification.entries, verification.head)


def verify_archive_file(path: Path, archive: AuditArchive, verifier: ChainVerifier) -> None:
    """Raise `BrokenChainError` unless the file continues `verifier`'s chain up to the end of `archive`."""
    for rows in iterate_archive_rows(path):
        verifier.verify_rows(rows)
    if (verifier.last_seq, verifier.last_hash) != (archive.last_seq, archive.last_hash):
        raise BrokenChainError(f"The archive file {path} does not end with entry {archive.last_seq}.")


def _locate_archives(
    settings: Settings, archive: AuditArchive | None, directories: Sequence[Path]
) -> list[tuple[AuditArchive, Path]]:
    """Newest first: the store names the newest archive, and each file's header names the one before it."""
    located_archives = []
    while archive:
        candidates = (
            directory / archive.file_name
            for directory in (*directories, Path(archive.directory), get_default_directory(settings))
        )
        if (path := next(filter(Path.is_file, candidates), None)) is None:
            raise BrokenChainError(
                f"The archive file {Path(archive.directory, archive.file_name)} is missing. "
                "If it was moved, pass --directory. --store-only skips the archive files."
            )
        if compute_file_digest(path) != archive.sha256:
            raise BrokenChainError(f"The archive file {path} was edited.")
        located_archives.append((archive, path))
        archive = read_previous_archive(path)
    return located_archives
