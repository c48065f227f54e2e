"""The audit log. Long queries run in a worker thread, so that approving never waits for them."""

from datetime import timedelta
from urllib.parse import urlencode

from starlette.concurrency import run_in_threadpool
from starlette.responses import JSONResponse, Response, StreamingResponse

from offlocal.plugin import OfflocalError, iso, now
from offlocal.services import AuditFilter, AuditLog
from offlocal_console.histogram import Histogram
from offlocal_console.request import ConsoleRequest
from offlocal_console.routing import Access, Router

router = Router(Access.APPROVER)
PERIODS = {
    "1h": ("Last hour", timedelta(hours=1)),
    "24h": ("Last 24 hours", timedelta(days=1)),
    "7d": ("Last 7 days", timedelta(days=7)),
    "30d": ("Last 30 days", timedelta(days=30)),
}
_FILTER_NAMES = ("q", "project", "environment", "provider", "result", "period", "changes")
_PAGE_SIZE = 50
_MAX_SEARCH_LENGTH = 200


@router.get("/audit")
async def show_audit_log(request: ConsoleRequest) -> Response:
    workspace, audit_filter = request.workspace, _build_filter(request)
    entries = await run_in_threadpool(workspace.audit.list_entries, audit_filter, _PAGE_SIZE + 1)
    return request.render_page(
        "audit",
        entries=entries[:_PAGE_SIZE],
        next_cursor=entries[_PAGE_SIZE - 1].seq if len(entries) > _PAGE_SIZE else None,
        has_cursor=audit_filter.before_seq is not None,
        filters={name: request.get_text(name) for name in _FILTER_NAMES},
        query=_encode_filters(request),
        projects=workspace.audit.list_project_slugs(),
        environments=workspace.projects.list_environment_names(),
        providers=list(request.installation.plugins),
        results=AuditLog.RESULTS,
        periods={name: label for name, (label, _) in PERIODS.items()},
    )


@router.get("/audit/timeline")
async def show_histogram(request: ConsoleRequest) -> Response:
    audit_filter = _build_filter(request)
    counts = await run_in_threadpool(request.workspace.audit.count_by_hour, audit_filter)
    return request.render_fragment(
        "histogram", histogram=Histogram(counts, audit_filter.since), results=AuditLog.RESULTS
    )


@router.post("/audit/verify")
async def verify_chain(request: ConsoleRequest) -> Response:
    verification = await run_in_threadpool(request.workspace.audit.verify_chain)
    return request.render_fragment("verification", verification=verification)


@router.post("/audit/export.{format}")
async def prepare_export(request: ConsoleRequest) -> Response:
    path = f"/audit/export.{_get_export_format(request)}"
    ticket = request.console.sessions.create_download_ticket(request.session, path)
    return JSONResponse({"download": f"{path}?ticket={ticket}&{_encode_filters(request)}"})


@router.get("/audit/export.{format}")
async def download_export(request: ConsoleRequest) -> Response:
    export_format = _get_export_format(request)
    return StreamingResponse(
        request.workspace.audit.export_entries(_build_filter(request), export_format),
        media_type=AuditLog.EXPORT_MEDIA_TYPES[export_format],
        headers={"content-disposition": f'attachment; filename="offlocal-audit.{export_format}"'},
    )


def _get_export_format(request: ConsoleRequest) -> str:
    if request.path_params["format"] not in AuditLog.EXPORT_MEDIA_TYPES:
        raise OfflocalError("There is no such page.")
    return str(request.path_params["format"])


def _encode_filters(request: ConsoleRequest) -> str:
    return urlencode({name: text for name in _FILTER_NAMES if (text := request.get_text(name))})


def _build_filter(request: ConsoleRequest) -> AuditFilter:
    slug, period = request.get_text("project"), request.get_choice("period", ["", *PERIODS])
    return AuditFilter(
        projects=frozenset([slug]) if slug else None,
        environment=request.get_optional_text("environment"),
        provider=request.get_optional_text("provider"),
        result=request.get_optional_text("result"),
        text=request.get_text("q")[:_MAX_SEARCH_LENGTH] or None,
        since=iso(now() - PERIODS[period][1]) if period else None,
        before_seq=min(max(request.get_integer("before", 0), 0), AuditLog.MAX_ENTRY_ID) or None,
        changes_only=bool(request.get_text("changes")),
    )
