"""Match the checkout's migration files with the records in the database's migration history."""

import re
from collections.abc import Callable, Mapping, Sequence
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any, NamedTuple

MIGRATIONS_DIRECTORY = "supabase/migrations"
# Some tools name the file and record the migration in separate steps, each with its own timestamp.
MAX_VERSION_SKEW = timedelta(seconds=60)

_FILE_STEM = re.compile(r"([0-9]+)(?:[_-](.*))?")


class Migration(NamedTuple):
    version: str
    name: str


def list_migration_files(checkout: Path) -> dict[Path, Migration]:
    return {
        path: Migration(match[1], match[2] or "")
        for path in sorted((checkout / MIGRATIONS_DIRECTORY).glob("*.sql"))
        if (match := _FILE_STEM.fullmatch(path.stem))
    }


def find_missing_records[R: Mapping[str, Any]](
    source_history: Sequence[R], history: Sequence[Mapping[str, str]]
) -> list[R]:
    """Return the records of `source_history` that `history` lacks. Each record matches at most one."""
    candidates = dict(enumerate(map(_parse_record, source_history)))
    records = list(map(_parse_record, history))
    _remove_matches(candidates, records, lambda source, record: source == record)
    _remove_matches(
        candidates,
        records,
        lambda source, record: source.version == record.version and not (source.name and record.name),
    )
    # A release applies an unnamed migration with its version as the name.
    _remove_matches(
        candidates,
        records,
        lambda source, record: (
            _has_same_name(source, record) or _has_same_name(record, source) or record.name == source.version
        ),
    )
    return [source_history[index] for index in candidates]


def find_unapplied_files(checkout: Path, history: Sequence[Mapping[str, str]]) -> list[Path]:
    """Return the files that match no record. Each record matches at most one file."""
    files = list_migration_files(checkout)
    records = list(map(_parse_record, history))
    # From the strongest evidence to the weakest. The API assigns its own version, so names count too.
    _remove_matches(files, records, lambda file, record: file == record)
    _remove_matches(files, records, lambda file, record: file.version == record.version)
    _remove_matches(files, records, _has_same_name)
    _remove_matches_by_timestamp(files, records)
    return list(files)


def _parse_record(record: Mapping[str, Any]) -> Migration:
    return Migration(record["version"], record.get("name") or "")


def _has_same_name(file: Migration, record: Migration) -> bool:
    return bool(record.name) and record.name in (file.name, "_".join(file), "-".join(file))


def _remove_matches[K](
    candidates: dict[K, Migration], records: list[Migration], is_match: Callable[[Migration, Migration], bool]
) -> None:
    for record in records.copy():
        key = next((key for key, candidate in candidates.items() if is_match(candidate, record)), None)
        if key is not None:
            del candidates[key]
            records.remove(record)


def _remove_matches_by_timestamp(files: dict[Path, Migration], records: list[Migration]) -> None:
    """Match each unnamed record with the nearest file, taking the closest pairs first."""
    file_times = {path: time for path, file in files.items() if (time := parse_version_time(file.version))}
    record_times = {
        time for record in records if not record.name and (time := parse_version_time(record.version))
    }
    pairs = sorted(
        (skew, path, record_time)
        for path, file_time in file_times.items()
        for record_time in record_times
        if (skew := abs(record_time - file_time)) <= MAX_VERSION_SKEW
    )
    for _, path, record_time in pairs:
        if path in files and record_time in record_times:
            del files[path]
            record_times.remove(record_time)


def parse_version_time(version: str) -> datetime | None:
    try:
        return datetime.strptime(version, "%Y%m%d%H%M%S").replace(tzinfo=UTC) if len(version) == 14 else None
    except ValueError:
        return None
