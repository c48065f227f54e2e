"""What all changes to projects share: their origin, valid names, and approval of an agent's change."""

import re
from collections.abc import Mapping
from typing import Any

from offlocal.approvals.binding import ApprovalBinding
from offlocal.approvals.previews import mask_preview
from offlocal.approvals.service import ApprovalService
from offlocal.audit.recorder import MAX_SUMMARY_LENGTH, AuditScope
from offlocal.context import RequestContext
from offlocal.errors import OfflocalError, quoted
from offlocal.models.approval import ApprovalRequest
from offlocal.models.records import Origin, Project, ProjectEnvironment
from offlocal.utils.truncation import truncate_text

_NAME_PATTERN = re.compile(r"\w[\w.\-/ ]{0,63}")


class ApprovalRequired(Exception):
    """Rolls back the change's transaction. The dispatcher then submits `request`."""

    def __init__(self, request: ApprovalRequest) -> None:
        self.request = request


def get_origin(context: RequestContext) -> Origin:
    return "person" if context.principal.is_admin else "agent"


def validate_name(context: RequestContext, text: str, noun: str) -> str:
    name = text.strip()
    if not _NAME_PATTERN.fullmatch(name) or context.redact_text(name) != name:
        raise OfflocalError(
            f"{quoted(text)} cannot be the name of {noun}.", "Use up to 64 letters, digits, dots and hyphens."
        )
    return name


def require_approval(
    context: RequestContext,
    tool: str,
    summary: str,
    reason: str,
    preview: Mapping[str, Any],
    subject: ProjectEnvironment | Project | None,
) -> ApprovalRequest | None:
    """An admin needs no approval. Anyone else needs one for exactly this `preview`, which is then used."""
    if context.principal.is_admin:
        return None
    scope, service = AuditScope.from_record(subject), ApprovalService(context)
    location = {name: value for name, value in vars(scope).items() if value}
    request = service.build_request(
        ApprovalBinding((tool, summary, preview, location)),
        scope,
        tool=tool,
        summary=truncate_text(context.redact_text(summary), MAX_SUMMARY_LENGTH),
        reason=reason,
        preview=mask_preview({**location, "action": summary, **preview}, context.redactor.mask),
    )
    if (approval := service.consume(request)) is None:
        raise ApprovalRequired(request)
    service.record_result(approval, "success")  # It commits only together with the change.
    return approval
