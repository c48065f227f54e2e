"""Read several things about one mapping concurrently, in one pass through the guard."""

import asyncio
from collections.abc import Awaitable, Callable, Collection, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import partial
from typing import Any

from offlocal.context import RequestContext
from offlocal.guard.errors import map_exception
from offlocal.guard.pipeline import execute_read
from offlocal.plugin import Call, Health, Release, Traffic, each_outcome
from offlocal.registry.plugins import Hook
from offlocal.targets.target import Target

_TIMEOUT_SECONDS = 20


@dataclass
class ResourceSnapshot:
    """What could not be read is absent, and is named in `unread`."""

    target: Target
    health: Health | None = None
    traffic: Traffic | None = None
    releases: list[Release] = field(default_factory=list)
    names: dict[str, set[str]] = field(default_factory=dict)
    unread: list[str] = field(default_factory=list)
    releases_loaded: asyncio.Event = field(default_factory=asyncio.Event)

    @property
    def serving_release(self) -> Release | None:
        return find_serving_release(self.releases)

    @property
    def has_evidence(self) -> bool:
        """Whether a source was really read. A `Health` with nothing but failed sources is not evidence."""
        health = self.health
        if health and (health.findings or health.errors or health.logs or not health.unread):
            return True
        return bool(self.releases) or self.traffic is not None

    async def load(
        self,
        context: RequestContext,
        tool: str,
        *,
        health_since: datetime | None = None,
        traffic_since: datetime | None = None,
        releases: bool = False,
        inventories: Collection[str] = (),
        branch: str | None = None,
    ) -> None:
        plugin = self.target.plugin
        readers: dict[str, Callable[[Call[Any]], Awaitable[None]]] = {}
        if health_since and Hook.CHECK_HEALTH in plugin.hooks:
            readers["health"] = partial(self._read_health, since=health_since)
        if traffic_since and Hook.READ_TRAFFIC in plugin.hooks:
            readers["traffic"] = partial(self._read_traffic, since=traffic_since)
        if releases and Hook.LIST_RELEASES in plugin.hooks:
            readers["deployments"] = self._read_releases
        else:
            self.releases_loaded.set()
        readers |= {
            inventory: partial(self._read_names, inventory=inventory)
            for inventory in plugin.spec.inventories
            if inventory in inventories
        }

        async def read_sources(call: Call[Any]) -> None:
            outcomes = await each_outcome(*(read_source(call) for read_source in readers.values()))
            errors = {
                source: error
                for source, error in zip(readers, outcomes, strict=True)
                if isinstance(error, Exception)
            }
            if len(errors) == len(readers):
                raise next(iter(errors.values()))
            for source, error in errors.items():
                failure = map_exception(context, error, call.redactor, plugin.name)
                self.unread.append(f"{source}: {failure.describe_failure()}")

        if readers:
            result = await execute_read(
                context, self.target, tool, read_sources, timeout_seconds=_TIMEOUT_SECONDS, branch=branch
            )
            if result.status != "ok":
                self.unread.append(result.describe_failure())
        self.releases_loaded.set()

    async def _read_health(self, call: Call[Any], since: datetime) -> None:
        self.health = await self.target.plugin.check_health(call, since)
        self.unread += self.health.unread

    async def _read_traffic(self, call: Call[Any], since: datetime) -> None:
        self.traffic = await self.target.plugin.read_traffic(call, since)

    async def _read_releases(self, call: Call[Any]) -> None:
        self.releases = await self.target.plugin.list_releases(call)
        self.releases_loaded.set()

    async def _read_names(self, call: Call[Any], inventory: str) -> None:
        self.names[inventory] = await self.target.plugin.list_names(call, inventory)


def find_serving_release(releases: Sequence[Release]) -> Release | None:
    """If the provider does not say which release is serving, it is the newest one that is ready."""
    if any(release.serving is not None for release in releases):
        return next((release for release in releases if release.serving), None)
    return next((release for release in releases if release.state == "ready"), None)


def list_unread_sources(
    snapshots: Sequence[ResourceSnapshot], *, with_environment: bool = False
) -> list[str]:
    def format_source(target: Target) -> str:
        return f"{target.name} in {target.project_env.environment.name}" if with_environment else target.name

    return [
        f"{format_source(snapshot.target)}: {cause}"
        for snapshot in snapshots
        for cause in dict.fromkeys(snapshot.unread)
    ]
