"""Stream the audit log as CSV or JSON, newest first."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from pydantic_core import from_json, to_json

from offlocal.audit.queries import restrict_filter
from offlocal.context import RequestContext
from offlocal.models.audit import PUBLIC_NAMES, AuditFilter, ProgressCallback
from offlocal.redaction import reveal_controls

type _Batches = Iterable[Sequence[Sequence[Any]]]

MEDIA_TYPES = {"csv": "text/csv", "json": "application/json"}
_FIELD_NAMES = tuple(PUBLIC_NAMES.values())
_FORMULA_CHARACTERS = r"[=+\-@\uff1d\uff0b\uff0d\uff20]"
# Where the list separator is a semicolon or a tab, a spreadsheet starts a new cell inside ours.
_FORMULA_START_PATTERN = re.compile(rf'(?:^|[;\t\n\r])(?=[ "]*{_FORMULA_CHARACTERS})')
_JOINED_FORMULA_PATTERN = re.compile(rf';[ "]*{_FORMULA_CHARACTERS}')


def export_entries(
    context: RequestContext,
    audit_filter: AuditFilter,
    export_format: str,
    report_progress: ProgressCallback | None = None,
) -> Iterator[bytes]:
    """Yield the file in chunks. `export_format` is a key of `MEDIA_TYPES`."""
    batches = context.store.audit.iterate_public_rows(restrict_filter(context, audit_filter), report_progress)
    return _encode_csv(batches) if export_format == "csv" else _encode_json(batches)


def _encode_json(batches: _Batches) -> Iterator[bytes]:
    yield b"["
    for index, rows in enumerate(batches):
        yield (b",\n" if index else b"\n") + b",\n".join(map(_encode_json_row, rows))
    yield b"\n]\n"


def _encode_json_row(row: Sequence[Any]) -> bytes:
    record = {name: value for name, value in zip(_FIELD_NAMES, row, strict=True) if value is not None}
    if details := record.get("details"):
        record["details"] = from_json(details)
    return to_json(record, ensure_ascii=True)


def _encode_csv(batches: _Batches) -> Iterator[bytes]:
    # Without the byte order mark, Excel does not read the file as UTF-8.
    yield "\ufeff".encode() + _encode_csv_rows([_FIELD_NAMES])
    for rows in batches:
        ids, *text_columns = zip(*rows, strict=True)
        yield _encode_csv_rows(zip(ids, *map(_escape_column, text_columns), strict=True))


def _encode_csv_rows(rows: Iterable[Iterable[object]]) -> bytes:
    buffer = io.StringIO()
    csv.writer(buffer, quoting=csv.QUOTE_ALL).writerows(rows)
    return buffer.getvalue().encode()


def _escape_column(cells: Sequence[str | None]) -> Iterable[str | None]:
    """Most columns need no escaping, and one scan of all their cells shows that."""
    text = ";" + ";".join(filter(None, cells))
    if text.isascii() and text.isprintable() and not _JOINED_FORMULA_PATTERN.search(text):
        return cells
    return [cell and _escape_cell(cell) for cell in cells]


def _escape_cell(text: str) -> str:
    """A spreadsheet would evaluate a cell that starts like a formula."""
    text = text if text.isascii() and text.isprintable() else reveal_controls(text)
    return _FORMULA_START_PATTERN.sub(lambda match: f"{match[0]}'", text)
