"""The hooks. The guard calls only the plugin that owns a resource, and only after policy allows it."""

from datetime import datetime
from typing import Any

import pluggy
from pydantic import BaseModel

from offlocal.plugin.call import Call
from offlocal.plugin.insights import Candidate, Commit, Event, Health, Release, ReleasePlan, Traffic
from offlocal.plugin.logs import LogQuery, Logs
from offlocal.plugin.spec import ProviderSpec
lazy from offlocal.plugin.commands import CommandSpec
lazy from offlocal.plugin.sandbox import SandboxPart

hookspec = pluggy.HookspecMarker("offlocal")
hookimpl = pluggy.HookimplMarker("offlocal")

REQUIRED = ("offlocal_list_tools", "offlocal_describe_resource", "offlocal_perform_action")


@hookspec
def offlocal_list_tools() -> ProviderSpec:
    """The provider and its actions."""
    raise NotImplementedError


@hookspec
async def offlocal_describe_resource(call: Call[Any]) -> dict[str, Any]:
    """The live state of a mapped resource, in a few fields."""
    raise NotImplementedError


@hookspec
async def offlocal_read_logs(call: Call[Any], query: LogQuery) -> Logs:
    """The resource's logs. Optional, like all hooks after `offlocal_perform_action`."""
    raise NotImplementedError


@hookspec
async def offlocal_perform_action(call: Call[Any], action: str, arguments: BaseModel) -> Any:
    """A read-only action's data, or any other action's `Plan`."""
    raise NotImplementedError


@hookspec
async def offlocal_identify_resource(call: Call[Any]) -> set[str]:
    """Every canonical key of the resource, under each spelling that a mapping could use for it."""
    raise NotImplementedError


@hookspec
async def offlocal_list_releases(call: Call[Any], release_id: str | None) -> list[Release]:
    """Recent deployments, newest first, or only the one with `release_id`."""
    raise NotImplementedError


@hookspec
async def offlocal_list_commits(call: Call[Any], base: str, head: str) -> list[Commit]:
    """The commits after `base` up to `head`, oldest first."""
    raise NotImplementedError


@hookspec
async def offlocal_read_branch_head(call: Call[Any], branch: str) -> str:
    """The SHA of the newest commit of `branch`."""
    raise NotImplementedError


@hookspec
async def offlocal_list_names(call: Call[Any], inventory: str) -> list[str]:
    """The names in one of the provider's inventories. Never values."""
    raise NotImplementedError


@hookspec
async def offlocal_check_health(call: Call[Any], since: datetime) -> Health:
    """What is wrong with the resource, from evidence alone."""
    raise NotImplementedError


@hookspec
async def offlocal_read_traffic(call: Call[Any], since: datetime) -> Traffic:
    """Request outcomes from `since` until now, for error rates."""
    raise NotImplementedError


@hookspec
async def offlocal_list_domains(call: Call[Any]) -> list[str]:
    """The host names at which the serving deployment answers, the main one first."""
    raise NotImplementedError


@hookspec
async def offlocal_list_events(call: Call[Any], since: datetime) -> list[Event]:
    """What happened to the resource from `since` until now, other than deployments."""
    raise NotImplementedError


@hookspec
async def offlocal_export_state(call: Call[Any]) -> Any:
    """What `offlocal_plan_release` needs to know of a release's source environment. Never secrets."""
    raise NotImplementedError


@hookspec
async def offlocal_plan_release(call: Call[Any], source: Any) -> ReleasePlan:
    """The steps that bring this resource to `source`, the source environment's exported state."""
    raise NotImplementedError


@hookspec
async def offlocal_find_linked(call: Call[None]) -> list[Candidate]:
    """Resources that the checkout's own files point at. It sends no request."""
    raise NotImplementedError


@hookspec
async def offlocal_discover_resources(call: Call[None]) -> list[Candidate]:
    """Resources that the credential can list."""
    raise NotImplementedError


@hookspec
def offlocal_describe_commands() -> CommandSpec:
    """The provider's command-line programs and API hosts, for the shell hook."""
    raise NotImplementedError


@hookspec
def offlocal_build_sandbox() -> SandboxPart:
    """A new fake of the provider's API, for the demo and for tests."""
    raise NotImplementedError
