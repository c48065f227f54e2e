"""Stage 1: build what a handler receives, with a client bound to one provider and one account."""

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any

import anyio
from pydantic_core import to_jsonable_python

from offlocal.context import RequestContext
from offlocal.errors import OfflocalError
from offlocal.guard.request import CallRequest
from offlocal.guard.stages import ResolvedCall
from offlocal.guard.stored_secrets import check_secret_storage, store_secret
from offlocal.http.client import ProviderClient
from offlocal.plugin import Auth, Call, Peer, Plan
from offlocal.policy.evaluator import PolicyEvaluator
from offlocal.redaction import Redactor
from offlocal.settings import get_api_url_variable
from offlocal.targets.target import Target

_ENVELOPE_BYTES = 600


@contextmanager
def open_call(
    context: RequestContext, target: Target, request: CallRequest, redactor: Redactor
) -> Iterator[ResolvedCall]:
    """When the block ends, the reads that the plugin left running are cancelled."""
    plugin_call, client = _build_plugin_call(context, target, request, redactor)
    tools = [request.tool, request.via, request.delegation.tool if request.delegation else None]
    arguments = request.normalized_arguments or request.arguments
    evaluator = PolicyEvaluator(
        target,
        context.principal,
        [tool for tool in tools if tool],
        variables={"arguments": to_jsonable_python(arguments, fallback=str), "facts": {}},
        is_provisional=request.returns_plan,
    )
    timeout_seconds = math.inf if request.timeout_seconds is None else request.timeout_seconds
    try:
        yield ResolvedCall(
            context=context,
            target=target,
            request=request,
            redactor=redactor,
            plugin_call=plugin_call,
            client=client,
            evaluator=evaluator,
            decision=evaluator.evaluate_static([request.capability]),
            plan=Plan("", lambda: request.handler(plugin_call)),
            deadline=anyio.current_time() + timeout_seconds,
        )
    finally:
        for task in plugin_call.memo.values():
            if not task.cancel() and not task.cancelled():
                task.exception()  # Otherwise asyncio would print it, unmasked.


def _build_plugin_call(
    context: RequestContext, target: Target, request: CallRequest, redactor: Redactor
) -> tuple[Call[Any], ProviderClient]:
    app, spec, account = context.app, target.plugin.spec, target.mapping.account
    settings, credentials = app.settings, app.credentials
    variables = target.resource.credential_variables() or spec.credentials

    def require_declared(*names: str) -> Sequence[str]:
        if undeclared := set(names) - {*spec.credentials, *spec.settings}:
            raise OfflocalError(f"The {spec.name} plugin does not declare {', '.join(sorted(undeclared))}.")
        return names

    async def get_auth() -> Auth:
        if spec.authorize:
            return await plugin_call.once(spec.authorize)
        return Auth({"Authorization": f"Bearer {plugin_call.credential()}"} if variables else {})

    client = ProviderClient(
        lambda: app.transport,
        spec,
        base_url=settings.environ.get(get_api_url_variable(spec.name)) or spec.base_url or "",
        timeout_seconds=settings.timeout_seconds,
        credential_names=credentials.get_variable_names(variables, account),
        get_auth=get_auth,
    )
    plugin_call: Call[Any] = Call(
        resource=None if target.is_whole_account else target.resource,
        environment=target.environment,
        account=account,
        branch=request.branch,
        http=client,
        mapped_by_person=target.mapping.origin != "agent",
        peers=lambda: [
            Peer(peer.environment, peer.resource, peer.mapping.account) for peer in target.list_peers()
        ],
        credential=lambda *names: credentials.require(spec, require_declared(*names) or variables, account),
        setting=lambda name: credentials.find(require_declared(name)[0], account),
        store_secret=partial(store_secret, context, target.project_env),
        check_secret_storage=partial(check_secret_storage, context, target.project_env),
        checkout=settings.checkout,
        home=settings.home,
        environ=credentials.public_environ,
        holds_credentials=bool(spec.credentials) or credentials.has_any,
        max_bytes=settings.max_result_bytes - _ENVELOPE_BYTES,
        redactor=redactor,
    )
    return plugin_call, client
