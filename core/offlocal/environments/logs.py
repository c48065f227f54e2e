"""Read logs from the providers that have them."""

from dataclasses import asdict

from offlocal.context import RequestContext
from offlocal.guard.pipeline import execute_call
from offlocal.guard.request import CallRequest, CallResult
from offlocal.guard.responses import build_response
from offlocal.plugin import LogQuery, together
from offlocal.registry.plugins import Hook
from offlocal.responses import ToolResponse, encode_json
from offlocal.targets.resolver import Resolver
from offlocal.targets.target import Target

_STATUS_ORDER = ("ok", "approval_required", "blocked", "error")
_MIN_PART_BYTES = 900


async def read_logs(
    context: RequestContext, target: Target, tool: str, query: LogQuery, branch: str | None = None
) -> CallResult:
    # `since` moves with the clock, so an approval cannot be bound to it.
    arguments = {
        name: value
        for name, value in {**asdict(query), "branch": branch}.items()
        if value and name != "since"
    }
    request = CallRequest(
        tool=tool,
        handler=lambda call: target.plugin.read_logs(call, query),
        arguments=arguments,
        branch=branch,
    )
    return await execute_call(context, target, request)


async def read_latest_logs(
    context: RequestContext,
    project: str | None,
    environment: str,
    provider: str | None,
    component: str | None,
) -> ToolResponse:
    tool = "get_latest_deployment_logs"
    first, *others = _select_targets(context, project, environment, provider, component)
    if any(target.plugin is first.plugin for target in others):
        return await read_all_logs(
            context, project, environment, first.plugin.name, component, LogQuery(), tool=tool
        )
    return await build_response(context, first, tool, await read_logs(context, first, tool, LogQuery()))


async def read_all_logs(
    context: RequestContext,
    project: str | None,
    environment: str,
    provider: str | None,
    component: str | None,
    query: LogQuery,
    *,
    branch: str | None = None,
    tool: str = "get_app_logs",
) -> ToolResponse:
    max_bytes = context.app.settings.max_result_bytes
    targets = _select_targets(context, project, environment, provider, component)
    if query.deployment_id:
        targets = [target for target in targets if target.plugin.spec.deploy_action] or targets
    results = await together(*(read_logs(context, target, tool, query, branch) for target in targets))
    # The best status stands for the whole call. Each provider's own status is in its part.
    best_index = min(range(len(results)), key=lambda index: _STATUS_ORDER.index(results[index].status))
    project_env = targets[0].project_env
    response = ToolResponse(
        status=results[best_index].status,
        project=project_env.project.slug,
        environment=project_env.environment.name,
        action=tool,
    )
    if response["status"] != "ok":
        response |= await build_response(
            context, targets[best_index], tool, results[best_index], max_bytes=max_bytes // 2
        )
    remaining_bytes, parts = max_bytes - len(encode_json(response)) - 100, {}
    # The smallest part comes first, so that the bytes which it leaves go to the others.
    indexes = sorted(
        range(len(targets)), key=lambda index: len(results[index].value.lines) if results[index].value else 0
    )
    for done_count, index in enumerate(indexes):
        part_bytes = max(
            remaining_bytes // (len(targets) - done_count), min(remaining_bytes, _MIN_PART_BYTES)
        )
        part = await build_response(context, targets[index], tool, results[index], max_bytes=part_bytes)
        if (size := len(encode_json(part)) + 1) <= remaining_bytes:
            parts[index], remaining_bytes = part, remaining_bytes - size
    response["providers"] = [parts[index] for index in sorted(parts)]
    if len(parts) < len(targets):
        response["truncated"] = f"providers: {len(parts)} of {len(targets)} shown. Pass provider."
    return response


def _select_targets(
    context: RequestContext,
    project: str | None,
    environment: str,
    provider: str | None,
    component: str | None,
) -> list[Target]:
    resolver = Resolver(context)
    project_env = resolver.resolve_environment(project, environment, allow_local=True)
    return resolver.select_targets(project_env, provider, component, Hook.READ_LOGS, "logs")
