"""Request approval with an elicitation form. The guard sees only an approval and a repeated call."""

import secrets
from contextlib import suppress
from typing import Any

import anyio
import mcp_types as types
from mcp import MCPError
from pydantic import ValidationError

from offlocal.approvals.previews import render_request
from offlocal.approvals.service import ApprovalService
from offlocal.context import RequestContext
from offlocal.errors import OfflocalError
from offlocal.models.approval import ApprovalStatus
from offlocal.models.enums import Role
from offlocal.server.connections import McpContext
from offlocal.tools import call_tool

_ELICITATION_TIMEOUT_SECONDS = 300
_MAX_OPEN_ELICITATIONS = 100
# One elicitation approves the planning reads, and one approves the write.
_MAX_ELICITATIONS_PER_CALL = 2


class ElicitationHandler:
    def __init__(self) -> None:
        self._approval_ids: dict[str, str] = {}
        """The id of the approval request that was shown, by single-use nonce."""

    async def call_tool(
        self,
        mcp_context: McpContext,
        context: RequestContext,
        params: types.CallToolRequestParams,
    ) -> dict[str, Any] | types.InputRequiredResult:
        arguments = params.arguments or {}
        answer: object
        if approval_id := self._approval_ids.pop(params.request_state or "", None):
            answer = (params.input_responses or {}).get("approval")
            await context.run_write(_apply_answer, context, approval_id, answer)
        for _ in range(_MAX_ELICITATIONS_PER_CALL):
            reply = await call_tool(context, params.name, arguments)
            if reply["status"] != "approval_required" or reply.get("approval_id") in (None, approval_id):
                return reply
            approval_id = reply["approval_id"]
            if not (
                _supports_elicitation(mcp_context)
                and (form := await context.run_query(_build_form, context, approval_id))
            ):
                return reply
            if not mcp_context.session.can_send_request:
                return self._build_input_required(approval_id, form)
            answer = await _send_elicitation(mcp_context, form)
            if not await context.run_write(_apply_answer, context, approval_id, answer):
                return reply
        return await call_tool(context, params.name, arguments)

    def _build_input_required(
        self, approval_id: str, form: types.ElicitRequestFormParams
    ) -> types.InputRequiredResult:
        """In the modern protocol era, the client shows the form and repeats the call with the answer."""
        if len(self._approval_ids) >= _MAX_OPEN_ELICITATIONS:
            del self._approval_ids[next(iter(self._approval_ids))]
        self._approval_ids[nonce := secrets.token_urlsafe()] = approval_id
        return types.InputRequiredResult(
            input_requests={"approval": types.ElicitRequest(params=form)}, request_state=nonce
        )


def _supports_elicitation(mcp_context: McpContext) -> bool:
    capability = types.ElicitationCapability(form=types.FormElicitationCapability())
    return mcp_context.session.check_client_capability(types.ClientCapabilities(elicitation=capability))


def _build_form(context: RequestContext, approval_id: str) -> types.ElicitRequestFormParams | None:
    try:
        approval = ApprovalService(context).get(approval_id, ApprovalStatus.PENDING)
    except OfflocalError:
        return None
    # Claude Code shows only three lines of `message`, but every client shows a field's whole description.
    location = "/".join(filter(None, (approval.project, approval.environment)))
    action = " ".join(f"{approval.tool}{f' in {location}' if location else ''}: {approval.summary}".split())
    # Without a default, Codex preselects True.
    field = {"type": "boolean", "title": "Approve", "description": render_request(approval), "default": False}
    return types.ElicitRequestFormParams(
        message=f"{action}\nApprove this call once?",
        requested_schema={"type": "object", "properties": {"approve": field}, "required": ["approve"]},
    )


async def _send_elicitation(mcp_context: McpContext, form: types.ElicitRequestFormParams) -> object:
    with suppress(MCPError, ValidationError), anyio.move_on_after(_ELICITATION_TIMEOUT_SECONDS):
        return await mcp_context.session.elicit_form(
            form.message, form.requested_schema, related_request_id=mcp_context.request_id
        )
    return None


def _apply_answer(context: RequestContext, approval_id: str, answer: object) -> bool:
    """Only `true` approves and only `false` denies. Anything else leaves the request pending."""
    is_accepted = isinstance(answer, types.ElicitResult) and answer.action == "accept"
    approve = (getattr(answer, "content", None) or {}).get("approve") if is_accepted else None
    if not isinstance(approve, bool):
        return False
    admin_context = context.replace_principal(role=Role.ADMIN, agent=f"prompt in {context.principal.agent}")
    # If the request was decided elsewhere in the meantime, that decision is kept.
    with suppress(OfflocalError):
        service = ApprovalService(admin_context)
        (service.approve if approve else service.deny)(approval_id)
    return True
