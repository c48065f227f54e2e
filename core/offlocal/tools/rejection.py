"""Answer and record a call that ended before it reached the guard."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from offlocal.audit.recorder import AuditRecorder, AuditScope
from offlocal.context import RequestContext
from offlocal.errors import OfflocalError, StoreError
from offlocal.guard.errors import map_exception
from offlocal.guard.refusals import submit_request
from offlocal.guard.responses import serialize_result
from offlocal.projects.changes import ApprovalRequired
from offlocal.responses import ToolResponse
from offlocal.targets.resolver import Resolver
from offlocal.utils.truncation import truncate_text

_MAX_TOOL_NAME_LENGTH = 60


async def reject_call(
    context: RequestContext, name: str, arguments: Mapping[str, Any], error: Exception
) -> ToolResponse:
    tool = context.app.registry.tools.get(name)
    provider = tool.provider if tool else None
    name = truncate_text(context.redactor.text(name), _MAX_TOOL_NAME_LENGTH)
    # The arguments stay out of the record, because a secret may be among them under a wrong name.
    summary = f"{name}: not carried out"
    if isinstance(error, ApprovalRequired):
        summary = error.request.summary
        try:
            result = await context.run_write(submit_request, context, error.request)
        except OfflocalError as submit_error:
            result = map_exception(context, submit_error, context.redactor)
    else:
        result = map_exception(context, error, context.redactor, provider)
    scope = AuditScope(provider=provider)
    # A store that has just failed is not waited for again.
    if not isinstance(error, StoreError):
        with suppress(StoreError):
            scope = _find_scope(await context.take_snapshot(), arguments, provider)
            await context.commit_in_group(
                lambda context: AuditRecorder(context).record(
                    name,
                    summary,
                    result.audit_result,
                    scope,
                    decision=result.effect,
                    error=result.message,
                    approval_id=result.approval_id,
                )
            )
    fields = {**vars(scope), "action": name if provider else None}
    return ToolResponse(
        status=result.status,
        **{field: value for field, value in fields.items() if value},
        **serialize_result(result, context.app.settings.max_result_bytes),
    )


def _find_scope(context: RequestContext, arguments: Mapping[str, Any], provider: str | None) -> AuditScope:
    """The project and the environment that the caller named, as far as they exist."""
    resolver, project_name = Resolver(context), arguments.get("project")
    if project := resolver.find_project(project_name if isinstance(project_name, str) else None):
        project_env = resolver.catalog.find_environment(project, str(arguments.get("environment")))
        return AuditScope.from_record(project_env or project, provider)
    return AuditScope(provider=provider)
