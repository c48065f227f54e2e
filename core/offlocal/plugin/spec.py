"""A provider's declaration."""

from collections.abc import Awaitable, Callable, Coroutine, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from offlocal.errors import ProviderError
from offlocal.plugin.action import Action
from offlocal.plugin.call import Call
from offlocal.plugin.http import Auth, Response
from offlocal.plugin.resource import Resource

Layer = Literal["source", "data", "external", "service", "frontend"]
Authorize = Callable[[Call[Any]], Awaitable[Auth]]
Explain = Callable[[Response, ProviderError | None], ProviderError | None]


@dataclass(kw_only=True)
class ProviderSpec:
    """A provider's declaration. `Provider(...)` takes these fields as keyword arguments."""

    name: str
    title: str
    resource: type[Resource]
    base_url: str | None = None
    """Where requests go. `OFFLOCAL_<NAME>_API_URL` overrides it."""
    credentials: Sequence[str] = ()
    """Variables that hold secrets. Any one is enough for the provider's tools to be listed."""
    settings: Sequence[str] = ()
    """Variables that belong to an account but are not secret."""
    headers: Mapping[str, str] = field(default_factory=dict)
    """Sent with every request, such as an API version."""
    actions: list[Action] = field(default_factory=list)
    authorize: Authorize | None = None
    """Without it the credential is sent as a bearer token."""
    login: Callable[[str | None], Coroutine[Any, Any, str]] | None = None
    """Signs an account in, for `offlocal login`, in place of a pasted token. Returns a message."""
    logout: Callable[[str | None], Coroutine[Any, Any, str]] | None = None
    """Undoes `login`."""
    explain: Explain | None = None
    """Sees every response with the error that the guard would raise, and returns the one to raise."""
    inventories: list[str] = field(default_factory=list)
    """What `offlocal_list_names` can list, such as `variables` or `migrations`."""
    deploy_action: str | None = None
    """The action behind `deploy`. It needs no argument, and a `deployment_id` in its result is followed."""
    rollback_action: str | None = None
    """The action that makes an earlier deployment serve again. It takes `deployment_id`."""
    promote_action: str | None = None
    """The action that makes a `staged` deployment serve. It takes `deployment_id`."""
    layer: Layer = "service"
    """Each layer depends on those before it. Releases go in this order, and causes are sought in it."""
    poll_seconds: float = 3
    """The initial polling interval for a running deployment. Later intervals are longer."""
    log_order: int = 100
    """The lowest comes first where logs of several providers are shown."""
    local: Callable[[Mapping[str, str], Path], bool] | None = None
    """For a provider of this machine: given the process environment and the checkout, whether it is in use.

    It then works without a mapping in development environments, and no agent can map it.
    """
