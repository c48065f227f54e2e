"""`audit.log`, the copy of the audit log as JSON lines."""

import json
import multiprocessing
import os
import time
from io import FileIO
from unittest import mock

import pytest
from filelock import FileLock

from offlocal.audit import mirror
from offlocal.audit.recorder import AuditRecorder, AuditScope
from offlocal.models.audit import AuditEntry
from offlocal.store.backends.relocation import link_audit_log


def test_the_mirror_holds_only_what_was_committed(sqlite_location):
    admin = sqlite_location.connect()
    AuditRecorder(admin).record("tool", "kept\nwhole", "success", AuditScope())
    with pytest.raises(ZeroDivisionError), admin.transaction() as context:
        AuditRecorder(context).record("tool", "dropped", "success", AuditScope())
        raise ZeroDivisionError
    assert (
        json.loads((sqlite_location.home / "audit.log").read_text(encoding="utf-8"))["actionSummary"]
        == "kept\nwhole"
    )


PROCESS_COUNT, ENTRY_COUNT = 3, 40


class SeekingFile(FileIO):
    """Appends as Windows does: it seeks to the end, and then writes in a separate step."""

    def __init__(self, path, *_, **__):
        super().__init__(os.open(path, os.O_WRONLY | os.O_CREAT), "w")

    def write(self, data):
        self.seek(0, os.SEEK_END)
        time.sleep(0.001)
        return super().write(data)


def build_entry(summary):
    return AuditEntry(tool="tool", summary=summary, result="success", agent="test", requester="local")


def append_entries(path, process_index, barrier, has_windows_semantics):
    mirror._MAX_FILE_BYTES = 1000
    if has_windows_semantics:
        mirror._NEEDS_LOCK, mirror.open = True, SeekingFile
    barrier.wait()
    for index in range(ENTRY_COUNT):
        mirror.append_to_mirror(path, build_entry(f"{process_index}/{index}"))


@pytest.mark.parametrize("has_windows_semantics", [False, True])
def test_processes_that_append_and_rotate_lose_no_line(tmp_path, has_windows_semantics):
    context, path = multiprocessing.get_context("spawn"), tmp_path / "audit.log"
    barrier = context.Barrier(PROCESS_COUNT, timeout=60)
    processes = [
        context.Process(target=append_entries, args=(path, index, barrier, has_windows_semantics))
        for index in range(PROCESS_COUNT)
    ]
    for process in processes:
        process.start()
    for process in processes:
        process.join(60)
    rotated_paths = list(tmp_path.glob("audit-*.log"))
    lines = b"".join(file.read_bytes() for file in [*rotated_paths, path]).splitlines()
    summaries = {json.loads(line)["actionSummary"] for line in lines}
    assert len(summaries) == len(lines) == PROCESS_COUNT * ENTRY_COUNT
    assert rotated_paths and all(file.stat().st_size >= 1000 for file in rotated_paths)


def test_a_file_that_cannot_be_renamed_keeps_growing(tmp_path, monkeypatch):
    monkeypatch.setattr(mirror, "_MAX_FILE_BYTES", 1)
    monkeypatch.setattr("pathlib.Path.rename", mock.Mock(side_effect=PermissionError))
    for summary in "ab":
        mirror.append_to_mirror(tmp_path / "audit.log", build_entry(summary))
    assert len((tmp_path / "audit.log").read_bytes().splitlines()) == 2


@pytest.mark.skipif(os.name == "nt", reason="Symbolic links need a privilege.")
def test_the_link_in_the_home_directory_shows_the_new_file(tmp_path, monkeypatch):
    monkeypatch.setattr(mirror, "_MAX_FILE_BYTES", 1)
    link_audit_log(tmp_path / "home", tmp_path / "data")
    for summary in "ab":
        mirror.append_to_mirror(tmp_path / "data" / "audit.log", build_entry(summary))
    assert json.loads((tmp_path / "home" / "audit.log").read_bytes())["actionSummary"] == "b"


def test_a_lock_timeout_is_a_warning(tmp_path, monkeypatch, caplog):
    monkeypatch.setattr(mirror, "_NEEDS_LOCK", True)
    monkeypatch.setattr(mirror, "_LOCK_TIMEOUT_SECONDS", 0.01)
    with FileLock(tmp_path / "audit.log.lock"):
        mirror.append_to_mirror(tmp_path / "audit.log", build_entry("a"))
    assert "mirror was not written" in caplog.text
