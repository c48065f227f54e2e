"""The audit log: a hash chain of entries."""

import heapq
import json
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from itertools import chain
from typing import Any

from sqlalchemy import (
    ColumnElement,
    Select,
    and_,
    case,
    delete,
    exists,
    func,
    insert,
    literal_column,
    or_,
    select,
    true,
)

from offlocal.errors import OfflocalError
from offlocal.models.audit import (
    ARCHIVE_TOOL,
    PUBLIC_NAMES,
    AuditArchive,
    AuditEntry,
    AuditFilter,
    AuditVerification,
    ProgressCallback,
)
from offlocal.redaction import reveal_controls
from offlocal.store import schema
from offlocal.store.audit_chain import CHAIN_FIELDS, BrokenChainError, ChainVerifier, compute_hash
from offlocal.store.json_text import JsonItems
from offlocal.store.repositories import Repository, Rows
from offlocal.utils.times import to_datetime

_COLUMNS = schema.audit.c
_CHAIN_COLUMNS = [_COLUMNS[name] for name in CHAIN_FIELDS]
_SEARCHED_FIELDS = ("summary", "tool", "agent", "requester", "resource", "approval_id", "approved_by")
_INSERT = insert(schema.audit)
_SELECT_ENCODED = select(_COLUMNS.seq, _COLUMNS.hash, JsonItems(*_CHAIN_COLUMNS[:-2]), _COLUMNS.details)
_SELECT_LATEST_ARCHIVE = (
    select(_COLUMNS.details)
    .where(_COLUMNS.project.is_(None), _COLUMNS.change == true(), _COLUMNS.provider.is_(None))
    .where(_COLUMNS.tool == ARCHIVE_TOOL, _COLUMNS.result == "success")
    .order_by(_COLUMNS.seq.desc())
    .limit(1)
)
_BATCH_SIZE = 2000


class AuditRepository(Repository):
    def append(self, entry: AuditEntry) -> AuditEntry:
        last_seq, last_hash = self._get_head()
        values = {**vars(entry), "seq": last_seq + 1}
        values["hash"] = compute_hash(last_hash, values)
        self._executor.insert_deferred(_INSERT, values)
        self._executor.update_state(audit_seq=values["seq"], audit_hash=values["hash"])
        return replace(entry, seq=values["seq"], hash=values["hash"])

    def list_entries(self, audit_filter: AuditFilter, limit: int) -> list[AuditEntry]:
        """One entry for each attempt, newest first: an intent is listed only while it has no outcome."""
        query = select(schema.audit).where(*_build_conditions(replace(audit_filter, provider=None)))
        query = query.order_by(_COLUMNS.seq.desc()).limit(limit)
        # One query for each alternative, because an OR of them cannot use the provider index.
        rows = [
            row
            for condition in _list_provider_alternatives(audit_filter.provider)
            for row in self._executor.fetch_all(query.where(condition))
        ]
        return [AuditEntry(**row._asdict()) for row in heapq.nlargest(limit, rows, key=lambda row: row.seq)]

    def count_by_hour(self, audit_filter: AuditFilter) -> Counter[tuple[datetime, str]]:
        """The number of attempts for each hour and result."""
        hour = func.substr(_COLUMNS.timestamp, literal_column("1"), literal_column("13"))
        query = select(hour, _COLUMNS.result, func.count()).where(*_build_conditions(audit_filter))
        rows = self._executor.fetch_all(query.group_by(hour, _COLUMNS.result))
        return Counter({(to_datetime(f"{start}:00"), result): count for start, result, count in rows})

    def iterate_public_rows(
        self, audit_filter: AuditFilter, report_progress: ProgressCallback | None = None
    ) -> Iterator[Rows]:
        """The entries of `list_entries` in batches, each as the values of `PUBLIC_NAMES`."""
        columns = (
            _build_error_column(audit_filter.error_requester) if name == "error" else _COLUMNS[name]
            for name in PUBLIC_NAMES
        )
        query = select(*columns).where(*_build_conditions(audit_filter))
        query = query.order_by(_COLUMNS.seq.desc()).limit(_BATCH_SIZE)
        archive, (head_seq, _) = self.find_latest_archive(), self._get_head()
        rows = self._executor.fetch_all(query)
        while rows:
            yield rows
            if report_progress:
                report_progress(head_seq + 1 - rows[-1].seq, head_seq - (archive.last_seq if archive else 0))
            rows = self._executor.fetch_all(query.where(_COLUMNS.seq < rows[-1].seq))
        if self.find_latest_archive() != archive:
            raise OfflocalError(
                "Entries were archived during the export, so it is incomplete.", "Export again."
            )

    def iterate_chain_rows(self, last_seq: int) -> Iterator[Rows]:
        """The store's entries up to `last_seq` in batches, oldest first."""
        return self._iterate_batches(select(*_CHAIN_COLUMNS).where(_COLUMNS.seq <= last_seq))

    def verify_chain(self, report_progress: ProgressCallback | None = None) -> AuditVerification:
        """Verify the entries that are in the store."""
        archive = self.find_latest_archive()
        verifier = ChainVerifier(archive.last_seq, archive.last_hash) if archive else ChainVerifier()
        archived_count, problem = verifier.last_seq, None
        try:
            self._verify_rows(verifier, report_progress)
        except BrokenChainError as error:
            if self.find_latest_archive() != archive:  # The missing entries were archived meanwhile.
                return self.verify_chain(report_progress)
            problem = str(error)
        return AuditVerification(
            verifier.last_seq - archived_count, verifier.last_hash, problem, archived_count
        )

    def find_latest_archive(self) -> AuditArchive | None:
        """The entry that records it is newer than the archived ones, so it is always in the store."""
        for (details,) in self._executor.fetch_all(_SELECT_LATEST_ARCHIVE):
            with suppress(ValueError, KeyError, TypeError):  # An edited entry then fails verification.
                return AuditArchive.from_dict(json.loads(details)["archive"])
        return None

    def find_first_seq_since(self, timestamp: str) -> int:
        """The `seq` of the first entry at or after `timestamp`, else that of the next entry."""
        next_seq = self._get_head()[0] + 1
        query = select(_COLUMNS.seq).where(_COLUMNS.timestamp >= timestamp).order_by(_COLUMNS.seq).limit(1)
        return min([next_seq, *(seq for (seq,) in self._executor.fetch_all(query))])

    def find_hash(self, seq: int) -> str | None:
        rows = self._executor.fetch_all(select(_COLUMNS.hash).where(_COLUMNS.seq == seq))
        return rows[0].hash if rows else None

    def delete_through(self, last_seq: int) -> None:
        self._executor.execute(delete(schema.audit).where(_COLUMNS.seq <= last_seq))

    def _verify_rows(self, verifier: ChainVerifier, report_progress: ProgressCallback | None) -> None:
        archived_count, (head_seq, head_hash) = verifier.last_seq, self._get_head()
        # The head is left to `verify_rows`, as is everything from the first doubtful batch on.
        query = _SELECT_ENCODED.where(_COLUMNS.seq < head_seq)
        for rows in self._iterate_batches(query):
            if not verifier.accept_encoded_rows(rows):
                break
            if report_progress:
                report_progress(verifier.last_seq - archived_count, head_seq)
        query = select(*_CHAIN_COLUMNS)
        if verifier.last_seq > archived_count:
            query = query.where(_COLUMNS.seq > verifier.last_seq)
        for row in chain.from_iterable(self._iterate_batches(query)):
            if row.seq == head_seq == verifier.last_seq + 1 and row.hash != head_hash:
                raise BrokenChainError(f"Entry {head_seq} was edited.")
            verifier.verify_rows([row])
        if verifier.last_seq < head_seq:
            raise BrokenChainError(f"The entries after {verifier.last_seq} were removed.")
        if verifier.last_seq > self._get_head()[0]:
            raise BrokenChainError(f"The entries after {head_seq} were not written by offlocal.")

    def _iterate_batches(self, query: Select[*tuple[Any, ...]]) -> Iterator[Rows]:
        query = query.order_by(_COLUMNS.seq).limit(_BATCH_SIZE)
        rows = self._executor.fetch_all(query)
        while rows:
            yield rows
            rows = self._executor.fetch_all(query.where(_COLUMNS.seq > rows[-1].seq))

    def _get_head(self) -> tuple[int, str]:
        state = self._executor.get_state()
        return (state.audit_seq, state.audit_hash) if state else (0, "")


