"""Approval requests. `ApprovalService` decides how their status changes."""

from dataclasses import replace
from typing import Any

from sqlalchemy import ColumnElement, Row, func, insert, select, true, update

from offlocal.models.approval import ApprovalRequest, ApprovalStatus
from offlocal.store import schema
from offlocal.store.repositories import Repository
from offlocal.utils.times import iso, now

_COLUMNS = schema.approvals.c
_OPEN_STATUSES = (ApprovalStatus.PENDING, ApprovalStatus.APPROVED, ApprovalStatus.DENIED)


class ApprovalRepository(Repository):
    def add(self, request: ApprovalRequest) -> None:
        self._executor.execute(insert(schema.approvals), vars(request))

    def update(self, request: ApprovalRequest, **values: Any) -> ApprovalRequest:
        self._executor.execute(update(schema.approvals).where(_COLUMNS.id == request.id).values(values))
        return replace(request, **values)

    def find(self, approval_id: str) -> ApprovalRequest | None:
        return next(iter(self._select(_COLUMNS.id == approval_id)), None)

    def list_open(self, *statuses: ApprovalStatus) -> list[ApprovalRequest]:
        return self._select(_build_open_condition(), _COLUMNS.status.in_(statuses or _OPEN_STATUSES))

    def list_matching(self, digest: str, scope: str | None) -> list[ApprovalRequest]:
        """The open requests with this `digest`, and the open allowances with this `scope`."""
        condition = _COLUMNS.digest == digest
        if scope:
            is_allowance = (_COLUMNS.status == ApprovalStatus.APPROVED) & (_COLUMNS.is_allowance == true())
            condition |= is_allowance & (_COLUMNS.scope == scope)
        return self._select(_build_open_condition(), condition)

    def count_pending(self, requester: str) -> int:
        conditions = (_COLUMNS.status == ApprovalStatus.PENDING, _COLUMNS.requester == requester)
        return int(
            self._executor.fetch_all(select(func.count()).where(_build_open_condition(), *conditions))[0][0]
        )

    def _select(self, *conditions: ColumnElement[bool]) -> list[ApprovalRequest]:
        query = select(schema.approvals).where(*conditions).order_by(_COLUMNS.created_at)
        return [_parse_request(row) for row in self._executor.fetch_all(query)]


def _build_open_condition() -> ColumnElement[bool]:
    return (_COLUMNS.is_open == true()) & (_COLUMNS.expires_at > iso(now()))


def _parse_request(row: Row[*tuple[Any, ...]]) -> ApprovalRequest:
    """Nothing runs at the moment of expiry, so that status is derived when the row is read."""
    status, is_open = ApprovalStatus(row.status), row.is_open and row.expires_at > iso(now())
    if not is_open and status in (ApprovalStatus.PENDING, ApprovalStatus.APPROVED):
        status = ApprovalStatus.EXPIRED
    return ApprovalRequest(**{**row._asdict(), "status": status, "is_open": is_open})
