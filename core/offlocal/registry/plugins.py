"""A validated plugin, with typed calls of its hooks."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from typing import Any

import pluggy
from pydantic import BaseModel

from offlocal.plugin import (
    Call,
    Candidate,
    Commit,
    Event,
    Health,
    LogQuery,
    Logs,
    ProviderSpec,
    Release,
    ReleasePlan,
    Traffic,
)
lazy from offlocal.plugin.sandbox import SandboxPart


class Hook(StrEnum):
    DESCRIBE_RESOURCE = "offlocal_describe_resource"
    PERFORM_ACTION = "offlocal_perform_action"
    READ_LOGS = "offlocal_read_logs"
    IDENTIFY_RESOURCE = "offlocal_identify_resource"
    LIST_RELEASES = "offlocal_list_releases"
    LIST_COMMITS = "offlocal_list_commits"
    READ_BRANCH_HEAD = "offlocal_read_branch_head"
    LIST_NAMES = "offlocal_list_names"
    CHECK_HEALTH = "offlocal_check_health"
    READ_TRAFFIC = "offlocal_read_traffic"
    LIST_DOMAINS = "offlocal_list_domains"
    LIST_EVENTS = "offlocal_list_events"
    EXPORT_STATE = "offlocal_export_state"
    PLAN_RELEASE = "offlocal_plan_release"
    FIND_LINKED = "offlocal_find_linked"
    DISCOVER_RESOURCES = "offlocal_discover_resources"
    DESCRIBE_COMMANDS = "offlocal_describe_commands"
    BUILD_SANDBOX = "offlocal_build_sandbox"


@dataclass(frozen=True)
class LoadedPlugin:
    spec: ProviderSpec
    hooks: Mapping[str, pluggy.HookImpl]
    version: str | None = None
    is_stored: bool = False
    """A factory built it from a definition in the store."""

    @property
    def name(self) -> str:
        return self.spec.name

    @property
    def is_local(self) -> bool:
        return self.spec.local is not None

    async def describe_resource(self, call: Call[Any]) -> dict[str, Any]:
        return dict(await self.call_hook(Hook.DESCRIBE_RESOURCE, call=call))

    async def perform_action(self, call: Call[Any], action: str, arguments: BaseModel) -> Any:
        return await self.call_hook(Hook.PERFORM_ACTION, call=call, action=action, arguments=arguments)

    async def read_logs(self, call: Call[Any], query: LogQuery) -> Logs:
        logs: Logs = await self.call_hook(Hook.READ_LOGS, call=call, query=query)
        return logs

    async def identify_resource(self, call: Call[Any]) -> frozenset[str]:
        return frozenset(await self.call_hook(Hook.IDENTIFY_RESOURCE, call=call))

    async def list_releases(self, call: Call[Any], release_id: str | None = None) -> list[Release]:
        return list(await self.call_hook(Hook.LIST_RELEASES, call=call, release_id=release_id))

    async def list_commits(self, call: Call[Any], base: str, head: str) -> list[Commit]:
        return list(await self.call_hook(Hook.LIST_COMMITS, call=call, base=base, head=head))

    async def read_branch_head(self, call: Call[Any], branch: str) -> str:
        return str(await self.call_hook(Hook.READ_BRANCH_HEAD, call=call, branch=branch))

    async def list_names(self, call: Call[Any], inventory: str) -> set[str]:
        return set(await self.call_hook(Hook.LIST_NAMES, call=call, inventory=inventory))

    async def check_health(self, call: Call[Any], since: datetime) -> Health:
        health: Health = await self.call_hook(Hook.CHECK_HEALTH, call=call, since=since)
        return health

    async def read_traffic(self, call: Call[Any], since: datetime) -> Traffic:
        traffic: Traffic = await self.call_hook(Hook.READ_TRAFFIC, call=call, since=since)
        return traffic

    async def list_domains(self, call: Call[Any]) -> list[str]:
        return list(await self.call_hook(Hook.LIST_DOMAINS, call=call))

    async def list_events(self, call: Call[Any], since: datetime) -> list[Event]:
        return list(await self.call_hook(Hook.LIST_EVENTS, call=call, since=since))

    async def export_state(self, call: Call[Any]) -> Any:
        return await self.call_hook(Hook.EXPORT_STATE, call=call)

    async def plan_release(self, call: Call[Any], source: Any) -> ReleasePlan:
        plan: ReleasePlan = await self.call_hook(Hook.PLAN_RELEASE, call=call, source=source)
        return plan

    async def find_linked(self, call: Call[None]) -> list[Candidate]:
        return list(await self.call_hook(Hook.FIND_LINKED, call=call))

    async def discover_resources(self, call: Call[None]) -> list[Candidate]:
        return list(await self.call_hook(Hook.DISCOVER_RESOURCES, call=call))

    def build_sandbox(self) -> SandboxPart:
        part: SandboxPart = self.call_hook(Hook.BUILD_SANDBOX)
        return part

    def call_hook(self, hook: str, **arguments: Any) -> Any:
        """Call this plugin's implementation alone, so that no other plugin sees or changes the call."""
        implementation = self.hooks[hook]
        return implementation.function(*(arguments[name] for name in implementation.argnames))