def _build_conditions(audit_filter: AuditFilter) -> Iterator[ColumnElement[bool]]:
    outcome = schema.audit.alias("outcome")
    yield or_(_COLUMNS.result != "unknown", ~exists().where(outcome.c.follows == _COLUMNS.seq))
    if audit_filter.projects is not None:
        yield _COLUMNS.project.in_(sorted(audit_filter.projects))
    for name in ("environment", "result", "approval_id", "seq"):
        if value := getattr(audit_filter, name):
            yield _COLUMNS[name] == value
    if audit_filter.provider:
        yield or_(*_list_provider_alternatives(audit_filter.provider))
    if audit_filter.text:
        yield _build_search_condition(audit_filter.text, audit_filter.error_requester)
    if audit_filter.since:
        yield _COLUMNS.timestamp >= audit_filter.since
    if audit_filter.until:
        yield _COLUMNS.timestamp <= audit_filter.until
    if audit_filter.before_seq:
        yield _COLUMNS.seq < audit_filter.before_seq
    if audit_filter.changes_only:
        is_change = _COLUMNS.change == true()
        yield is_change | _COLUMNS.tool.in_(audit_filter.also_tools) if audit_filter.also_tools else is_change


def _build_error_column(requester: str | None) -> ColumnElement[Any]:
    return _COLUMNS.error if requester is None else case((_COLUMNS.requester == requester, _COLUMNS.error))


def _list_provider_alternatives(provider: str | None) -> list[ColumnElement[bool]]:
    """An entry for a batch of reads, such as a diagnosis, names its providers in `details` alone."""
    if not provider:
        return [true()]
    is_in_batch = and_(
        _COLUMNS.provider.is_(None),
        _COLUMNS.details.startswith('{"reads":'),
        _COLUMNS.details.contains(f'"provider":{json.dumps(provider)}', autoescape=True),
    )
    return [_COLUMNS.provider == provider, is_in_batch]


def _build_search_condition(text: str, error_requester: str | None) -> ColumnElement[bool]:
    text = reveal_controls(text)  # No entry holds a control character, and a database may refuse one.
    columns = (_build_error_column(error_requester), *(_COLUMNS[name] for name in _SEARCHED_FIELDS))
    # `details` is JSON, in which quotation marks and line breaks are escaped.
    escaped_text = json.dumps(text, ensure_ascii=False)[1:-1]
    return or_(
        _COLUMNS.details.icontains(escaped_text, autoescape=True),
        *(column.icontains(text, autoescape=True) for column in columns),
    )
