"""Other MCP servers behind the guard. Only a local console adds one, because that runs a command."""

import os
import secrets
import shlex
from typing import Any

from starlette.responses import Response

from offlocal.plugin import OfflocalError
from offlocal_console.request import ConsoleRequest
from offlocal_console.routing import Access, Router
lazy from offlocal_gateway.service import UpstreamService

router = Router()
_KIND = "upstreams"


@router.get("/upstreams")
async def show_upstreams(request: ConsoleRequest) -> Response:
    service = request.workspace.provider_proposals
    return request.render_page(
        "upstreams",
        upstreams=service.list_providers(_KIND),
        has_gateway=service.has_factory(_KIND),
        definitions=_open_service(request).list_upstreams() if service.has_factory(_KIND) else {},
    )


@router.post("/upstreams/review", Access.LOCAL)
async def review_upstream(request: ConsoleRequest) -> Response:
    proposal = await request.workspace.provider_proposals.prepare_proposal(
        _KIND, request.get_text("name").lower(), _build_section(request)
    )
    # The session keeps it, so that exactly the tool definitions that the person has read are accepted.
    proposal_id = secrets.token_urlsafe()
    request.session.proposals = {proposal_id: proposal}
    return request.render_fragment("upstream_review", proposal=proposal, proposal_id=proposal_id)


@router.post("/upstreams", Access.LOCAL)
async def add_upstream(request: ConsoleRequest) -> Response:
    if (proposal := request.session.proposals.pop(request.get_text("proposal"), None)) is None:
        raise OfflocalError("This list of tools is out of date.", "List the tools again.")
    request.workspace.provider_proposals.accept_proposal(proposal)
    return request.report_success("The upstream was added. Map it on the Projects page.", "/upstreams")


@router.post("/upstreams/{name}/refresh", Access.LOCAL)
async def refresh_tools(request: ConsoleRequest) -> Response:
    await _open_service(request).refresh_tools(request.path_params["name"])
    return request.report_success("The tools were listed again.")


@router.post("/upstreams/{name}/accept")
async def accept_tools(request: ConsoleRequest) -> Response:
    service, name = _open_service(request), request.path_params["name"]
    upstream = service.get_upstream(name)
    _require_same_digest(request, upstream.compute_pending_digest())
    service.accept_tools(name, upstream.propose_tools(name))
    return request.report_success("The tools were accepted.")


@router.post("/upstreams/{name}/tool")
async def correct_tool(request: ConsoleRequest) -> Response:
    service, name = _open_service(request), request.path_params["name"]
    tool = service.correct_tool(
        name,
        request.get_text("tool"),
        capability=request.get_choice("capability", request.workspace.policy.CAPABILITIES),
        sql_paths=request.get_text("sql").replace(",", " ").split(),
    )
    _require_same_digest(request, tool.latest.digest)
    service.accept_tools(name, {tool.latest.name: tool})
    return request.report_success("The tool was accepted.")


@router.post("/upstreams/{name}/remove")
async def remove_upstream(request: ConsoleRequest) -> Response:
    request.workspace.provider_definitions.remove(_KIND, request.path_params["name"])
    return request.report_success("The upstream and its mappings were removed.")


def _open_service(request: ConsoleRequest) -> UpstreamService:
    if not request.workspace.provider_proposals.has_factory(_KIND):
        raise OfflocalError("The gateway is not installed")
    return UpstreamService(request.workspace)


def _require_same_digest(request: ConsoleRequest, digest: str) -> None:
    if request.get_text("digest") != digest:
        raise OfflocalError("The server changed a tool after this page was loaded.", "Load the page again.")


def _build_section(request: ConsoleRequest) -> dict[str, Any]:
    bearer_variable = request.get_text("bearer")
    return {
        "command": _split_words(request.get_text("command")) or None,
        "env": _split_words(request.get_text("env")),
        "url": request.get_optional_text("url"),
        "headers": {"Authorization": f"Bearer ${{{bearer_variable}}}"} if bearer_variable else {},
    }


def _split_words(text: str) -> list[str]:
    try:
        # On Windows a backslash separates directories.
        return shlex.split(text.replace("\\", "\\\\") if os.name == "nt" else text)
    except ValueError:
        raise OfflocalError("A quotation mark or an escape is not closed.", "Correct the text.") from None
