"""Run one of a plugin's actions: resolve its target, validate its arguments, and call the guard."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from pydantic import BaseModel, ConfigDict

from offlocal.context import RequestContext
from offlocal.errors import OfflocalError
from offlocal.guard.pipeline import execute_call
from offlocal.guard.request import CallRequest, Delegation, SecretArgument
from offlocal.guard.responses import build_response
from offlocal.guard.stored_secrets import read_stored_secret
from offlocal.redaction import Redactor
from offlocal.registry.tools import ToolDefinition
from offlocal.responses import ToolResponse
from offlocal.targets.resolver import Resolver
from offlocal.targets.target import Target
from offlocal.utils.threads import run_cpu_bound
lazy from offlocal.sql import find_secret_literals


class CoreArguments(BaseModel):
    """The arguments that the core adds to an action's own."""

    model_config = ConfigDict(coerce_numbers_to_str=True, defer_build=True, frozen=True)

    project: str | None = None
    environment: str | None = None
    component: str | None = None
    value_from: str | None = None


@dataclass(frozen=True)
class ActionCall:
    tool: ToolDefinition
    arguments: Mapping[str, Any]
    """The action's own arguments, decoded but not validated."""
    core_arguments: CoreArguments
    via: str | None = None
    dry_run: bool = False
    delegation: Delegation | None = None


async def execute_action(context: RequestContext, call: ActionCall) -> ToolResponse:
    """Raises `OfflocalError` if the call is invalid or has no target."""
    target, request = prepare_action(context, call)
    action = call.tool.action
    redactor = await run_cpu_bound(lambda: build_call_redactor(context, target, request), request.sql_texts)
    result = await execute_call(context, target, request, redactor)
    return await build_response(
        context,
        target,
        action.name,
        result,
        redactor=redactor,
        untrusted=action.untrusted,
        hint=action.narrow,
    )


def prepare_action(context: RequestContext, call: ActionCall) -> tuple[Target, CallRequest]:
    plugin, action, parameters, core = (
        call.tool.plugin,
        call.tool.action,
        call.tool.parameters,
        call.core_arguments,
    )
    assert plugin is not None
    if action.unavailable and (reason := action.unavailable(context.app.settings.environ)):
        raise OfflocalError(reason)
    if action.whole_account:
        context.principal.require_all_projects()
    target = Resolver(context).resolve_target(plugin, core.project, core.environment, core.component)
    arguments, secret_name = dict(call.arguments), parameters.secret_name
    if secret_name and core.value_from is not None:
        if arguments.get(secret_name, "") != "":
            raise OfflocalError(f"Both {secret_name} and value_from were given.", "Give one of them.")
        arguments[secret_name] = read_stored_secret(context, target.project_env, core.value_from)
    model = parameters.validate(arguments)
    secret = None
    if secret_name and arguments.pop(secret_name, None) is not None:
        secret = SecretArgument(secret_name, getattr(model, secret_name), core.value_from)
    return target, CallRequest(
        tool=action.name,
        handler=lambda plugin_call: plugin.perform_action(plugin_call, action.name, model),
        returns_plan=not action.read_only,
        capability=action.capability,
        may_need=action.may_need,
        via=call.via,
        arguments=arguments,
        normalized_arguments=model.model_dump(exclude={secret_name} if secret_name else None),
        secret=secret,
        sql_texts=tuple(action.find_sql(arguments))
        if action.find_sql
        else tuple(sql for name in parameters.sql_names if isinstance(sql := arguments.get(name), str)),
        project=core.project or (target.project_env.project.slug if plugin.is_local else None),
        dry_run=call.dry_run,
        delegation=call.delegation,
    )


def build_call_redactor(context: RequestContext, target: Target, request: CallRequest) -> Redactor:
    secrets = [literal for sql in request.sql_texts for literal in find_secret_literals(sql)]
    if request.secret:
        secrets.append(request.secret.value)
    if not secrets:
        return context.redactor
    # Read them now, so that this call's own redactor also masks a credential from the keyring.
    for variable in target.plugin.spec.credentials:
        context.app.credentials.find(variable, target.mapping.account)
    return context.app.credentials.build_redactor(*secrets)
