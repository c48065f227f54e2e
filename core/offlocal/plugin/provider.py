"""Decorators that turn a few typed functions into the hooks."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from datetime import datetime
from pathlib import Path
from typing import Any, TypedDict, Unpack

from pydantic import BaseModel

from offlocal.models.enums import Capability
from offlocal.plugin.action import Action, Handler
from offlocal.plugin.call import Call
from offlocal.plugin.hookspecs import hookimpl
from offlocal.plugin.insights import Candidate, Commit, Event, Health, Release, ReleasePlan, Traffic
from offlocal.plugin.logs import LogQuery, Logs
from offlocal.plugin.resource import Resource
from offlocal.plugin.spec import Authorize, Explain, Layer, ProviderSpec
lazy from offlocal.plugin.commands import CommandSpec
lazy from offlocal.plugin.sandbox import SandboxPart


class _ProviderOptions(TypedDict, total=False):
    base_url: str
    credentials: Sequence[str]
    settings: Sequence[str]
    headers: Mapping[str, str]
    deploy_action: str
    rollback_action: str
    promote_action: str
    layer: Layer
    poll_seconds: float
    log_order: int
    local: Callable[[Mapping[str, str], Path], bool]


class _ActionOptions(TypedDict, total=False):
    may_need: tuple[Capability, ...]
    listed: bool
    untrusted: bool
    whole_account: bool
    keywords: str
    narrow: str
    unavailable: Callable[[Mapping[str, str]], str | None]
    uri: str
    format_arguments: Callable[[Mapping[str, Any]], Mapping[str, Any]]


class Provider:
    """A plugin. Point an entry point of the group `offlocal` at an instance.

    The options are the fields of `ProviderSpec` and `Action`. A decorated function names its
    parameters as the hook does.
    """

    def __init__(
        self, name: str, *, title: str, resource: type[Resource], **options: Unpack[_ProviderOptions]
    ) -> None:
        self.spec = ProviderSpec(name=name, title=title, resource=resource, **options)
        self._handlers: dict[str, Handler] = {}
        self._inventories: dict[str, Handler] = {}

    def action[H: Handler](
        self, *, capability: Capability, **options: Unpack[_ActionOptions]
    ) -> Callable[[H], H]:
        """Declare a tool from `async (call, ...)`. A read returns its data, and a change a `Plan`."""

        def declare(handler: H) -> H:
            self.spec.actions.append(Action.of(handler, capability=capability, **options))
            self._handlers[handler.__name__] = handler
            return handler

        return declare

    def inventory[F: Callable[[Call[Any]], Awaitable[list[str]]]](self, name: str) -> Callable[[F], F]:
        """`async (call)` returns names, never values. Diagnosis uses `variables` and `migrations`."""

        def declare(handler: F) -> F:
            self.spec.inventories.append(name)
            self._inventories[name] = handler
            return handler

        return declare

    def authorize(self, function: Authorize) -> Authorize:
        """`async (call)` returns the `Auth` of every request, in place of the bearer token."""
        self.spec.authorize = function
        return function

    def explain(self, function: Explain) -> Explain:
        """`(response, error)` sees every response, and returns the `ProviderError` to raise or None."""
        self.spec.explain = function
        return function

    def describe[F: Callable[[Call[Any]], Awaitable[dict[str, Any]]]](self, function: F) -> F:
        """Required. `async (call)` returns the resource's live state, for `get_project_context`."""
        return self._implement("offlocal_describe_resource", function)

    def logs[F: Callable[[Call[Any], LogQuery], Awaitable[Logs]]](self, function: F) -> F:
        """`async (call, query)` returns `Logs`, for `get_app_logs` and for a failed `deploy`."""
        return self._implement("offlocal_read_logs", function)

    def identify[F: Callable[[Call[Any]], Awaitable[set[str]]]](self, function: F) -> F:
        """`async (call)` returns every canonical key of a resource that has several names."""
        return self._implement("offlocal_identify_resource", function)

    def releases[F: Callable[[Call[Any], str | None], Awaitable[list[Release]]]](self, function: F) -> F:
        """`async (call, release_id)` returns recent deployments, newest first, or the one with that id."""
        return self._implement("offlocal_list_releases", function)

    def commits[F: Callable[[Call[Any], str, str], Awaitable[list[Commit]]]](self, function: F) -> F:
        """`async (call, base, head)` returns the commits after `base` up to `head`, oldest first."""
        return self._implement("offlocal_list_commits", function)

    def branch_head[F: Callable[[Call[Any], str], Awaitable[str]]](self, function: F) -> F:
        """`async (call, branch)` returns the SHA of its newest commit, to which `deploy` is pinned."""
        return self._implement("offlocal_read_branch_head", function)

    def health[F: Callable[[Call[Any], datetime], Awaitable[Health]]](self, function: F) -> F:
        """`async (call, since)` returns findings and log samples, for `diagnose_environment`."""
        return self._implement("offlocal_check_health", function)

    def traffic[F: Callable[[Call[Any], datetime], Awaitable[Traffic]]](self, function: F) -> F:
        """`async (call, since)` returns request outcomes until now, for error rates."""
        return self._implement("offlocal_read_traffic", function)

    def domains[F: Callable[[Call[Any]], Awaitable[list[str]]]](self, function: F) -> F:
        """`async (call)` returns the verified host names of the serving deployment, main one first."""
        return self._implement("offlocal_list_domains", function)

    def events[F: Callable[[Call[Any], datetime], Awaitable[list[Event]]]](self, function: F) -> F:
        """`async (call, since)` returns changes other than deployments, for the timeline."""
        return self._implement("offlocal_list_events", function)

    def export_state[F: Callable[[Call[Any]], Awaitable[Any]]](self, function: F) -> F:
        """`async (call)` returns what `plan_release` needs from the source environment. No secrets."""
        return self._implement("offlocal_export_state", function)

    def plan_release[F: Callable[[Call[Any], Any], Awaitable[ReleasePlan]]](self, function: F) -> F:
        """`async (call, source)` returns the steps that bring this resource to the exported `source`."""
        return self._implement("offlocal_plan_release", function)

    def linked[F: Callable[[Call[None]], Awaitable[list[Candidate]]]](self, function: F) -> F:
        """`async (call)` returns the resources that the checkout's files name. It sends no request."""
        return self._implement("offlocal_find_linked", function)

    def discover[F: Callable[[Call[None]], Awaitable[list[Candidate]]]](self, function: F) -> F:
        """`async (call)` returns the resources that the credential can list."""
        return self._implement("offlocal_discover_resources", function)

    def commands(self, function: Callable[[], CommandSpec]) -> Callable[[], CommandSpec]:
        """`()` returns the provider's command-line programs and API hosts, for the shell hook."""
        return self._implement("offlocal_describe_commands", function)

    def sandbox(self, function: Callable[[], SandboxPart]) -> Callable[[], SandboxPart]:
        """`()` returns a new `SandboxPart`, for tests, cassettes and the demo."""
        return self._implement("offlocal_build_sandbox", function)

    @hookimpl
    def offlocal_list_tools(self) -> ProviderSpec:
        return self.spec

    @hookimpl
    async def offlocal_perform_action(self, call: Call[Any], action: str, arguments: BaseModel) -> Any:
        return await self._handlers[action](call, **dict(arguments))

    @hookimpl
    async def offlocal_list_names(self, call: Call[Any], inventory: str) -> Any:
        return await self._inventories[inventory](call)

    def _implement[F: Callable[..., Any]](self, hook: str, function: F) -> F:
        setattr(self, hook, hookimpl(function))
        return function
