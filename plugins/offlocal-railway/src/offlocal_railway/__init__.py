"""Railway for offlocal."""

# Importing a module registers its actions and hooks.
from offlocal_railway import (  # noqa: F401
    deploy,
    discovery,
    domains,
    events,
    health,
    logs,
    project,
    steps,
    traffic,
    usage,
    variables,
)
from offlocal_railway.declaration import provider
lazy from offlocal.plugin.sandbox import SandboxPart
lazy from offlocal_railway.commands import build_command_spec
lazy from offlocal_railway.sandbox import build_sandbox_part

__all__ = ["provider"]

provider.commands(lambda: build_command_spec())


@provider.sandbox
def build_sandbox() -> SandboxPart:
    return build_sandbox_part()
