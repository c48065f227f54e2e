"""An environment's timeline, and its Markdown form."""

from typing import Any
from urllib.parse import urlencode

from starlette.responses import JSONResponse, Response

from offlocal_console.pages.audit import PERIODS
from offlocal_console.request import ConsoleRequest
from offlocal_console.routing import Access, Router
from offlocal_console.timeline_chart import TimelineChart
from offlocal_console.urls import ENVIRONMENT_ROUTE

router = Router(Access.APPROVER)


@router.get(ENVIRONMENT_ROUTE + "/timeline")
async def show_timeline(request: ConsoleRequest) -> Response:
    bounds = _get_bounds(request)
    return request.render_page(
        "timeline",
        project_env=request.get_environment(),
        bounds=bounds,
        query=urlencode(bounds),
        periods={name: label for name, (label, _) in PERIODS.items()},
    )


@router.get(ENVIRONMENT_ROUTE + "/timeline/events")
async def show_events(request: ConsoleRequest) -> Response:
    timeline = await _fetch_timeline(request)
    return request.render_fragment(
        "timeline", project_env=request.get_environment(), timeline=timeline, chart=TimelineChart(timeline)
    )


@router.post(ENVIRONMENT_ROUTE + "/timeline/markdown")
async def export_markdown(request: ConsoleRequest) -> Response:
    timeline = await _fetch_timeline(request)
    file_name = f"timeline-{timeline['project']}-{timeline['environment']}-{timeline['until'][:10]}.md"
    file_text = request.workspace.timelines.format_markdown(timeline)
    return JSONResponse({"file_name": file_name, "file_text": file_text})


def _get_bounds(request: ConsoleRequest) -> dict[str, str]:
    return {name: text for name in ("since", "until") if (text := request.get_text(name))}


async def _fetch_timeline(request: ConsoleRequest) -> dict[str, Any]:
    return await request.workspace.timelines.fetch_timeline(request.get_environment(), **_get_bounds(request))
