"""Answer one call of any tool: decode its arguments, run it, and mask and truncate what it returns."""

from collections.abc import Mapping
from dataclasses import replace
from inspect import iscoroutinefunction
from typing import Any

from offlocal.context import RequestContext
from offlocal.errors import OfflocalError
from offlocal.guard.actions import ActionCall, CoreArguments, execute_action
from offlocal.models.records import LOCAL
from offlocal.projects.config.adoption import refresh_policy
from offlocal.registry.tools import ToolDefinition
from offlocal.responses import ToolResponse, build_ok_response
from offlocal.targets.resolver import Resolver
from offlocal.tools.decoding import decode_arguments
from offlocal.tools.rejection import reject_call
from offlocal.utils.validation import validate_model


async def call_tool(
    context: RequestContext,
    name: str,
    arguments: Mapping[str, Any],
    *,
    routing: Mapping[str, str] | None = None,
    via: str | None = None,
    dry_run: bool = False,
) -> ToolResponse:
    """Never raises: every failure is a response.

    `routing` holds the `project` and `environment` that a calling tool, `via`, received separately.
    """
    routing = routing or {}
    try:
        if via != "perform_action":  # That tool has just taken the snapshot.
            context = await refresh_policy(context)  # This also brings the stored providers up to date.
        tool = context.app.registry.get_tool(name)
        if tool.handler is None:
            return await execute_action(
                context, decode_action_call(tool, arguments, routing, via=via, dry_run=dry_run)
            )
        return await _run_builtin_tool(
            context, tool, decode_arguments(tool, arguments), routing, dry_run=dry_run
        )
    except Exception as error:
        routing_arguments = {**_select_routing(context, name, arguments), **routing}
        return await reject_call(context, name, routing_arguments, error)


def decode_action_call(
    tool: ToolDefinition,
    arguments: Mapping[str, Any],
    routing: Mapping[str, str],
    *,
    via: str | None,
    dry_run: bool,
) -> ActionCall:
    decoded = decode_arguments(tool, arguments)
    core_values = _merge_routing(
        {name: decoded.pop(name) for name in tool.core_arguments if name in decoded}, routing
    )
    core_arguments = validate_model(CoreArguments, core_values, subject=tool.name, noun="argument")
    return ActionCall(tool, decoded, core_arguments, via, dry_run)


async def _run_builtin_tool(
    context: RequestContext,
    tool: ToolDefinition,
    arguments: dict[str, Any],
    routing: Mapping[str, str],
    *,
    dry_run: bool,
) -> ToolResponse:
    parameters = tool.parameters
    arguments = _merge_routing(
        arguments, {name: value for name, value in routing.items() if name in parameters.names}
    )
    if dry_run and not tool.action.read_only:
        if "dry_run" not in parameters.names:
            raise OfflocalError(
                f"{tool.name} has no dry run.", "Nothing was changed. Leave dry_run out to run it."
            )
        arguments["dry_run"] = True
    if "environment" in parameters.required_names and not arguments.get("environment"):
        resolver = Resolver(context)
        if resolver.catalog.projects:
            raise resolver.build_missing_environment_error(str(arguments.get("project", "")))
        arguments["environment"] = LOCAL.environment.name  # Without a project there is no other.
    result = await _call_handler(context, tool, dict(parameters.validate(arguments)))
    if isinstance(result, ToolResponse):
        return result
    return build_ok_response(
        result, context.redactor, context.app.settings.max_result_bytes, tool.action.narrow
    )


async def _call_handler(context: RequestContext, tool: ToolDefinition, arguments: dict[str, Any]) -> Any:
    """A handler that is a plain function uses only the store, and runs in a thread."""
    assert tool.handler is not None
    if iscoroutinefunction(tool.handler):
        return await tool.handler(context, **arguments)
    if tool.action.read_only:
        return await context.run_query(tool.handler, context, **arguments)
    return await context.run_write(tool.handler, replace(context, snapshot=None), **arguments)


def _select_routing(context: RequestContext, name: str, arguments: Mapping[str, Any]) -> Mapping[str, Any]:
    """An action's own `project` or `environment` argument is not routing."""
    tool = context.app.registry.tools.get(name)
    if tool is None or tool.action.input_schema is None:
        return arguments
    return {key: value for key, value in arguments.items() if key in tool.core_arguments}


def _merge_routing(arguments: dict[str, Any], routing: Mapping[str, str]) -> dict[str, Any]:
    for name, value in routing.items():
        if arguments.get(name, value) != value:
            raise OfflocalError(f"'{name}' was given twice, with different values.", "Give it once.")
    return {**arguments, **routing}
