"""What a mapping of an upstream points at, and which other mappings a call can reach."""

import json
from collections.abc import Iterator
from functools import cached_property
from typing import Any, Self, override

from pydantic import model_validator

from offlocal.plugin import Call, Environment, OfflocalError, Resource
from offlocal.redaction import find_secrets
from offlocal_gateway.launch import Launch, check_settings
from offlocal_gateway.tools.pins import Pins, flatten_pins, normalize_value


class UpstreamResource(Resource):
    arguments: dict[str, Any] | None = None
    """Pinned tool arguments."""
    url: str | None = None
    args: list[str] | None = None
    """Replaces the command's arguments."""
    env: dict[str, str] | None = None
    """Overrides the command's variables."""

    @model_validator(mode="after")
    def _check_settings(self) -> Self:
        try:
            check_settings(self.url, self.args or [], self.env or {}, {})
        except OfflocalError as error:
            raise ValueError(str(error)) from None
        if any(find_secrets(str(value)) for _, value in flatten_pins(self.arguments or {})):
            raise ValueError("A pinned argument looks like a secret. Pin ids only.")
        return self

    @cached_property
    def pins(self) -> Pins:
        return dict(flatten_pins(self.arguments or {}))

    def override_launch(self, launch: Launch) -> Launch:
        if not self.requires_person():
            return launch
        changes = {"url": self.url or launch.url, "env": launch.env | (self.env or {})}
        return launch.model_copy(update={**changes, "args": launch.args if self.args is None else self.args})

    @override
    def label(self) -> str:
        pins = [f"{'.'.join(path)}={value}" for path, value in self.pins.items()]
        variables = [f"{name}={value}" for name, value in (self.env or {}).items()]
        return " ".join(filter(None, [self.url, *variables, *(self.args or []), *pins])) or "the whole server"

    @override
    def canonical_keys(self, environment: Environment) -> set[str]:
        pins = sorted((path, normalize_value(value)) for path, value in self.pins.items())
        return {f"pins {json.dumps(pins)}"} if pins else set()

    @override
    def get_account_keys(self, account: str | None) -> set[str]:
        return set() if self.pins else {self.get_server_key(account)}

    @override
    def requires_person(self) -> bool:
        return not (self.url is None and self.args is None and self.env is None)

    @override
    def credential_variables(self) -> tuple[str, ...]:
        # Every variable is needed, so `offlocal login` must ask which one it is given.
        return ()

    def get_server_key(self, account: str | None) -> str:
        return f"server {json.dumps([self.url, self.args, self.env, account], sort_keys=True)}"


def list_reachable_keys(call: Call[UpstreamResource], launch: Launch, applied_pins: Pins) -> Iterator[str]:
    """The canonical keys of the other mappings that nothing in this call keeps it away from."""
    server = _identify_server(call.resource, call.account, launch)
    for peer in call.peers():
        common_paths = applied_pins.keys() & peer.resource.pins.keys()
        if common_paths:
            is_reachable = all(
                normalize_value(applied_pins[path]) == normalize_value(peer.resource.pins[path])
                for path in common_paths
            )
        else:
            # Pins say that the credential reaches more than one environment.
            is_unconfined = bool(call.resource.pins) and not applied_pins
            is_reachable = is_unconfined or _identify_server(peer.resource, peer.account, launch) == server
        if is_reachable:
            yield from peer.resource.canonical_keys(peer.environment)
            yield from peer.resource.get_account_keys(peer.account)


def _identify_server(
    resource: UpstreamResource, account: str | None, launch: Launch
) -> tuple[Launch, str | None]:
    """An account selects nothing for a server that takes no credential."""
    launch = resource.override_launch(launch)
    return launch, account if launch.uses_oauth or launch.list_variables() else None
