"""Approval requests."""

from datetime import timedelta
from typing import Any

from starlette.responses import JSONResponse, Response

from offlocal.services import ApprovalView
from offlocal_console.request import ConsoleRequest
from offlocal_console.routing import Access, Router

router = Router(Access.APPROVER)


@router.get("/approvals")
async def show_approvals(request: ConsoleRequest) -> Response:
    approvals = request.workspace.approvals
    return request.render_page(
        "approvals",
        pending_views=approvals.list_pending(),
        granted_views=approvals.list_granted(),
        select_properties=_select_properties,
    )


@router.get("/approvals/pending")
async def list_pending_ids(request: ConsoleRequest) -> Response:
    return JSONResponse(request.workspace.approvals.list_pending_ids())


@router.get("/approvals/{id}")
async def show_request(request: ConsoleRequest) -> Response:
    view = request.workspace.approvals.get_request(request.path_params["id"])
    return request.render_page("approval", view=view, select_properties=_select_properties)


@router.get("/approvals/{id}/card")
async def show_card(request: ConsoleRequest) -> Response:
    view = request.workspace.approvals.get_request(request.path_params["id"])
    return request.render_fragment("request", view=view, select_properties=_select_properties)


@router.post("/approvals/{id}/approve")
async def approve_request(request: ConsoleRequest) -> Response:
    approvals, approval_id = request.workspace.approvals, request.path_params["id"]
    change_set_id = approvals.get_request(approval_id).change_set_id
    approvals.approve_request(approval_id)
    return request.report_success(
        "Approved. It runs once, when the agent repeats the call.",
        f"/change-sets/{change_set_id}" if change_set_id else None,
    )


@router.post("/approvals/{id}/allow")
async def grant_allowance(request: ConsoleRequest) -> Response:
    request.workspace.approvals.approve_request(request.path_params["id"], timedelta(hours=1))
    return request.report_success("This action is allowed there for an hour.")


@router.post("/approvals/{id}/deny")
async def deny_request(request: ConsoleRequest) -> Response:
    request.workspace.approvals.deny_request(request.path_params["id"], request.get_optional_text("reason"))
    return request.report_success("Denied. The agent is told when it repeats the call.")


@router.post("/approvals/{id}/revoke")
async def revoke_approval(request: ConsoleRequest) -> Response:
    request.workspace.approvals.revoke_approval(request.path_params["id"])
    return request.report_success("The approval was revoked. The agent has to ask again.")


def _select_properties(view: ApprovalView) -> dict[str, Any]:
    """The preview without exactly those values that the card shows in its header or as steps."""
    approval = view.request
    header_values: dict[str, list[Any]] = {
        "project": [approval.project],
        "environment": [approval.environment, f"{approval.environment} ({view.kind})"],
        "action": [approval.summary, f"{approval.tool}: {approval.summary}"],
    }
    step_keys = {f"step {step.number}" for step in view.steps}
    return {
        name: value
        for name, value in approval.preview.items()
        if name not in step_keys and value not in header_values.get(name, [])
    }
