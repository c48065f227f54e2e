"""Run git read-only, without starting any program that the repository configures."""

import os
import shutil
import subprocess
import tempfile
import threading
from collections.abc import Generator, Iterator, Sequence
from contextlib import contextmanager

from offlocal.plugin import OfflocalError
from offlocal_repo.repository import Repository

TIMEOUT_SECONDS = 60

_CONFIG = (
    "core.fsmonitor=",
    f"core.hooksPath={os.devnull}",
    "core.quotePath=false",
    "diff.autoRefreshIndex=false",
    "diff.suppressBlankEmpty=false",
    "grep.fullName=false",
    "safe.bareRepository=explicit",
    "submodule.recurse=false",
)
# A partial clone would fetch what it lacks, through a command of the repository's choice.
_ENVIRON = {"GIT_OPTIONAL_LOCKS": "0", "GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": "", "LC_ALL": "C"}
_EMPTY_VARIABLE = "OFFLOCAL_EMPTY"


@contextmanager
def stream_records(
    repository: Repository,
    *arguments: str,
    separator: bytes = b"\0",
    stdin_records: Sequence[str] = (),
    with_index: bool = True,
) -> Iterator[Iterator[bytes]]:
    """Start git and yield an iterator over its output records. Leaving the context kills git."""
    with tempfile.TemporaryFile() as stdin_file, tempfile.TemporaryFile() as stderr_file:
        stdin_file.write(b"".join(os.fsencode(record) + b"\0" for record in stdin_records))
        stdin_file.seek(0)
        with subprocess.Popen(
            [*_build_command(repository), *arguments],
            cwd=repository.root,
            env=_build_environ(repository) | ({} if with_index else {"GIT_INDEX_FILE": ""}),
            stdin=stdin_file,
            stdout=subprocess.PIPE,
            stderr=stderr_file,
        ) as process:
            timeout_timer = threading.Timer(TIMEOUT_SECONDS, process.kill)
            timeout_timer.start()

            def iterate_records() -> Iterator[bytes]:
                assert process.stdout
                yield from _split_records(process.stdout.fileno(), separator)
                if process.wait() in (0, 1):  # Exit code 1 means no match.
                    return
                if timeout_timer.finished.is_set():
                    raise OfflocalError(f"git took more than {TIMEOUT_SECONDS} s.", "Ask for fewer files.")
                stderr_file.seek(0)
                raise OfflocalError(f"git failed: {stderr_file.read().decode('utf-8', 'replace').strip()}")

            try:
                yield iterate_records()
            finally:
                timeout_timer.cancel()
                process.kill()


def read_records(repository: Repository, *arguments: str, stdin_records: Sequence[str] = ()) -> list[str]:
    with stream_records(repository, *arguments, stdin_records=stdin_records) as records:
        return [os.fsdecode(record) for record in records]


def build_no_filter_options(repository: Repository) -> list[str]:
    """Return options that disable the configured filters, which git runs when it compares files."""
    keys = read_records(repository, "config", "-z", "--name-only", "--get-regexp", r"^filter\.")
    # Unlike -c, this option takes a name that contains '='.
    return [f"--config-env={key}={_EMPTY_VARIABLE}" for key in keys]


def build_literal_pathspec(path: str) -> str:
    return f":(literal){path}" if path else "."


def _split_records(descriptor: int, separator: bytes) -> Generator[bytes]:
    partial_record: list[bytes] = []
    while chunk := os.read(descriptor, 1 << 16):
        *records, remainder = chunk.split(separator)
        if records:
            records[0] = b"".join([*partial_record, records[0]])
            partial_record = []
            yield from records
        partial_record.append(remainder)


def _build_command(repository: Repository) -> list[str]:
    program = shutil.which("git", path=repository.environ.get("PATH"))
    if not program:
        raise OfflocalError(
            "git was not found.", "Install git 2.31 or later, and put it on the server's PATH."
        )
    config = [argument for setting in _CONFIG for argument in ("-c", setting)]
    return [program, "--no-pager", f"--work-tree={repository.git_root}", *config]


def _build_environ(repository: Repository) -> dict[str, str]:
    # GIT_DIR and similar variables would point git at another repository.
    inherited = {
        name: value
        for name, value in repository.environ.items()
        if not name.startswith("GIT_") or name.startswith(("GIT_CONFIG_", "GIT_EXEC_PATH"))
    }
    return {**inherited, **_ENVIRON, _EMPTY_VARIABLE: ""}
