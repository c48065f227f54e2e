"""Approval requests as the person who decides sees them."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta

from offlocal.approvals.previews import describe_outcome
from offlocal.approvals.service import ApprovalService
from offlocal.auth.principal import LOCAL_REQUESTER
from offlocal.context import RequestContext
from offlocal.models.approval import ApprovalRequest, ApprovalStatus
from offlocal.models.enums import Kind
from offlocal.projects.shared_resources import find_shared_resource_warning
from offlocal.services.previews import StepPreview, list_sql_names, list_step_previews


@dataclass(frozen=True)
class ApprovalView:
    request: ApprovalRequest
    kind: Kind | None
    """The kind of its environment, if that still exists."""
    is_own_request: bool
    outcome: str
    """What became of it, including whether its call ran."""
    mapping_warnings: Sequence[str]
    """Warnings about the mappings that approving would confirm."""
    sql_names: frozenset[str]
    """The preview fields that hold SQL."""
    steps: Sequence[StepPreview]
    """It is empty unless the request is for a change set."""
    change_set_id: str | None


class ApprovalInbox:
    def __init__(self, context: RequestContext) -> None:
        self._context, self._service = context, ApprovalService(context)

    def list_pending_ids(self) -> list[str]:
        return [request.id for request in self._service.list_open()]

    def list_pending(self) -> list[ApprovalView]:
        return [self._build_view(request) for request in self._service.list_open()]

    def list_granted(self) -> list[ApprovalView]:
        """The unused approvals and the allowances that have not expired."""
        return [self._build_view(request) for request in self._service.list_open(ApprovalStatus.APPROVED)]

    def get_request(self, approval_id: str) -> ApprovalView:
        return self._build_view(self._service.get(approval_id))

    def approve_request(self, approval_id: str, duration: timedelta | None = None) -> None:
        self._service.approve(approval_id, duration=duration)

    def deny_request(self, approval_id: str, reason: str | None) -> None:
        self._close_request(approval_id, ApprovalStatus.PENDING, reason)

    def revoke_approval(self, approval_id: str) -> None:
        self._close_request(approval_id, ApprovalStatus.APPROVED, None)

    def _close_request(self, approval_id: str, expected_status: ApprovalStatus, reason: str | None) -> None:
        # The status is checked, so that a stale page never reports a revocation as a denial.
        with self._context.transaction() as context:
            service = ApprovalService(context)
            service.deny(service.get(approval_id, expected_status).id, reason)

    def _build_view(self, request: ApprovalRequest) -> ApprovalView:
        context, catalog = self._context, self._context.load_catalog()
        project = catalog.find_project(request.project or "")
        project_env = catalog.find_environment(project, request.environment or "") if project else None
        mappings = catalog.list_mappings(project_env) if project_env else []
        confirmed_ids = (request.confirms or "").split()
        warnings = [
            find_shared_resource_warning(context, item) for item in mappings if item.id in confirmed_ids
        ]
        steps = list_step_previews(context.app.registry, request)
        change_set = context.store.change_sets.find_by_approval(request.id) if steps else None
        return ApprovalView(
            request,
            kind=project_env.environment.kind if project_env else None,
            is_own_request=request.requester == context.principal.requester != LOCAL_REQUESTER,
            outcome=describe_outcome(request),
            mapping_warnings=list(filter(None, warnings)),
            sql_names=list_sql_names(context.app.registry, request.tool),
            steps=steps,
            change_set_id=change_set.id if change_set else None,
        )
