"""OpenTelemetry spans. They hold no argument, result, message or other text from the caller."""

from collections.abc import Iterator
from contextlib import contextmanager

from mcp.server.context import CallNext, HandlerResult
from mcp_types.methods import SPEC_CLIENT_METHODS, SPEC_CLIENT_NOTIFICATION_METHODS
from opentelemetry import propagate, trace
lazy from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
lazy from opentelemetry.sdk.resources import Resource
lazy from opentelemetry.sdk.trace import TracerProvider
lazy from opentelemetry.sdk.trace.export import BatchSpanProcessor

from offlocal import __version__
from offlocal.application import Application
from offlocal.errors import OfflocalError
from offlocal.server.connections import McpContext
from offlocal.settings import Settings, read_choice

_METHODS = SPEC_CLIENT_METHODS | SPEC_CLIENT_NOTIFICATION_METHODS


class TracingMiddleware:
    """Replaces the SDK's middleware, whose spans quote what a caller sent."""

    def __init__(self, app: Application) -> None:
        self._tools = app.registry.tools
        self._tracer = trace.get_tracer("offlocal", __version__)

    async def __call__(self, ctx: McpContext, call_next: CallNext) -> HandlerResult:
        attributes = {"mcp.method.name": ctx.method if ctx.method in _METHODS else "_OTHER"}
        name = (ctx.params or {}).get("name")
        if ctx.method == "tools/call" and isinstance(name, str) and name in self._tools:
            attributes["gen_ai.tool.name"] = name
        parent = (ctx.meta or {}).get("traceparent") or (
            ctx.request and ctx.request.headers.get("traceparent")
        )
        with self._tracer.start_as_current_span(
            " ".join(attributes.values()),
            propagate.extract({"traceparent": parent}) if isinstance(parent, str) else None,
            trace.SpanKind.SERVER,
            attributes,
            record_exception=False,
            set_status_on_exception=False,
        ) as span:
            try:
                result = await call_next(ctx)
            except Exception as error:
                _mark_failed(span, type(error).__name__)
                raise
            if isinstance(result, dict) and result.get("isError"):
                _mark_failed(span, "tool_error")
            return result


@contextmanager
def export_spans(settings: Settings) -> Iterator[None]:
    """Export only if OFFLOCAL_TRACING is set: an OTEL_ variable may be meant for another program."""
    if read_choice(settings.environ, "OFFLOCAL_TRACING", ["off", "otlp"]) == "off":
        yield
        return
    try:
        exporter = OTLPSpanExporter()
    except ImportError:
        raise OfflocalError(
            "OFFLOCAL_TRACING needs the OpenTelemetry SDK.", "Install offlocal with its `otel` extra."
        ) from None
    service = settings.environ.get("OTEL_SERVICE_NAME") or "offlocal"
    provider = TracerProvider(resource=Resource.create({"service.name": service}))
    provider.add_span_processor(BatchSpanProcessor(exporter))
    trace.set_tracer_provider(provider)
    try:
        yield
    finally:
        provider.shutdown()


def _mark_failed(span: trace.Span, error_type: str) -> None:
    span.set_attribute("error.type", error_type)
    span.set_status(trace.StatusCode.ERROR)
