"""Every change of an approval request's status. Each is one transaction, so racing processes agree."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import timedelta
from functools import partial
from typing import Any, Self

from offlocal.approvals.binding import ApprovalBinding, compute_digest
from offlocal.approvals.previews import describe_outcome
from offlocal.audit.recorder import AuditRecorder, AuditScope
from offlocal.auth.principal import LOCAL_REQUESTER
from offlocal.context import RequestContext
from offlocal.errors import OfflocalError, quoted
from offlocal.models.approval import ApprovalRequest, ApprovalStatus
from offlocal.models.audit import AuditResult
from offlocal.models.enums import Role
from offlocal.models.records import ResourceMapping, generate_id
from offlocal.utils.times import iso, now
from offlocal.utils.truncation import truncate_text

PENDING_TTL = timedelta(days=1)
APPROVED_TTL = timedelta(minutes=15)
MAX_ALLOWANCE_DURATION = timedelta(days=1)
MAX_PENDING_REQUESTS = 500
_MAX_REASON_LENGTH = 500


class ApprovalService:
    def __init__(self, context: RequestContext) -> None:
        self._context, self._principal = context, context.principal

    # The requester's side.

    def build_request(
        self,
        binding: ApprovalBinding,
        scope: AuditScope,
        *,
        tool: str,
        summary: str,
        reason: str,
        preview: Mapping[str, Any],
        confirms: str | None = None,
    ) -> ApprovalRequest:
        """A request that is not stored yet. Its text must already be masked."""
        requester = self._principal.requester
        return ApprovalRequest(
            id=generate_id("apr"),
            digest=compute_digest(self._context, requester, *binding.call),
            scope=compute_digest(self._context, requester, *binding.scope) if binding.scope else None,
            expires_at=iso(now() + PENDING_TTL),
            requester=requester,
            agent=self._principal.agent,
            project=scope.project,
            environment=scope.environment,
            provider=scope.provider,
            tool=tool,
            summary=summary,
            reason=reason,
            preview=preview,
            confirms=confirms,
        )

    def find_open(self, request: ApprovalRequest) -> ApprovalRequest | None:
        """The stored request that decides this call."""
        return min(self._list_matching(request), key=_get_precedence, default=None)

    def is_granted(self, request: ApprovalRequest) -> bool:
        stored = self.find_open(request)
        return stored is not None and stored.status is ApprovalStatus.APPROVED

    def submit(self, request: ApprovalRequest) -> ApprovalRequest:
        """Store the request, unless it is stored already. A denial is returned once, and then closed."""
        with self._lock() as service:
            context = service._context
            if stored := service.find_open(request):
                return (
                    service._close(stored, stored.status)
                    if stored.status is ApprovalStatus.DENIED
                    else stored
                )
            if context.store.approvals.count_pending(request.requester) >= MAX_PENDING_REQUESTS:
                raise OfflocalError(
                    f"{MAX_PENDING_REQUESTS} requests already wait for a person.",
                    "A person approves or denies some first; `offlocal approvals` lists them.",
                )
            context.store.approvals.add(request)
            for listener in context.app.approval_listeners:
                context.call_after_commit(partial(listener, request))
            return request

    def consume(self, request: ApprovalRequest) -> ApprovalRequest | None:
        """Use the approval that grants this call. Returns None if there is none."""
        with self._lock() as service:
            matches = sorted(service._list_matching(request), key=_get_precedence)
            if not matches or matches[0].status is not ApprovalStatus.APPROVED:
                return None
            service._supersede_pending(matches)
            return service._count_use(matches[0])

    def withdraw(self, request: ApprovalRequest) -> ApprovalRequest | None:
        """Close the request of a call that a rule allows by now. Returns it if it had been approved."""
        with self._lock() as service:
            matches = service._context.store.approvals.list_matching(request.digest, None)
            service._supersede_pending(matches)
            for stored in matches:
                if stored.status is ApprovalStatus.APPROVED and not stored.is_allowance:
                    return service._count_use(stored)
            return None

    def record_result(self, approval: ApprovalRequest, result: AuditResult) -> None:
        with self._lock() as service:
            service._context.store.approvals.update(approval, result=result)

    # The person's side. No MCP tool leads here.

    def list_open(self, *statuses: ApprovalStatus) -> list[ApprovalRequest]:
        """Oldest first. Without `statuses`, the pending ones."""
        requests = self._context.store.approvals.list_open(*(statuses or [ApprovalStatus.PENDING]))
        return [request for request in requests if self._principal.can_access_project(request.project)]

    def get(self, approval_id: str, *statuses: ApprovalStatus) -> ApprovalRequest:
        """With `statuses`, the request must have one of them."""
        request = self._context.store.approvals.find(self._context.redact_text(approval_id))
        if request is None or not self._principal.can_access_project(request.project):
            raise OfflocalError(
                f"There is no request {quoted(approval_id)}.", "`offlocal approvals` lists the open ones."
            )
        if statuses and request.status not in statuses:
            raise OfflocalError(
                f"The request {request.id} is already {request.status}. {describe_outcome(request)}",
                "Nothing was changed.",
            )
        return request

    def approve(self, approval_id: str, *, duration: timedelta | None = None) -> ApprovalRequest:
        """With `duration`, it becomes an allowance for that action through that mapping."""
        self._principal.require_role(Role.ADMIN, Role.APPROVER)
        with self._lock() as service:
            request = service.get(approval_id, ApprovalStatus.PENDING)
            if request.requester == self._principal.requester != LOCAL_REQUESTER:
                raise OfflocalError("Nobody approves their own request.", "Ask another approver.")
            if duration is not None:
                _validate_allowance(request, duration)
                # With two allowances for one action, revoking either would leave the action allowed.
                for allowance in service._list_allowances(request):
                    service._close(allowance, ApprovalStatus.SUPERSEDED)
            request = service._decide(
                request, ApprovalStatus.APPROVED, duration or APPROVED_TTL, is_allowance=duration is not None
            )
            verb = f"Approved for {duration}" if duration else "Approved"
            service._record("approve", f"{verb}: {request.summary}", "success", request, approval=request)
            for mapping in service._context.load_catalog().mappings:
                if mapping.id in (request.confirms or "").split() and not mapping.confirmed:
                    service._confirm(mapping)
            return request

    def deny(self, approval_id: str, reason: str | None = None) -> ApprovalRequest:
        """Deny a pending request, or revoke an approval. Only a denial is passed on to the agent."""
        self._principal.require_role(Role.ADMIN, Role.APPROVER)
        reason = truncate_text(self._context.redact_text(reason), _MAX_REASON_LENGTH) if reason else None
        person = self._get_person_name()
        with self._lock() as service:
            request = service.get(approval_id, ApprovalStatus.PENDING, ApprovalStatus.APPROVED)
            if request.status is ApprovalStatus.PENDING:
                service._record(
                    "deny", f"Denied by {person}: {request.summary}", "not_executed", request, error=reason
                )
                return service._decide(request, ApprovalStatus.DENIED, PENDING_TTL, denial=reason)
            service._record(
                "revoke", f"Revoked by {person}: {request.summary}", "success", request, error=reason
            )
            for allowance in service._list_allowances(request) if request.is_allowance else ():
                service._close(allowance, ApprovalStatus.REVOKED, revoked_by=person)
            return service._close(request, ApprovalStatus.REVOKED, revoked_by=person, denial=reason)

    def revoke_for_token(self, token_name: str) -> None:
        """Revoke the requests that this token made, and the approvals that it gave."""
        with self._lock() as service:
            for request in service._context.store.approvals.list_open(
                ApprovalStatus.PENDING, ApprovalStatus.APPROVED
            ):
                if token_name in (request.requester, request.decided_by):
                    service._close(request, ApprovalStatus.REVOKED, revoked_by=self._get_person_name())

    def revoke_for_project(self, slug: str, environment: str | None = None) -> None:
        """Revoke the requests whose names no longer identify their target, after a rename or removal."""
        with self._lock() as service:
            for request in service.list_open(ApprovalStatus.PENDING, ApprovalStatus.APPROVED):
                # A request without an environment, such as one for a rule, may name it in its arguments.
                if request.project == slug and (
                    not environment or request.environment in (None, environment)
                ):
                    service._close(request, ApprovalStatus.REVOKED, revoked_by=self._get_person_name())

    def confirm_mapping(self, mapping: ResourceMapping) -> None:
        self._principal.require_admin()
        with self._lock() as service:
            service._confirm(mapping)

    @contextmanager
    def _lock(self) -> Iterator[Self]:
        with self._context.transaction() as context:
            yield type(self)(context)

    def _list_matching(self, request: ApprovalRequest) -> list[ApprovalRequest]:
        return self._context.store.approvals.list_matching(request.digest, request.scope)

    def _list_allowances(self, request: ApprovalRequest) -> list[ApprovalRequest]:
        return [stored for stored in self._list_matching(request) if stored.is_allowance]

    def _supersede_pending(self, requests: list[ApprovalRequest]) -> None:
        """Their call is about to run, so approving them later would run it twice."""
        for request in requests:
            if request.status is ApprovalStatus.PENDING:
                self._close(request, ApprovalStatus.SUPERSEDED)

    def _count_use(self, approval: ApprovalRequest) -> ApprovalRequest:
        if approval.is_allowance:
            return self._context.store.approvals.update(approval, use_count=approval.use_count + 1)
        return self._close(approval, ApprovalStatus.USED, use_count=1)

    def _close(self, request: ApprovalRequest, status: ApprovalStatus, **values: Any) -> ApprovalRequest:
        return self._context.store.approvals.update(request, status=status, is_open=False, **values)

    def _decide(
        self, request: ApprovalRequest, status: ApprovalStatus, ttl: timedelta, **values: Any
    ) -> ApprovalRequest:
        return self._context.store.approvals.update(
            request,
            status=status,
            expires_at=iso(now() + ttl),
            decided_by=self._get_person_name(),
            decided_via=self._principal.agent,
            **values,
        )

    def _confirm(self, mapping: ResourceMapping) -> None:
        project_env = self._context.load_catalog().environments_by_id[mapping.environment_id]
        self._context.store.catalog.update(mapping, confirmed=True)
        AuditRecorder(self._context).record_change(
            "confirm_mapping",
            f"Confirmed {mapping.describe()} in {project_env}",
            project_env,
            provider=mapping.provider,
        )

    def _record(
        self, tool: str, summary: str, result: AuditResult, request: ApprovalRequest, **fields: Any
    ) -> None:
        scope = AuditScope(request.project, request.environment, request.provider)
        AuditRecorder(self._context).record(tool, summary, result, scope, approval_id=request.id, **fields)

    def _get_person_name(self) -> str:
        if self._principal.requester != LOCAL_REQUESTER:
            return self._principal.requester
        environ = self._context.app.settings.environ
        return self._context.redact_text(environ.get("USER") or environ.get("USERNAME") or "") or "a person"


def _get_precedence(request: ApprovalRequest) -> tuple[bool, bool, bool]:
    """A denial decides first, then the call's own approval, then an allowance, then a pending request."""
    status = request.status
    return status is not ApprovalStatus.DENIED, status is ApprovalStatus.PENDING, request.is_allowance


def _validate_allowance(request: ApprovalRequest, duration: timedelta) -> None:
    if request.scope is None:
        raise OfflocalError("A request of this kind must be seen each time.", "Approve it once instead.")
    if not timedelta(0) < duration <= MAX_ALLOWANCE_DURATION:
        raise OfflocalError("An allowance lasts a day at most.", "For longer, use `offlocal policy add`.")
