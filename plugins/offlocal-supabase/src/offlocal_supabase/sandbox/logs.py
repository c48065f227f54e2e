"""Run ClickHouse log queries on SQLite, so that their filters, grouping and limits take effect."""

import re
import sqlite3
from collections.abc import Mapping, Sequence
from contextlib import closing
from datetime import datetime
from typing import NamedTuple

from offlocal.plugin import iso
from offlocal_supabase.sandbox.database import Rows

_MAX_ROWS = 1000
_ATTRIBUTE_PATTERN = re.compile(r"log_attributes\['([\w.]+)'\]")
_TIME_COLUMNS = ("timestamp", "interval_start")


class LogRow(NamedTuple):
    timestamp: datetime
    source: str
    message: str
    attributes: Mapping[str, str]


def search_logs(rows: Sequence[LogRow], sql: str, start: datetime, end: datetime) -> Rows:
    if re.search(r"select\s+\*|count\(\*\)", sql, re.IGNORECASE):
        raise sqlite3.OperationalError("restricted wildcard (*) in a result column")
    # Each attribute that the query names becomes a column. Times are stored as epoch milliseconds.
    keys = sorted(set(_ATTRIBUTE_PATTERN.findall(sql)))
    columns = ["timestamp", "source", "event_message", "severity_text", *(f'"map.{key}"' for key in keys)]
    with closing(sqlite3.connect(":memory:")) as database:
        database.row_factory = sqlite3.Row
        database.setlimit(sqlite3.SQLITE_LIMIT_ATTACHED, 0)
        database.create_function("toInt32OrZero", 1, lambda text: int(text) if text.isdecimal() else 0)
        database.create_function("toUnixTimestamp64Milli", 1, int)
        database.create_function("toStartOfMinute", 1, lambda time: time - time % 60_000)
        database.create_function("toStartOfFifteenMinutes", 1, lambda time: time - time % 900_000)
        database.execute(f"create table logs ({', '.join(columns)})")
        database.executemany(
            f"insert into logs values ({', '.join('?' * len(columns))})",
            (
                [int(row.timestamp.timestamp() * 1000), row.source, row.message, "INFO"]
                + [row.attributes.get(key, "") for key in keys]
                for row in rows
                if start <= row.timestamp <= end
            ),
        )
        results = database.execute(_ATTRIBUTE_PATTERN.sub(r'"map.\1"', sql)).fetchmany(_MAX_ROWS)
    return [
        {name: iso(value) if name in _TIME_COLUMNS else value for name, value in dict(result).items()}
        for result in results
    ]
