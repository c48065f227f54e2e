"""The values that the guard passes to a handler."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from offlocal.models.enums import Kind
from offlocal.plugin.http import Api
from offlocal.redaction import Redactor


@dataclass(frozen=True)
class Environment:
    """The environment that the resource is mapped to."""

    name: str
    kind: Kind
    branch: str | None = None
    """The environment's own git branch, else the branch that its source repository mapping names."""


@dataclass(frozen=True)
class Peer[R]:
    """Another mapping of the same provider, in any project."""

    environment: Environment
    resource: R
    account: str | None = None


@dataclass(frozen=True, kw_only=True)
class Call[R]:
    """The first argument of every handler: the mapped resource, and a client for its provider."""

    resource: R
    environment: Environment
    http: Api
    """Bound to the provider's origin, with the credential attached. It sends changes only for a `Plan`."""
    mapped_by_person: bool
    """The mapping was made from the CLI, the config or the console, rather than by an agent."""
    peers: Callable[[], Sequence[Peer[R]]]
    """Returns the provider's other mappings."""
    credential: Callable[..., str]
    """The first of the named variables that is set for this mapping's account; else an error."""
    setting: Callable[[str], str | None]
    """One of the provider's declared variables for this mapping's account, if it is set."""
    store_secret: Callable[[str, str], None]
    """Keep a value under a name in this environment's keyring, for `value_from`, and mask it from now on."""
    check_secret_storage: Callable[[str], None]
    """Raise unless `store_secret` can keep a new value under this name. Call it while planning."""
    checkout: Path
    """The directory that the agent works in."""
    home: Path
    """offlocal's data directory."""
    environ: Mapping[str, str] = field(repr=False)
    """The process environment without any provider's credentials."""
    holds_credentials: bool
    """This server has a credential for some provider."""
    max_bytes: int
    """The approximate size above which the guard truncates a result."""
    redactor: Redactor
    """For a handler that truncates text itself: redact first, or a part of a secret may remain."""
    account: str | None = None
    """The mapping's account, or None for the default account."""
    branch: str | None = None
    """The git branch that the caller requested. It overrides that of the mapping and the environment."""
    memo: dict[Any, asyncio.Future[Any]] = field(default_factory=dict, repr=False)

    async def once[T](self, read: Callable[[Call[R]], Awaitable[T]]) -> T:
        """Run `read(call)` once for the whole tool call, however many hooks ask for it."""
        if read not in self.memo:
            self.memo[read] = asyncio.ensure_future(read(self))
        task = self.memo[read]
        if not task.done():
            await asyncio.wait([task])  # Awaiting it directly would let one waiter cancel it for all.
        result: T = task.result()
        return result
